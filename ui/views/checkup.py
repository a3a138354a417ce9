"""The check-up of the Data page: what deserves a look, and a row for each column."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.markup import parts
from core.markup.checkup import column_summary
from core.options.groups import GAP_TREATMENTS, NO_DETECTION
from core.options.parsers import to_text
from core.prepare.checkup import ColumnReport, check_up
from core.prepare.columns import Column
from core.prepare.flags import AddMissing, DetectedMark, Flag, Leak
from core.prepare.table import Inspection
from core.text import checkup as text
from core.wording import short
from ui.state.lab import Lab
from ui.state.roles import Use, use_of
from ui.widgets import controls, roles, show
from ui.widgets.binding import bound

_PAGE = 100  # columns


def _reports(table: Inspection, target: Column) -> list[ColumnReport]:
    return check_up(table.columns, target)


def gap_controls(lab: Lab) -> None:
    design, session = lab.settings.design, lab.session

    def set_marks(typed: str) -> None:
        session.change(missing=typed.strip() or None)
        if session.workspace.upload:
            session.reread()

    with st.container(horizontal=True, gap="medium"):
        tip = "Auto drops incomplete rows if that costs at most 5% of them, or five, and otherwise fills."
        controls.choice(
            "gaps", "Rows with gaps", {t: t.capitalize() for t in GAP_TREATMENTS}, design.gaps, help=tip
        )
        tip = (
            "Such as -200, or Insulin=0 for one column. They add to those detected; none turns detection off."
        )
        marks = to_text(design.missing)
        binding = bound("missing", marks, set_marks)
        st.text_input(
            "Values that mark a gap", marks, placeholder="as detected", help=tip, width=280, **binding
        )


def columns(lab: Lab) -> None:
    reports = lab.latest(_reports, lab.inspection, lab.selection.target)
    with st.container(gap="xsmall", key="suspicions"):
        for report in reports:
            _suspicions(lab, report)
    first = 0
    if len(reports) > _PAGE:
        starts = range(0, len(reports), _PAGE)
        first = st.selectbox("Columns", starts, format_func=lambda j: f"From column {j + 1:,}", width=220)
    with st.container(gap=None, key="columns"):
        for report in reports[first : first + _PAGE]:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                show.html(column_summary(report))
                roles.use_control(lab, lab.columns[report.name])
                _detected_marks(lab, report)


def _line(sentence: str, label: str, key: str, act: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show.html(parts.plain(sentence))
        st.button(show.markdown(label), key, on_click=act)


def _set_mark(lab: Lab, item: str, given: bool) -> None:
    others = [other for other in lab.session.settings.design.missing if other != item]
    lab.session.change(missing=[*others, item] if given else others)


def _given_marks(lab: Lab, report: ColumnReport) -> dict[str, str]:
    """The items of `missing` that are for this column alone, by their value."""
    prefix = f"{report.name}="
    return {
        item.removeprefix(prefix): item for item in lab.settings.design.missing if item.startswith(prefix)
    }


def _suspicions(lab: Lab, report: ColumnReport) -> None:
    """A fix stays where its flag was, and can be undone there."""
    name = parts.toned(f"{short(report.name, 40)}: ", parts.Tone.FAIR)
    for mark, item in _given_marks(lab, report).items():
        if mark != NO_DETECTION:
            undo = partial(_set_mark, lab, item, False)
            _line(parts.joined(name, text.mark_given(mark)), "Undo", f"undo.{item}", undo)
    for place, flag in enumerate(report.flags):
        # A generated target follows from its features by design.
        if not isinstance(flag, DetectedMark) and not (lab.recipe and isinstance(flag, Leak)):
            label, act = _fix(lab, report, flag)
            _line(parts.joined(name, text.sentence(flag)), label, f"fix.{report.name}.{place}", act)


def _fix(lab: Lab, report: ColumnReport, flag: Flag) -> tuple[str, Callable[[], None]]:
    if isinstance(flag.fix, AddMissing):
        return text.button(flag), partial(_set_mark, lab, flag.fix.item, True)
    if use_of(lab.columns[report.name], lab.selection) == Use.LEFT_OUT:
        return "Left out. Undo", partial(roles.set_use, lab, report.name, Use.FEATURE)
    return text.button(flag), partial(roles.set_use, lab, report.name, Use.LEFT_OUT)


def _detected_marks(lab: Lab, report: ColumnReport) -> None:
    """They stand in their column's row, since a table may have them in every column."""
    if item := _given_marks(lab, report).get(NO_DETECTION):
        undo = partial(_set_mark, lab, item, False)
        st.button("Detect gaps again", f"undo.{item}", type="tertiary", on_click=undo)
    for flag in report.flags:
        if isinstance(flag, DetectedMark):
            label, act = _fix(lab, report, flag)
            tip = show.markdown(text.sentence(flag))
            st.button(show.markdown(label), f"keep.{report.name}.{flag.mark}", tip, act, type="tertiary")
