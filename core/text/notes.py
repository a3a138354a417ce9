"""The decisions behind a fit or a comparison, a sentence for each."""

from collections.abc import Iterable

from ..answers.fits import StudyFact
from ..linear import facts as linear
from ..models import facts as sample
from ..prepare import facts as design
from ..scaling.fitted import Fallback, Reshaped, ScalingFact, UsedFallback
from ..wording import count, join, names, quote

_MOST_NAMES = 12


def notes(facts: Iterable[StudyFact | sample.SampleFact]) -> list[str]:
    return [note(fact) for fact in facts]


def note(fact: StudyFact | sample.SampleFact) -> str:
    if isinstance(fact, design.DesignFact):
        return _design(fact)
    if isinstance(fact, linear.LinearFact):
        return _linear(fact)
    if isinstance(fact, ScalingFact):
        return _scaling(fact)
    return _sample(fact)


def _by_column(counts: design.Counts, most: int = 6) -> str:
    return join((f"{amount:,} in {quote(name)}" for name, amount in counts.items()), most)


def _design(fact: design.DesignFact) -> str:
    match fact:
        case design.TargetAmongFeatures(column):
            return f"Left out {quote(column)}: it is the target."
        case design.LeftOutByRole(columns):
            groups = (f"{names(group, _MOST_NAMES)} ({role})" for role, group in columns.items())
            return f"Left out by default: {'; '.join(groups)}."
        case design.DroppedForGaps(rows, total, gaps):
            return f"Dropped {count(rows, 'row')} of {total:,} with gaps: {_by_column(gaps, _MOST_NAMES)}."
        case design.ClassAsIndicator(target, positive):
            return (
                f"{quote(target)} holds classes, so the fit predicts 1 for {quote(positive)} "
                "and 0 for the rest."
            )
        case design.PositiveIgnored(target):
            return f"{quote(target)} holds amounts, so positive applies only with task classification."
        case design.LabelsEncoded(references):
            against = (f"{quote(name)} against {quote(label)}" for name, label in references.items())
            return f"Labels became 0/1 columns: {join(against, 4)}."
        case design.DaysCounted(column, origin):
            return f"{quote(column)} counts days since {origin:%Y-%m-%d}."
        case design.OutliersClipped(outliers):
            return f"Clipped outliers: {_by_column(outliers) or 'none found'}."
        case design.OutliersDropped(rows, outliers):
            return f"Dropped {count(rows, 'row')} with outliers: {_by_column(outliers) or 'none found'}."


def _linear(fact: linear.LinearFact) -> str:
    match fact:
        case linear.ConstantColumns(columns):
            subject = "it is" if len(columns) == 1 else "each is"
            return f"Left out {names(columns, _MOST_NAMES)}: {subject} constant."
        case linear.DependentColumns(columns, few_rows):
            subject = "it is" if len(columns) == 1 else "each is"
            where = " in so few rows" if few_rows else ""
            return (
                f"Left out {names(columns, _MOST_NAMES)}: {subject} a combination of earlier columns{where}."
            )
        case linear.TooFewRows(rows):
            return (
                f"Too few rows remain to judge the fit: {count(rows, 'row')} can be matched exactly by "
                f"{count(rows, 'weight')}, whatever they hold. Add rows or use fewer features."
            )


def _scaling(fact: ScalingFact) -> str:
    match fact:
        case UsedFallback(Fallback.DIVIDES_BY_STD, columns):
            return (
                f"The interquartile range of {names(columns)} is 0, "
                "so robust divides by the standard deviation."
            )
        case UsedFallback(_, columns):
            return f"A power transform would flatten {names(columns)}, so power standardises first."
        case Reshaped(scaler):
            return f"{scaler} reshapes the columns, so the fit has no form in original units."


def _sample(fact: sample.SampleFact) -> str:
    match fact:
        case sample.RareClasses(classes, fewest):
            return f"Left out the classes with under {fewest} rows: {names(classes)}."
        case sample.Sampled(rows, total):
            return f"Sampled to {count(rows, 'row')} of {total:,}."
        case sample.OutliersByFold(treatment):
            return f"Each fold is set to {treatment} the outliers of its training rows."
