import json
import re

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image

import mobandit as mb
from mobandit import viz

MARKS = {
    "line": lambda ax, v: ax.plot(v),
    "scatter": lambda ax, v: ax.scatter(range(4), v),
    "shades": lambda ax, v: ax.scatter(range(4), range(4), c=v),
    "bars": lambda ax, v: ax.bar(range(4), v),
    "band": lambda ax, v: ax.fill_between(range(4), 0, v),
    "error bars": lambda ax, v: ax.errorbar(range(4), range(4), np.c_[v * 0, v].T),
    "image": lambda ax, v: ax.imshow(v.reshape(2, 2)),
    "mesh": lambda ax, v: ax.pcolormesh(v.reshape(2, 2)),
    "arrow": lambda ax, v: viz.arrow(ax, v[:2]),
    "ellipse": lambda ax, v: viz.ellipse(ax, (0, 0), np.diag(v[:2]), 1),
    "title": lambda ax, v: ax.set_title(f"{v[0]}"),
}


@pytest.mark.parametrize("mark", MARKS)
def test_the_digest_sees_changed_or_reordered_data_but_not_rounding(mark):
    def digest(values):
        fig, ax = viz.figure("Some marks.")
        MARKS[mark](ax, np.array(values, dtype=float))
        return repr(fig)

    assert digest([1, 2, 3, 4]) != digest([1.5, 2, 3, 4])
    assert digest([1, 2, 3, 4]) != digest([2, 1, 3, 4])
    assert digest([1, 0.1125, 3, 4]) == digest([1, 0.1125 + 1e-15, 3, 4 - 1e-15])


def test_an_ellipse_is_the_level_set_of_its_matrix():
    _, ax = viz.figure("An ellipse.")
    gram = np.array([[5, 2], [2, 1]])
    viz.ellipse(ax, (1, -1), gram, radius=3)
    offsets = ax.patches[0].get_xy() - [1, -1]
    assert np.einsum("ni,ij,nj->n", offsets, gram, offsets) == pytest.approx(9)


def test_a_plot_shows_the_mean_regret_and_leaves_matplotlib_alone(tmp_path):
    before = dict(mpl.rcParams)
    policies = {
        "$5 to $9 \\x": mb.MORRGreedy(),
        "_b": mb.MORRGreedy(threshold=1),
        "c": mb.Uniform(),
    }
    table = mb.compare(mb.paper_instance(3, 9, 2), policies, 30, repeats=4)
    figure = table.plot()
    figure.savefig(tmp_path / "regret.png")
    lines = figure.axes[0].lines
    assert lines[2].get_ydata() == pytest.approx(table["c"].pareto_regret.mean(axis=0))
    assert lines[0].get_color() == lines[1].get_color() != lines[2].get_color()
    assert lines[0].get_linestyle() != lines[1].get_linestyle()
    legend = figure.axes[0].get_legend().get_texts()
    assert len(legend) == 3 and not any(mpl.cbook.is_math_text(t.get_text()) for t in legend)
    assert Image.open(tmp_path / "regret.png").width > 600
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize("alts", [["One."], ["One.", "Two."]])
def test_savefig_honours_dpi(alts, tmp_path):
    figure, _ = viz.figure(*alts, height=2)
    figure.savefig(tmp_path / "figure.png", dpi=300)
    assert Image.open(tmp_path / "figure.png").height == 600
    assert figure.pictures()[0].height == 2 * viz.style.DPI


def test_several_panels_say_which_formats_they_lack(tmp_path):
    with pytest.raises(ValueError, match="one panel"):
        viz.figure("One.", "Two.")[0].savefig(tmp_path / "figure.svg")


def draw(slope, name):
    fig, (left, right) = viz.figure(f'A line "{name}" of slope {slope}.', "Nothing.")
    left.plot([0, 1], [0, slope])
    return fig


def test_a_static_explorer_holds_every_setting_and_no_widget(monkeypatch):
    monkeypatch.setenv("MOBANDIT_STATIC", "1")
    explorer = viz.Explorer(draw, slope=[1, 2, 5], name=["</script><b>", "b"], start={"slope": 2})
    data, _ = explorer._repr_mimebundle_()
    assert set(data) == {"text/plain", "image/png", "text/html"}
    assert "<b>" not in data["text/html"] and "slope 2" in data["text/plain"]
    stored = json.loads(re.search(r'json">(.*?)</script>', data["text/html"]).group(1))
    assert len(stored["frames"]) == 6 and len(stored["sources"]) == 4


def test_a_live_explorer_draws_only_the_setting_it_moves_to(monkeypatch):
    monkeypatch.delenv("MOBANDIT_STATIC", raising=False)
    calls = []
    explorer = viz.Explorer(
        lambda slope: calls.append(slope) or draw(slope, "a"), slope=range(1, 9)
    )
    data, _ = explorer._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert calls == [1, 8] and "slope 1" in data["text/plain"] and "slope 8" in data["text/plain"]
    slider, image = explorer._widget(b"", 100).children
    slider.index = 3
    assert calls == [1, 8, 4] and bytes(image.value).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "must each have values"),
        ({"slope": 2}, "must each have values"),
        ({"name": "red"}, "must each have values"),
        ({"slope": [1], "play": "round"}, "play is 'round'"),
        ({"slope": [1], "start": {"slope": 2}}, "no value of that slider"),
    ],
)
def test_bad_sliders_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        viz.Explorer(draw, **options)
