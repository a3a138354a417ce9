"""Taking a visitor's file, and saying what went wrong with it."""

import streamlit as st

from core import limits
from core.errors import AmbiguityError
from core.settings import DECIMALS, SEPARATORS
from core.wording import quote
from ui import markup, show
from ui.controls import bound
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
    """Overrides for the latest file. Left empty, each shows what the reader chose."""
    file = visitor.attempt or visitor.upload
    assert file is not None
    known = (
        file
        if file.table
        else visitor.upload
        if visitor.upload and visitor.upload.content is file.content
        else None
    )
    chosen, sheets = (known.table.choices, known.table.sheets) if known and known.table else ({}, [])

    def override(name: str) -> dict[str, object]:
        shown = {"placeholder": f"auto: {chosen[name]}" if name in chosen else "auto", "width": 170}
        return shown | bound(
            f"{place}_{name}", file.options.get(name), lambda value: visitor.reread(**{name: value})
        )

    menus = {"sheet": sheets} if sheets else {"encoding": _ENCODINGS, "separator": SEPARATORS}
    with st.container(horizontal=True):
        for name, options in (menus | {"decimal": DECIMALS}).items():
            listed = list(dict.fromkeys([*options, *filter(None, [file.options.get(name)])]))
            st.selectbox(
                "Decimal mark" if name == "decimal" else name.capitalize(),
                listed,
                index=None,
                **override(name),
            )  # type: ignore[call-overload]
        tip = "The row that holds the column names, counted from 1. Use 0 if there is none."
        st.number_input("Header row", 0, 200, None, help=tip, **override("header_row"))  # type: ignore[call-overload]
