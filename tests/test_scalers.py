import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import preprocessing

from core import compare, fit, load_dataset, read_table
from core.answers.advice import recommend
from core.answers.scalers import fit_scaler, scaled_columns, scatter
from core.linear.factor import factorize
from core.scaling import distributions
from core.scaling.scalers import SCALERS
from tests.conftest import noisy, study_and_fit

PEERS = {
    "none": preprocessing.FunctionTransformer(),
    "standard": preprocessing.StandardScaler(),
    "center": preprocessing.StandardScaler(with_std=False),
    "minmax": preprocessing.MinMaxScaler(),
    "maxabs": preprocessing.MaxAbsScaler(),
    "robust": preprocessing.RobustScaler(),
    "power": preprocessing.PowerTransformer(),
    "quantile": preprocessing.QuantileTransformer(n_quantiles=120),
    "normalizer": preprocessing.Normalizer(),
}
# What each promises of its output z: a statistic, and its value.
CONTRACTS = {
    "standard": lambda z: [(z.mean(axis=0), 0), (z.std(axis=0), 1)],
    "power": lambda z: [(z.mean(axis=0), 0), (z.std(axis=0), 1)],
    "center": lambda z: [(z.mean(axis=0) / z.std(axis=0), 0)],
    "minmax": lambda z: [(z.min(axis=0), 0), (z.max(axis=0), 1)],
    "quantile": lambda z: [(np.sort(z, axis=0).T, np.linspace(0, 1, len(z)))],
    "maxabs": lambda z: [(np.abs(z).max(axis=0), 1)],
    "robust": lambda z: [(np.median(z, axis=0), 0), (np.ptp(np.percentile(z, [25, 75], axis=0), axis=0), 1)],
    "whiten": lambda z: [(np.cov(z.T, ddof=0), np.eye(z.shape[1]))],
    "log": lambda z: [(z.mean(axis=0), 0), (z.std(axis=0), 1)],
    "squash": lambda z: [(np.abs(z).max(axis=0) < 3, 1)],
    "normalizer": lambda z: [(np.linalg.norm(z, axis=1), 1)],
}


def features(seed=0):
    return noisy(seed).to_numpy()[:, :-1]


def study_of(frame, **options):
    return study_and_fit(frame, **options)[0]


@pytest.mark.parametrize("name", PEERS)
def test_matches_scikit_learn_on_ordinary_data(name):
    x, new = features(), features()[::-1] * 1.1
    ours = fit_scaler(name, x)
    np.testing.assert_allclose(ours.transform(new), PEERS[name].fit(x).transform(new), atol=1e-9)


@pytest.mark.parametrize("name", [name for name in SCALERS if name != "none"])
@settings(max_examples=8)
@given(st.integers(0, 1000), st.lists(st.integers(-25, 25), min_size=3, max_size=3))
def test_keeps_its_contract_at_any_size(name, seed, powers):
    x = features(seed) * 10.0 ** np.array(powers[:1] if name == "normalizer" else powers)
    z = fit_scaler(name, x).transform(x)
    assert np.isfinite(z).all()
    for found, promised in CONTRACTS[name](z) if name in CONTRACTS else ():
        np.testing.assert_allclose(found - promised, 0, atol=1e-7)
    if SCALERS[name].keeps_shape:
        np.testing.assert_allclose([np.corrcoef(a, b)[0, 1] for a, b in zip(x.T, z.T)], 1)


@pytest.mark.parametrize("name", [name for name, scaler in SCALERS.items() if scaler.affine])
def test_does_not_shift_without_an_intercept(name):
    columns = list(features().T)
    assert not SCALERS[name].fit(columns, factorize(columns), False).transform(np.zeros((1, 3))).any()


@pytest.mark.parametrize("name", [name for name, scaler in SCALERS.items() if not scaler.affine])
def test_a_reshaped_fit_predicts_but_has_no_original_units(name):
    frame = noisy()
    result = fit(frame, scaler=name)
    assert (result.coefficients, result.intercept, result.standard_errors) == (None, None, None)
    assert "no form in original units" in result.notes[-1]
    assert np.mean((result.predict(frame) - frame.y) ** 2) == pytest.approx(result.mse)


def test_outliers_are_kept_clipped_or_dropped():
    frame = load_dataset("outlier").frame
    lower, upper = frame.x1.quantile([0.25, 0.75])
    clipped = frame.assign(x1=frame.x1.clip(upper=upper + 3 * (upper - lower)))
    assert fit(frame).rows_used == 200
    assert fit(frame, outliers="drop").coefficients == pytest.approx(fit(frame[:-1]).coefficients)
    assert fit(frame, outliers="drop").rows_dropped == 1
    np.testing.assert_allclose(fit(frame, outliers="clip").predict(frame), fit(clipped).predict(clipped))


def test_a_sample_of_a_large_table_keeps_its_outliers():
    study = study_of(load_dataset("outlier", rows=200_000, spikes=3).frame)
    found = scatter(study, ["x1", "x2"], ["none"])
    points, wild = found.points["none"], found.is_outlier
    assert len(points) <= 400
    assert (points[wild, 0] > 1000).sum() == 3


def test_histograms_and_z_shares_count_every_row():
    values = np.random.default_rng(0).lognormal(size=5000)
    found = distributions.distribution(values, np.zeros(5000, bool))
    np.testing.assert_allclose(found.shares * 5000, np.histogram(values, found.edges)[0], atol=1)
    z = np.abs(values - values.mean()) / values.std()
    assert distributions.share_at(distributions.shares_within(values), 2.5) == (z <= 2.5).mean()


@pytest.mark.parametrize(
    ("data", "options", "scaler"),
    [("scale_gap", {}, "standard"), ("outlier", {}, "squash"), ("collinear", {}, "whiten"),
     ("collinear", {"correlation": 0}, "none")],
)  # fmt: skip
def test_the_recommendation_follows_the_columns(data, options, scaler):
    assert recommend(study_of(load_dataset(data, **options).frame)).scaler == scaler


def test_squash_and_log_follow_their_formulas_in_any_unit():
    random = np.random.default_rng(0)
    x = np.column_stack((random.lognormal(0, 1.5, 300) * (np.arange(300) > 9), random.normal(50, 3, 300)))
    z = preprocessing.robust_scale(x)
    logged = np.column_stack((np.arcsinh(x[:, 0] / np.median(x[10:, 0])), x[:, 1]))
    for name, truth in (("squash", z / np.sqrt(1 + (z / 3) ** 2)), ("log", preprocessing.scale(logged))):
        for unit in (1, 1e-19, 1e12):
            np.testing.assert_allclose(fit_scaler(name, x * unit).transform(x * unit), truth, atol=1e-9)


def test_an_outlier_among_zeros_is_one_and_a_rare_flag_is_not(shared):
    study = study_of(read_table(shared / "tables" / "forestfires.csv").frame, target="area")
    advice = recommend(study)
    assert (advice.column, round(advice.z, 1)) == ("rain", 21.6)
    assert scaled_columns(study, "rain", ["none"])[0].distribution.marks[-1] == 6.4
    assert recommend(study_of(noisy().assign(x1=[1] + [0] * 119))).scaler == "standard"


def test_the_recommendation_holds_when_it_is_followed():
    frame = noisy(rows=300)
    frame.loc[:2, "x1"] *= 1000
    assert recommend(study_of(frame)).scaler == "squash"
    for found in compare(frame, models=["knn", "svm"]).models.values():
        assert found.scores["squash"] > found.scores["standard"] + 0.05
