"""The public names: their keywords, and the records that they return."""

import inspect
import pickle

import numpy as np
import pytest

import core
from core import InputError, compare, fit, load_dataset, read_table
from core.answers.settings import COMPARE_OPTIONS, FIT_OPTIONS, OPTIONS
from core.options.groups import GeneratorOptions, ReaderOptions
from tests.conftest import noisy


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (fit, FIT_OPTIONS),
        (compare, COMPARE_OPTIONS),
        (read_table, ReaderOptions.declared()),
        (load_dataset, GeneratorOptions.declared()),
    ],
)
def test_keywords_are_typed_and_are_those_of_the_vocabulary(function, options):
    _, *keywords = inspect.signature(function).parameters.values()
    assert {keyword.name for keyword in keywords} == set(options)
    assert all(keyword.annotation is not keyword.empty for keyword in keywords)
    single = {"scaler": "standard", "solver": "qr"} if function is fit else {}
    assert all(k.default == single.get(k.name, OPTIONS[k.name].default) for k in keywords)
    with pytest.raises(InputError, match="no option “colour”"):
        function(None, colour="red")


def test_public_names_show_in_dir():
    assert {"fit", "compare", "read_table", "load_dataset", "Result", "InputError"} <= set(dir(core))
    assert all(getattr(core, name) for name in dir(core))


OPTION_SETS = [
    {},
    {"solver": "ridge", "holdout": 0.3, "outliers": "drop"},
    {"solver": "gd", "batch_size": 50, "epochs": 3},
    {"solver": "gd", "batch_size": 1, "epochs": 3, "scaler": "none", "learning_rate": 9},
    {"scaler": "quantile"},
    {"scaler": "robust", "degree": 2},
]


@pytest.mark.parametrize("options", OPTION_SETS)
def test_a_result_does_not_grow_with_the_rows(options):
    def size(rows):
        result = fit(noisy(rows=rows).assign(kind=np.resize(["a", "b"], rows)), "y", **options)
        result.to_dict()
        return len(pickle.dumps(result))

    assert size(40_000) < size(2000) + 500


@pytest.mark.parametrize("options", OPTION_SETS)
def test_a_result_does_not_change_with_the_callers_rows(options):
    rows = noisy().to_numpy(copy=True)
    frame = type(noisy())(rows, columns=["a", "b", "c", "y"], copy=False)
    assert np.shares_memory(frame["a"].to_numpy(), rows)
    expected, result = fit(frame, **options).to_dict(), fit(frame, **options)
    rows[:] = 0
    assert result.to_dict() == pickle.loads(pickle.dumps(result)).to_dict() == expected
