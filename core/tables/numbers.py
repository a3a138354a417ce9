"""One number as people write it: 1.234,5 and $1,200 and 12% and (300) and 4 kg."""

import re
import unicodedata
from dataclasses import dataclass

from ..options.groups import DECIMALS
from .words import CURRENCY, CURRENCY_SIGN, FLAG, INFINITY, is_gap_word

_LONGEST = 400
_UNIT = r"(?![^/]*\d\d)(?:[^\W\d]|°)[\w°/]{0,9}"  # m2 and l/100km, but not the T000000 of a date
_NUMERAL = re.compile(
    rf"(?P<outer>[-+(]?)(?:(?P<before>{CURRENCY}) ?)?(?P<inner>[-+(]?)"
    r"(?P<digits>(?:[0-9][0-9.,'’ ]*|[.,])?[0-9][.,]?)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf"(?: ?(?:(?P<percent>%)|(?P<after>{CURRENCY_SIGN})))?(?P<close>\)?)"
    rf"(?:(?P<flag>{FLAG})| ?(?P<unit>{_UNIT}))?"
)
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_RAISED = re.compile(r"(?<![a-z])(?=[¹²³⁰-₉①-⓿])")
# Rarer spellings, and the usual ones that they stand for.
_RESPELLINGS = {
    r'="(.*)"': r"\1",  # these two keep a spreadsheet from reformatting a cell
    r"'([^']+)": r"\1",
    rf"{CURRENCY} ?-+|- ?{CURRENCY_SIGN}": "0",  # an accountant's zero
    rf"([\d.,]*\d)[.,]-+(?: ?{CURRENCY_SIGN})?": r"\1",  # 12,- €
    r"([\d.,]*\d)-": r"-\1",
    r"([-+]?[\d.]+)[dD]([-+]\d+)": r"\1e\2",  # Fortran
}
_RARE = re.compile("|".join(_RESPELLINGS))


def _digits(mark: str, group: str) -> re.Pattern[str]:
    """Digits with this decimal mark, and with thousands grouped as in the West or in India."""
    western = rf"[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+"
    indian = rf"[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?:{western}|{indian}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+")


_DIGITS = {"point": _digits(".", ","), "comma": _digits(",", ".")}
_UNGROUPED = {"point": str.maketrans("", "", ",'’ "), "comma": str.maketrans(",", ".", ".'’ ")}


@dataclass(frozen=True)
class Numeral:
    plain: dict[str, str]  # as `float` takes it, under each decimal mark that fits
    digits: str
    currency: str
    percent: bool
    unit: str
    flag: str

    @property
    def is_bare(self) -> bool:
        return not (self.currency or self.percent or self.unit)

    @property
    def is_whole(self) -> bool:
        """Nothing but digits, as a code or a level of a scale could be."""
        return self.is_bare and self.digits.isdigit()


def parse_number(cell: str) -> Numeral | None:
    found = _NUMERAL.fullmatch(_respelt(cell)) if len(cell) <= _LONGEST else None
    if found is None:
        return None
    parts = found.groupdict("")
    sign = _SIGNS.get(parts["outer"] + parts["inner"] + parts["close"])
    marks = [mark for mark in DECIMALS if _DIGITS[mark].fullmatch(parts["digits"])]
    if sign is None or not marks:
        return None
    plain = {mark: sign + parts["digits"].translate(_UNGROUPED[mark]) + parts["exponent"] for mark in marks}
    currency = parts["before"] or parts["after"]
    return Numeral(
        plain, parts["digits"], currency, bool(parts["percent"]), parts["unit"], parts["flag"].strip()
    )


def is_number(cell: str) -> bool:
    """Whether the cell is a number, with no unit."""
    numeral = parse_number(cell)
    return numeral is not None and not numeral.unit


def is_gap(cell: str) -> bool:
    """Whether the cell says, among numbers, that there is none: it is a gap word or infinite."""
    return is_gap_word(cell) or INFINITY.fullmatch(cell) is not None


def _respelt(cell: str) -> str:
    if not cell.isascii():  # full-width digits and no-break spaces; but 10² must not become 102
        cell = unicodedata.normalize("NFKC", _RAISED.sub("^", cell)).replace("−", "-").replace("–", "-")
    if _RARE.fullmatch(cell):
        for pattern, usual in _RESPELLINGS.items():
            cell = re.sub(f"^(?:{pattern})$", usual, cell)
    return cell
