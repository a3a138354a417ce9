"""Taking a visitor's file, and saying what went wrong with it."""

from functools import partial

import streamlit as st

from core import limits
from core.errors import AmbiguityError
from core.settings import DECIMALS, SEPARATORS
from core.wording import quote
from ui import markup, show
from ui.controls import menu, optional
from ui.session import Session

_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "cp949", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030")


def uploader(visitor: Session, label: str, key: str) -> None:
    def received() -> None:
        if file := st.session_state.get(key):
            visitor.receive(file.name, file.getvalue())

    tip = "CSV, TSV, text, xlsx, xls, ods or Parquet. It stays in your session, and is never saved."
    st.file_uploader(label, key=key, on_change=received, help=tip, max_upload_size=limits.MEGABYTES.most)


def paste_box(visitor: Session) -> None:
    def received() -> None:
        visitor.receive("pasted.csv", st.session_state["pasted"].encode(errors="replace"))

    with st.expander("Type or paste a table"), st.form("paste", border=False):
        st.text_area(
            "Cells copied from a spreadsheet, or typed with commas",
            key="pasted",
            placeholder="area,price\n50,100\n70,150\n90,190",
        )
        st.form_submit_button("Use this table", on_click=received)


def ask_for_file(visitor: Session) -> None:
    st.title("This link needs a file", anchor=False)
    target = visitor.settings.target
    wanted = f" It predicts the column {quote(target)}." if target else ""
    show.answer(
        "Upload the table, and the link's settings will apply to it.",
        f"A link never holds rows.{wanted} You can also pick a dataset in the sidebar.",
    )
    uploader(visitor, "The table", "asked_file")
    paste_box(visitor)


def report_failure(visitor: Session) -> None:
    if (attempt := visitor.attempt) is None:
        return
    error = attempt.error
    with st.container(border=True):
        if isinstance(error, AmbiguityError):
            show.warning(f"One question about {quote(attempt.name)}. {error.question}")
        elif visitor.is_rereading:
            show.error(f"Could not read {quote(attempt.name)} that way. {error} The last reading stays.")
        else:
            show.error(f"Could not use {quote(attempt.name)}. {error} Nothing else has changed.")
        with st.container(horizontal=True):
            for value, meaning in error.answers.items() if isinstance(error, AmbiguityError) else ():
                label = markup.markdown(f"Decimal {value}: {meaning}")
                st.button(label, type="primary", on_click=visitor.reread, kwargs={"decimal": value})
            with st.popover("Read it another way"):
                reader_options(visitor, "failed")
            st.button("Dismiss", type="tertiary", on_click=setattr, args=(visitor, "attempt", None))


def reader_options(visitor: Session, place: str) -> None:
    """Overrides for the latest file. Left on auto, each shows what the reader chose."""
    file = visitor.attempt or visitor.upload
    assert file is not None
    known = visitor.upload if visitor.is_rereading else file
    chosen, sheets = (known.table.choices, known.table.sheets) if known and known.table else ({}, [])

    def auto(name: str) -> str:
        return f"auto: {chosen[name]}" if name in chosen and file.options.get(name) is None else "auto"

    def override(name: str, value: str | None) -> None:
        visitor.reread(**{name: value or None})

    menus = {"sheet": sheets} if sheets else {"encoding": _ENCODINGS, "separator": SEPARATORS}
    with st.container(horizontal=True):
        for name, options in (menus | {"decimal": DECIMALS}).items():
            given = file.options.get(name) or ""
            titles = {option: option or auto(name) for option in ("", *options, given)}
            label = "Decimal mark" if name == "decimal" else name.capitalize()
            menu(f"{place}_{name}", label, titles, given, partial(override, name), width=170)
        tip = "The row that holds the column names, counted from 1. Use 0 if there is none."
        row, apply = file.options.get("header_row"), partial(override, "header_row")
        optional(
            f"{place}_row", "Header row", row, apply, placeholder=auto("header_row"), help=tip, width=170
        )
