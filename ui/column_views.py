"""The tabs of the Scalers page."""

from functools import partial

import numpy as np
import streamlit as st

from core import distributions as found
from core.arrays import Array, Mask
from core.linear.scalers import SCALERS
from core.wording import number, percent, short
from ui import controls, markup, panels, show
from ui.charts import columns
from ui.lab import Lab


def _distribution(lab: Lab, j: int, scaler: str) -> found.Distribution:
    study = lab.study
    return found.distribution(
        found.scaled_column(study, study.view(scaler), j), found.far_from_rest(study, j)
    )


def distributions(lab: Lab, j: int, scalers: list[str]) -> None:
    problem = lab.study.problem
    name = problem.names[j]
    shapes = {s: lab.remember(("histogram", j, s), partial(_distribution, lab, j, s)) for s in scalers}
    marked = f"{shapes['none'].outliers:,} marked ×" if shapes["none"].outliers else "none"
    show.answer(short(name), markup.joined([markup.term("Outliers"), f": {marked}"]))
    histograms = (columns.histogram(shapes[s], name, s) for s in scalers)
    show.charts(histograms, f"histogram_{j}", min(4, max(2, len(scalers))), 230)
    show.table(_fitted(lab, j, shapes))
    for scaler in scalers:
        for note in lab.study.view(scaler).scaling.notes(problem.names, only=j):
            show.note(note)
    if not problem.intercept:
        show.note("With the intercept off, affine scalers divide but do not shift.")


def _fitted(lab: Lab, j: int, shapes: dict[str, found.Distribution]) -> list[list[str]]:
    """What each scaler learnt from a column and, if it has outliers, what the other points keep."""
    wild, noise = bool(shapes["none"].outliers), 1e-15 * lab.study.problem.features.magnitude[j]
    rows = [["Scaler", "Formula", "Centre", "Spread", "Effect"]]
    rows[0] += ["Other points", "Range kept", "Spread kept"] * wild
    for scaler, shape in shapes.items():
        spec, scaling = SCALERS[scaler], lab.study.view(scaler).scaling
        learnt = [number(scaling.centre[j], 6, noise), number(scaling.spread[j], 6)]
        others = " to ".join(number(end, 3) for end in shape.others)
        rows.append([markup.scaler(scaler), spec.formula, *(learnt if spec.affine else "––")])
        rows[-1] += [panels.shape_sentence(scaler)]
        rows[-1] += [others, percent(shape.range_kept), percent(shape.spread_kept)] * wild
    return rows


def _scatter(lab: Lab, pair: list[int], scaler: str) -> tuple[Array, Mask]:
    far = np.maximum(*(found.far_from_rest(lab.study, j) for j in pair))
    return found.scatter(lab.study, lab.study.view(scaler), pair, far)


def scatters(lab: Lab, places: list[int], scalers: list[str]) -> None:
    if len(places) < 2:
        show.note("A scatter needs two columns. Choose another above.")
        return
    pair, problem = places[:2], lab.study.problem
    names = [problem.names[j] for j in pair]
    points = {s: lab.remember(("scatter", *pair, s), partial(_scatter, lab, pair, s)) for s in scalers}
    show.charts(
        (columns.scatter(*points[s], names, s) for s in scalers), "scatter", min(3, max(2, len(scalers))), 260
    )
    drawn = len(points["none"][0])
    sample = f" These are {drawn:,} of the {problem.rows:,} rows, with the farthest outliers among them." * (
        drawn < problem.rows
    )
    show.note(
        f"Both axes share one scale: this is how a distance sees the columns. × marks outliers.{sample}"
    )


def z_scores(lab: Lab, places: list[int]) -> None:
    problem, k = lab.study.problem, round(lab.settings.within, 1)
    st.slider(
        "k",
        1.0,
        6.0,
        k,
        step=0.1,
        format="%.1f",
        help="How many standard deviations from the mean.",
        width=420,
        **controls.bound("within", k),
    )
    shares = {
        problem.names[j]: lab.remember(("z", j), partial(found.shares_within, problem.features.columns[j]))
        for j in places
    }
    cards = [markup.card(short(name, 30), percent(found.share_at(y, k), 4)) for name, y in shares.items()]
    theory = {"Normal curve": found.normal_share(k), "Chebyshev's bound": found.chebyshev_share(k)}
    cards += [markup.card(markup.term(name), percent(share, 4)) for name, share in theory.items()]
    show.html(markup.cards(*cards, small=True))
    show.chart(columns.z_shares(shares, k), "z_shares")
