"""Numbers as people write them: 1.234,5 and $1,200 and 12% and (300) and 4 kg."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from ..arrays import Array

# In a numeric column these mean a gap. In a text column they are labels like any other.
_MISSING = (
    r"(?i:|na|n/a|n\.a\.?|n\.d\.?|nd|nan|null|none|nil|missing|unknown|<na>|\\n|\?+|[-–—]+|\.+|…"
    r"|\*+|:|#n/a|#div/0!|#value!|#ref!|#num!|#name\?|#null!|결측|없음)"
)
_CURRENCY = r"(?:US\$|R\$|[$€£¥₩₹])"
_PREFIX = rf"(?:{_CURRENCY}|USD|EUR|GBP|CHF|JPY|KRW|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN)"
_MULTIPLES = (*"kKmMB천만억万", "bn", "mn", "만원", "억원", "천원")
_MINUS = "[-−–]"


def _body(mark: str, group: str) -> str:
    """Digits with this decimal mark, and with thousands grouped as in the West or in India."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    body = rf"(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    return body.replace(r"\d", "[0-9]")


def _dressed(body: str) -> str:
    sign = rf"(?:\+|{_MINUS})?"
    amount = rf"(?:{_PREFIX} ?{sign})?{body}(?: ?(?:%|{_CURRENCY}))?"
    return rf"(?:{sign}{amount}|(?:{_PREFIX} ?)?\({amount}\))"


_WITH = {"point": _dressed(_body(".", ",")), "comma": _dressed(_body(",", "."))}
_PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile("|".join((_PLAIN, *_WITH.values())), re.ASCII)
_GAP = re.compile(_MISSING + r"|(?i:[-+]?inf(?:inity)?)")
_UNIT = re.compile(r"[-−(]?[\d., ]*\d ?((?:[^\W\d]|°)[\w°/]{0,9})")
_RAISED = re.compile(r"(?<![a-z])(?=[¹²³⁰-₉①-⓿])")
# Rarer spellings, and the usual ones that they stand for.
_RESPELT = {
    r'^="(.*)"$': r"\1",  # a formula that keeps a spreadsheet from reformatting it
    rf"^{_PREFIX} ?-+$|^- ?{_CURRENCY}$": "0",  # an accountant's zero
    rf"^([\d.,]*\d)[.,]-+( ?{_CURRENCY})?$": r"\1",  # 12,- €
    r"^([\d.,]*\d)-$": r"-\1",
    r"^([-+]?[\d.]+)[dD]([-+]\d+)$": r"\1e\2",  # Fortran
}
_RARE = "|".join(_RESPELT)


def _plainly(cell: str) -> str:
    """With plain digits and spaces for full-width and no-break ones. 10² must not become 102."""
    return cell if cell.isascii() else unicodedata.normalize("NFKC", _RAISED.sub("^", cell))


def is_number(cell: str) -> bool:
    cell = _plainly(cell)
    return bool(_NUMBER.fullmatch(cell) or (re.match(_RARE, cell) and _NUMBER.fullmatch(_respell(cell))))


def _respell(cell: str) -> str:
    for pattern, usual in _RESPELT.items():
        cell = re.sub(pattern, usual, cell)
    return cell


def is_gap(cell: str) -> bool:
    return _GAP.fullmatch(cell) is not None


def common_unit(cells: Iterable[str]) -> str:
    """The unit typed after nearly all of these numbers, as in `4 kg`, or ''."""
    values = [cell for cell in cells if not is_gap(cell)]
    units = [m[1] for cell in values if not is_number(cell) and (m := _UNIT.fullmatch(cell))]
    unit = max(set(units), key=units.count, default="")
    return unit if units.count(unit) >= max(2, 0.6 * len(values)) else ""


@dataclass(frozen=True, eq=False)
class Numerals:
    """A column of text, and the cells that are numbers under each decimal mark."""

    cells: pd.Series
    unit: str
    fits: dict[str, pd.Series]
    filled: pd.Series  # not a usual spelling of a gap

    @property
    def proves(self) -> str | None:
        """The decimal mark that fits more of the column than the other does."""
        return _better(*(int(fit.sum()) for fit in self.fits.values()))

    @property
    def doubtful(self) -> pd.Series:
        """Cells such as 1,234, whose value depends on the mark."""
        numbers = self.cells[self.fits["point"] | self.fits["comma"]]
        return numbers[numbers.str.contains("[.,]")]

    def read(self, mark: str) -> Array:
        cells = self.cells.where(self.fits[mark])
        if mark == "comma":
            cells = cells.str.replace(".", "", regex=False).str.replace(",", ".", regex=False)
        dressed = cells.notna() & ~cells.str.fullmatch(_PLAIN)
        if dressed.any():
            cells = cells.mask(dressed, _undress(cells[dressed]))
        # Arrow's parser rounds correctly to the last digit.
        return np.array(cells.astype("float64[pyarrow]").to_numpy(np.float64, na_value=np.nan))


def _undress(cells: pd.Series) -> pd.Series:
    negative = cells.str.contains(rf"^[^\d.]*(?:{_MINUS}|\()")
    digits = cells.str.replace(r"^[^\d.]+|[^\d.eE+-]", "", regex=True)
    # 12% is 12e-2, which rounds once; 12/100 would round twice.
    percent = cells.str.contains("%", regex=False)
    scientific = digits[percent & digits.str.contains("[eE]")]
    digits = digits.mask(percent, digits + "e-2")
    digits.loc[scientific.index] = [repr(float(cell) / 100) for cell in scientific]
    return digits.mask(negative, "-" + digits)


def numerals(cells: pd.Series) -> Numerals | None:
    """The column as numbers, or None if it is text."""
    unusual = cells.str.contains(r"[^\x00-\x7f]")
    if unusual.any():
        cells = cells.mask(unusual, cells[unusual].map(_plainly))
    if (rare := cells.str.match(_RARE)).any():
        cells = cells.mask(rare, cells[rare].map(_respell))
    gaps = cells.isna() | cells.str.fullmatch(_MISSING)
    unit = common_unit(cells[~gaps].iloc[:200])
    bare = cells.str.removesuffix(unit).str.rstrip() if unit else cells
    # Among 4 kg a bare 5 is kilograms too, but among 4K it is not thousands.
    allowed = cells.str.endswith(unit) if unit in _MULTIPLES else _same_currency(cells)
    fits = {mark: bare.str.fullmatch(pattern) & allowed for mark, pattern in _WITH.items()}
    found = fits["point"] | fits["comma"]
    numbers, others = int(found.sum()), int((~found & ~gaps).sum())
    # 1, 2, 3, "4+" are labels; a few bad cells among many different amounts are not.
    numeric = others <= max(1, numbers // 20) or bare[found].nunique() > 2 * others + 2
    if not numeric or (others and others >= numbers):
        return None
    return Numerals(bare, unit, fits, ~gaps)


def _same_currency(cells: pd.Series) -> pd.Series:
    """The cells in the column's own currency. €5 among dollars is not 5."""
    priced = cells[cells.str.contains(_PREFIX)]
    signs = priced.str.replace(rf".*?({_PREFIX}).*", r"\1", regex=True)
    foreign = signs.index[signs != signs.mode().iloc[0]] if len(signs) else []
    return pd.Series(~cells.index.isin(foreign), cells.index)


def proven_mark(cells: Iterable[str]) -> str | None:
    """`Numerals.proves` for a few cells, which is quicker than making a column of them."""
    some = islice((cell for cell in cells if "," in cell or "." in cell), 20)
    marked = list(map(_plainly, some))
    return _better(*(sum(bool(re.fullmatch(p, c)) for c in marked) for p in _WITH.values()))


def _better(point: int, comma: int) -> str | None:
    return None if point == comma else "point" if point > comma else "comma"
