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


SampleFact = RareClasses | Sampled | OutliersByFold


@dataclass(frozen=True)
class BlowsUp:
    scalers: tuple[str, ...]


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


FindingFact = (
    BlowsUp
    | DoesNotConverge
    | DraggedMean
    | AlreadyAlike
    | BlurredForTrees
    | ReshapingHelps
    | TargetStandardised
)
