"""A table, with the story of how it was read."""

from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: list[str]  # a line for each thing that the reader decided or skipped
    choices: dict[str, str] = field(default_factory=dict)  # by the option that overrides each
    sheets: list[str] = field(default_factory=list)
