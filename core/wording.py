"""How numbers, names and lists are written, everywhere."""

import math
from collections.abc import Iterable
from itertools import combinations
from typing import Any


def number(value: float | None, digits: int = 4, noise: float = 0.0) -> str:
    """`10,000`, `0.0534` or `2.6e-14`. A value within `noise` of zero prints as 0."""
    if value is None or math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if abs(value) <= noise:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if not -4 <= int(exponent) < max(9, digits):
        return f"{_trimmed(mantissa)}e{int(exponent)}"
    return _trimmed(f"{value:,.{max(0, digits - 1 - int(exponent))}f}")


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def about(value: float) -> str:
    """An estimate, which deserves two digits."""
    return number(float(f"{value:.2g}"), 2)


def apart(*values: float, digits: int = 4, noise: float = 0.0) -> list[str]:
    """With enough digits for those that differ by more than a millionth to look different."""
    pairs = [
        (a, b) for a, b in combinations(values, 2) if not math.isclose(a, b, rel_tol=1e-6, abs_tol=noise)
    ]
    while digits < 8 and any(number(a, digits) == number(b, digits) for a, b in pairs):
        digits += 1
    return [number(value, digits, noise) for value in values]


def at_most(value: float, digits: int = 2) -> str:
    """An upper limit, rounded down so that what is printed is still safe."""
    if not 0 < value < math.inf:
        return number(value)
    step = 10.0 ** (math.floor(math.log10(value)) + 1 - digits)
    return number(math.floor(value / step) * step, digits)


def beside_limit(value: float, limit: float, digits: int = 2) -> tuple[str, str]:
    """A value and an upper limit, with enough digits to show which is the larger."""
    for more in range(2, 16):
        shown = number(value, max(digits, more)), at_most(limit, more)
        first, second = (float(text.replace(",", "").replace("∞", "inf")) for text in shown)
        if first != second and (first > second) == (value > limit):
            return shown
    return number(value, digits), number(value, digits)


def percent(share: float, digits: int = 3) -> str:
    return f"{number(100 * share, digits)}%"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def some_of(some: int, total: int) -> str:
    """`none of the 4`, `3 of the 4` or `all 4`; of two, `neither of the 2` or `both`."""
    if some == total:
        return "both" if total == 2 else f"all {total:,}"
    nought = "neither" if total == 2 else "none"
    return f"{f'{some:,}' if some else nought} of the {total:,}"


def sentences(*parts: str) -> str:
    """A paragraph of those that are not empty."""
    return " ".join(filter(None, parts))


def short(name: object, most: int = 80) -> str:
    """A user's name or cell for showing: on one line, printable and not too long."""
    text = "".join(c if c.isprintable() else " " for c in str(name)[: most + 1])
    return text if len(text) <= most else text[: most - 1] + "…"


def quote(name: object) -> str:
    return f"“{short(name)}”"


def join(items: Iterable[str], most: int = 6) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def names(items: Iterable[object], most: int = 6) -> str:
    return join(map(quote, items), most)


def equation(target: str, intercept: float, terms: Iterable[tuple[float, str]], digits: int) -> str:
    """`y = -0.24 + 15.2·x1 − 0.025·x2`. An intercept of 0 is left out."""
    parts = [(intercept, "")] if intercept else []
    parts += [(weight, f"·{short(name)}") for weight, name in terms]
    (first, first_name), *rest = parts or [(0.0, "")]
    tail = "".join(f" {'−' if w < 0 else '+'} {number(abs(w), digits)}{name}" for w, name in rest)
    return f"{short(target)} = {number(first, digits)}{first_name}{tail}"


def strict(value: Any) -> Any:
    """The value with None for each number that JSON cannot hold."""
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, str) else value
