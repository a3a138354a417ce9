"""What would help a run that fell short?"""

from collections.abc import Sequence

from ..descent.blame import blame_work
from ..descent.cures import Cure, cures
from ..descent.rates import auto_work
from ..descent.trials import try_out
from ..errors import InputError
from ..options.groups import SolverOptions
from .descent import Race
from .fits import DescentFit
from .study import Study

_SPARE_WORK = 20_000_000  # for other cures, once one has helped


def race_cures(study: Study, race: Race, options: SolverOptions) -> tuple[DescentFit, list[Cure]]:
    """For the worst run or else the next, without any cure that would only repeat a run of the race."""
    raced = race.fits if options.learning_rate is None else []
    for fit in race.worst_first[:2]:
        if found := cures_for(study, fit, options, raced):
            break
    return fit, found


def cures_for(
    study: Study, fit: DescentFit, options: SolverOptions, raced: Sequence[DescentFit] = ()
) -> list[Cure]:
    """The changes to the fit's options that help in a trial run. Those that converge come first.

    A change whose trial would not fit in the study's budget is not offered. Another scaler must also do
    better than each of those that are `raced` with the same optimizer.
    """
    study, spent, blaming = study.behind(fit), 0, blame_work(fit.run.trainer)
    rivals = [other for other in raced if other.solver == fit.solver]
    cured: list[Cure] = []
    helpful: list[Cure] = []
    for cure in cures(fit.run, fit.preprocessing.diagnosis):
        scaler, changed = cure.settings.get("scaler", fit.scaler), options.taking(cure.settings)
        trainer = study.trainer(scaler, cure.settings.get("solver", fit.solver), changed)
        total = spent + trainer.work + (auto_work(trainer) if changed.learning_rate is None else 0)
        to_beat = [fit, *rivals] if "scaler" in cure.settings else [fit]
        is_solved = cured or any(other.run.trial.converged for other in to_beat)
        is_needless = (is_solved and cure.is_last_resort) or ((cured or helpful) and total > _SPARE_WORK)
        is_raced = any(other.scaler == cure.settings.get("scaler") for other in raced)
        if is_raced or is_needless or not _affords(study, blaming + total):
            continue
        spent = total
        trial = try_out(trainer, trainer.rows(study.stage(scaler).columns), changed.learning_rate)
        if all(trial.beats(other.run.trial) for other in to_beat):
            (cured if trial.converged else helpful).append(cure)
    return cured + helpful


def _affords(study: Study, work: float) -> bool:
    try:
        study.budget(work, "")
    except InputError:
        return False
    return True
