"""The models to compare, fastest first, as a user would write them. Each is imported only when built."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from ..libraries import on_demand, sklearn
from .task import Task

Maker = Callable[[Any], Any]  # from the scikit-learn package to a new estimator
# Of one fit, by the rows, the features and the scores that it learns: one, or one for each class.
# The units are those of `limits.WORK`.
Work = Callable[[int, int, int], float]


def _passes(passes: float) -> Work:
    return lambda rows, features, scores: passes * rows * (features + 10) * scores


def _factoring(rows: int, features: int, scores: int) -> float:
    return rows * (features + 30) * (features + 20 * scores)


def _pairwise(each: float) -> Work:
    return lambda rows, features, _: each * rows**2 * (features + 50)


def _growing(passes: float, for_each_class: bool = False) -> Work:
    return lambda rows, features, scores: (
        passes * rows * math.log2(rows) * features**0.7 * (scores if for_each_class else 1)
    )


@dataclass(frozen=True)
class Model:
    title: str
    why: str  # scaling matters to it, or does not
    regressor: Maker | None
    classifier: Maker | None
    work: Work = _factoring
    scaled_target: bool = False  # its tolerances or first steps assume a target of size 1
    any_size: bool = False  # only the columns' sizes beside each other matter to it
    splits: bool = False  # it only asks which side of a threshold a value is on
    clusters: bool = False  # it finds groups, and is scored by how they match the classes
    library: str = "sklearn"
    classifier_title: str = ""  # if it has another

    @property
    def is_installed(self) -> bool:
        return find_spec(self.library) is not None

    def title_for(self, has_classes: bool) -> str:
        return self.classifier_title if has_classes and self.classifier_title else self.title

    def suits(self, has_classes: bool) -> bool:
        return (self.classifier if has_classes else self.regressor) is not None

    def scales_target(self, task: Task) -> bool:
        return not task.classes and (self.scaled_target or (self.splits and task.odd_target))

    def build(self, task: Task, features: int, seed: int) -> Any:
        maker, sk = self.classifier if task.classes else self.regressor, sklearn()
        assert maker is not None
        model = maker(sk)
        for name, value in model.get_params().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                model.set_params(**{name: seed})
        if self.library != OWN:
            shape = {"n_clusters": task.classes, "pca__n_components": min(2, features)}
            model.set_params(**{name: shape[name] for name in shape.keys() & model.get_params().keys()})
        if self.scales_target(task):
            return sk.compose.TransformedTargetRegressor(model, transformer=sk.preprocessing.StandardScaler())
        return model


OWN = "builtins"  # the library of a user's own estimator


def own_model(name: str, estimator: Any, predicts_classes: bool) -> Model:
    """A user's estimator, exactly as it is but for a seed."""
    base = sklearn().base

    def make(_sk: Any) -> Any:
        return base.clone(estimator)

    if predicts_classes:
        return Model(name, "", None, make, clusters=base.is_clusterer(estimator), library=OWN)
    return Model(name, "", make, None, library=OWN)


def _after_pca(sk: Any, final: Any) -> Any:
    return sk.pipeline.make_pipeline(sk.decomposition.PCA(n_components=2), final)


def _xgboost_classifier(_sk: Any) -> Any:
    return on_demand(".wrappers", __package__).NumberedClasses(on_demand("xgboost").XGBClassifier())


# Penalties are tuned inside each fold, over a range wide enough for raw units.
_ALPHAS = tuple(10.0**power for power in range(-6, 11))
# On a few thousand rows, a small network with long steps does as well as the default, and converges.
_NETWORK = {
    "hidden_layer_sizes": (32,),
    "alpha": 1.0,
    "learning_rate_init": 0.02,
    "tol": 1e-3,
    "n_iter_no_change": 4,
    "max_iter": 300,
}

MODELS = {
    "linear": Model(
        "Linear regression",
        "Its weights absorb any unit. But LogisticRegression's penalty and solver feel the columns' "
        "sizes, and LinearRegression drops one that is a million times narrower than another.",
        lambda sk: sk.linear_model.LinearRegression(),
        lambda sk: sk.linear_model.LogisticRegression(),
        classifier_title="Logistic regression",
    ),
    "knn": Model(
        "Nearest neighbours",
        "Distances add up squared differences, so the widest column decides.",
        lambda sk: sk.neighbors.KNeighborsRegressor(),
        lambda sk: sk.neighbors.KNeighborsClassifier(),
        _pairwise(0.02),
        any_size=True,
    ),
    "lda": Model(
        "Linear discriminant",
        "It divides by the columns' own covariance, so units cancel.",
        None,
        lambda sk: sk.discriminant_analysis.LinearDiscriminantAnalysis(),
    ),
    "tree": Model(
        "Decision tree",
        "A split asks only which values are larger, and rescaling keeps that order.",
        lambda sk: sk.tree.DecisionTreeRegressor(),
        lambda sk: sk.tree.DecisionTreeClassifier(),
        _growing(100),
        splits=True,
    ),
    "ridge": Model(
        "Ridge",
        "The penalty falls hardest on narrow columns, which need large weights. "
        "Retuning it makes up for much of that.",
        lambda sk: sk.linear_model.RidgeCV(alphas=_ALPHAS, gcv_mode="svd"),
        lambda sk: sk.linear_model.RidgeClassifierCV(alphas=_ALPHAS),
        any_size=True,
    ),
    "svm": Model(
        "Support vector machine",
        "Its kernel is a function of distance, which the widest column rules.",
        lambda sk: sk.svm.SVR(),
        lambda sk: sk.svm.SVC(),
        _pairwise(0.5),
        scaled_target=True,
        any_size=True,
    ),
    "sgd": Model(
        "Stochastic descent",
        "One learning rate must suit every column at once.",
        lambda sk: sk.linear_model.SGDRegressor(),
        lambda sk: sk.linear_model.SGDClassifier(),
        _passes(200),
        scaled_target=True,
    ),
    "pca": Model(
        "PCA, then linear",
        "Its two components follow variance, which is a matter of units.",
        lambda sk: _after_pca(sk, sk.linear_model.LinearRegression()),
        lambda sk: _after_pca(sk, sk.linear_model.LogisticRegression()),
        any_size=True,
    ),
    "kmeans": Model(
        "K-means",
        "Clusters are round in the columns' own units, so they slice the widest one.",
        None,
        lambda sk: sk.cluster.KMeans(n_init=4),
        _passes(100),
        any_size=True,
        clusters=True,
    ),
    "lasso": Model(
        "Lasso",
        "The penalty removes narrow columns first. Retuning it makes up for much of that.",
        lambda sk: sk.linear_model.LassoCV(alphas=22, eps=1e-10, cv=3),
        None,
        _passes(1500),
        any_size=True,
    ),
    "mlp": Model(
        "Neural network",
        "Its first weights and its steps are sized for inputs near 1.",
        lambda sk: sk.neural_network.MLPRegressor(**_NETWORK),
        lambda sk: sk.neural_network.MLPClassifier(**_NETWORK),
        lambda rows, features, scores: 1000 * rows * (features + 2 * scores + 50),
        scaled_target=True,
    ),
    "forest": Model(
        "Random forest",
        "It is made of trees, which see only the order of values.",
        lambda sk: sk.ensemble.RandomForestRegressor(),
        lambda sk: sk.ensemble.RandomForestClassifier(),
        _growing(5000),
        splits=True,
    ),
    "boosting": Model(
        "Gradient boosting",
        "Its gradient is taken on the predictions; its trees see only order.",
        lambda sk: sk.ensemble.GradientBoostingRegressor(),
        lambda sk: sk.ensemble.GradientBoostingClassifier(),
        _growing(4000, for_each_class=True),
        splits=True,
    ),
    "xgboost": Model(
        "XGBoost",
        "Its trees split between quantiles, which rescaling leaves in place.",
        lambda _: on_demand("xgboost").XGBRegressor(),
        _xgboost_classifier,
        _growing(1500, for_each_class=True),
        splits=True,
        library="xgboost",
    ),
    "lightgbm": Model(
        "LightGBM",
        "Its trees split between bins of sorted values, which rescaling leaves in order.",
        lambda _: on_demand("lightgbm").LGBMRegressor(n_jobs=1, verbose=-1),
        lambda _: on_demand("lightgbm").LGBMClassifier(n_jobs=1, verbose=-1),
        _growing(1000, for_each_class=True),
        splits=True,
        library="lightgbm",
    ),
}
