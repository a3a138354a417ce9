"""Steps of a pipeline that outlive ScaleLab: a script copies their source, and a pickle their code."""

import copyreg
import operator
import sys
from inspect import isfunction
from typing import Any

import cloudpickle


class _ByValue:
    """Unpickles as the class itself, without importing its module."""

    def __init__(self, kind: type) -> None:
        self.kind = kind

    def __reduce__(self) -> tuple[Any, ...]:
        return cloudpickle.loads, (cloudpickle.dumps(self.kind),)

    def __deepcopy__(self, _memo: object) -> type:
        return self.kind


def _reduce(step: Any) -> tuple[Any, ...]:
    return operator.call, (object.__new__, _ByValue(type(step))), step.__getstate__()


def _send_by_value(module: str) -> None:
    """With the modules of our functions that it uses."""
    if module.startswith(f"{__package__}.") and module not in cloudpickle.list_registry_pickle_by_value():
        cloudpickle.register_pickle_by_value(sys.modules[module])
        for function in filter(isfunction, vars(sys.modules[module]).values()):
            _send_by_value(function.__module__)


def portable[Step: type](kind: Step) -> Step:
    """Let a pipeline that holds this step be saved, and loaded where ScaleLab is not installed."""
    _send_by_value(kind.__module__)
    copyreg.pickle(kind, _reduce)
    return kind
