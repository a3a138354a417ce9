"""The models to compare, fastest first. scikit-learn is imported only when one is built."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..libraries import sklearn

Maker = Callable[[Any], Any]  # from the scikit-learn package to a new estimator


@dataclass(frozen=True)
class Model:
    title: str
    why: str  # scaling matters to it, or does not
    regressor: Maker | None
    classifier: Maker | None
    scaled_target: bool = False  # its tolerances or first steps assume a target of size 1
    any_size: bool = False  # only the columns' sizes beside each other matter to it
    splits: bool = False  # it only asks which side of a threshold a value is on
    reused: bool = False  # slow, so one fit stands for every per-column affine scaler
    clusters: bool = False  # it finds groups, and is scored by how they match the classes

    def suits(self, has_classes: bool) -> bool:
        return (self.classifier if has_classes else self.regressor) is not None

    def build(self, classes: int | None, features: int, seed: int, odd_target: bool = False) -> Any:
        """The estimator for a target of so many classes, or None for amounts."""
        maker, sk = self.classifier if classes else self.regressor, sklearn()
        assert maker is not None
        model = maker(sk)
        wanted = {"random_state": seed, "n_clusters": classes, "pca__n_components": min(2, features)}
        taken = model.get_params()
        model.set_params(**{name: value for name, value in wanted.items() if name in taken})
        if classes or not (self.scaled_target or (self.splits and odd_target)):
            return model
        scaler = sk.preprocessing.StandardScaler()
        return sk.compose.TransformedTargetRegressor(model, transformer=scaler, check_inverse=False)


def _least_squares(sk: Any) -> Any:
    return sk.linear_model.LinearRegression(tol=1e-15)


def _logistic(sk: Any) -> Any:
    return sk.linear_model.LogisticRegression(C=np.inf, max_iter=200)


def _after_pca(sk: Any, final: Maker) -> Any:
    pca = sk.decomposition.PCA(n_components=2, svd_solver="full")
    return sk.pipeline.Pipeline([("pca", pca), ("linear", final(sk))])


# Penalties are tuned inside each fold, over a range wide enough for raw units.
_ALPHAS = np.logspace(-6, 10, 17)
# On at most a thousand rows, whole batches score as well as small ones in a third of the time.
_NETWORK = {
    "hidden_layer_sizes": (32,),
    "alpha": 1.0,
    "learning_rate_init": 0.02,
    "batch_size": 100_000,
    "shuffle": False,
    "tol": 1e-3,
    "max_iter": 300,
}

MODELS = {
    "linear": Model(
        "Linear or logistic",
        "Its weights absorb any unit, so only its solver can suffer: logistic regression may stop "
        "short, and LinearRegression drops small columns unless its tol is lowered, as here.",
        _least_squares,
        _logistic,
    ),
    "knn": Model(
        "Nearest neighbours",
        "Distances add up squared differences, so the widest column decides.",
        lambda sk: sk.neighbors.KNeighborsRegressor(),
        lambda sk: sk.neighbors.KNeighborsClassifier(),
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
        scaled_target=True,
        any_size=True,
    ),
    "sgd": Model(
        "Stochastic descent",
        "One learning rate must suit every column at once.",
        lambda sk: sk.linear_model.SGDRegressor(learning_rate="adaptive", tol=1e-4),
        lambda sk: sk.linear_model.SGDClassifier(),
        scaled_target=True,
    ),
    "pca": Model(
        "PCA, then linear",
        "Its two components follow variance, which is a matter of units.",
        lambda sk: _after_pca(sk, _least_squares),
        lambda sk: _after_pca(sk, _logistic),
        any_size=True,
    ),
    "kmeans": Model(
        "K-means",
        "Clusters are round in the columns' own units, so they slice the widest one.",
        None,
        lambda sk: sk.cluster.KMeans(n_init=4),
        any_size=True,
        clusters=True,
    ),
    "lasso": Model(
        "Lasso",
        "The penalty removes narrow columns first. Retuning it makes up for much of that.",
        lambda sk: sk.linear_model.LassoCV(alphas=22, eps=1e-10, cv=3, max_iter=10_000),
        None,
        any_size=True,
    ),
    "mlp": Model(
        "Neural network",
        "Its first weights and its steps are sized for inputs near 1.",
        lambda sk: sk.neural_network.MLPRegressor(**_NETWORK),
        lambda sk: sk.neural_network.MLPClassifier(**_NETWORK),
        scaled_target=True,
    ),
    "forest": Model(
        "Random forest",
        "It is made of trees, which see only the order of values.",
        lambda sk: sk.ensemble.RandomForestRegressor(),
        lambda sk: sk.ensemble.RandomForestClassifier(),
        splits=True,
        reused=True,
    ),
    "boosting": Model(
        "Gradient boosting",
        "Its gradient is taken on the predictions; its trees see only order.",
        lambda sk: sk.ensemble.GradientBoostingRegressor(),
        lambda sk: sk.ensemble.GradientBoostingClassifier(),
        splits=True,
        reused=True,
    ),
}
