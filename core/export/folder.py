"""Writing an export to a folder: all its files, or none."""

import filecmp
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..wording import quote
from .files import File


def write_folder(folder: Path, files: Mapping[str, File], source: Path, force: bool) -> None:
    """Each is written aside first. None replaces `source`, or without `force` a file that differs."""
    try:
        with ExitStack() as undo:
            _make_folder(folder, undo)
            with TemporaryDirectory(prefix=".export-", dir=folder, ignore_cleanup_errors=True) as aside:
                for name, file in files.items():
                    _check_target(folder / name, source)
                    with Path(aside, name).open("wb") as stream:
                        stream.writelines(file.blocks())
                    _check_change(folder / name, Path(aside, name), force)
                _move_in(Path(aside), folder, list(files))
            undo.pop_all()
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot write to {quote(folder)}: {cause}. Nothing there has changed.") from None


def _make_folder(folder: Path, undo: ExitStack) -> None:
    def remove(path: Path) -> None:
        with suppress(OSError):
            path.rmdir()

    for path in reversed(list(takewhile(lambda path: not path.exists(), [folder, *folder.parents]))):
        undo.callback(remove, path)
    folder.mkdir(parents=True, exist_ok=True)


def _check_target(path: Path, source: Path) -> None:
    if path.is_dir():
        raise InputError(f"{quote(path)} is a folder. Move it, or export to another place.")
    if path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"{quote(path)} is the input itself. Choose another folder.")


def _check_change(path: Path, new: Path, force: bool) -> None:
    if not force and path.exists() and not filecmp.cmp(path, new, shallow=False):
        raise InputError(f"{quote(path)} exists. Choose another folder, or add --force.")


def _move_in(aside: Path, folder: Path, names: list[str]) -> None:
    """If one cannot be replaced, as on Windows while a spreadsheet has it open, the old ones come back."""
    with ExitStack() as undo:
        for name in names:
            path = folder / name
            if path.exists():
                undo.callback(path.replace(aside / f"old {name}").replace, path)
            undo.callback((aside / name).replace(path).unlink)
        undo.pop_all()
