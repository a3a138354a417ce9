"""What setting up and solving a problem may find."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ConstantColumns:
    names: tuple[str, ...]


@dataclass(frozen=True)
class DependentColumns:
    """Each is a combination of earlier ones."""

    names: tuple[str, ...]
    few_rows: bool  # any further column would be one


@dataclass(frozen=True)
class TooFewRows:
    """There are as many weights as rows."""

    rows: int


@dataclass(frozen=True)
class ExactFit:
    """Together these columns give the target to its last digit."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Separable:
    """No best fit exists without a penalty on these columns."""

    names: tuple[str, ...]
    all_columns: bool


LinearFact = ConstantColumns | DependentColumns | TooFewRows | ExactFit | Separable
