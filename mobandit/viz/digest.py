"""A few lines of text that change when the data in a panel change."""

from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Annotation, Text

from mobandit.checks import FloatArray


def digest(ax: Axes) -> list[str]:
    """Return a line for each labelled series, and one for each kind of unlabelled mark.

    ``mean`` is the centre of the points. ``late`` weights later points more, so it sees order.
    """
    series: dict[str, list[Any]] = defaultdict(list)
    for artist in [*ax.lines, *ax.collections, *ax.patches, *ax.images, *ax.texts]:
        label = str(artist.get_label())
        name = type(artist).__name__ if not label or label.startswith("_") else label
        series[name] += coordinates(artist)
    lines = []
    for name, parts in series.items():
        xy = np.concatenate([np.empty((0, 2)), *parts])
        xy = xy[np.isfinite(xy).all(axis=1)]
        if len(xy):
            late = np.average(xy, axis=0, weights=np.arange(1, len(xy) + 1))
            lines.append(
                f"{name}: n={len(xy)} mean={rounded(xy.mean(axis=0))} late={rounded(late)}"
            )
    words = [ax.get_title(), ax.get_title("left"), *(text.get_text() for text in ax.texts)]
    return lines + ([f"text: {' | '.join(filter(None, words))}"] if any(words) else [])


def coordinates(artist: Artist) -> list[Any]:
    """Return an artist's data, as arrays of (x, y) pairs."""
    if isinstance(artist, Line2D):
        return [artist.get_xydata()]
    if isinstance(artist, Annotation):
        return [[artist.xy]]
    if isinstance(artist, Text):
        return [[artist.get_unitless_position()]]
    if isinstance(artist, Patch):
        return [artist.get_patch_transform().transform(artist.get_path().vertices)]
    assert isinstance(artist, Collection | AxesImage)
    parts: list[Any] = []
    if (shades := artist.get_array()) is not None:
        values = np.ma.filled(shades.astype(float), np.nan).ravel()
        parts.append(np.column_stack([np.arange(len(values)), values]))
    if isinstance(artist, PathCollection):
        parts.append(np.asarray(artist.get_offsets()))
    elif not isinstance(artist, QuadMesh | AxesImage):
        parts += [path.vertices for path in artist.get_paths()]
    return parts


def rounded(point: FloatArray) -> str:
    """Return three significant digits, the same on every processor."""
    # The first rounding settles values such as 0.1125, which could otherwise tip either way.
    x, y = (float(f"{value:.9g}") if abs(value) > 1e-9 else 0.0 for value in point)
    return f"({x:.3g}, {y:.3g})"
