"""One column of the check-up: its name and role, a small histogram, and its gaps, spread and skew."""

from markupsafe import Markup

from ..prepare.checkup import ColumnReport
from ..wording import count, names, number, percent, short
from . import parts


def column_summary(report: ColumnReport) -> Markup:
    tallest = max(report.histogram, default=1.0)
    bars = [max(round(100 * share / tallest), 4) if share else 0 for share in report.histogram]
    return parts.column(short(report.name, 40), report.role.value, bars, _extent(report), _figures(report))


def _extent(report: ColumnReport) -> str:
    if report.low is not None:
        return f"{number(report.low, 5)} to {number(report.high, 5)}"
    return names((short(label, 14) for label in report.labels), 5)


def _figures(report: ColumnReport) -> list[str]:
    gaps = f"{count(report.gap_count, 'gap')} ({percent(report.gap_count / report.rows, 2)})"
    figures = [gaps if report.gap_count else "no gaps"]
    if report.distinct is not None:
        figures.append(count(report.distinct, "value"))
    if report.spread is not None:
        figures.append(f"spread {number(report.spread, 3)}")
    if report.skew is not None:
        figures.append(f"skew {number(round(report.skew, 1), 3)}")
    return figures
