"""The reference answer of logistic regression."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Mask
from ..errors import InputError
from . import newton
from .basis import Basis
from .factor import invert
from .facts import Separable
from .log_loss import Objective, losses, misses
from .problem import Loss, Problem, Scores, unit_errors
from .quasi_newton import start_for
from .signed import SignedRows, is_well_conditioned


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


def logistic(basis: Basis, table: SignedRows) -> Problem:
    """By Newton's method, which no affine scaler changes. The table's rows may be overwritten."""
    features, centre = basis.factor.without_last(), table.centre[basis.kept]
    objective, to_weights, from_weights = _conditioned(basis, table)
    sizes = np.where(features.constant, features.magnitude, features.std)
    standardised = to_weights[-len(sizes) :] * sizes[:, None]
    minimum, penalty = _minimum(objective, standardised, start_for(objective, basis))
    weights, hessian = to_weights @ minimum.v, minimum.cholesky @ from_weights
    errors = unit_errors(hessian, centre if basis.intercept else None)
    anchored_intercept = 0.0
    if basis.intercept:
        hessian[0, 1:] += hessian[0, 0] * (centre - features.anchor)
        anchored_intercept = math.fsum([weights[0], *((features.anchor - centre) * weights[1:]).tolist()])
        weights[0] = math.fsum([weights[0], *(-centre * weights[1:]).tolist()])
    if penalty.any():
        separating = tuple(name for name, is_penalised in zip(basis.names, penalty) if is_penalised)
        basis = basis._replace(facts=[*basis.facts, Separable(separating, bool(penalty.all()))])
    scores = class_scores(minimum.v @ block for block in objective.table.blocks())
    cost = float(np.square(standardised[penalty] @ minimum.v).sum()) / (2 * features.rows)
    answer = weights, anchored_intercept, scores.loss + cost, errors
    return LogisticProblem(*basis, *answer, hessian, np.where(penalty, sizes, 0.0), scores)


def _conditioned(basis: Basis, table: SignedRows) -> tuple[Objective, Array, Array]:
    """The loss on columns whose Hessian keeps its digits: the centred ones, or else those times R⁻¹.

    With it come the matrices that take its weights to those of the centred columns, and back.
    """
    features, places = basis.factor.without_last(), [j + 1 for j in basis.kept]
    if basis.intercept:
        r, places = features.shifted(table.centre[basis.kept]), [0, *places]
    else:
        r = features.system(intercept=False)
    r /= math.sqrt(table.rows)
    identity, is_plain = np.eye(len(r)), is_well_conditioned(r)
    own_r, to_weights, from_weights = (r, identity, identity) if is_plain else (identity, invert(r), r)
    if not is_plain or len(places) < table.width:
        turn = np.zeros((table.width, len(r)))
        turn[places] = to_weights
        table = table.turned(turn)
    return Objective(table, own_r, np.empty((0, len(r)))), to_weights, from_weights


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


def _minimum(objective: Objective, standardised: Array, start: Array | None) -> tuple[newton.Minimum, Mask]:
    """The minimum, and which features had to be penalised for there to be one.

    `standardised` takes the weights v to those of standardised features. Their penalty is
    scikit-learn's default, C = 1. Only a search from zero shows which features separate the classes.
    """
    penalised = np.zeros(len(standardised), bool)
    if start is not None and (minimum := newton.finish(objective, start)):
        return minimum, penalised
    while True:
        objective = objective._replace(penalty=standardised[penalised])
        found = newton.minimise(objective, may_separate=not penalised.all())
        if isinstance(found, newton.Minimum):
            return found, penalised
        if penalised.all():
            raise InputError(
                "Logistic regression finds no answer on these columns. "
                "Clip the outliers, or use fewer features."
            )
        running = np.ones(len(penalised), bool)
        if found.direction is not None:
            moves = np.abs(standardised @ found.direction)
            running = moves > 1e-4 * moves.max()
        penalised = penalised | running if (running & ~penalised).any() else np.ones(len(penalised), bool)
