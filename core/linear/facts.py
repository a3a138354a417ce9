"""What setting up a least-squares problem may find."""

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


LinearFact = ConstantColumns | DependentColumns | TooFewRows
