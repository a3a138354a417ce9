"""A user's own estimator."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression, SGDRegressor
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeRegressor

from core import InputError, compare, diagnose, load_dataset
from tests.conftest import noisy, with_classes


def split(frame):
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def test_neighbours_on_wine():
    x, y = split(load_dataset("wine").frame)
    mine = KNeighborsClassifier()
    report = diagnose(mine, x, y)
    assert (report.verdict, report.scaler, report.cause, report.column) == (
        "scale",
        "standard",
        "scale",
        "proline",
    )
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=report.folds // 5, random_state=0)
    assert cross_val_score(mine, x, y, cv=folds).mean() == pytest.approx(report.scores["none"])
    assert cross_val_score(report.pipeline, x, y, cv=folds).mean() == pytest.approx(report.scores["standard"])
    assert not hasattr(mine, "classes_")
    assert diagnose(mine, x.to_numpy(), y.tolist()).column == list(x).index("proline")
    assert diagnose(SVC(), x, y).column == "proline"
    assert diagnose(report.pipeline, x, y).verdict == "no_difference"
    assert json.dumps(report.to_dict(), allow_nan=False)


def test_warnings_and_iterations():
    report = diagnose(LogisticRegression(), *split(load_dataset("breast_cancer").frame))
    assert (report.verdict, report.iterations["none"]) == ("scale", 100)
    assert report.iterations["standard"] < 40
    assert [warning.split(": ")[:2] for warning in report.warnings] == [["Raw", "ConvergenceWarning"]]
    assert "area" in report.column


def test_the_column_that_a_pipeline_forgot_is_named_and_not_the_widest():
    frame = noisy(rows=200).assign(
        x1=lambda f: f.x1 * 1e6, x3=lambda f: np.random.default_rng(0).normal(0, 300, 200)
    )
    frame.insert(0, "kind", np.resize(["a", "b"], 200))
    steps = make_column_transformer(
        (StandardScaler(), ["x1", "x2"]), (OneHotEncoder(), [0]), remainder="passthrough"
    )
    x, y = split(frame)
    report = diagnose(make_pipeline(steps, KNeighborsRegressor()), x, y)
    assert (report.verdict, report.column) == ("scale", "x3")
    assert report.pipeline.fit(x, y).score(x, y) > 0.5


def test_an_offset_is_told_from_a_scale():
    x = np.random.default_rng(0).normal(size=(100, 3))
    y = x.sum(axis=1)
    for changed, cause in ((x + np.array([0, 1e5, 0]), "offset"), (x * [1, 1e5, 1], "scale")):
        report = diagnose(SGDRegressor(), changed, y)
        assert (report.status["none"], report.cause, report.column) == ("blew_up", cause, 1)


def test_a_narrow_column_that_least_squares_drops():
    report = diagnose(LinearRegression(), *split(load_dataset("scale_gap", sizes=[1, 1e-8]).frame))
    assert (report.verdict, report.column) == ("scale", "x2")
    assert "cut-off drops “x2”" in report.notes[0]


def test_a_model_that_needs_no_scaling_has_no_culprit():
    report = diagnose(DecisionTreeRegressor(), *split(noisy(features=2)))
    assert (report.verdict, report.cause, report.column, report.warnings) == ("no_difference", None, None, [])


def test_a_bare_estimator_on_gaps_and_labels():
    x, y = split(with_classes(rows=80))
    x = x.assign(kind=np.resize(["a", "b", None], 80), x1=x.x1.mask(x.index < 9) * 1e3)
    report = diagnose(SVC(), x, y)
    assert "first fills gaps" in " ".join(report.notes)
    assert len(report.pipeline.fit(x, y).predict(x)) == 80


def test_clusters_are_scored_against_the_classes():
    report = diagnose(KMeans(3), *split(load_dataset("wine").frame))
    assert (report.verdict, report.metric) == ("scale", "adjusted Rand index")


@pytest.mark.parametrize(
    ("estimator", "change", "cause"),
    [
        (SVC, None, "is a class"),
        (PCA(), None, "that predicts"),
        ("knn", None, "that predicts"),
        (SVC(C=-1), None, "cannot be fitted.*'C' parameter"),
        (SVC(), lambda x, y: (x, y[:5]), "one value for each row"),
        (SVC(), lambda x, y: (x[:12], y[:12]), "at least"),
        (SVC(), lambda x, y: (x, x.x1), "holds amounts"),
        (LinearRegression(), lambda x, y: (x, y.map({0: "a", 1: "b"})), "holds labels"),
    ],
)
def test_refusals(estimator, change, cause):
    x, y = split(with_classes(rows=40))
    with pytest.raises(InputError, match=cause):
        diagnose(estimator, *(change(x, y) if change else (x, y)))


def test_compare_takes_estimators():
    wine = load_dataset("wine").frame
    listed = compare(wine, models=["knn", KNeighborsClassifier(), KNeighborsClassifier(1)]).models
    assert list(listed) == ["knn", "KNeighborsClassifier", "KNeighborsClassifier (2)"]
    assert listed["knn"].scores == listed["KNeighborsClassifier"].scores
    numbered = wine.assign(**{wine.columns[-1]: pd.factorize(wine.iloc[:, -1])[0]})
    named = compare(
        numbered, wine.columns[-1], models={"<mine>": SVC(C=3), "other": make_pipeline(PCA(2), SVC())}
    )
    assert (named.task, named.models["<mine>"].pipeline[-1].C) == ("classification", 3)
    assert "&lt;mine&gt;" in named._repr_html_() and "<mine>" not in named.plot().to_json()
    with pytest.raises(InputError, match="cannot predict classes"):
        compare(wine, models=[LinearRegression()])


def test_the_mended_pipeline_finds_its_columns_by_name():
    x, y = split(noisy().assign(x1=lambda f: f.x1 * 1e4))
    steps = make_column_transformer(("passthrough", ["x1", "x2", "x3"]))
    pipeline = diagnose(make_pipeline(steps, KNeighborsRegressor()), x, y).pipeline.fit(x, y)
    assert "scale" in pipeline.named_steps
    np.testing.assert_array_equal(pipeline.predict(x[["x3", "x1", "x2"]]), pipeline.predict(x))


def test_the_oddest_harmful_column_is_named_behind_pca_too():
    assert diagnose(make_pipeline(PCA(2), SVC()), *split(load_dataset("wine").frame)).column == "proline"


def test_a_target_whose_units_matter_is_standardised():
    x, y = split(load_dataset("diabetes").frame)
    report = diagnose(SVR(), x, y)
    assert (report.cause, report.scaled_target_score) == ("scale", pytest.approx(0.46, abs=0.03))
    assert cross_val_score(report.pipeline, x, y).mean() > 0.4 > report.scores["standard"]


def test_a_model_that_refuses_negative_values_is_judged_under_a_scaler_that_it_takes():
    x, y = split(load_dataset("wine").frame)
    report = diagnose(make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), SVC()), x, y)
    assert report.verdict == "no_difference" and "from numpy import log1p" in report.code
    report = diagnose(MultinomialNB(), x, y)
    assert report.scaler == "minmax" and "Negative values" in report.notes[0]


def test_code_that_cannot_be_written_is_refused():
    report = diagnose(make_pipeline(FunctionTransformer(lambda x: x), SVC()), *split(with_classes(rows=40)))
    with pytest.raises(InputError, match="<lambda>"):
        print(report.code)
