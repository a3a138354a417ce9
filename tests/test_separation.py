"""Which weights of logistic regression run off to infinity, against a linear program."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse
from scipy.linalg import null_space
from scipy.optimize import linprog

from core import fit


def unbounded(frame):
    """The features that the rows leave free, once every row that some direction separates is set aside."""
    x = frame.drop(columns="y")
    rows = sm.add_constant((x - x.mean()) / x.std()).mul(2 * frame.y - 1, axis=0).to_numpy()
    count, width = rows.shape
    most_separated = linprog(
        np.append(np.zeros(width), -np.ones(count)),
        A_ub=sparse.hstack([-rows, sparse.eye(count)]),
        b_ub=np.zeros(count),
        bounds=[(None, None)] * width + [(0, 1)] * count,
    )
    overlapping = rows[most_separated.x[width:] < 0.5]
    if not len(overlapping):
        return list(x)
    free = null_space(overlapping.T @ overlapping, rcond=1e-13)
    return list(x.columns[np.abs(free[1:]).max(axis=1, initial=0) > 1e-3])


def penalised(frame):
    problem = fit(frame, "y", missing="none")._fit.problem
    return [name for name, penalty in zip(problem.names, problem.penalty) if penalty]


def table(seed, rows, strength):
    """Two of its amounts nearly agree, and its label holds one class."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 6))).add_prefix("x")
    frame["x1"] = frame.x0 + 1e-4 * frame.x1
    y = random.logistic(size=rows) < strength * frame @ random.normal(size=6)
    label = random.random(rows) < 0.05
    return frame.assign(label=1 * label, y=1 * (y | label))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("rows", "strength"), [(200, 1), (200, 1e6), (3500, 1), (3500, 30)])
def test_the_weights_that_would_run_off_are_penalised_and_no_others(seed, rows, strength):
    frame = table(seed, rows, strength)
    assert penalised(frame) == unbounded(frame) != []


@pytest.mark.parametrize("seed", range(8))
def test_a_step_that_overshoots_along_a_label_does_not_get_all_weights_penalised(seed):
    """The label overrules x, which decides all but a few other rows."""
    random = np.random.default_rng(seed)
    x, kind = random.normal(size=4000), random.choice(4, 4000, p=[0.35, 0.5, 0.13, 0.02])
    y = np.select([kind == 1, kind == 3], [0, 1], random.logistic(size=4000) < 100 * x)
    frame = pd.DataFrame({"x": x, "b": 1 * (kind == 1), "c": 1 * (kind == 2), "d": 1 * (kind == 3), "y": y})
    assert penalised(frame) == unbounded(frame)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(("shared", "own"), [(0, 1), (1, 1), (1, 1e-2), (1, 1e-6)])
def test_a_wild_value_is_no_separation_however_close_two_other_columns_are(seed, shared, own):
    random = np.random.default_rng(seed)
    x = np.exp(random.normal(size=(2000, 3)))
    x[:, 2] = shared * x[:, 1] + own * x[:, 2]
    y = random.logistic(size=2000) < 10 * (x - x.mean(axis=0)) @ [1, -1, 0.5]
    x[0, 0] = 10 ** random.uniform(6, 10) * (2 * y[0] - 1)
    assert penalised(pd.DataFrame(x).add_prefix("x").assign(y=1 * y)) == []


def with_wild_row(seed, columns, twin=None):
    """Its last row is far out in these columns, on its own class's side."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(600, 4))).add_prefix("x")
    frame["y"] = 1 * (random.logistic(size=600) < frame @ [1, 1, -1, 0.5])
    if twin:
        frame["x1"] = frame.x0 + twin * frame.x1
    truth = sm.Logit(frame.y[:-1], sm.add_constant(frame.iloc[:-1, :-1])).fit(disp=0).params
    side = np.sign(truth[columns].sum()) * (2 * frame.y.iloc[-1] - 1)
    frame.loc[599, columns] = side * 10 ** random.uniform(4, 9)
    return frame, truth


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(("columns", "twin"), [(["x0"], 1e-4), (["x0"], 1e-2), (["x0", "x1"], None)])
def test_a_row_that_is_certain_of_its_class_leaves_the_fit_of_the_others(seed, columns, twin):
    frame, truth = with_wild_row(seed, columns, twin)
    result = fit(frame, "y", missing="none")
    np.testing.assert_allclose([result.intercept, *result.coefficients.values()], truth, rtol=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_a_label_is_penalised_and_a_wild_value_beside_it_is_not(seed):
    frame, _ = with_wild_row(seed, ["x0"])
    label = frame.index.isin(frame.index[frame.y == 1][:10])
    assert penalised(frame.assign(label=1 * label)) == ["label"]


@pytest.mark.parametrize("seed", range(20))
def test_two_columns_that_differ_only_in_one_class_are_both_penalised(seed):
    random = np.random.default_rng(seed)
    x, due = random.normal(size=(2, 500))
    delay = (random.random(500) < 0.05) * random.uniform(0.001, 0.3, 500)
    y = (random.logistic(size=500) < 5 * x) | (delay > 0)
    assert penalised(pd.DataFrame({"x": x, "due": due, "paid": due + delay, "y": 1 * y})) == ["due", "paid"]
