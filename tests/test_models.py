import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, RobustScaler, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from core import InputError, compare, load_dataset, read_table
from core.answers.models import within_budget
from core.answers.settings import Settings
from core.api.comparing import compare_frame
from core.models.folds import Folds
from core.models.sample import draw
from core.models.validation import CrossValidation
from core.models.verdict import Cell, beats
from core.prepare.table import inspect_frame
from tests.conftest import noisy


def examined(frame, **options):
    """The sample and the findings behind the result of `compare`."""
    return compare_frame(frame, Settings().change(**options))


def cell(scores):
    return Cell(np.array(scores, float), unfinished=0)


@pytest.mark.parametrize("picks", [1, 4])
def test_a_gain_counts_from_the_bar_of_the_corrected_t_test(picks):
    """Nadeau and Bengio: t = mean / (s·√(1/J + n_test/n_train)), on J − 1 degrees of freedom."""
    noise = np.resize([-0.014, 0.0, 0.014], 15)
    bar = stats.t.ppf(1 - 0.05 / picks, 14) * noise.std(ddof=1) * np.sqrt(1 / 15 + 1 / 4)
    assert 0.0105 < bar < 0.025  # so that neither the smallest gain nor the cap decides
    raw = cell(np.full(15, 0.7))
    assert beats(cell(0.7 + noise + 1.02 * bar), raw, picks)
    assert not beats(cell(0.7 + noise + 0.98 * bar), raw, picks)


def test_a_sure_gain_must_also_be_large_enough_to_matter():
    raw = cell(np.full(15, 0.7))
    assert [beats(cell(np.full(15, 0.7 + gain)), raw, 1) for gain in (0.009, 0.011)] == [False, True]


def test_a_model_that_fails_in_every_fold_has_not_tied():
    assert beats(cell(np.full(15, 0.9)), cell(np.resize([0.85, 0.85, 0.85, 0.85, -0.9], 15)), 4)


@pytest.mark.parametrize("seed", range(5))
def test_a_gain_within_the_noise_of_the_folds_is_no_tie(seed):
    found = compare(load_dataset("breast_cancer").frame, models="knn", seed=seed)
    finding = found.models["knn"]
    assert finding.scores["standard"] - finding.scores["none"] > 0.02
    assert finding.verdict in ("scale", "unproved") and "no difference" not in found.headline
    assert "scale" in finding.pipeline.named_steps


@pytest.mark.parametrize("classes", [False, True])
def test_scores_no_better_than_chance_prove_nothing(classes):
    luck = np.random.default_rng(5).normal(size=200)
    found = compare(
        noisy(rows=200).assign(y=np.where(luck > 0.5, "a", "b") if classes else luck),
        models=["linear", "knn", "svm"],
    )
    assert {finding.verdict for finding in found.models.values()} == {"no_signal"}
    assert found.headline.startswith("No model does better than chance")


def test_folds_are_spent_where_the_verdict_is_in_doubt():
    wine = compare(load_dataset("wine").frame, models=["knn", "tree"]).models
    assert (wine["knn"].folds, wine["tree"].folds) == (5, 5)
    assert wine["tree"].reused == ["standard", "minmax", "robust", "squash"]
    doubtful = compare(noisy(9, rows=30), models="knn").models["knn"]
    assert (doubtful.verdict, doubtful.folds) == ("unproved", 15)


def test_logistic_regression_is_the_one_that_people_use(shared):
    cancer = compare(load_dataset("breast_cancer").frame, models="linear").models["linear"]
    assert (cancer.scores["none"], cancer.scores["standard"]) == pytest.approx((0.942, 0.975), abs=0.01)
    pima = compare(read_table(shared / "practice" / "pima.csv").frame, models="linear").models["linear"]
    assert (pima.status["none"], pima.verdict) == ("not_converged", "scale")


def test_ames_is_judged_on_enough_rows_and_does_not_blow_up(shared):
    found = compare(read_table(shared / "practice" / "ames.csv").frame, models="linear", scaler="standard")
    assert found.rows_used > 2500
    assert min(found.models["linear"].scores.values()) > 0.8


def test_the_scaled_target_is_mentioned():
    finding = compare(load_dataset("diabetes").frame, models="svm", scaler="standard").models["svm"]
    assert "“progression” standardised" in finding.notes[-1]
    assert "TransformedTargetRegressor" in finding.code


def test_the_budget_counts_classes():
    def taken(classes):
        frame = noisy(rows=2000, features=16).assign(y=np.resize([f"c{k}" for k in range(classes)], 2000))
        sample = draw(inspect_frame(frame), Settings().design, 2000, lambda *_: None)
        return within_budget(CrossValidation(sample, ["none", "standard"]), ["knn", "boosting"])

    assert (taken(2), taken(26)) == (["knn", "boosting"], ["knn"])


def test_verdicts_on_wine():
    models = ["linear", "knn", "svm", "pca", "kmeans", "lda", "tree"]
    found = compare(load_dataset("wine").frame, models=models)
    verdicts = {name: finding.verdict for name, finding in found.models.items()}
    assert [verdicts[name] for name in ("knn", "svm", "pca", "kmeans")] == ["scale"] * 4
    assert [verdicts[name] for name in ("lda", "tree")] == ["no_difference"] * 2
    assert found.headline == "Scaling matters for 5 of these 7 models."
    models = json.loads(json.dumps(found.to_dict(), allow_nan=False))["models"]
    assert (models["knn"]["scores"]["none"], models["knn"]["scaler"]) == (
        pytest.approx(0.70, abs=0.04),
        "standard",
    )
    assert models["linear"]["status"]["none"] == "not_converged"


@pytest.mark.filterwarnings("ignore")
def test_cells_equal_a_plain_pipeline_on_the_same_folds():
    frame = noisy(rows=60)
    sample, findings = examined(frame, scaler=["robust"], models=["linear", "knn", "tree"])
    peers = {"none": FunctionTransformer(), "standard": StandardScaler(), "robust": RobustScaler()}
    models = LinearRegression(), KNeighborsRegressor(), DecisionTreeRegressor(random_state=0)
    for finding, model in zip(findings.values(), models):
        for scaler, found in finding.cells.items():  # a reused score too
            pipeline, folds = make_pipeline(peers[scaler], model), sample.splits[: finding.folds]
            truth = cross_val_score(pipeline, frame.iloc[:, :-1], frame.y, cv=folds)
            np.testing.assert_allclose(found.folds, truth, atol=1e-7)


def test_false_verdicts_are_rare_on_columns_that_are_already_alike():
    verdicts = []
    for seed in range(8):
        random = np.random.default_rng(seed)
        x = random.normal(size=(80, 4)) if seed % 4 < 2 else random.uniform(size=(80, 4))
        y = (x - x.mean()) / x.std() @ random.normal(size=4) + random.normal(size=80)
        frame = pd.DataFrame(x).assign(y=np.where(y > 0, "a", "b") if seed % 2 else y)
        found = compare(frame, models=["linear", "knn", "tree", "svm", "pca"], scaler="minmax")
        verdicts += [finding.verdict for finding in found.models.values()]
    assert verdicts.count("scale") < 0.05 * len(verdicts)


def test_neighbours_stay_raw_where_the_widest_column_carries_the_signal():
    frame = load_dataset("scale_gap", sizes=[100, 1, 1, 1, 1, 1], weights=[1], noise=2).frame
    finding = compare(frame, models="knn").models["knn"]
    assert (finding.verdict, finding.scaler) == ("leave_raw", "none")


def test_a_blow_up_is_not_a_tie():
    finding = compare(load_dataset("diabetes").frame, models="sgd").models["sgd"]
    assert (finding.status["none"], finding.verdict) == ("blew_up", "scale")
    assert finding.notes[0] == "It blows up with raw columns."


@pytest.mark.parametrize(
    "options", [{"sizes": [1, 1e-8]}, {"sizes": [1, 1], "offsets": [0, 1e9], "bias": -1e13}]
)
def test_the_column_that_a_tree_cannot_see_is_named(options):
    finding = compare(load_dataset("scale_gap", **options).frame, models="tree").models["tree"]
    assert finding.verdict == "scale"
    assert "“x2”" in finding.notes[0]


def test_reshaping_is_kept_apart_from_rescaling():
    x = np.random.default_rng(0).lognormal(0, 2, (200, 2))
    frame = pd.DataFrame(x).assign(y=np.log(x).sum(axis=1))
    finding = compare(frame, models="linear", scaler=["power", "whiten"]).models["linear"]
    assert (finding.verdict, finding.reshape) == ("no_difference", "power")


def test_a_large_table_is_sampled_and_keeps_its_rare_class():
    frame = noisy(rows=20_000).assign(y=["rare"] * 6 + ["a", "b"] * 9997)
    sample, _ = examined(frame, models="lda")
    assert sample.classes == ["a", "b", "rare"]
    assert f"Sampled to {len(sample.y):,} rows of 20,000." in compare(frame, models="lda").notes


def test_outliers_are_fenced_inside_each_fold():
    sample, _ = examined(load_dataset("outlier").frame, models="linear", outliers="drop")
    folds = [Folds(sample).scaled(number, "none") for number in range(15)]
    assert all(fold.x_train.max() < 200 for fold in folds)
    assert sum(fold.x_test.max() > 200 for fold in folds) == 3


def test_refusals():
    with pytest.raises(InputError, match="at least 20 rows"):
        compare(load_dataset("five_rows").frame)
    with pytest.raises(InputError, match="“lda” cannot predict amounts"):
        compare(noisy(), models="lda")


def test_a_rare_class_is_not_hidden_by_accuracy():
    u, v = np.random.default_rng(0).normal(size=(2, 1000))
    frame = pd.DataFrame({"u": u, "v": v * 1e3, "y": np.where(u >= np.sort(u)[-10], "fraud", "ok")})
    finding = compare(frame, models="knn").models["knn"]
    assert (finding.verdict, finding.metric, finding.scores["none"]) == ("scale", "balanced accuracy", 0.5)


@pytest.mark.parametrize(("size", "offset"), [(1e-12, 0), (1, 1e10)])
def test_a_tree_scores_the_same_in_any_unit_of_the_target(size, offset):
    plain, odd = (
        compare(f, models="tree").models["tree"]
        for f in (noisy(), noisy().eval(f"y = y * {size} + {offset}"))
    )
    assert odd.scores == pytest.approx(plain.scores, abs=0.03)
    assert "“y”" in odd.notes[0]
