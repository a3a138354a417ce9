"""What the reader decided or skipped, in one sentence for each kind of thing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..tables.facts import Fact, Kind
from ..wording import count, join, names

_MOST_CLAUSES = 3
_MOST_ROWS = 5
_SENTENCES = {
    Kind.GZIP: "Unpacked the table from a gzip file.",
    Kind.ZIP: "Unpacked {found} from a zip file.",
    Kind.TEXT: "Read as {first.found[0]} text, with a {first.found[1]} between cells.",
    Kind.PARQUET: "Read as Parquet.",
    Kind.SHEET: "Read the sheet {chosen}, of {found}.",
    Kind.EMPTY_FORMULAS: (
        "Formulas that were never calculated read as empty. Open and save the workbook to fill them."
    ),
    Kind.TITLE: "Skipped {row_count} above the table, from {found}.",
    Kind.NO_HEADER: "Found no header, so the columns are named by their place.",
    Kind.HEADER_JOINED: "Joined {rows} into the column names.",
    Kind.HEADER_PICKED: "Took the names from {rows}, and skipped its units or groups.",
    Kind.ROW_NAMES: "The header is one cell short, so the first column holds row names, as in R.",
    Kind.RENAMED: "The header repeats {found}, so it now has {columns} too.",
    Kind.HEADER_AGAIN: "Skipped the header again in {rows}.",
    Kind.COMMENTS: "Skipped the comments in {rows}.",
    Kind.TOTALS: "Skipped the totals in {rows}.",
    Kind.FOOTER: "Skipped the totals or notes below the data, in {rows}.",
    Kind.SECOND_TABLE: "Skipped a second table, in {rows}.",
    Kind.OVERLONG: "Skipped {rows}, with more cells than the table has columns.",
    Kind.DECIMAL_COMMA: "Read a comma as the decimal mark.",
    Kind.OTHER_DECIMAL: (
        "Read {columns} with a decimal {first.chosen[0]}: the cells do not fit a {first.found[0]}."
    ),
    Kind.UNIT: "Read {clauses}.",
    Kind.FLAGS: "Read the numbers flagged {found} without their flags, in {columns}.",
    Kind.PERCENTAGES: "Read percentages as shares, so 12% is 0.12, in {columns}.",
    Kind.DURATIONS: "Read durations as seconds, so 0:25:00 is 1,500, in {columns}.",
    Kind.SERIAL_DATES: "Read {columns} as a spreadsheet's serial dates.",
    Kind.STRAYS: "{clauses}.",
    Kind.LABELS_MERGED: "Read {clauses}.",
    Kind.GAPS_IN_TEXT: "Read {found} as a gap in {columns}, as it is throughout the table.",
    Kind.GAPS_AS_GIVEN: "Read the values given in missing as gaps: {cell_count} in {columns}.",
    Kind.EMPTY_COLUMN: "Skipped {column_count} with no values: {columns}.",
    Kind.NESTED_COLUMN: "Skipped {column_count} of lists or records: {columns}.",
}
# These kinds have a clause for each column.
_CLAUSES = {
    Kind.UNIT: "{columns} as numbers in {found}",
    Kind.STRAYS: (
        "{columns} has {cell_count} with no {first.chosen[0]} in it, read as a gap: {found} in {rows}"
    ),
    Kind.LABELS_MERGED: "{found} as {chosen} in {columns}",
}


def describe(facts: Iterable[Fact]) -> list[str]:
    """The facts as sentences, in the order in which each kind first comes."""
    kinds = defaultdict(list)
    for fact in facts:
        kinds[fact.kind].append(fact)
    return [_sentence(kind, alike) for kind, alike in kinds.items()]


def _sentence(kind: Kind, facts: list[Fact]) -> str:
    if kind not in _CLAUSES:
        return _filled(_SENTENCES[kind], facts)
    clauses = [_filled(_CLAUSES[kind], [fact]) for fact in facts[:_MOST_CLAUSES]]
    if others := facts[_MOST_CLAUSES:]:
        clauses.append(f"and the like in {count(len(others), 'more column')}")
    return _SENTENCES[kind].format(clauses="; ".join(clauses))


def _filled(template: str, facts: list[Fact]) -> str:
    first = facts[0]
    return template.format(
        first=first,
        columns=names(dict.fromkeys(fact.column for fact in facts)),
        rows=_rows(first.rows),
        found=names(dict.fromkeys(cell for fact in facts for cell in fact.found)),
        chosen=names(first.chosen),
        column_count=count(len(facts), "column"),
        row_count=count(len(first.rows), "row"),
        cell_count=count(sum(len(fact.rows) for fact in facts), "cell"),
    )


def _rows(rows: Sequence[int]) -> str:
    listed = [f"{row:,}" for row in rows[:_MOST_ROWS]]
    if len(rows) > _MOST_ROWS:
        listed.append(f"{len(rows) - _MOST_ROWS:,} more")
    return f"{'row' if len(rows) == 1 else 'rows'} {join(listed)}"
