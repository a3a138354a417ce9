"""A misspelt keyword is bad input like any other."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps

from ..errors import InputError
from ..wording import quote

Marks = Sequence[str | float] | str | float  # of gaps


def names_its_options[**Arguments, Returned](
    function: Callable[Arguments, Returned],
) -> Callable[Arguments, Returned]:
    """Answer an unknown keyword with an `InputError` that lists the known ones."""
    known = list(inspect.signature(function).parameters)

    @wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        if unknown := keywords.keys() - known:
            raise InputError(
                f"There is no option {quote(min(unknown))} here. Choose from {', '.join(known[1:])}."
            )
        return function(*arguments, **keywords)

    return checked
