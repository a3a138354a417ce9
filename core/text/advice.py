"""The recommendation of a scaler, in words."""

from ..answers.advice import Advice, AlreadyScaled, Correlated, HasOutliers, NeedsStandardising
from ..wording import about, quote
from .headlines import Headline


def advice(found: Advice) -> Headline:
    match found:
        case HasOutliers(column, z):
            return Headline(
                "Use squash for a model, and standard for an equation.",
                f"{quote(column)} has a value {about(z)} standard deviations out. Scalers that only stretch "
                "leave it as far away; squash pulls it in, but has no form in original units.",
            )
        case AlreadyScaled(condition_number):
            return Headline(
                "Leave these columns raw.",
                "These columns are already alike in size and near zero: their condition number is "
                f"{about(condition_number)}, so scaling has nothing to mend.",
            )
        case Correlated(condition_number):
            return Headline(
                "Use whiten for descent.",
                "The columns are alike in size but strongly correlated: standardising leaves a "
                f"condition number of {about(condition_number)}, and whitening makes it 1.",
            )
        case NeedsStandardising(raw, standardised):
            return Headline(
                "Use the standard scaler.",
                f"It takes the condition number from {about(raw)} to {about(standardised)}.",
            )
