"""Every word that the reader knows."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# fmt: off
# Among numbers these mark a gap, in any case. Among labels they do so only if the numbers use them.
GAP_WORDS = frozenset({
    "na", "n/a", "n.a", "n.a.", "nd", "n.d", "n.d.", "nan", "<na>", "null", "\\n", "none", "nil",
    "missing", "unknown", "결측", "없음", "?", "-", "–", "—", ".", "…", "*", ":",
    "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
})
# The spellings that programs write, which pandas is told to expect.
USUAL_GAPS = ("NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "\\N", "#N/A", "?", "-", ".")
# fmt: on
# One of these can be a label, as NA is of North America, but not in many columns.
TECHNICAL_GAPS = frozenset(USUAL_GAPS) - {"None", "-", "."}
GAP = _any_of(*map(re.escape, sorted(GAP_WORDS)), r"\?+|[-–—]+|\.+|\*+")
INFINITY = _any_of(r"[-+]?inf(?:inity)?")

CURRENCY_SIGN = r"(?:US\$|R\$|[$€£¥₩₹])"
CURRENCY = rf"(?:{CURRENCY_SIGN}|USD|EUR|GBP|CHF|JPY|KRW|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN)"
# These currencies and scripts go with a decimal point.
POINT_CURRENCIES = frozenset("$£¥₩₹")
EAST_ASIAN = re.compile("[\u3040-\u9fff\uac00-\ud7a3]")
MULTIPLES = frozenset({*"kKmMB천만억万", "bn", "mn", "만원", "억원", "천원"})
# Provisional, estimated, revised, unreliable, or a footnote. None is also a size or a unit.
FLAG = r"(?: (?:[epru]|ep|pe)| ?\([EPRepr]\)| ?[*†‡]+)"
UNIT = _any_of(
    r"[(\[].*[)\]]|.*[/%°²³$€].*|[kmcµ]?[gmslhwv]", r"usd|eur|krw|min|deg ?[cf]?|years?|days?|units?|count"
)

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"

# What a column's name says, when it is searched.
DATE_NAME = _any_of(r"(?:^|[ _])(?:date|datum|날짜|일자)$")
CLOCK_NAME = _any_of(r"time|hour|clock|start|end|zeit|heure|hora|시각|시간")
DURATION_NAME = _any_of(
    r"dur[aé]|elapsed|length|dauer|소요|(?:^|[ _])(?:run|lap|pace|wait|moving|finish|chip)"
)
CODE_NAME = _any_of(r"(?:^|[ _.-])(?:p?id|code|zip|postcode|ticket|sku|serial|코드)$", r"(?-i:[a-z]I[dD])$")

# What a row's label says.
_SUM = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|summa|suma|gesamt(?:ergebnis|summe)?|insgesamt|totale|totaal"
    r"|totalt|total g[eé]n[eé]ral|razem|итого|всего|총?합계|총계|소계|계|[合総总小][計计]"
)
SUMMARY = _any_of(rf"(?:{_SUM}|mean|average|avg|평균)(?: ?\(.*\))?:?")
MENTIONS_SUM = _any_of(rf"(?:.* )?(?:{_SUM})(?:[ :].*)?", "all|overall|world|전국|전체")
# One of these alone may be data: Max is a name, and SD a state.
STATISTIC = _any_of(
    r"(?:mean|average|avg|median|s[de]m?|st(?:andar)?d?[. ]*(?:dev(?:iation)?|error)?|var(?:iance)?"
    r"|min(?:imum)?|max(?:imum)?|n|count|평균|표준편차|최소값?|최대값?)[.:]?"
)

COMMENT_MARKS = ("#", "%", "//")
# Words that sentences need and names do not.
PROSE = re.compile(r" (?:the|by|on|at|is|are|was|were|has|have|this|these|with|for|and)\b")


def is_gap_word(cell: str) -> bool:
    """Whether the cell is empty, or would mark a gap among numbers."""
    return not cell or GAP.fullmatch(cell) is not None
