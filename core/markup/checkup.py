"""One column of the check-up: its name and role, a small histogram, and its gaps, spread and skew."""

from markupsafe import Markup

from ..prepare.checkup import ColumnReport
from ..prepare.roles import are_years
from ..wording import count, number, percent, quote, short
from . import parts


def column_summary(report: ColumnReport) -> Markup:
    tallest = max(report.histogram, default=1.0)
    bars = [max(round(100 * share / tallest), 4) if share else 0 for share in report.histogram]
    return parts.column(short(report.name, 40), report.role.value, bars, _extent(report), _figures(report))


def _extent(report: ColumnReport) -> str:
    if report.low is not None and report.high is not None:
        extent = f"{number(report.low, 5)} to {number(report.high, 5)}"
        return extent.replace(",", "") if are_years(report.low, report.high) else extent
    shown = [quote(short(label, 14)) for label in report.labels[:5]]
    return ", ".join([*shown, "…"] if shown and len(shown) < (report.distinct or 0) else shown)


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
