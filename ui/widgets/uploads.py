"""Taking a visitor's table, and saying what went wrong with it."""

from collections.abc import Callable, Collection
from functools import partial

import streamlit as st

from core import limits
from core.errors import AmbiguityError
from core.options.groups import DECIMALS, SEPARATORS
from core.wording import quote, short
from ui import server
from ui.state.session import PASTED, Session
from ui.state.uploads import PASTED_NAME, Upload
from ui.widgets import controls, show
from ui.widgets.binding import bound, session

_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "cp949", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030")
_FORMATS = "CSV, TSV, text, xlsx, xls, ods or Parquet. It stays in your session, and is never saved."


def _key(place: str) -> str:
    return f"file.{place}.{st.session_state.get(f'file.{place}', 0)}"


def _holds(place: str, upload: Upload) -> bool:
    file = st.session_state.get(_key(place))
    return file is not None and file.file_id == upload.id


def file_box(
    label: str, place: str, wanted: Collection[Upload | None], receive: Callable[[Upload | None], object]
) -> None:
    """An uploader that shows a file only while it is one of those `wanted`.

    It gives None when it is emptied: by its ×, but also on the way to another file, which may be bad.
    """

    def is_wanted() -> bool:
        return any(upload and _holds(place, upload) for upload in wanted)

    file = st.session_state.get(_key(place))
    if file and not is_wanted():
        server.discard_upload(file.file_id)
        st.session_state[f"file.{place}"] = st.session_state.get(f"file.{place}", 0) + 1
    key = _key(place)

    def changed() -> None:
        file = st.session_state.get(key)
        if file is None:
            receive(None)
        elif is_wanted():  # Back sends the same file again
            return
        elif session().admits(file.name, file.size):
            receive(Upload(file.name, file.getvalue(), file.file_id))

    st.file_uploader(label, key=key, on_change=changed, help=_FORMATS, max_upload_size=limits.MEGABYTES.most)


def in_use(place: str, upload: Upload | None, remove: Callable[[Upload], None]) -> None:
    """Name a file, unless its uploader does."""
    if upload and not _holds(place, upload):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.note(f"In use: {short(upload.name, 40)}")
            st.button("Remove", f"remove.{place}", type="tertiary", on_click=remove, args=(upload,))


def uploader(visitor: Session, label: str, place: str) -> None:
    arriving = visitor.arrival.upload if visitor.arrival else None
    file_box(label, place, [visitor.workspace.upload, arriving], visitor.receive)


def paste_box(visitor: Session) -> None:
    def keep(text: str) -> None:
        visitor.draft = text

    def use() -> None:
        # When both change in one run, this callback may come before the box's own.
        visitor.draft = st.session_state.get(keywords["key"], visitor.draft)
        visitor.receive(Upload(PASTED_NAME, visitor.draft.encode(errors="replace")))

    keywords = bound("draft", visitor.draft, keep)
    title = "Edit your table" if visitor.key == PASTED else "Type or paste a table"
    # Not by the draft: that changes as the box is left, and the click that left it would be lost.
    with st.expander(title, expanded=visitor.key == PASTED):
        label = "Cells copied from a spreadsheet, or typed with commas"
        st.text_area(label, visitor.draft, 180, placeholder="area,price\n50,100\n70,150\n90,190", **keywords)
        st.button("Use this table", on_click=use)


def ask_for_file(visitor: Session) -> None:
    st.title("This link needs a file", anchor=False)
    target = visitor.settings.design.target
    wanted = f" It predicts the column {quote(target)}." if target else ""
    show.answer(
        "Upload the table, and the link's settings will apply to it.",
        f"This link brings no rows.{wanted} You can also pick a dataset in the sidebar.",
    )
    uploader(visitor, "The table", "asked")
    paste_box(visitor)


def ask(upload: Upload, error: AmbiguityError, answer: Callable[..., None]) -> None:
    """A button for each reading. `answer` gets the reader's option as a keyword."""
    show.warning(f"One question about {quote(upload.name)}. {error.question}")
    with st.container(horizontal=True):
        for value, meaning in error.answers.items():
            label = show.markdown(f"{error.setting.capitalize()} {value}: {meaning}")
            st.button(label, type="primary", on_click=answer, kwargs={error.setting: value})


def report_failure(visitor: Session) -> None:
    if (arrival := visitor.arrival) is None or (error := arrival.error) is None:
        return
    name = quote(arrival.upload.name)
    with st.container(border=True):
        if isinstance(error, AmbiguityError):
            ask(arrival.upload, error, visitor.reread)
        elif visitor.is_rereading:
            show.error(f"Could not read {name} that way. {error} The last reading stays.")
        else:
            show.error(f"Could not use {name}. {error} Nothing else has changed.")
        with st.container(horizontal=True):
            with st.popover("Read it another way"):
                reader_options(visitor, "failed")
            st.button("Dismiss", type="tertiary", on_click=visitor.dismiss)


def reader_options(visitor: Session, place: str) -> None:
    """Overrides for the latest file. Left on auto, each shows what the reader chose."""
    given = visitor.reader_options.values()
    table = visitor.workspace.table if visitor.arrival is None or visitor.is_rereading else None
    chosen, sheets = (table.choices, table.sheets) if table else ({}, [])

    def auto(name: str) -> str:
        return f"auto: {chosen[name]}" if name in chosen and given[name] is None else "auto"

    def override(name: str, value: str | None) -> None:
        visitor.reread(**{name: value or None})

    menus = {"sheet": sheets} if sheets else {"encoding": _ENCODINGS, "separator": SEPARATORS}
    with st.container(horizontal=True):
        for name, options in (menus | {"decimal": DECIMALS}).items():
            value = given[name] or ""
            titles = {option: option or auto(name) for option in ("", *options, value)}
            label = "Decimal mark" if name == "decimal" else name.capitalize()
            controls.menu(f"{place}_{name}", label, titles, value, partial(override, name), width=170)
        tip = "The row that holds the column names, counted from 1. Use 0 if there is none."
        look = {"placeholder": auto("header_row"), "help": tip, "width": 170}
        controls.typed_number(
            f"{place}_row", "Header row", given["header_row"], partial(override, "header_row"), **look
        )
