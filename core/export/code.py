"""Estimators as Python source, with the imports and the helpers that they need."""

import ast
import inspect
import math
import sys
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..libraries import on_demand, sklearn
from ..options.parsers import to_text

_WIDTH = 96
_OURS = __name__.removesuffix("export.code")


def helpers() -> Any:
    return on_demand(".helpers", __package__)


class Step(NamedTuple):
    name: str
    estimator: Any
    comment: str = ""


class Constant(NamedTuple):
    """A value that is written once, above the code that uses it."""

    name: str
    value: Any


class _Group(NamedTuple):
    """Source in brackets, which can be broken at its commas."""

    opening: str
    items: list[str | _Group]
    closing: str


@dataclass
class Code:
    """What the source that it has written so far needs above it."""

    imports: dict[str, set[str]] = field(default_factory=dict)  # names, by module
    modules: dict[str, str] = field(default_factory=dict)  # by alias
    constants: dict[str, str] = field(default_factory=dict)
    helpers: dict[str, str] = field(default_factory=dict)  # the source of each, after those that it uses

    def write(self, value: Any, indent: int = 0, lead: int = 0) -> str:
        """An estimator or a plain value. Its first line has `lead` more characters before it."""
        return _laid_out(self._source(value), indent, lead)

    def use(self, thing: Any) -> str:
        """Import a function or a class or, if it is ours, copy it. Gives its name."""
        name: str = getattr(thing, "__name__", type(thing).__name__)
        if not getattr(thing, "__module__", "").startswith(_OURS):
            self.imports.setdefault(_public_module(thing, name), set()).add(name)
        elif name not in self.helpers:
            source = inspect.getsource(thing).removeprefix("@portable\n").rstrip()
            self._provide(source, vars(sys.modules[thing.__module__]), name)
            self.helpers[name] = source
        return name

    def _provide(self, source: str, scope: dict[str, Any], own_name: str) -> None:
        used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
        for name in sorted(used & scope.keys() - {own_name}):
            if isinstance(value := scope[name], ModuleType):
                self.modules[name] = value.__name__
            elif callable(value):
                self.use(value)
            else:
                self.constants[name] = self.write(value)

    @property
    def head(self) -> str:
        """The imports, the standard library's first, and then the helpers."""
        lines = [
            (module, f"import {module} as {alias}".removesuffix(f" as {module}"))
            for alias, module in self.modules.items()
        ]
        lines.sort()
        for module, names in sorted(self.imports.items()):
            lines.append((module, f"from {module} import {', '.join(sorted(names))}"))
        blocks = [
            [line for module, line in lines if module in sys.stdlib_module_names],
            [line for module, line in lines if module not in sys.stdlib_module_names],
            [f"{name} = {value}" for name, value in self.constants.items()],
        ]
        top = "\n\n".join("\n".join(block) for block in blocks if block)
        return "\n\n\n".join([top, *self.helpers.values()]) + ("\n" if self.helpers else "")

    def _source(self, value: Any) -> str | _Group:
        if isinstance(value, Constant):
            self.constants[value.name] = self.write(value.value, lead=len(f"{value.name} = "))
            return value.name
        if isinstance(value, list | tuple):
            items = [self._source(item) for item in value]
            if isinstance(value, list):
                return _Group("[", items, "]")
            return _Group("(", items, ")") if len(items) != 1 else f"({_flat(items[0])},)"
        if isinstance(value, dict):
            return _Group("{", [_led(f"{key!r}: ", self._source(item)) for key, item in value.items()], "}")
        if hasattr(value, "get_params"):
            return self._estimator(value)
        if isinstance(value, slice):
            return f"slice({value.start}, {value.stop})"
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        if isinstance(value, float):
            return to_text(value) if abs(value) >= 1e5 else repr(value)
        if isinstance(value, np.ndarray | np.generic):
            return self._source(value.tolist())
        return repr(value) if value is None or isinstance(value, str | int) else self.use(value)

    def _estimator(self, estimator: Any) -> _Group:
        pipeline = sklearn().pipeline
        if type(estimator) is pipeline.Pipeline:
            steps = [step for _, step in estimator.steps]
            if list(estimator.named_steps) == list(pipeline.make_pipeline(*steps).named_steps):
                return _Group(f"{self.use(pipeline.make_pipeline)}(", list(map(self._source, steps)), ")")
        parameters = inspect.signature(type(estimator)).parameters
        arguments = []
        for name, value in sorted(
            estimator.get_params(deep=False).items(), key=lambda item: [*parameters, item[0]].index(item[0])
        ):
            default = parameters[name].default if name in parameters else None
            if default is inspect.Parameter.empty:
                arguments.append(self._source(value))
            elif repr(value) != repr(default) and not (default is None and repr(value) == "nan"):
                arguments.append(_led(f"{name}=", self._source(value)))
        return _Group(f"{self.use(type(estimator))}(", arguments, ")")


def _public_module(thing: Any, name: str) -> str:
    """The shortest name under which a user would import it."""
    parts = getattr(thing, "__module__", "").split(".")
    for module in (".".join(parts[:length]) for length in range(1, len(parts) + 1)):
        if module != "__main__" and getattr(sys.modules.get(module), "__dict__", {}).get(name) is thing:
            return module
    raise InputError(f"This pipeline holds {name}, which a script cannot import. Use `pipeline` itself.")


def _led(lead: str, source: str | _Group) -> str | _Group:
    return lead + source if isinstance(source, str) else source._replace(opening=lead + source.opening)


def _flat(source: str | _Group) -> str:
    if isinstance(source, str):
        return source
    return f"{source.opening}{', '.join(map(_flat, source.items))}{source.closing}"


def _laid_out(source: str | _Group, indent: int, lead: int = 0) -> str:
    """On one line if it fits. Otherwise plain items fill lines, and others get one each."""
    if isinstance(source, str) or indent + lead + len(_flat(source)) < _WIDTH:
        return _flat(source)
    *first, last = source.items or [""]
    opening = source.opening + "".join(f"{_flat(item)}, " for item in first)
    if isinstance(last, _Group) and len(opening) < 24:  # such as a step's name, or a call of one list
        return _laid_out(
            _Group(opening + last.opening, last.items, last.closing + source.closing), indent, lead
        )
    margin, lines = " " * (indent + 4), list[str]()
    are_plain = all(isinstance(item, str) for item in source.items)
    for item in source.items:
        text = f"{_laid_out(item, indent + 4)},"
        if are_plain and lines and len(lines[-1]) + len(text) < _WIDTH:
            lines[-1] += f" {text}"
        else:
            lines.append(margin + text)
    return "\n".join([source.opening, *lines, " " * indent + source.closing])


def pipeline_code(pipeline: Any) -> str:
    """To copy into a program of one's own."""
    code = Code()
    source = code.write(pipeline, lead=len("model = "))
    return f"{code.head}\n\nmodel = {source}\n"
