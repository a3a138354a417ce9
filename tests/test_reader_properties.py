"""What holds for every table, however it is saved or damaged."""

import csv
import io
from collections import Counter

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from core import fit, read_table
from core.errors import InputError

STYLES = ["{:.2f}", "{:,.2f}", "${:,.2f}", "{:.2f} €", " {:.2f} ", "{:.9e}", "{:.2f} kg"]
NAMES = ["größe", "city", "b", "price"]
# Rows that are not data, and where they go.
EXTRAS = [
    (3, []),
    (3, [""] * 4),
    (4, NAMES),
    (1, ["(m)", "", "(kg)", "(EUR)"]),
    (0, []),
    (0, ["Year", "2024"]),
    (0, ["Sales report, 2024"]),
]
ODD_CELLS = [
    *["1", "2.5", "3,5", "", " ", "x", '"', "NA", "2024", "Total", "5%", "True", "1e400", "2024-01-02"],
    *["#", "²", "$-", "3-", "4 kg", "Mean", "SD", "a  b", "<0.5", "007", "0:25:00", "68 p", "'-2"],
]
SEPARATORS = [",", ";", "\t", "|"]


def examples(count):
    return settings(derandomize=True, deadline=None, database=None, max_examples=count)


@st.composite
def tables(draw, fewest=4):
    rows = draw(st.integers(fewest, 40))
    values = np.random.default_rng(draw(st.integers(0, 999))).uniform(-5000, 90_000, (rows, 3))
    frame = pd.DataFrame(values.round(2), columns=["größe", "b", "price"])
    return frame.assign(city=np.resize(["Zürich, CH", "Paris", "NA"], rows))[NAMES]


def _dressed(draw, values, separator):
    """One of the ways in which a person's software writes a column."""
    style = draw(st.sampled_from(STYLES))
    marks = {ord(","): draw(st.sampled_from(".\u00a0")), ord("."): ","} if separator == ";" else {}
    return [style.format(value).translate(marks) for value in values]


def _saved(draw, lines, separator):
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    padding = draw(st.sampled_from([[], [""]]))
    writer = csv.writer(out := io.StringIO(), delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows(line + padding for line in lines)
    return out.getvalue().encode(
        draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]))
    )


@examples(60)
@given(tables(), st.sampled_from(SEPARATORS), st.data())
def test_one_table_in_many_forms_reads_the_same(truth, separator, data):
    draw = data.draw
    columns = [cells if name == "city" else _dressed(draw, cells, separator) for name, cells in truth.items()]
    lines = [NAMES, *map(list, zip(*columns))]
    for place, extra in EXTRAS:
        if draw(st.booleans()):
            lines.insert(place, extra)
    lines += draw(st.sampled_from([[], [["Total", "", "123", "456"]]]))
    lines += draw(st.sampled_from([[], [[], ["Source: a survey; 2024"]]]))
    frame = read_table(_saved(draw, lines, separator)).frame
    pd.testing.assert_frame_equal(frame, truth, check_exact=True)


@examples(50)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=30))
def test_numbers_in_a_column_of_text_keep_every_digit(values):
    text = "a,b\n" + "".join(f"${value!r},k\n" for value in values) + "NA,k"
    assert read_table(text.encode(), header_row=1).frame.a.tolist()[:-1] == values


def _outcome(text):
    try:
        assert np.isfinite(fit(read_table(text.encode()).frame).mse)
    except InputError as error:
        assert str(error).endswith(".")
        return "message"
    return "fit"


def test_a_damaged_table_gives_a_fit_or_a_message():
    outcomes = Counter()
    damage = st.tuples(
        st.integers(0, 12), st.integers(0, 3), st.lists(st.sampled_from(ODD_CELLS), max_size=2)
    )

    @examples(60)
    @given(
        tables(fewest=12), st.sampled_from([*SEPARATORS, " ", "  "]), st.lists(damage, min_size=1, max_size=5)
    )
    def check(truth, separator, damages):
        lines = [list(NAMES), *truth.replace("Zürich, CH", "Bern").astype(str).to_numpy().tolist()]
        for row, place, cells in damages:
            lines[row][place : place + 1] = cells
        outcomes[_outcome("\n".join(map(separator.join, lines)))] += 1

    check()
    assert outcomes["fit"] >= 0.75 * outcomes.total()


@examples(60)
@given(
    st.lists(st.lists(st.sampled_from(ODD_CELLS), max_size=4), min_size=1, max_size=7),
    st.sampled_from([*SEPARATORS, " ", "  "]),
)
def test_any_text_gives_a_fit_or_a_message(lines, separator):
    _outcome("\n".join(map(separator.join, lines)))
