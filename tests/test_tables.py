import io

import numpy as np
import pandas as pd
import pytest

import mobandit as mb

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
    frame = pd.DataFrame({"colour": ["red", "blue", "Red ", "green"], "score": [1, 5, 3, 4]})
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
        (CLEAN.replace(",", "\t"), {}, r"sep='\\t'"),
        ("Animals,,,,\n" + CLEAN, {}, "skiprows"),
        ("Animals\n" + CLEAN, {}, "skiprows"),
        (CLEAN.replace("14.25", ""), {}, "'speed' has no value in row 1"),
        (CLEAN.replace("14.25", "?"), {}, r"'speed' holds text, such as '\?' in row 1.*na_values"),
        (CLEAN.replace("14.25", '"14,25"'), {}, "decimal=','"),
        (CLEAN.replace("40", "$40"), {}, "plain numbers"),
        (CLEAN.replace("40", "inf"), {}, "'price' holds inf in row 0"),
        (CLEAN + "Total,12.5,19,68.25,290\n", {}, "row 5 is the total"),
        (CLEAN + "Average:,,,13.7,58\n", {}, "row 5 is the average"),
        (CLEAN.replace("ant", "-,kg,cm,m/s,eur\nant"), {}, r"skiprows=\[1\]"),
        (CLEAN.replace("14.25", "#DIV/0!"), {}, "na_values='#DIV/0!'"),
        (CLEAN.split("\n", 1)[1], {}, "header looks like data"),
        (CLEAN + CLEAN, {}, "repeats the header"),
        (CLEAN.replace("size", "Weight"), {}, "Rename all but one"),
        (CLEAN.replace("size", "weight"), {}, "repeated header"),
        ("name,weight,size,speed,price\na,1,2,3,4\nb,2,1,3,5\n", {}, "'speed' is 3 in every row"),
        (CLEAN, {"minimize": " Speed"}, "both maximize and minimize"),
        (CLEAN, {"maximize": None, "minimize": []}, "no objective"),
        (CLEAN, {"features": []}, "features is empty"),
        (CLEAN, {"features": ["size", "SIZE"]}, "twice"),
        (CLEAN, {"categorical": "name"}, "not in features"),
        (CLEAN, {"features": [1, 2]}, "names 1, which is no column. Give names, not positions"),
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
