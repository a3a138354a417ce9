"""HTML and Markdown in which users' text stays text. Any plain `str` is escaped on its way in."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from core.linear.scalers import SCALERS

STYLE = (Path(__file__).parent / "theme.css").read_text(encoding="utf-8")

GLOSSARY = {
    "MSE": "Mean squared error: the average squared gap between prediction and target.",
    "RMSE": "The square root of the MSE: a typical error, in the target's units.",
    "R²": "The share of the target's variation that the fit explains; 1 is all of it.",
    "Hold-out MSE": "The MSE on rows that the fit never saw.",
    "Epochs": "Passes over all the rows.",
    "Rate": "The learning rate: how far the weights move for a given gradient.",
    "Safe below": "Above this rate the run must diverge. It follows from the steepest curvature.",
    "Condition number": "The steepest curvature of the loss over the flattest. 1 is a round bowl.",
    "Correct digits": "Digits of the worst coefficient that agree with the reference answer.",
    "Standard error": "How much the coefficient would vary between samples like this one.",
    "95% interval": "The range that holds the true coefficient in 95% of such samples.",
    "p-value": "The chance of a coefficient this far from 0 if the column had no effect.",
    "Centre": "What the scaler subtracts.",
    "Spread": "What the scaler divides by.",
    "Outliers": "Values more than 3 interquartile ranges beyond a quartile.",
    "Range kept": "The share of the column's range that the points other than outliers span.",
    "Spread kept": "Their standard deviation, as a share of that of all points.",
    "Chebyshev's bound": "The least that any data has within ±k: 1 − 1/k².",
    "solved": "It agrees with the reference answer.",
    "inaccurate": "Rounding has cost it digits that matter.",
    "converged": "Its loss and every weight have reached the best fit.",
    "unfinished": "It is on its way, and needs more epochs.",
    "stalled": "It would need over 100 times the epochs given.",
    "hovering": "It bounces on a floor set by batch noise or a fixed step.",
    "diverged": "Its loss grows without bound.",
}
_TONES = {"solved": "good", "converged": "good", "unfinished": "fair", "hovering": "fair"}
# Streamlit makes links, icons and arrows of these even when they are escaped.
_LIVE = re.compile(r":\w|://|www\.|@|--|->|<-|[<>~]=", re.IGNORECASE)
_TINY_NUMBER = re.compile(r"[\d.]{1,20}e-\d+")  # a line must not break at its minus


class Html(str):
    """Markup that is already safe."""


def safe(text: str) -> Html:
    if isinstance(text, Html):
        return text
    return Html(_TINY_NUMBER.sub(r'<span class="sl-whole">\g<0></span>', escape(text)))


def tag(name: str, *children: str, kind: str = "", label: str = "") -> Html:
    attributes = f' class="sl-{kind}"' * bool(kind) + f' data-label="{escape(label)}"' * bool(label)
    return Html(f"<{name}{attributes}>{joined(children)}</{name}>")


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(map(safe, parts)))


def term(word: str, shown: str | None = None) -> Html:
    """A term of art, with its meaning as a tooltip."""
    if word not in GLOSSARY:
        return safe(shown or word)
    return Html(f'<abbr title="{escape(GLOSSARY[word])}">{safe(shown or word)}</abbr>')


def outcome(name: str) -> Html:
    return tag("span", term(name, name.capitalize()), kind=_TONES.get(name, "bad"))


def scaler(name: str, shown: str | None = None) -> Html:
    dot = Html(f'<i class="sl-dot" style="background:{SCALERS[name].colour}"></i>')
    return joined([dot, shown or SCALERS[name].title])


def answer(sentence: str, why: str = "") -> Html:
    return joined([tag("p", sentence, kind="answer"), tag("p", why, kind="why") if why else ""])


def bullets(lines: Iterable[str]) -> Html:
    return tag("ul", *(tag("li", line) for line in lines), kind="list")


def card(label: str, figure: str, detail: str = "") -> Html:
    parts = tag("span", label), tag("strong", figure), tag("p", detail) if detail else ""
    return tag("div", *parts, kind="card")


def cards(*items: Html, small: bool = False) -> Html:
    return tag("div", *items, kind="cards sl-small" if small else "cards")


def table(rows: Sequence[Sequence[str]], scroll: bool = True) -> Html:
    """The first row is the header. Long plain cells wrap. On a phone, a wide table's rows do too."""

    def cell(text: str, name: str) -> Html:
        prose = not isinstance(text, Html) and len(text) >= 40
        return tag("td", text, kind="prose" * prose, label="" if isinstance(name, Html) or prose else name)

    head = tag("thead", tag("tr", *(tag("th", term(name)) for name in rows[0])))
    body = tag("tbody", *(tag("tr", *map(cell, row, rows[0])) for row in rows[1:]))
    many = len(rows[0]) > 4 and not isinstance(rows[0][-1], Html)
    return tag(
        "div",
        tag("table", head, body, kind="table sl-many" if many else "table"),
        kind="wide sl-tall" if scroll else "wide",
    )


def markdown(text: str) -> str:
    """Text for a place where Streamlit reads Markdown, such as an alert or a label."""

    def inert(word: str) -> str:
        if not _LIVE.search(word):
            return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", word)
        fence = "`" * (1 + word.count("`"))
        return f"{fence} {word} {fence}"

    return " ".join(map(inert, text.split()))
