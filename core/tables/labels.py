"""Columns of labels: which of them mark a gap, and which are spellings of one label."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .facts import Fact, Kind
from .words import TECHNICAL_GAPS, USUAL_GAPS, is_gap_word

_MOST_LABELS = 200
_FIRST_ROWS = 2000
_MANY_COLUMNS = 4


def tidy_labels(frame: pd.DataFrame, among_numbers: Callable[[], set[str]] | None, facts: list[Fact]) -> None:
    """In the text columns, merge spellings and make gaps of the marks that the table shows to be such.

    `among_numbers` gives the marks of the numeric columns. Without it, NA is always a label.
    """
    counts = {name: _count_labels(column) for name, column in frame.select_dtypes("str").items()}
    held = Counter(label for labels in counts.values() for label in labels if is_gap_word(label))
    used = set()
    if held and among_numbers:
        widespread = {mark for mark in TECHNICAL_GAPS if held[mark] >= _MANY_COLUMNS}
        used = {mark.casefold() for mark in among_numbers() | widespread}
    for name, labels in counts.items():
        if marks := [label for label in labels if label.casefold() in used]:
            facts.append(Fact(Kind.GAPS_IN_TEXT, name, found=marks))
        kept = {label: count for label, count in labels.items() if label not in marks}
        for old, new in (dict.fromkeys(marks) | _merged(name, kept, facts)).items():
            cells = pa.array(frame[name])  # `Series.replace` takes ten times as long to make a gap
            frame[name] = pd.array(pc.if_else(pc.equal(cells, old), new, cells), "str")


def _count_labels(column: pd.Series) -> dict[str, int]:
    """How often each label comes, the commonest first. In free text only the usual gap marks count."""
    is_free_text = column.head(_FIRST_ROWS).nunique() > _MOST_LABELS
    if is_free_text or len(counts := column.value_counts()) > _MOST_LABELS:
        counts = column[column.isin(USUAL_GAPS)].value_counts()
    return dict(zip(counts.index.tolist(), counts.tolist()))


def _merged(name: str, counts: dict[str, int], facts: list[Fact]) -> dict[str, str]:
    """The commonest spelling for each of the others, as `Paris` is for `paris` and `Paris.`"""
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for label, count in counts.items():
        groups[_folded(label)][label] = count
    merged = {old: new for group in groups.values() for old, new in _respellings(group).items() if old != new}
    if rare := [old for old, new in merged.items() if _composed(old) != new]:
        facts.append(Fact(Kind.LABELS_MERGED, name, found=rare, chosen=[merged[old] for old in rare]))
    return merged


def _composed(label: str) -> str:
    return unicodedata.normalize("NFC", label)


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def _respellings(counts: dict[str, int]) -> dict[str, str]:
    """What each spelling becomes. In a code such as the genotype AaBb or Aa, case is meant."""
    usual = next(iter(counts))
    is_word = _is_word(list(counts))
    respelt = {}
    for label, count in counts.items():
        is_rare = counts[usual] > 2 and count <= max(1, counts[usual] // 10)
        is_slip = _folded(usual) == "no" or (len(_folded(usual)) > 2 and (is_word or is_rare))
        respelt[label] = _composed(usual if is_slip else label)
    return respelt


def _is_word(spellings: list[str]) -> bool:
    """Whether these are a word in its ordinary cases: Male, male and MALE."""
    is_ordinary = all(s in (s.lower(), s.upper(), s.title(), s.capitalize()) for s in spellings)
    return is_ordinary and len(set(_folded(spellings[0]))) > 2
