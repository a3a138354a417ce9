"""How an option is declared, checked and changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Self

from ..errors import InputError
from ..wording import quote
from .parsers import Choice, Parser, Several, to_text


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    parser: Parser
    meaning: str

    @property
    def choices(self) -> list[str]:
        """The words that it takes, if it takes only some."""
        parser = self.parser.item if isinstance(self.parser, Several) else self.parser
        return list(parser.options) if isinstance(parser, Choice) else []

    def parse(self, value: Any) -> Any:
        """The checked value. None stands for the default."""
        if value is None or value is self.default:
            return self.default
        try:
            return self.parser(value)
        except ValueError as error:
            raise InputError(f"{quote(to_text(value))} is not a valid {self.name}: {error}.") from None


def option(default: Any, parser: Parser, meaning: str) -> Any:
    """Declare a field of an `Options` class."""
    return field(default=default, metadata={"parser": parser, "meaning": meaning})


@dataclass(frozen=True)
class Options:
    """What one part of ScaleLab lets its user choose. None or an empty tuple leaves it to that part."""

    @classmethod
    @cache
    def declared(cls) -> dict[str, Option]:
        return {spec.name: Option(spec.name, spec.default, **spec.metadata) for spec in fields(cls)}

    def taking(self, values: Mapping[str, Any]) -> Self:
        """A copy with those of the values that are its own, checked."""
        own = {
            name: self.declared()[name].parse(values[name])
            for name, value in vars(self).items()
            if values.get(name, value) is not value
        }
        return replace(self, **own) if own else self

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}

    def changed(self) -> dict[str, Any]:
        """The values that differ from their defaults."""
        declared = self.declared()
        return {name: value for name, value in self.values().items() if value != declared[name].default}
