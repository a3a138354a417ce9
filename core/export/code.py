"""A pipeline as Python source, with the imports and helpers that its steps need."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, NamedTuple

from ..libraries import IMPORTING


def helpers() -> ModuleType:
    """On demand, since it imports scikit-learn."""
    with IMPORTING:
        from . import helpers
    return helpers


class Step(NamedTuple):
    name: str
    code: str
    comment: str


@dataclass
class Code:
    imports: dict[str, set[str]] = field(default_factory=dict)
    helpers: dict[str, None] = field(default_factory=dict)  # their source, in order and without repeats
    steps: list[Step] = field(default_factory=list)

    @property
    def uses_infinity(self) -> bool:
        """Python writes it as the name inf."""
        return any(re.search(r"\binf\b", step.code) for step in self.steps)

    def use(self, module: str, *names: str) -> None:
        self.imports.setdefault(f"sklearn.{module}", set()).update(names)

    def call(self, module: str, name: str, *arguments: str, **keywords: Any) -> str:
        """A call of scikit-learn. `arguments` are source already."""
        self.use(module, name)
        written = (f"{key}={value!r}" for key, value in keywords.items())
        return f"{name}({', '.join((*arguments, *written))})"

    def estimator(self, estimator: Any) -> str:
        """The call that makes this one of scikit-learn's."""
        kind = type(estimator)
        defaults = kind().get_params()
        changed = {key: value for key, value in estimator.get_params().items() if value != defaults[key]}
        return self.call(kind.__module__.split(".")[1], kind.__name__, **changed)

    def include(self, helper: Callable[..., Any]) -> str:
        """Copy a function or a class into the script, and give its name."""
        self.helpers[inspect.getsource(helper).rstrip()] = None
        return helper.__name__

    def transformer(self, helper: type) -> str:
        self.use("base", "BaseEstimator", "TransformerMixin")
        return f"{self.include(helper)}()"

    def function(self, helper: Callable[..., Any], **keywords: Any) -> str:
        return self.call("preprocessing", "FunctionTransformer", self.include(helper), kw_args=keywords)

    def step(self, name: str, code: str, comment: str = "") -> None:
        self.steps.append(Step(name, code, comment))


def listed(items: list[str], indent: int) -> str:
    """On one line if it fits, else one item to a line."""
    if len(line := f"[{', '.join(items)}]") < 70:
        return line
    margin = " " * indent
    return "[\n" + "".join(f"{margin}    {item},\n" for item in items) + f"{margin}]"
