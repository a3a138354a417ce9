import json

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, RobustScaler, StandardScaler

from core import InputError, compare, load_dataset
from core.models.catalog import MODELS
from core.models.folds import splitter
from tests.conftest import noisy


@pytest.fixture(scope="module", autouse=True)
def _two_cores():
    with parallel_config(n_jobs=2):
        yield


def test_verdicts_on_wine():
    found = compare(load_dataset("wine").frame)
    verdicts = {name: finding.verdict for name, finding in found.models.items()}
    assert [verdicts[name] for name in ("knn", "svm", "pca", "kmeans")] == ["scale"] * 4
    assert [verdicts[name] for name in ("lda", "tree", "forest", "boosting")] == ["no_difference"] * 4
    assert (
        found.headline == f"Scaling matters for {list(verdicts.values()).count('scale')} of these 12 models."
    )
    models = json.loads(json.dumps(found.to_dict(), allow_nan=False))["models"]
    assert (round(models["knn"]["scores"]["none"], 2), models["knn"]["scaler"]) == (0.70, "standard")
    assert models["forest"]["reused"] == ["minmax", "maxabs", "robust"]
    assert models["linear"]["status"]["none"] == "not_converged"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("classes", [None, 3])
def test_cells_equal_a_pipeline_on_the_same_folds(classes):
    frame = noisy(rows=60)
    x, y = frame.to_numpy()[:, :-1], pd.qcut(frame.y, 3, labels=False) if classes else frame.y
    found = compare(frame.assign(y=y), scaler=["robust"], task="classification" if classes else "auto")
    peers = {"none": FunctionTransformer(), "standard": StandardScaler(), "robust": RobustScaler()}
    for name, finding in found.models.items():
        for scaler, cell in finding.cells.items():
            if not cell.reused and cell.status == "ok":
                pipeline = make_pipeline(peers[scaler], MODELS[name].build(classes, 3, 0))
                folds = splitter(60, bool(classes), 0)
                truth = cross_val_score(pipeline, x, y, cv=folds, scoring=MODELS[name].score)
                np.testing.assert_allclose(cell.folds, truth, atol=1e-7, err_msg=f"{name} {scaler}")


def test_false_verdicts_are_rare_on_columns_that_are_already_alike():
    verdicts = []
    for seed in range(20):
        random = np.random.default_rng(seed)
        x = random.normal(size=(80, 4)) if seed % 4 < 2 else random.uniform(size=(80, 4))
        y = (x - x.mean()) / x.std() @ random.normal(size=4) + random.normal(size=80)
        frame = pd.DataFrame(x).assign(y=np.where(y > 0, "a", "b") if seed % 2 else y)
        found = compare(frame, models=["linear", "knn", "tree", "ridge", "svm", "sgd", "pca"])
        verdicts += [finding.verdict for finding in found.models.values()]
    assert verdicts.count("scale") < 0.05 * len(verdicts)


def test_neighbours_stay_raw_where_the_widest_column_carries_the_signal():
    frame = load_dataset("scale_gap", sizes=[100, 1, 1, 1, 1, 1], weights=[1], noise=2).frame
    finding = compare(frame, models="knn").models["knn"]
    assert (finding.verdict, finding.scaler) == ("leave_raw", "none")


def test_a_blow_up_is_not_a_tie():
    finding = compare(load_dataset("diabetes").frame, models="sgd").models["sgd"]
    assert (finding.cells["none"].status, finding.verdict) == ("blew_up", "scale")
    assert finding.notes == ["It blows up with raw columns."]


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
    found = compare(frame, models="lda")
    assert found.sample.classes == ["a", "b", "rare"]
    assert f"Sampled to {len(found.sample.y):,} rows of 20,000." in found.sample.notes


def test_outliers_are_fenced_inside_each_fold():
    sample = compare(load_dataset("outlier").frame, models="linear", outliers="drop").sample
    assert all(fold.x_train.max() < 200 for fold in sample.folds)
    assert sum(fold.x_test.max() > 200 for fold in sample.folds) == 3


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
