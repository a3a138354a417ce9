"""What a comparison decides about its sample, and what it finds about one model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RareClasses:
    names: tuple[str, ...]
    fewest_rows: int


@dataclass(frozen=True)
class Sampled:
    rows: int
    total: int


@dataclass(frozen=True)
class OutliersByFold:
    treatment: str


@dataclass(frozen=True)
class MedianFilled:
    rows: int


@dataclass(frozen=True)
class PreparedFirst:
    """A user's estimator cannot take the table as it is."""

    error: str


SampleFact = RareClasses | Sampled | OutliersByFold | MedianFilled | PreparedFirst


@dataclass(frozen=True)
class BlowsUp:
    scalers: tuple[str, ...]


@dataclass(frozen=True)
class Fails:
    scalers: tuple[str, ...]
    error: str


@dataclass(frozen=True)
class DoesNotConverge:
    scalers: tuple[str, ...]


@dataclass(frozen=True)
class DraggedMean:
    """Most folds do well, and a few wreck the mean."""


@dataclass(frozen=True)
class AlreadyAlike:
    """The columns differ only as samples of one column would."""


@dataclass(frozen=True)
class BlurredForTrees:
    columns: tuple[str, ...]


@dataclass(frozen=True)
class ReshapingHelps:
    scaler: str


@dataclass(frozen=True)
class TargetStandardised:
    target: str
    is_odd: bool  # it is so only because it is tiny, or far from zero


@dataclass(frozen=True)
class CutOff:
    columns: tuple[str, ...]


@dataclass(frozen=True)
class NoAmounts:
    """Every feature is a label."""


FindingFact = (
    BlowsUp
    | Fails
    | DoesNotConverge
    | DraggedMean
    | AlreadyAlike
    | BlurredForTrees
    | ReshapingHelps
    | TargetStandardised
    | CutOff
    | NoAmounts
)
