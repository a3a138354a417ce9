"""Parquet files. Their size is judged before they are unpacked."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from .. import limits
from .body import trimmed
from .facts import Fact, Kind
from .files import check_unpacked, opening
from .naming import distinct_names

_PANDAS_INDEX = "__index_level_"


def read_parquet(data: bytes, facts: list[Fact]) -> pd.DataFrame:
    facts.append(Fact(Kind.PARQUET))
    with opening("Parquet", pa.ArrowException):
        fields, table = _flat_columns(data, facts)
        names = distinct_names([field.name for field in fields], facts)
        room = limits.MEGABYTES.most << 20
        columns = {}
        for name, field, column in zip(names, fields, table.columns):
            if _is_text(field.type) and (size := _spelt_out_size(column)) <= room:
                room -= size
                columns[name] = trimmed(column.cast(pa.large_string()).to_pandas())
            else:
                columns[name] = _series(name, column, facts)
    frame = pd.DataFrame(columns, copy=False)
    frame.index += 1
    return frame


def _flat_columns(data: bytes, facts: list[Fact]) -> tuple[list[pa.Field], pa.Table]:
    """The fields that hold one value in a row, and their columns."""
    meta = pq.ParquetFile(pa.BufferReader(data)).metadata
    schema = meta.schema.to_arrow_schema()
    nested = [field.name for field in schema if _is_nested(field.type)]
    facts.extend(Fact(Kind.NESTED_COLUMN, name) for name in nested)
    fields = [f for f in schema if f.name not in nested and not f.name.startswith(_PANDAS_INDEX)]
    names = list(dict.fromkeys(field.name for field in fields))
    limits.check_shape(meta.num_rows, len(fields))
    leaves = [j for j in range(meta.num_columns) if meta.schema.column(j).path in names]
    # Nested columns count too: asking a damaged file about one column's size can abort the process.
    check_unpacked(sum(meta.row_group(i).total_byte_size for i in range(meta.num_row_groups)))
    # Text comes as a dictionary, because a long label repeated in every row could fill memory.
    text = [j for j in leaves if meta.schema.column(j).physical_type == "BYTE_ARRAY"]
    # Microseconds reach the year 9999, which databases write for "no end".
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=text, coerce_int96_timestamp_unit="us")
    table = file.read(names)
    places = {name: iter(table.schema.get_all_field_indices(name)) for name in names}
    return fields, table.select([next(places[field.name]) for field in fields])


def _is_nested(kind: pa.DataType) -> bool:
    return bool(pa.types.is_nested(kind.storage_type if isinstance(kind, pa.BaseExtensionType) else kind))


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _spelt_out_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return int(column.nbytes)
    sizes = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(lengths).as_py() or 0 for lengths in sizes)


def _series(name: str, column: pa.ChunkedArray, facts: list[Fact]) -> pd.Series:
    if pa.types.is_decimal(column.type):
        column = column.cast(pa.float64())
    if pa.types.is_float16(column.type):  # pandas supports it only in part
        column = column.cast(pa.float32())
    series = column.to_pandas(date_as_object=False)
    if series.dtype.kind == "m":
        facts.append(Fact(Kind.DURATIONS, name))
        return series.dt.total_seconds()
    if series.dtype == "category":
        return series.cat.reorder_categories(series.cat.categories.sort_values())
    return series
