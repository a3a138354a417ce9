"""The lessons. Each is a claim, a set-up, one control and an experiment."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..data.datasets import build
from ..settings import Settings
from ..study import Study
from ..tables.roles import inspect
from . import fitting, shapes
from .evidence import Evidence


@dataclass(frozen=True)
class Lesson:
    question: str
    claim: str
    idea: str
    formulas: dict[str, str]  # LaTeX, by caption
    control: str
    positions: tuple[str, ...]  # of the control; the first is its default
    experiment: Callable[[Study, Settings, str], Evidence]
    setup: dict[str, Any]
    page: str  # where the set-up opens in the full lab
    sets: str | None = None  # the setting that the control stands for there
    any_table: bool = True

    def run(self, position: str, own: tuple[Study, Settings] | None = None) -> Evidence:
        """On the lesson's own data, or on the visitor's study with the settings that made it."""
        if own:
            return self.experiment(own[0], own[1].reset("solver", "models"), position)
        settings = Settings().change(**self.setup)
        return self.experiment(Study(inspect(build(settings).frame), settings), settings, position)

    def in_lab(self, position: str, own: Settings | None = None) -> Settings:
        """The settings that show this experiment on its page, with its data or the visitor's."""
        setup = self.setup | ({self.sets: position} if self.sets else {})
        if own:
            return own.change(**setup | {"data": own.data})
        return Settings().change(**setup)


_Z = r"z = \frac{x - \text{centre}}{\text{spread}}"
_GRADIENT = r"\nabla\,\text{MSE} = \frac{2}{n} X^\top (Xw - y)"

# fmt: off
LESSONS = {
    "same_mse": Lesson(
        "Why is my MSE the same after scaling?",
        "Least squares does not care about the scale of its columns.",
        "Nothing is broken. Least squares finds the best plane through the points, and that plane is "
        "the same in metres or miles. Try ridge to see a fit that does change.",
        {"The normal equation": r"w = (X^\top X)^{-1} X^\top y",
         "Every affine scaler": _Z,
         "The way back to original units":
             r"w_j = \frac{w'_j}{\text{spread}_j} \qquad b = b' - \sum_j w_j\,\text{centre}_j"},
        "Solver", ("qr", "normal", "sklearn", "ridge"), fitting.same_mse,
        {"data": "five_rows"}, "least_squares", sets="solver"),
    "descent_fails": Lesson(
        "Why does gradient descent blow up?",
        "Descent fails on unscaled columns, and works once they are scaled.",
        "A weight's gradient is its column times the residual, so a column ten million times wider "
        "takes steps ten million times longer. No one rate suits both.",
        {"The gradient of the MSE": _GRADIENT,
         "The largest safe rate": r"\frac{2}{\lambda_{\max}} \text{ of } H = \frac{2}{n} X^\top X"},
        "Learning rate on raw columns", ("0.001", "1e-8", "1e-13", "auto"), fitting.descent_fails,
        {"data": "scale_gap", "scaler": "none"}, "descent", sets="learning_rate"),
    "any_model": Lesson(
        "Would another loss or model escape it?",
        "Plain descent fails on unscaled columns whatever the loss or model.",
        "Every one of these learners multiplies a column by a weight, so the column is a factor of "
        "that weight's gradient. Only the MSE overflows; the others fail quietly. Each gets the best "
        "of six learning rates.",
        {"The gradient of any loss L":
             r"\frac{\partial L}{\partial w_j} = \sum_i \frac{\partial L}{\partial \hat y_i}\, x_{ij}"},
        "Ratio of the columns' sizes", ("1e7", "1e3", "1"), fitting.any_model_fails,
        {"data": "scale_gap"}, "descent", sets="ratio", any_table=False),
    "intercept": Lesson(
        "Did scaling improve my MSE a little?",
        "Scaling lowers the MSE of least squares a little.",
        "Scaled columns are shifted, so people add an intercept for them, and then compare with a raw "
        "fit that has none. ScaleLab never shifts columns without an intercept; this lesson does it "
        "by hand.",
        {"A shift needs an intercept to undo it":
             r"w'z = \frac{w'}{\text{spread}}\,x - \frac{w'\,\text{centre}}{\text{spread}}"},
        "Scaler", ("standard", "minmax"), fitting.intercept_did_it,
        {"data": "five_rows", "intercept": False}, "least_squares"),
    "outliers": Lesson(
        "Does scaling tame outliers?",
        "Scaling brings an outlier closer to the other points.",
        "An affine scaler relabels the axis and leaves the picture as it was. Z-scores do resist an "
        "outlier better than min-max, but only in part: robust scaling, or dropping it, does more.",
        {"Min-max": r"\frac{x - \min}{\max - \min}", "Z-score": r"\frac{x - \bar x}{\sigma}",
         "Robust": r"\frac{x - \text{median}}{Q_3 - Q_1}"},
        "Standard deviations out", ("100", "30", "10"), shapes.outliers_stay,
        {"data": "outlier"}, "scalers"),
    "z_range": Lesson(
        "Do z-scores stay in a known range?",
        "Nearly all z-scores lie within a few units of zero, whatever the data.",
        "Min-max promises a range for every training row. Z-scores promise one for most rows, "
        "because their mean square is exactly 1.",
        {"Chebyshev's inequality": r"P(|z| \le k) \ge 1 - \frac{1}{k^2}"},
        "k", ("3", "2", "4"), shapes.z_scores_are_bounded,
        {"data": "age_income", "view": "z_scores"}, "scalers", sets="within"),
    "distances": Lesson(
        "Does every model need scaling?",
        "Neighbours, SVMs, PCA and K-means need scaling, and so do LDA and trees.",
        "Beside a wine's proline, in the hundreds, a hue near 1 adds nothing to a distance. But LDA "
        "divides by the covariance and a tree only sorts, so units cancel in both.",
        {"A distance": r"d = \sqrt{(\Delta\,\text{hue})^2 + (\Delta\,\text{proline})^2}"},
        "Scaler", ("standard", "minmax", "robust"), fitting.distances_need_it,
        {"data": "wine"}, "models"),
}
# fmt: on
