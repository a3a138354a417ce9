"""Reading rows to predict, as the fit read its own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Indices
from .columns import named_series, read_column, require_name
from .filling import Filler, gaps_in
from .sources import Source
from .terms import Term, Values, sources_of


def read_rows(frame: pd.DataFrame, terms: Sequence[Term], filler: Filler | None) -> tuple[Values, Indices]:
    """The sources' values in every row, and which rows are whole once any filling is done."""
    columns = dict(named_series(frame))

    def read(source: Source) -> np.ndarray:
        name = require_name(columns, source.name)
        return source.read(read_column(name, columns[name], source.marks), slice(None))

    values = {source: read(source) for source in sources_of(terms)}
    if filler and gaps_in(values).any():
        others = {source: read(source) for source in sources_of(filler.terms) if source not in values}
        values = filler.fill(values | others)
    whole = ~gaps_in(values)
    for source in values:
        if source.levels:
            whole &= values[source] >= 0
    return values, np.flatnonzero(whole)
