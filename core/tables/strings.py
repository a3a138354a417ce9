"""pandas' options for text, which a user's program may have changed."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import pandas as pd

_DEFAULTS = {"future.infer_string": True, "mode.string_storage": "pyarrow"}


@contextmanager
def arrow_strings() -> Iterator[None]:
    """Have text be of type "str" and held by Arrow, as it is by default. ScaleLab's patterns are Arrow's.

    The options belong to the whole process, so they are left alone unless they were changed.
    """
    with ExitStack() as stack:
        if getattr(pd.Index([""]).dtype, "storage", None) != "pyarrow":
            stack.enter_context(warnings.catch_warnings(action="ignore", category=pd.errors.Pandas4Warning))
            stack.enter_context(pd.option_context(_DEFAULTS))
        yield
