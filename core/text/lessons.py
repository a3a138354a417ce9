"""The lessons. Each is a claim, a set-up, one control, an experiment and the telling of its result."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ..answers import experiments
from ..answers.settings import Settings
from ..answers.study import Study
from ..options.groups import SolverOptions
from . import evidence
from .evidence import Evidence


@dataclass(frozen=True, eq=False)
class Lesson[Found]:
    question: str
    claim: str
    idea: str
    formulas: dict[str, str]  # LaTeX, by caption
    control: str
    positions: tuple[str, ...]  # of the control; the first is its default
    experiment: Callable[[Study, str], Found]
    tell: Callable[[Found, str], Evidence]
    setup: dict[str, Any]
    page: str  # where the set-up opens in the full lab
    sets: str | None = None  # the setting that the control stands for there
    any_table: bool = True

    def run(self, position: str, study: Study | None = None) -> Evidence:
        """On the visitor's study, or on the lesson's own data."""
        study = study or experiments.dataset_study(Settings().change(**self.setup))
        return self.tell(self.experiment(study, position), position)

    def in_lab(self, position: str, own: Settings | None = None) -> Settings:
        """The settings that show this experiment on its page, with the visitor's table or its own."""
        setup = dict(self.setup)
        if self.sets:
            setup[self.sets] = position
        if own is None:
            return Settings().change(**setup)
        plain = replace(own, solver=SolverOptions(own.solver.seed)).change(scaler=None, solver=None)
        return plain.change(**setup | {"data": own.picks.data})


LESSONS: dict[str, Lesson[Any]] = {
    "same_mse": Lesson(
        question="Why is my MSE the same after scaling?",
        claim="Least squares does not care about the scale of its columns.",
        idea="Nothing is broken. Least squares finds the best plane through the points, and that plane is "
        "the same in metres or miles. Try ridge to see a fit that does change.",
        formulas={
            "The normal equation": r"w = (X^\top X)^{-1} X^\top y",
            "Every affine scaler": r"z = \frac{x - \text{centre}}{\text{spread}}",
            "The way back to original units": (
                r"w_j = \frac{w'_j}{\text{spread}_j} \qquad b = b' - \sum_j w_j\,\text{centre}_j"
            ),
        },
        control="Solver",
        positions=("qr", "normal", "sklearn", "ridge"),
        experiment=experiments.three_fits,
        tell=evidence.same_mse,
        setup={"data": "five_rows"},
        page="least_squares",
        sets="solver",
    ),
    "descent_fails": Lesson(
        question="Why does gradient descent blow up?",
        claim="Descent fails on unscaled columns, and works once they are scaled.",
        idea="A weight's gradient is its column times the residual, so a column ten million times wider "
        "takes steps ten million times longer. No one rate suits both.",
        formulas={
            "The gradient of the MSE": r"\nabla\,\text{MSE} = \frac{2}{n} X^\top (Xw - y)",
            "The largest safe rate": r"\frac{2}{\lambda_{\max}} \text{ of } H = \frac{2}{n} X^\top X",
        },
        control="Learning rate on raw columns",
        positions=("0.001", "1e-8", "1e-13", "auto"),
        experiment=experiments.three_descents,
        tell=evidence.descent_fails,
        setup={"data": "scale_gap", "scaler": "none"},
        page="descent",
        sets="learning_rate",
    ),
    "any_model": Lesson(
        question="Would another loss or model escape it?",
        claim="Plain descent fails on unscaled columns whatever the loss or model.",
        idea="Every one of these learners multiplies a column by a weight, so the column is a factor of "
        "that weight's gradient. Only the MSE overflows; the others fail quietly. Each gets the best "
        "of six learning rates.",
        formulas={
            "The gradient of any loss L": (
                r"\frac{\partial L}{\partial w_j} = \sum_i \frac{\partial L}{\partial \hat y_i}\, x_{ij}"
            )
        },
        control="Ratio of the columns' sizes",
        positions=("1e7", "1e3", "1"),
        experiment=experiments.other_learners,
        tell=evidence.any_model,
        setup={"data": "scale_gap"},
        page="descent",
        sets="ratio",
        any_table=False,
    ),
    "intercept": Lesson(
        question="Did scaling improve my MSE a little?",
        claim="Scaling lowers the MSE of least squares a little.",
        idea="Scaled columns are shifted, so people add an intercept for them, and then compare with a raw "
        "fit that has none. ScaleLab never shifts columns without an intercept; this lesson does it by hand.",
        formulas={
            "A shift needs an intercept to undo it": (
                r"w'z = \frac{w'}{\text{spread}}\,x - \frac{w'\,\text{centre}}{\text{spread}}"
            )
        },
        control="Scaler",
        positions=("standard", "minmax"),
        experiment=experiments.with_and_without_intercept,
        tell=evidence.intercept,
        setup={"data": "five_rows", "intercept": False},
        page="least_squares",
    ),
    "outliers": Lesson(
        question="Does scaling tame outliers?",
        claim="Scaling brings an outlier closer to the other points.",
        idea="An affine scaler relabels the axis and leaves the picture as it was. Z-scores do resist an "
        "outlier better than min-max, but only in part: robust scaling, or dropping it, does more.",
        formulas={
            "Min-max": r"\frac{x - \min}{\max - \min}",
            "Z-score": r"\frac{x - \bar x}{\sigma}",
            "Robust": r"\frac{x - \text{median}}{Q_3 - Q_1}",
        },
        control="Standard deviations out",
        positions=("100", "30", "10"),
        experiment=experiments.plant_outlier,
        tell=evidence.outliers,
        setup={"data": "outlier"},
        page="scalers",
    ),
    "z_range": Lesson(
        question="Do z-scores stay in a known range?",
        claim="Nearly all z-scores lie within a few units of zero, whatever the data.",
        idea="Min-max promises a range for every training row. Z-scores promise one for most rows, "
        "because their mean square is exactly 1.",
        formulas={"Chebyshev's inequality": r"P(|z| \le k) \ge 1 - \frac{1}{k^2}"},
        control="k",
        positions=("3", "2", "4"),
        experiment=experiments.widest_z_scores,
        tell=evidence.z_range,
        setup={"data": "age_income", "view": "z_scores"},
        page="scalers",
        sets="within",
    ),
    "distances": Lesson(
        question="Does every model need scaling?",
        claim="Neighbours, SVMs, PCA and K-means need scaling, and so do LDA and trees.",
        idea="Beside a wine's proline, in the hundreds, a hue near 1 adds nothing to a distance. But LDA "
        "divides by the covariance and a tree only sorts, so units cancel in both.",
        formulas={"A distance": r"d = \sqrt{(\Delta\,\text{hue})^2 + (\Delta\,\text{proline})^2}"},
        control="Scaler",
        positions=("standard", "minmax", "robust"),
        experiment=experiments.six_models,
        tell=evidence.distances,
        setup={"data": "wine"},
        page="models",
    ),
}
