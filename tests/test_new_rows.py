"""New rows, typed or in a file: each is read rightly or flagged, and comes back as it was written."""

import csv
import io
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from core import InputError, fit, read_table
from core.answers.new_rows import of_file, of_typed_row
from core.answers.predictions import fit_predictor, model_predictor
from core.answers.settings import Settings
from core.errors import AmbiguityError
from core.export import sheets
from core.prepare.table import inspect_frame
from core.text.predictions import figure, remarks, summary
from tests.conftest import as_file, session_with, study_and_fit, upload_to
from tests.test_pages import visit
from tests.test_taking_away import chosen_model
from ui.state.uploads import Upload

pytestmark = pytest.mark.filterwarnings("ignore:R\\^2")

KM = np.arange(40) / 8  # from 0 to 4.875
TRIPS = pd.DataFrame({"area": 50 + np.arange(40) * 7 % 41, "km": KM, "city": ["Oslo", "Rome"] * 20})
TRIPS["y"] = TRIPS.area + 10 * KM + 100 * (TRIPS.city == "Rome")
TIMES = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(40) * 47.5, "h"))


def equation(frame, **options):
    return fit_predictor(*study_and_fit(frame, target="y", **options))


def model(frame, **options):
    return model_predictor(chosen_model(frame, target="y", **options), inspect_frame(frame))


either = pytest.mark.parametrize("predictor_of", [equation, model])


def predicted(predictor, text, **answers):
    """The rows of predictions.csv. A slash with spaces around it starts a line."""
    content = text if isinstance(text, bytes) else text.replace(" / ", "\n").encode()
    frame = sheets.with_predictions(of_file(predictor, content, **answers))
    return list(csv.reader(io.StringIO(sheets.to_csv(frame, numerals_stay=True).decode("utf-8-sig"))))[1:]


def figures(rows):
    return [round(float(row[0]), 6) if row[0] else None for row in rows]


@either
def test_a_file_is_judged_on_its_own(predictor_of):
    predictor = predictor_of(TRIPS[TRIPS.city == "Oslo"], features=["area", "km"])
    with pytest.raises(AmbiguityError) as asked:
        predicted(predictor, "area;km / 80;1,125")
    assert asked.value.answers == {"point": "1125", "comma": "1.125"}
    assert figures(predicted(predictor, "area;km / 80;1,125", decimal="comma")) == [91.25]
    assert figures(predicted(predictor, "area;km / 80;1,125 / 80;2,5")) == [91.25, 105]
    assert figures(predicted(predictor, "area;km;fee / 80;1,125;2,5")) == [91.25]
    assert figures(predicted(predictor, 'area,km,other / 80,1.125,"1,000"')) == [91.25]


def test_a_file_of_one_column_with_decimal_commas():
    assert figures(predicted(equation(pd.DataFrame({"km": KM, "y": 2 * KM})), "km / 1,5 / 2,25")) == [3, 4.5]


@either
def test_cells_come_back_as_written_and_only_a_bad_row_is_flagged(predictor_of):
    lines = [
        "007,80,1.50,Oslo,-5.0,31/01/2024",
        "012,80,1.50,Lima,1e3,",
        "013,80,far,rome,12%,NA",
        "100,080,2,ROME,$4,x",
    ]
    rows = predicted(predictor_of(TRIPS), " / ".join(["id,area,km,city,a,b", *lines]))
    assert [",".join(row[2:]) for row in rows] == lines
    assert [figures(rows)[i] for i in (0, 2, 3)] == [95, None, 200]
    assert (figures(rows)[1] is None) == (predictor_of is equation)  # a compared model takes any label
    assert (rows[0][1], rows[3][1]) == ("", "")
    assert "“city” holds a label that no fitted row has" in rows[1][1]
    assert "“km” is not a number" in rows[2][1]


def test_text_among_numbers_is_no_gap_to_fill():
    predictor = equation(TRIPS.assign(km=TRIPS.km.mask(TRIPS.index < 9, -1)), missing=["-1", "refused"])
    rows = predicted(predictor, "area,km,city / 80,,Oslo / 80,-1,Oslo / 80,refused,Oslo / 80,2 to 3,Oslo")
    assert len({*figures(rows)[:3]} - {None}) == 1 and all("filled" in row[1] for row in rows[:3])
    assert figures(rows)[3] is None


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_workbooks_and_parquet(kind):
    new, out = pd.DataFrame({"id": ["007"], "area": [80], "km": [1.125], "city": ["Rome"]}), io.BytesIO()
    new.to_parquet(out) if kind == "parquet" else new.to_excel(out, index=False)
    rows = predicted(equation(TRIPS), out.getvalue())
    assert (figures(rows), rows[0][2]) == ([191.25], "007")


def dated(form):
    frame = pd.DataFrame({"when": TIMES.dt.strftime(form), "y": np.arange(40) * 47.5})
    return read_table(as_file(frame)[1]).frame  # y is the hours since 2024 began


@either
@pytest.mark.parametrize(("form", "hours"), [("%d/%m/%Y %H:%M", 31 * 24), ("%m/%d/%Y %H:%M", 24)])
def test_dates_are_read_in_the_order_of_the_training_file(predictor_of, form, hours):
    predictor = predictor_of(dated(form), features=["when"])
    rows = predicted(predictor, "id,when / 1,01/02/2024 / 2,2024-01-02 06:30 / 3,soon / 4,01/02/2024 12:00")
    assert figures(rows) == [hours, 30.5, None, hours + 12]
    new = pd.DataFrame({"when": ["01/02/2024"]})
    assert fit(dated(form), "y", features=["when"]).predict(new) == pytest.approx([hours])


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("%Y-%m-%d %H:%M", "id,when / 1,01/02/2024"),
        ("%d/%m/%Y %H:%M", "id,when / 1,01/02/2024 / 2,01/13/2024"),
    ],
)
def test_dates_are_asked_about_if_training_does_not_settle_them(form, text):
    predictor = equation(dated(form), features=["when"])
    with pytest.raises(AmbiguityError) as asked:
        predicted(predictor, text)
    answers = {meaning: value for value, meaning in asked.value.answers.items()}
    assert figures(predicted(predictor, text, dates=answers["2 January 2024"]))[0] == 24


@either
def test_a_typed_row_keeps_its_time_of_day(predictor_of):
    predictor = predictor_of(dated("%Y-%m-%d %H:%M")[1:], features=["when"])
    assert predictor.fields[0].example == datetime(2024, 1, 2, 23, 30)
    assert figure(of_typed_row(predictor, {"when": datetime(2024, 1, 3, 6, 30)})) == "54.5"
    assert "extrapolates" in remarks(of_typed_row(predictor, {"when": datetime(2030, 1, 1)}))[0]


@either
@pytest.mark.parametrize("outliers", ["clip", "drop"])
def test_each_row_says_if_it_was_clipped_or_extrapolates(predictor_of, outliers):
    frame = pd.DataFrame({"x": [*range(1, 41), 900]}).assign(y=lambda f: f.x.clip(upper=91))  # 31 + 3·20
    predictor = predictor_of(frame, outliers=outliers)
    rows = predicted(predictor, "id,x / a,20 / b,500 / c,-5")
    assert figures(rows) == [20, 91 if outliers == "clip" else 500, -5]
    assert rows[0][1] == ""
    assert ("clipped to its fences, -49 to 91" if outliers == "clip" else "from 1 to 40") in rows[1][1]
    assert "extrapolates" in rows[2][1]
    assert remarks(of_typed_row(predictor, {"x": "500"}))[0] == rows[1][1]
    assert len(summary(of_file(predictor, b"id,x\na,500\nb,-5").predictions)) == 1 + (outliers == "clip")


def test_a_held_out_row_widens_nothing():
    study, found = study_and_fit(TRIPS, target="y", holdout=0.5)
    fitted = KM[study.design.training]
    rows = predicted(fit_predictor(study, found), as_file(TRIPS)[1])
    assert ["“km”" in row[1] for row in rows] == list((fitted.min() > KM) | (fitted.max() < KM))


@pytest.mark.parametrize(
    ("typed", "value"),
    [("10,000", 1e4), ("−1,234.5", -1234.5), (" 2.6e−14", 2.6e-14), ("1,5", None), ("0,125", None),
     ("1,2,3", None), ("1.000,5", None), ("1000,000", None)],
)  # fmt: skip
def test_a_number_may_be_typed_as_it_is_printed(typed, value):
    found = of_typed_row(equation(TRIPS), {"area": typed, "km": "0", "city": "Oslo"})
    if value is None:
        assert figure(found) == "No prediction"
        with pytest.raises(InputError, match="a point for decimals"):
            Settings().change(bias=typed)
    else:
        assert found.values[0] == pytest.approx(value, abs=1e-9)
        assert Settings().change(weights=[typed], bias=typed).changed() == {
            "weights": (value,),
            "bias": value,
        }


def test_a_list_stays_a_list():
    assert Settings().change(weights="10,100,0.001,0").generator.weights == (10, 100, 0.001, 0)
    with pytest.raises(InputError, match="write 10000"):
        Settings().change(weights="0,10,000")


def test_the_page_shows_the_scripts_steps_first_and_its_figure():
    app = visit(session_with(data="five_rows", scaler="squash"), "export")
    steps, whole = (block.value for block in app.code[1:3])
    assert "SoftClip()" in steps and "class SoftClip" not in steps and "class SoftClip" in whole
    app = visit(session_with(data="five_rows"), "export")
    assert any("model.py prints mse = 0.0534." in part.proto.body for part in app.get("html"))


def test_the_page_asks_and_then_says_that_its_preview_is_a_part():
    session = session_with(view="predict")
    upload_to(session, *as_file(TRIPS))
    session.change(view="predict", target="y")
    session.workspace.new_rows = Upload("new.csv", b"area;km;city\n" + b"80;1,125;Oslo\n" * 250)
    app = visit(session, "export")
    next(button for button in app.button if button.label.startswith("Decimal comma")).click().run()
    assert app.dataframe[0].value.iloc[0, 0] == pytest.approx(91.25)
    assert any("The first 200 of 250 rows" in part.proto.body for part in app.get("html"))
