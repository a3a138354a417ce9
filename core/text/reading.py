"""What the reader decided or skipped, in sentences."""

from collections.abc import Callable, Iterable
from typing import Any

from ..tables import facts
from ..wording import count, join, names, quote

_SKIPPED = {
    "header": "Skipped the header again in {}.",
    "footer": "Skipped the totals or notes below the data, in {}.",
    "total": "Skipped the totals in {}.",
    "overlong": "Dropped {}, with more cells than the table has columns.",
}


def _rows(rows: facts.Rows) -> str:
    listed = [f"{row:,}" for row in rows.first]
    if rows.count > len(listed):
        listed.append(f"{rows.count - len(listed):,} more")
    return f"{'row' if rows.count == 1 else 'rows'} {join(listed)}"


def _columns(found: list[Any]) -> str:
    return names(fact.column for fact in found)


# A sentence for each fact.
_EACH: dict[type, Callable[[Any], str]] = {
    facts.ReadAsText: lambda f: f"Read as {f.encoding} text, with a {f.separator} between cells.",
    facts.ReadAs: lambda f: f"Read as {f.format}.",
    facts.SheetChosen: lambda f: f"Read the sheet {quote(f.sheet)}, of {names(f.sheets)}.",
    facts.EmptyFormulas: lambda f: (
        "Formulas that were never calculated read as empty. Open and save the workbook to fill them."
    ),
    facts.TitleSkipped: lambda f: (
        f"Skipped {count(f.rows, 'row')} above the table, from {quote(f.first_cell)}."
    ),
    facts.NoHeader: lambda f: "Found no header, so the columns are named by their place.",
    facts.HeaderJoined: lambda f: f"Joined rows {f.first_row} to {f.last_row} into the column names.",
    facts.HeaderPicked: lambda f: f"Took the names from row {f.row}, and skipped its units or groups.",
    facts.RowNames: lambda f: "The header is one cell short, so the first column holds row names, as in R.",
    facts.Renamed: lambda f: f"The name {quote(f.name)} repeats, so column {f.place} is {quote(f.new_name)}.",
    facts.SecondTable: lambda f: f"Skipped a second table, from row {f.row:,}.",
    facts.RowsSkipped: lambda f: _SKIPPED[f.reason].format(_rows(f.rows)),
    facts.DecimalComma: lambda f: "Read a comma as the decimal mark.",
    facts.OtherDecimal: lambda f: (
        f"Read {quote(f.column)} with a decimal {f.mark}: its cells do not fit a {f.asked}."
    ),
    facts.Unit: lambda f: f"Read {quote(f.column)} as numbers in {quote(f.unit)}.",
    facts.SerialDates: lambda f: f"Read {quote(f.column)} as a spreadsheet's serial dates.",
    facts.Strays: lambda f: (
        f"{quote(f.column)} has {count(f.rows.count, 'cell')} with no {f.expected} in it, read as a gap: "
        f"{names(f.examples)} in {_rows(f.rows)}."
    ),
    facts.LabelsMerged: lambda f: f"In {quote(f.column)}, read {names(f.rare)} as {names(f.usual)}.",
}
# One sentence for all the facts of a kind.
_MERGED: dict[type, Callable[[list[Any]], str]] = {
    facts.Percentages: lambda found: f"Read percentages as shares, so 12% is 0.12, in {_columns(found)}.",
    facts.EmptyColumn: lambda found: f"Skipped {count(len(found), 'empty column')}: {_columns(found)}.",
}


def describe(found: Iterable[facts.Fact]) -> list[str]:
    """The facts as sentences, in the order in which each kind first comes."""
    kinds: dict[type, list[facts.Fact]] = {}
    for fact in found:
        kinds.setdefault(type(fact), []).append(fact)
    sentences = []
    for kind, alike in kinds.items():
        if kind in _MERGED:
            sentences.append(_MERGED[kind](alike))
        else:
            sentences.extend(map(_EACH[kind], alike))
    return sentences
