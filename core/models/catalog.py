"""The models to compare, fastest first. scikit-learn is imported only when one is built."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..lazy import load

Maker = Callable[[], Any]


def _sklearn(path: str, **parameters: Any) -> Maker:
    return lambda: load(f"sklearn.{path}")(**parameters)


def _after_pca(final: Maker) -> Maker:
    from_pca = _sklearn("decomposition.PCA", n_components=2, svd_solver="full")
    return lambda: _sklearn("pipeline.Pipeline", steps=[("pca", from_pca()), ("linear", final())])()


@dataclass(frozen=True)
class Model:
    title: str
    why: str
    regressor: Maker | None
    classifier: Maker | None
    scaled_target: bool = False  # its tolerances or first steps assume a target of size 1
    any_size: bool = False  # only the columns' sizes beside each other matter to it
    splits: bool = False  # it only asks which side of a threshold a value is on
    reused: bool = False  # slow, so one fit stands for every per-column affine scaler
    score: str | None = None  # if not accuracy or R²

    def build(self, classes: int | None, features: int, seed: int, odd_target: bool = False) -> Any:
        """The estimator for a target of so many classes, or None for amounts."""
        maker = self.classifier if classes else self.regressor
        assert maker is not None
        model = maker()
        wanted = {"random_state": seed, "n_clusters": classes, "pca__n_components": min(2, features)}
        model.set_params(**{k: v for k, v in wanted.items() if k in model.get_params()})
        if (self.scaled_target or (self.splits and odd_target)) and not classes:
            scaler = _sklearn("preprocessing.StandardScaler")()
            options = {"regressor": model, "transformer": scaler, "check_inverse": False}
            return _sklearn("compose.TransformedTargetRegressor", **options)()
        return model


# Penalties are tuned inside each fold, over a range wide enough for raw units.
_ALPHAS = np.logspace(-6, 10, 17)
_LEAST_SQUARES = _sklearn("linear_model.LinearRegression", tol=1e-15)
_LOGISTIC = _sklearn("linear_model.LogisticRegression", C=np.inf, max_iter=200)
# On at most a thousand rows, whole batches score as well as small ones in a third of the time.
_NETWORK = {
    "hidden_layer_sizes": (32,), "alpha": 1.0, "learning_rate_init": 0.02, "batch_size": 100_000,
    "shuffle": False, "tol": 1e-3, "max_iter": 300,
}  # fmt: skip

# fmt: off
MODELS = {
    "linear": Model(
        "Linear or logistic",
        "Its weights absorb any unit, so only its solver can suffer: logistic regression may stop "
        "short, and LinearRegression drops small columns unless its tol is lowered, as here.",
        _LEAST_SQUARES, _LOGISTIC),
    "knn": Model(
        "Nearest neighbours", "Distances add up squared differences, so the widest column decides.",
        _sklearn("neighbors.KNeighborsRegressor"), _sklearn("neighbors.KNeighborsClassifier"),
        any_size=True),
    "lda": Model(
        "Linear discriminant", "It divides by the columns' own covariance, so units cancel.",
        None, _sklearn("discriminant_analysis.LinearDiscriminantAnalysis")),
    "tree": Model(
        "Decision tree", "A split asks only which values are larger, and rescaling keeps that order.",
        _sklearn("tree.DecisionTreeRegressor"), _sklearn("tree.DecisionTreeClassifier"), splits=True),
    "ridge": Model(
        "Ridge", "The penalty falls hardest on narrow columns, which need large weights. "
        "Retuning it makes up for much of that.",
        _sklearn("linear_model.RidgeCV", alphas=_ALPHAS, gcv_mode="svd"),
        _sklearn("linear_model.RidgeClassifierCV", alphas=_ALPHAS), any_size=True),
    "svm": Model(
        "Support vector machine", "Its kernel is a function of distance, which the widest column rules.",
        _sklearn("svm.SVR"), _sklearn("svm.SVC"), scaled_target=True, any_size=True),
    "sgd": Model(
        "Stochastic descent", "One learning rate must suit every column at once.",
        _sklearn("linear_model.SGDRegressor", learning_rate="adaptive", tol=1e-4),
        _sklearn("linear_model.SGDClassifier"), scaled_target=True),
    "pca": Model(
        "PCA, then linear", "Its two components follow variance, which is a matter of units.",
        _after_pca(_LEAST_SQUARES), _after_pca(_LOGISTIC), any_size=True),
    "kmeans": Model(
        "K-means", "Clusters are round in the columns' own units, so they slice the widest one.",
        None, _sklearn("cluster.KMeans", n_init=4), any_size=True, score="adjusted_rand_score"),
    "lasso": Model(
        "Lasso", "The penalty removes narrow columns first. Retuning it makes up for much of that.",
        _sklearn("linear_model.LassoCV", alphas=22, eps=1e-10, cv=3, max_iter=10_000), None,
        any_size=True),
    "mlp": Model(
        "Neural network", "Its first weights and its steps are sized for inputs near 1.",
        _sklearn("neural_network.MLPRegressor", **_NETWORK),
        _sklearn("neural_network.MLPClassifier", **_NETWORK), scaled_target=True),
    "forest": Model(
        "Random forest", "It is made of trees, which see only the order of values.",
        _sklearn("ensemble.RandomForestRegressor"), _sklearn("ensemble.RandomForestClassifier"),
        splits=True, reused=True),
    "boosting": Model(
        "Gradient boosting", "Its gradient is taken on the predictions; its trees see only order.",
        _sklearn("ensemble.GradientBoostingRegressor"),
        _sklearn("ensemble.GradientBoostingClassifier"), splits=True, reused=True),
}
# fmt: on
