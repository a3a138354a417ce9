"""What the two kinds of model.py share. Users' names enter them only as string literals."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from .code import Code
from .sheets import guard

_environment = Environment(
    loader=FileSystemLoader(Path(__file__).parent), trim_blocks=True, keep_trailing_newline=True
)


def render(
    template: str,
    code: Code,
    features: Sequence[str],
    target: str,
    labels: dict[str, Iterable[str]],
    **values: Any,
) -> str:
    """`labels` holds the columns of text, each with the texts that are in it."""
    code.use(Path)
    code.modules["pd"] = "pandas"
    texts = [*features, target, *(text for column in labels.values() for text in column)]
    return _environment.get_template(template).render(
        code=code,
        features=code.write(list(features), lead=len("FEATURES = ")),
        target=repr(target),
        labels=code.write([guard(name) for name in labels], lead=len("labels = ")),
        is_guarded=any(guard(text) != text for text in texts),
        **values,
    )
