import io
import itertools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mobandit as mb
from mobandit.tables.collinear import without_rounding
from mobandit.tables.sheet import read_sheet

ROOT = Path(__file__).parents[1]

CLEAN = """name,weight,size,speed,price
ant,1.5,3,12.5,40
bee,2.5,1,14.25,35
cat,4.5,4,11.5,90
dog,3.5,9,19.5,80
eel,0.5,2,10.5,45
"""
RECIPE = {"features": ["weight", "size"], "maximize": "speed", "minimize": "price", "label": "name"}


def load(text=CLEAN, read=None, **changes):
    return mb.from_table(pd.read_csv(io.StringIO(text), **(read or {})), **{**RECIPE, **changes})


@pytest.mark.parametrize(
    ("name", "front", "r_squared"),
    [
        ("cars", 25, [0.808, 0.821, 0.364]),
        ("concrete", 4, [0.323, 0.502, 0.897]),
        ("buildings", 2, [0.916, 0.888]),
    ],
)
def test_shipped_tables_have_their_known_fronts_and_fits(name, front, r_squared):
    problem = mb.table_instance(name)
    assert len(problem.front()) == front
    assert list(mb.diagnose(problem).r_squared.values()) == pytest.approx(r_squared, abs=6e-4)


def test_a_table_is_standardised_scaled_and_negated():
    problem = load()
    speed, price = np.array([[12.5, 14.25, 11.5, 19.5, 10.5], [40, 35, 90, 80, 45]])
    expected = [(speed - speed.mean()) / speed.std(), (price.mean() - price) / price.std()]
    assert pytest.approx(np.array(expected)) == problem.means.T
    assert np.linalg.norm(problem.arms, axis=1).max() == pytest.approx(1)
    assert problem.arms.std(axis=0) == pytest.approx([problem.arms[0, -1]] * 2 + [0])
    assert problem.front()["name"].tolist() == ["bee", "dog"]


def test_fitted_means_are_the_ordinary_regression():
    problem = load(means="fitted", features="weight")
    weight, price = problem.table["weight"], problem.table["price"]
    expected = np.polyval(np.polyfit(weight, price, 1), weight)
    assert problem.to_units(problem.means)[:, 1] == pytest.approx(expected)


def test_reports_use_the_labels_and_units_of_the_table():
    problem = load()
    result = mb.simulate(problem, mb.Uniform(), 50)
    pulled = problem.table.iloc[result.actions[0]]
    assert result.summary()["mean_price"].item() == pytest.approx(pulled["price"].mean())
    assert result.to_frame()["arm"].tolist() == pulled["name"].tolist()
    losses = result.by_objective()["loss"].tolist()
    assert losses == pytest.approx([19.5 - pulled["speed"].mean(), pulled["price"].mean() - 35])


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (CLEAN.replace("name,weight", " NAME , Weight"), {}),
        (CLEAN.replace("cat,", ",,,,\n , , , , \ncat,"), {}),
        (CLEAN.replace(",", " , "), {}),
        (CLEAN.replace("\n", ",,\r\n"), {}),
        (CLEAN, {"dtype": str}),
        (CLEAN.replace(",", ";").replace(".", ","), {"sep": ";", "decimal": ","}),
    ],
)
def test_untidy_tables_give_the_clean_result(text, read):
    untidy, clean = load(text, read), load()
    assert np.array_equal(untidy.arms, clean.arms) and np.array_equal(untidy.means, clean.means)
    assert untidy.arm_labels == clean.arm_labels


def test_text_is_encoded_only_when_asked():
    frame = pd.DataFrame({"colour": ["red", "blue", " red ", "green"], "score": [1, 5, 3, 4]})
    with pytest.raises(ValueError, match="categorical="):
        mb.from_table(frame, "colour", "score")
    named = mb.from_table(frame, "colour", "score", categorical="colour", means="fitted")
    typed = mb.from_table(frame.astype({"colour": "category"}), "colour", "score", means="fitted")
    for problem in (named, typed):
        assert problem.to_units(problem.means).ravel() == pytest.approx([2, 5, 2, 4])


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_noise_given_by_name_reaches_the_objective_of_that_name(kind):
    assert load(noise=kind({"Price": 0.5, "speed": 2})).noise.tolist() == [2, 0.5]


def test_noise_with_no_names_is_taken_in_order():
    assert load(noise=pd.Series([0.5, 2])).noise.tolist() == [0.5, 2]


def test_a_set_of_names_is_refused_as_its_order_changes_from_run_to_run():
    with pytest.raises(TypeError, match="features is a set"):
        load(features={"weight", "size"})


def test_unlike_objectives_are_not_averaged_together():
    result = mb.simulate([load(), load(maximize="price", minimize="speed")], mb.Uniform(), 5)
    with pytest.raises(ValueError, match=r"'speed', 'price'.*'price', 'speed'.*for_problem"):
        result.by_objective()


def test_the_intercept_leaves_a_table_no_diversity():
    goals = {"maximize": ["speed", "size"], "minimize": "price"}
    report = mb.diagnose(load(features="weight", **goals))
    assert report.problem.objectives[:, -1] == pytest.approx(0) and report.diversity == 0


def test_a_constant_feature_does_no_harm():
    frame = pd.read_csv(io.StringIO(CLEAN)).assign(size=0.1)
    assert mb.from_table(frame, **RECIPE).r_squared == pytest.approx(
        load(features="weight").r_squared
    )


@pytest.mark.parametrize(
    ("text", "changes", "message"),
    [
        (CLEAN, {"features": ["wieght"]}, "Did you mean 'weight'"),
        (CLEAN.replace(",", ";"), {}, "sep=';'"),
        (CLEAN.replace(",", ";").replace(".", ","), {}, "sep=';'"),
        (CLEAN.replace(",", "\t"), {}, "with its separator"),
        ("Animals,,,,\n" + CLEAN, {}, "skiprows"),
        ("Animals\n" + CLEAN, {}, "skiprows"),
        (CLEAN.replace("14.25", ""), {}, r"'speed' has no value in row 1.*mb\.suggest"),
        (CLEAN.replace("14.25", "?"), {}, r"'speed' holds text, such as '\?' in row 1.*na_values"),
        (CLEAN.replace("14.25", '"14,25"'), {}, "decimal=','"),
        (CLEAN.replace("40", "$40"), {}, "plain numbers"),
        (CLEAN.replace("40", "inf"), {}, "'price' holds inf in row 0"),
        (CLEAN + "Total,12.5,19,68.25,290\n", {}, "row 5 holds the sums or averages of 5 others"),
        (CLEAN + ",2.5,3.8,13.65,58\n", {}, "row 5 holds the sums or averages"),
        (CLEAN.replace("ant", "-,kg,cm,m/s,eur\nant"), {}, "holds units"),
        (CLEAN.replace("14.25", "#DIV/0!"), {}, "na_values=.'', '#DIV/0!'"),
        (CLEAN.split("\n", 1)[1], {}, "names=.* if it has none"),
        (CLEAN + CLEAN, {}, "second header"),
        (CLEAN.replace("size", "Weight"), {}, "Rename all but one"),
        (CLEAN.replace("size", "weight"), {}, "repeated header"),
        ("name,weight,size,speed,price\na,1,2,3,4\nb,2,1,3,5\n", {}, "'speed' is 3 in every row"),
        (CLEAN, {"minimize": " Speed"}, "both maximize and minimize"),
        (CLEAN, {"maximize": None, "minimize": []}, "no objective"),
        (CLEAN, {"features": []}, "features is empty"),
        (CLEAN, {"features": ["size", "SIZE"]}, "twice"),
        (CLEAN, {"categorical": "name"}, "not in features"),
        (CLEAN, {"features": [1, 2]}, "names 1, which is no column. The columns are"),
        (CLEAN, {"noise": {"speed": 1}}, r"noise names \['speed'\], but the objectives are"),
        (CLEAN, {"noise": {"speed": 1, "prise": 1}}, "Did you mean 'price'"),
        (CLEAN, {"noise": {"speed": 1, "price": -1}}, "noise must be finite and 0 or more"),
        (CLEAN, {"means": "true"}, "means must be one of"),
        (CLEAN.splitlines()[0], {}, "0 rows"),
    ],
)
def test_a_bad_table_gets_a_message_that_names_the_cause(text, changes, message):
    with pytest.raises(ValueError, match=message):
        load(text, **changes)


def test_a_row_that_is_merely_called_total_is_an_arm():
    assert load(CLEAN.replace("eel", "Total")).arm_labels[-1] == "Total"


def test_a_path_is_not_a_table():
    with pytest.raises(TypeError, match="read_csv"):
        mb.from_table("cars.csv", "weight", "speed")


def as_the_guide_reads(text, **more):
    guide = (ROOT / "book/manual/package.md").read_text(encoding="utf-8")
    call = re.search(r"pd\.read_csv\(\n.*?\n\)", guide, re.DOTALL)[0]
    call = call.replace('"example-cars.csv"', "file")
    return eval(call[:-1] + "**more)", {"pd": pd, "file": io.BytesIO(text.encode()), "more": more})


def trailing_commas(text):
    header, rows = text.split("\n", 1)
    return header + "\n" + rows.replace("\n", ",\n")


@pytest.mark.parametrize(
    "text",
    [trailing_commas(CLEAN), CLEAN.replace("\n", "\r\n"), "\ufeff" + CLEAN],
)
def test_the_guides_one_call_reads_files_as_they_are_saved(text):
    problem = mb.from_table(as_the_guide_reads(text.replace("eel", "None")), **RECIPE)
    assert problem.to_units(problem.means)[:, 1] == pytest.approx([40, 35, 90, 80, 45])
    assert problem.arm_labels == ["ant", "bee", "cat", "dog", "None"]


@pytest.mark.parametrize("first", ["abcd", "1234", "7374", "9361"])
def test_columns_that_a_trailing_comma_has_moved_are_refused(first):
    rows = zip(first, ["1,5,2", "2,3,9", "4,8,4", "7,1,6"], strict=True)
    text = trailing_commas("id,x,y,z\n" + "".join(f"{a},{b}\n" for a, b in rows))
    with pytest.raises(ValueError, match="index_col=False"):
        mb.from_table(pd.read_csv(io.StringIO(text)), "x", "y")


def test_a_point_that_may_separate_thousands_is_asked_about():
    text, read = "x;price\n1,5;950\n2,5;1.250\n3;875\n7;2.400\n", {"sep": ";", "decimal": ","}
    with pytest.raises(ValueError, match=r"'1\.250' in row 1.*thousands='\.'"):
        mb.from_table(pd.read_csv(io.StringIO(text), **read), "x", "price")
    problem = mb.from_table(pd.read_csv(io.StringIO(text), thousands=".", **read), "x", "price")
    assert problem.to_units(problem.means).ravel() == pytest.approx([950, 1250, 875, 2400])


def test_the_advice_on_a_missing_cell_drops_that_row_alone():
    frame = pd.read_csv(io.StringIO(CLEAN.replace("14.25", "")))
    frame["remarks"] = [None, "the clock stopped", None, None, None]
    with pytest.raises(ValueError) as caught:
        mb.from_table(frame, **RECIPE)
    mended = eval(re.search(r"frame\.dropna\(.*?\)", str(caught.value))[0])
    assert mb.from_table(mended, **RECIPE).arm_labels == ["ant", "cat", "dog", "eel"]


def test_doubtful_categories_are_asked_about():
    frame = pd.DataFrame({"gas": ["Co", "CO", "Ni", "Co"], "y": [1, 5, 9, 2]})
    with pytest.raises(ValueError, match=r"\['Co', 'CO'\], which differ only in case"):
        mb.from_table(frame, "gas", "y", categorical="gas")
    kept = mb.from_table(frame.astype({"gas": "category"}), "gas", "y", means="fitted")
    assert kept.to_units(kept.means).ravel() == pytest.approx([1.5, 5, 9, 1.5])
    with pytest.raises(ValueError, match="keep_default_na=False"):
        load(CLEAN.replace("bee", "None"), features="name", categorical="name")
    many = pd.DataFrame({"id": [f"n{i}" for i in range(5000)], "y": np.sin(np.arange(5000))})
    with pytest.raises(ValueError, match="'id' has 5000 categories"):
        mb.from_table(many, "id", "y", categorical="id")


@pytest.mark.parametrize(("parts", "whole", "digits"), [(3, 1, 3), (6, 1, 2), (4, 100, 0)])
def test_shares_that_sum_to_one_but_for_rounding_play_as_exact_ones_do(parts, whole, digits):
    rng = np.random.default_rng(parts)
    exact = pd.DataFrame(whole * rng.dirichlet([2] * parts, 60)).assign(heat=rng.random(60))
    y = exact[0] / whole + exact["heat"] + rng.normal(0, 0.2, 60)
    rounded = exact.round(dict.fromkeys(range(parts), digits))
    true, ours = (mb.from_table(f.assign(y=y), list(exact), "y") for f in (exact, rounded))
    assert mb.diagnose(ours).rank == mb.diagnose(true).rank == parts + 1
    assert np.linalg.norm(ours.objectives) == pytest.approx(np.linalg.norm(true.objectives), 0.05)
    assert not mb.simulate(ours, mb.MORRGreedy(threshold=0.01), 50).stuck.any()
    assert ours.table[0].equals(rounded[0])


def test_a_small_difference_that_matters_is_not_taken_for_rounding():
    rng = np.random.default_rng(0)
    before, step = rng.integers(0, 100, 50), rng.integers(0, 2, 50)
    frame = pd.DataFrame({"before": before, "after": before + step, "y": 3 * step + before / 99})
    assert mb.from_table(frame, ["before", "after"], "y").r_squared == pytest.approx(1)


def real_tables():
    for name, m in [("cars", 3), ("concrete", 3), ("buildings", 2)]:
        frame = mb.load_table(name).iloc[:, 1:]
        yield pytest.param(frame, list(frame)[:-m], list(frame)[-m:], id=name)
    for path in sorted((ROOT / "tests/benchmarks/data").glob("*.csv")):
        frame = pd.read_csv(path)
        features, goals = frame.filter(regex="[^-+X]$"), frame.filter(regex="[-+]$")
        yield pytest.param(frame, list(features), list(goals), id=path.stem)


def with_row(frame, place, row):
    return pd.concat([frame[:place], row.to_frame().T, frame[place:]], ignore_index=True)


@pytest.mark.parametrize(("frame", "features", "goals"), list(real_tables()))
def test_sums_and_averages_are_known_by_their_arithmetic(frame, features, goals):
    honest = read_sheet(frame, features, goals, None, None)
    assert np.array_equal(without_rounding(honest.features, honest.outcomes), frame[features])
    n = len(frame)
    rows = [(0, frame.sum()), (50, frame.sum()), (n, frame.sum()), (n, frame.mean().round(3))]
    rows += [(70, frame[40:70].sum()), (40, frame[40:70].sum()), (30, frame[:30].mean())]
    for place, row in rows:
        with pytest.raises(ValueError, match=f"row {place} holds the sums or averages"):
            read_sheet(with_row(frame, place, row), features, goals, None, None)


@pytest.mark.parametrize("measured", [0, 1, 12])
def test_a_total_is_found_among_rows_that_are_not_measured(measured):
    frame = mb.load_table("concrete").iloc[[*range(20), 3, 3], 1:].reset_index(drop=True)
    features, goals = list(frame)[:-3], list(frame)[-3:]
    frame.loc[measured:, goals] = np.nan
    sheet = read_sheet(frame, features, goals, None, None, blanks=True)
    assert np.array_equal(sheet.outcomes, frame[goals], equal_nan=True)
    with pytest.raises(ValueError, match="row 22 holds the sums"):
        read_sheet(with_row(frame, 22, frame.sum()), features, goals, None, None, blanks=True)


def test_honest_rows_of_grids_and_small_tables_are_not_taken_for_totals():
    rng, tables = np.random.default_rng(0), []
    for levels, d, noise in itertools.product([2, 3, 4], [1, 2, 3], [0, 0.1, np.nan]):
        grid = np.array(list(itertools.product(33.0 * np.arange(levels), repeat=d)))
        for x in (grid, np.vstack([grid, grid.mean(axis=0)])):  # with a centre point, too
            y = x @ rng.uniform(0, 3, (d, 2)) + noise * rng.normal(size=(len(x), 2))
            tables.append(np.column_stack([x, y.round(2)]))
    tables += [rng.integers(0, 6, (rng.integers(3, 10), 3)) for _ in range(60)]
    for table in tables:
        *features, first, second = range(table.shape[1])
        sheet = read_sheet(pd.DataFrame(table), features, first, second, None, blanks=True)
        assert len(sheet.frame) == len(table)


@pytest.mark.parametrize("seed", range(12))
def test_a_result_in_proportion_to_a_setting_is_no_total_where_the_settings_add_up(seed):
    rng = np.random.default_rng(seed)
    sweep = pd.DataFrame(itertools.product(range(1, 31), range(1, 9)), columns=["rig", "load"])
    sweep["power"] = (rng.uniform(50, 500, 31)[sweep.rig] * sweep.load).round(3)
    sweep["heat"] = rng.normal(70, 0.5, len(sweep)).round(1)
    frame = sweep.sample(frac=0.7, random_state=seed).sort_index()
    assert mb.from_table(frame, ["rig", "load"], "power", "heat").n_arms == len(frame)
    with pytest.raises(ValueError, match="row 40 holds the sums"):
        mb.from_table(with_row(frame, 40, frame[20:40].sum()), ["rig", "load"], "power", "heat")


@pytest.mark.parametrize("nothing", [np.nan, ""])
def test_a_new_sheet_with_named_rows_is_not_taken_for_a_moved_one(nothing):
    frame = pd.DataFrame({"x": [1, 2, 4], "y": nothing}, index=list("abc"))
    assert np.isnan(read_sheet(frame, "x", "y", None, None, blanks=True).outcomes).all()


# As LibreOffice saves a sheet in German.
GERMAN = """Run;Date;Mixing;Volume
A;02.03.2026;950;1.494
B;09.03.2026;1.250;1.723
C;01.04.2026;2.400;1.909
"""


def test_the_guide_and_the_messages_lead_a_german_sheet_to_the_right_numbers():
    with pytest.raises(ValueError, match="no column") as caught:
        mb.from_table(as_the_guide_reads(GERMAN), "Mixing", "Volume")
    options = eval("dict(" + re.search(r"sep=';'.*'", str(caught.value))[0] + ")")
    frame = as_the_guide_reads(GERMAN, **options, parse_dates=["Date"], date_format="%d.%m.%Y")
    sheet = read_sheet(frame, ["Mixing", "Date"], "Volume", None, None)
    assert (sheet.features - [0, sheet.features[0, 1]]).tolist() == [
        [950, 0],
        [1250, 7],
        [2400, 30],
    ]
    assert sheet.outcomes.ravel().tolist() == [1494, 1723, 1909]


@pytest.mark.parametrize("read", [{}, {"decimal": ","}, {"decimal": ",", "engine": "python"}])
@pytest.mark.parametrize("prices", ["950 1.250 875 2.400", "2.000 -13.075 640 -999"])
def test_thousands_are_asked_about_with_no_decimal_comma_to_go_by(read, prices):
    text = "x;price\n" + "".join(
        f"{x};{p}\n" for x, p in zip([1, 5, 2, 9], prices.split(), strict=True)
    )
    with pytest.raises(ValueError, match=r"'price' holds .*\.\d\d\d'? in row \d.*thousands='\.'"):
        mb.from_table(pd.read_csv(io.StringIO(text), sep=";", **read), "x", "price")


@pytest.mark.parametrize(
    "doses", [[1, 2.5, 10, 250], [0.5, 1.25, 500, 900], [1.2345, 2, 700, 800], [1.5, 3, 900, 2000]]
)
def test_doses_of_very_different_sizes_are_no_thousands(doses):
    frame = pd.DataFrame({"dose": doses, "y": [4, 1, 7, 3]})
    assert read_sheet(frame, "dose", "y", None, None).features.ravel().tolist() == doses


@pytest.mark.parametrize("x", [[950, 1.25, 875, 2.4], [1, 2, 4, 7]])
def test_a_suspicion_can_be_overruled(x):
    frame = pd.DataFrame({"x": x, "y": [3, 1, 5, 9]})
    with pytest.raises(ValueError, match="set frame.attrs") as caught:
        mb.from_table(frame, "x", "y")
    exec(str(caught.value).split("set ")[-1].rstrip("."), {"frame": frame})
    assert mb.from_table(frame, "x", "y").n_arms == 4


def test_the_total_of_a_few_small_whole_numbers_is_found_wherever_it_stands():
    rng = np.random.default_rng(0)
    for _ in range(60):
        frame = pd.DataFrame(rng.integers(1, 6, (rng.integers(3, 7), rng.integers(2, 5))))
        place, (*features, goal) = rng.integers(len(frame) + 1), frame.columns
        with pytest.raises(ValueError, match=f"row {place} holds the sums"):
            read_sheet(with_row(frame, place, frame.sum()), features, goal, None, None)
    frame = pd.DataFrame({"x": [1, 2, 3, 2], "y": [4, 1, 5, 3.33]})
    with pytest.raises(ValueError, match="row 3 holds the sums or averages"):
        mb.from_table(frame, "x", "y")


def test_categories_that_were_only_typed_differently_do_not_pass_for_two():
    def levels(*flours):
        frame = pd.DataFrame({"flour": [*flours, "Rye"], "y": [1, 5, 3]})
        return read_sheet(frame, "flour", "y", None, "flour").features.shape[1] + 1

    assert levels("Blé", "Ble\u0301") == 2
    for typed in ["Spelt.", "Ｓｐｅｌｔ"]:
        with pytest.raises(ValueError, match="differ only in"):
            levels("Spelt", typed)


def test_sorting_a_sheet_does_not_recode_its_categories():
    frame = pd.DataFrame({"flour": ["Spelt", "Rye", "Wheat"], "y": [1, np.nan, 3]})
    one, other = (read_sheet(f, "flour", "y", None, "flour", True) for f in (frame, frame[::-1]))
    assert np.array_equal(one.features, other.features[::-1])


def test_the_advice_suits_a_failed_run_and_a_column_of_words():
    with pytest.raises(ValueError, match="If the run failed.*suggested again"):
        load(CLEAN.replace("14.25", "failed"))
    with pytest.raises(ValueError, match=r"in row 0\. If the column holds categories"):
        load(features="name")
