"""The reference answer of logistic regression."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Columns, Mask
from ..errors import InputError
from . import newton
from .basis import Basis
from .factor import invert, recentre, triangle
from .facts import Separable
from .log_loss import Objective, losses, misses
from .problem import Loss, Problem, Scores, unit_errors
from .quasi_newton import start_for
from .separation import main_weights, running_off
from .signed import SignedRows, entanglement, is_well_conditioned


@dataclass(frozen=True, eq=False)
class LogisticProblem(Problem):
    """The loss is the mean log loss, plus Σ(penaltyⱼ·wⱼ)²/2n where the classes can be separated."""

    loss = Loss.LOGISTIC
    hessian: Array  # R, where RᵀR/n is the loss's Hessian at the optimum, in anchored weights
    penalty: Array  # for each feature, its standard deviation or 0
    scores: Scores

    @property
    def null_loss(self) -> float:
        share = float(self.factor.mean[-1])
        return -share * math.log(share) - (1 - share) * math.log1p(-share)

    @property
    def gradient_noise(self) -> float:
        return 0.5

    @property
    def is_penalised(self) -> bool:
        return bool(self.penalty.any())

    @property
    def is_arbitrary(self) -> Mask:
        held_back = (self.penalty > 0) & ~self.penalty.all()
        return np.concatenate((np.zeros(self.first_slope, bool), held_back))

    @property
    def standard_errors(self) -> Array | None:
        """√diag of the inverse of the summed loss's Hessian. A fit that is all penalised has none."""
        return None if self.penalty.all() else self.unit_errors


class _Conditioned(NamedTuple):
    """The objective in columns whose Hessian keeps its digits."""

    objective: Objective
    to_weights: Array  # takes its weights to those of the centred columns
    from_weights: Array  # and back


def logistic(basis: Basis, columns: Columns, table: SignedRows) -> Problem:
    """By Newton's method, which no affine scaler changes. `columns` are the basis's [X, y]."""
    features, centre = basis.factor.without_last, table.centre[basis.kept]
    minimum, (objective, to_weights, from_weights), penalty = _minimum(basis, columns, table)
    weights, hessian = to_weights @ minimum.v, minimum.cholesky @ from_weights
    errors = unit_errors(hessian, centre if basis.intercept else None)
    anchored_intercept = 0.0
    if basis.intercept:
        recentre(hessian, centre, features.anchor)
        anchored_intercept = math.fsum([weights[0], *((features.anchor - centre) * weights[1:]).tolist()])
        weights[0] = math.fsum([weights[0], *(-centre * weights[1:]).tolist()])
    if penalty.any():
        separating = tuple(name for name, size in zip(basis.names, penalty) if size)
        basis = basis._replace(facts=[*basis.facts, Separable(separating, bool(penalty.all()))])
    scores = class_scores(minimum.v @ block for block in objective.table.blocks())
    cost = float(np.square(objective.penalty @ minimum.v).sum()) / (2 * table.rows)
    answer = weights, anchored_intercept, scores.loss + cost, errors
    return LogisticProblem(*basis, *answer, hessian, penalty, scores)


def _minimum(basis: Basis, columns: Columns, table: SignedRows) -> tuple[newton.Minimum, _Conditioned, Array]:
    """The minimum, and the penalty that features had to be given for there to be one.

    It is scikit-learn's default, alpha = 1, on the standardised feature.
    """
    features, penalty = basis.factor.without_last, np.zeros(len(basis.kept))
    may_separate = True
    while True:
        objective, to_weights, from_weights = conditioned = _condition(basis, table, penalty)
        found = newton.minimise(objective, may_separate, start_for(objective, basis))
        if isinstance(found, newton.Minimum):
            return found, conditioned, penalty
        if penalty.all():
            raise InputError(
                "Logistic regression finds no answer on these columns. "
                "Clip the outliers, or use fewer features."
            )
        running = np.ones(len(penalty), bool)
        if found.direction is not None:
            direction = main_weights(to_weights @ found.direction, objective.r @ from_weights)
            running = running_off(basis, columns, table, direction, exempt=penalty > 0)
        if may_separate and not running.any():
            may_separate = False  # a wild value's row has a long way to go, but the search will end
            continue
        sizes = np.where(features.constant, features.magnitude, features.std)
        penalty = np.where(running, sizes, penalty) if running.any() else sizes
        may_separate = not penalty.all()


def _condition(basis: Basis, table: SignedRows, penalty: Array) -> _Conditioned:
    """The centred columns will do, unless they are close to dependent. Then those are made orthogonal."""
    features, places = basis.factor.without_last, basis.places
    r = features.shifted(table.centre[basis.kept]) if basis.intercept else features.system(intercept=False)
    identity, root = np.eye(len(r)), math.sqrt(table.rows)
    penalty_rows = (identity[-len(penalty) :] * penalty[:, None])[penalty > 0]
    if is_well_conditioned(r):
        rows = table if len(places) == table.width else table.turned(places, identity)
        return _Conditioned(Objective(rows, r / root, penalty_rows), identity, identity)
    r = (triangle(np.vstack((r, penalty_rows))) if penalty.any() else r) / root
    from_weights = entanglement(r)
    turn = invert(from_weights)
    objective = Objective(table.turned(places, turn), r @ turn, penalty_rows @ turn)
    return _Conditioned(objective, turn, from_weights)


def class_scores(blocks_of_margins: Iterable[Array]) -> Scores:
    """A margin is positive where its row is classed rightly. One of 0 is half right."""
    loss = squares = lead = rows = 0.0
    for margins in blocks_of_margins:
        wrong = misses(margins)
        loss += float(losses(margins, wrong).sum())
        squares += float(np.square(wrong).sum())
        lead += np.count_nonzero(margins > 0) - np.count_nonzero(margins < 0)
        rows += len(margins)
    return Scores(loss / rows, squares / rows, (rows + lead) / (2 * rows))
