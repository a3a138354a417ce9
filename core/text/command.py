"""Settings as the command line that repeats them."""

import shlex

from ..answers.settings import COMPARE_OPTIONS, FIT_OPTIONS, GENERATOR_OPTIONS, READER_OPTIONS, Settings
from ..options.parsers import to_text


def flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def fit_command(settings: Settings, source: str) -> str:
    return _command("fit", settings, source, FIT_OPTIONS)


def export_command(settings: Settings, source: str) -> str:
    """Of a compared model."""
    settings = settings.change(scaler=settings.picks.scaler or settings.picks.compared, models=None)
    return f"{_command('export', settings, source, [*COMPARE_OPTIONS, 'model'])} --out model"


def _command(command: str, settings: Settings, source: str, options: list[str]) -> str:
    words = ["scalelab", command, f"./{source}" if source.startswith("-") else source]
    for name, value in settings.changed().items():
        if name in (*options, *READER_OPTIONS, *GENERATOR_OPTIONS):
            words += _arguments(name, value)
    return shlex.join(words)


def _arguments(name: str, value: object) -> list[str]:
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    text = to_text(value)
    return [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]
