"""The built-in datasets as tables."""

from collections.abc import Sequence

import pandas as pd

from ..datasets.catalog import DATASETS
from ..errors import InputError
from ..options.groups import GeneratorOptions
from ..wording import quote
from .keywords import names_its_options
from .table import Table

Numbers = Sequence[float] | str


@names_its_options
def load_dataset(
    name: str,
    *,
    seed: int = GeneratorOptions.seed,
    rows: int | None = None,
    sizes: Numbers = (),
    offsets: Numbers = (),
    shapes: Sequence[str] = (),
    weights: Numbers = (),
    ratio: float | None = None,
    bias: float | None = None,
    noise: float | None = None,
    correlation: float | None = None,
    spikes: int | None = None,
    classes: bool | None = None,
) -> Table:
    """A built-in dataset. The keywords change a preset of the generator; docs/settings.md describes them."""
    return dataset_table(name, GeneratorOptions().taking(locals()))


def dataset_table(name: str, options: GeneratorOptions) -> Table:
    if name not in DATASETS:
        raise InputError(f"There is no dataset {quote(name)}. Choose from {', '.join(DATASETS)}.")
    frame = pd.DataFrame(DATASETS[name].columns(options))
    frame.attrs["own_target"] = frame.columns[-1]
    return Table(frame, [])
