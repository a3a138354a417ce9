"""The decisions behind a fit or a comparison, a sentence for each kind."""

from collections.abc import Iterable

from ..answers.fits import StudyFact
from ..linear import facts as linear
from ..models import facts as sample
from ..prepare import facts as design
from ..prepare.sources import GAP, OTHER
from ..scaling.fitted import Fallback, Reshaped, ScalingFact, UsedFallback
from ..wording import count, join, names, percent, quote, sentences

Fact = StudyFact | sample.SampleFact
_MOST_NAMES = 8


def notes(facts: Iterable[Fact]) -> list[str]:
    return [note(fact) for fact in facts]


def note(fact: Fact) -> str:
    if isinstance(fact, design.SelectionFact):
        return _selection(fact)
    if isinstance(fact, design.RowFact):
        return _rows(fact)
    if isinstance(fact, design.EncodingFact):
        return _encoding(fact)
    if isinstance(fact, linear.LinearFact):
        return _linear(fact)
    if isinstance(fact, ScalingFact):
        return _scaling(fact)
    return _sample(fact)


def caveats(facts: Iterable[Fact]) -> list[str]:
    """In a few words each, the decisions that change the answer, to stand beside it."""
    return list(filter(None, map(_caveat, facts)))


def _caveat(fact: Fact) -> str:
    match fact:
        case design.GuessedTarget():
            return "the target is a guess"
        case design.MarksDetected(marks):
            return f"{join(marks, 3)} read as gaps"
        case design.RowsUnread(rows):
            return f"{count(rows, 'row')} unreadable"
        case design.DroppedForGaps(rows):
            return f"{count(rows, 'row')} with gaps dropped"
        case design.GapsFilled(rows) | sample.MedianFilled(rows):
            return f"gaps filled in {count(rows, 'row')}"
        case design.OutliersClipped(outliers):
            return f"{count(sum(outliers.values()), 'outlier')} clipped"
        case design.OutliersDropped(rows):
            return f"{count(rows, 'row')} with outliers dropped"
        case design.RacedOnSample(rows):
            return f"compared on a sample of {count(rows, 'row')}"
        case sample.Sampled(rows, total):
            return f"sampled from {total:,}"
        case linear.ExactFit():
            return "the fit is exact"
        case linear.Separable(_, all_columns=True):
            return "separable, so a penalty is added"
        case linear.Separable(columns):
            return f"{count(len(columns), 'weight')} penalised"
        case _:
            return ""


def _by_column(counts: design.Counts, most: int = 5) -> str:
    return join((f"{amount:,} in {quote(name)}" for name, amount in counts.items()), most)


def _selection(fact: design.SelectionFact) -> str:
    match fact:
        case design.GuessedTarget(column):
            return f"The target {quote(column)} is a guess. Set the target to predict another column."
        case design.TargetAmongFeatures(column):
            return f"Left out {quote(column)}: it is the target."
        case design.LeftOutByRole(columns):
            groups = (f"{names(group, _MOST_NAMES)} ({role})" for role, group in columns.items())
            return f"Left out by default: {'; '.join(groups)}."
        case design.MarksDetected(marks):
            found = (f"{quote(mark)} ({_by_column(counts, 3)})" for mark, counts in marks.items())
            return f"Read as gaps: {join(found)}."


def _rows(fact: design.RowFact) -> str:
    match fact:
        case design.RowsUnread(rows):
            return f"Lost {count(rows, 'row')} that could not be read from the file."
        case design.DroppedForGaps(rows, total, gaps):
            return f"Dropped {count(rows, 'row')} of {total:,} with gaps: {_by_column(gaps, _MOST_NAMES)}."
        case design.GapsFilled():
            return _filled(fact)
        case design.OutliersClipped(outliers):
            return f"Clipped outliers: {_by_column(outliers) or 'none found'}."
        case design.OutliersDropped(rows, outliers):
            return f"Dropped {count(rows, 'row')} with outliers: {_by_column(outliers) or 'none found'}."
        case design.RacedOnSample(rows, total):
            return f"Runs and solvers are compared on {rows:,} of the {total:,} rows. The equation uses all."


def _filled(fact: design.GapsFilled) -> str:
    said = [f"Filled the gaps in {count(fact.rows, 'row')}, so any standard errors are approximate."]
    if fact.amounts:
        said.append(f"Amounts come from a regression on any other features: {_by_column(fact.amounts, 4)}.")
    if fact.own_level:
        said.append(f"A missing label is the level {quote(GAP)}: {_by_column(fact.own_level, 4)}.")
    if fact.commonest_label:
        said.append(f"A rare gap takes the commonest label: {_by_column(fact.commonest_label, 4)}.")
    return sentences(*said)


def _encoding(fact: design.EncodingFact) -> str:
    match fact:
        case design.ClassAsIndicator(target, positive, classes, share, has_log_loss=True):
            rest = f" against the other {classes - 1}. Set positive for another" if classes > 2 else ""
            gives = f"the probability of {quote(positive)} ({percent(share, 3)} of the rows){rest}"
            return f"{quote(target)} holds classes, so the fit gives {gives}."
        case design.ClassAsIndicator(target, positive):
            predicts = f"1 for {quote(positive)} and 0 for the rest"
            return f"{quote(target)} holds classes, so the fit predicts {predicts}."
        case design.PositiveIgnored(target):
            return f"{quote(target)} holds amounts, so positive applies only with task classification."
        case design.LabelsEncoded(references):
            against = (f"{quote(name)} against {quote(label)}" for name, label in references.items())
            return f"Labels became 0/1 columns: {join(against, 4)}."
        case design.LabelsPooled(labels):
            return f"Pooled rare labels as {quote(OTHER)}: {_by_column(labels)}."
        case design.DaysCounted(column, origin):
            return f"{quote(column)} counts days since {origin:%Y-%m-%d}."


def _left_out(columns: tuple[str, ...], reason: str) -> str:
    return f"Left out {names(columns, _MOST_NAMES)}: {'it' if len(columns) == 1 else 'each'} is {reason}."


def _linear(fact: linear.LinearFact) -> str:
    match fact:
        case linear.ConstantColumns(columns):
            return _left_out(columns, "constant")
        case linear.DependentColumns(columns, few_rows):
            where = " in so few rows" if few_rows else ""
            return _left_out(columns, f"a combination of earlier columns{where}")
        case linear.TooFewRows(rows):
            return (
                f"Too few rows remain to judge the fit: {count(rows, 'row')} can be matched exactly by "
                f"{count(rows, 'weight')}, whatever they hold. Add rows or use fewer features."
            )
        case linear.ExactFit(columns):
            return (
                f"The fit is exact: {names(columns)} give the target, which may have been computed from them."
            )
        case linear.Separable(_, all_columns=True):
            return (
                "The classes are separable, apart from any rows on the boundary, so no best fit exists: "
                "larger weights would always do better. "
                "The fit adds scikit-learn's default penalty, alpha = 1, on the standardised columns."
            )
        case linear.Separable(columns):
            return (
                f"Some rows are separable by {names(columns)}, whose weights would grow without end. Those "
                "alone get scikit-learn's default penalty, alpha = 1, so their standard errors are "
                "approximate."
            )


def _scaling(fact: ScalingFact) -> str:
    match fact:
        case UsedFallback(Fallback.DIVIDES_BY_STD, columns):
            instead = "robust divides by the standard deviation"
            return f"The interquartile range of {names(columns)} is 0, so {instead}."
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
        case sample.MedianFilled(rows):
            return (
                f"Each fold fills the gaps, in {count(rows, 'row')}: an amount with its median and a 0/1 "
                f"column that marks it, and a label with {quote(GAP)}."
            )
        case sample.PreparedFirst(error):
            return f"The pipeline first fills gaps and encodes labels, since without that it fails. {error}"
        case sample.OutliersByFold(treatment):
            return f"Each fold is set to {treatment} the outliers of its training rows."
