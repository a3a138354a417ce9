"""A column's cells, grouped by how they look apart from their digits.

A million prices have a few dozen shapes, so one example of each is parsed in Python, and the digits
of the others are copied into its plain form.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ..arrays import Array, Indices

_ZERO, _ONE = b"01"


@dataclass(frozen=True, eq=False)
class Shape:
    example: str  # its first cell; a gap is ""
    places: Indices  # of its cells in the column
    content: NDArray[np.uint8]  # all the column's cells, end to end
    offsets: Indices  # where each of those starts

    def values(self, plain: str) -> Array:
        """The cells as numbers, given the example as `float` takes it."""
        starts = self.offsets[self.places]
        written = np.tile(np.frombuffer(plain.encode(), np.uint8), (len(starts), 1))
        for place, source in zip(_digit_places(plain), _digit_places(self.example)):
            if self.example[source].isascii():  # foreign digits are part of a shape
                written[:, place] = self.content[starts + len(self.example[:source].encode())]
        # Arrow's parser rounds correctly to the last digit.
        return np.asarray(pa.array(written.view(f"S{len(plain)}").ravel()).cast(pa.float64()))


def find_shapes(cells: pd.Series) -> list[Shape]:
    """The shapes, in the order in which they first come."""
    strings = pa.chunked_array(pa.array(cells, pa.large_string())).combine_chunks().fill_null("")
    _, offset_buffer, content_buffer = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[strings.offset :][: len(strings) + 1]
    content = np.frombuffer(content_buffer or b"", np.uint8)
    buffers = pa.py_buffer(offsets), pa.py_buffer(_without_digits(content, offsets))
    codes = np.asarray(pa.LargeStringArray.from_buffers(len(cells), *buffers).dictionary_encode().indices)
    groups = pd.Series(codes).groupby(codes).indices.values()
    return [Shape(strings[places[0]].as_py(), places, content, offsets) for places in groups]


def count(shapes: Iterable[Shape]) -> int:
    return sum(len(shape.places) for shape in shapes)


def cells_in(shapes: Iterable[Shape], cells: pd.Series) -> pd.Series:
    chosen = np.zeros(len(cells), bool)
    for shape in shapes:
        chosen[shape.places] = True
    return cells[chosen]


def _without_digits(content: NDArray[np.uint8], offsets: Indices) -> NDArray[np.uint8]:
    """Each digit as 1, except a leading zero: 0.123 cannot be a thousand, and 007 is a code."""
    is_digit = content - _ZERO < 10
    follows_digit = np.concatenate(([False], is_digit))
    follows_digit[offsets] = False
    hidden = is_digit & (follows_digit[:-1] | (content != _ZERO))
    return np.where(hidden, np.uint8(_ONE), content)


def _digit_places(cell: str) -> list[int]:
    return [place for place, character in enumerate(cell) if character.isdigit()]
