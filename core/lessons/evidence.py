"""What an experiment returns: a verdict, and the figures behind it."""

from dataclasses import dataclass, field

from ..arrays import Array
from ..result import Result


@dataclass(frozen=True)
class Bars:
    """Groups of bars. A series named after a scaler takes its colour."""

    axis: str
    groups: list[str]
    series: dict[str, list[float]]
    log: bool = False


@dataclass(frozen=True, eq=False)
class Evidence:
    verdict: str  # such as "True", "False" or "Partly true", from the results alone
    sentence: str
    table: list[list[str]] = field(default_factory=list)  # the first row is the header
    bars: Bars | None = None
    runs: list[Result] = field(default_factory=list)
    shares: dict[str, Array] = field(default_factory=dict)  # of z-scores within each k, by column


def verdict(*claims: bool) -> str:
    return "True" if all(claims) else "Partly true" if any(claims) else "False"
