"""A column's range in words, and the fences of a fit that clips."""

from ..answers.fits import Fit
from ..prepare.sources import Source
from ..prepare.terms import sources_of
from ..wording import number, quote


def span(source: Source, *ends: float) -> str:
    if source.origin is None:
        return " to ".join(number(end, 6) for end in ends)
    return " to ".join(str(source.date(days)).removesuffix(" 00:00:00") for days in ends)


def clipping(fit: Fit) -> str:
    """The equation takes its columns within these fences. Empty if there are none."""
    sources = sources_of(fit.preprocessing.terms)
    spans = [f"{quote(s.name)} from {span(s, *s.fences)}" for s in sources if s.fences]
    return f"Each value is first clipped to its fences: {'; '.join(spans)}." if spans else ""
