"""Each kind of mark as matplotlib's artists, in a panel and in its legend."""

import re
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.transforms import Affine2D

from course_nn.arrays import Array
from course_nn.viz import style
from course_nn.viz.marks import Area, Heatmap, Line, Mark, Points, Rule, Text
from course_nn.viz.scenes import Panel

COLORS = {name: light for name, (light, _) in style.COLORS.items()}
MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "cross": "X", "ring": "o"}


def _plain(text: str) -> str:
    """A number, bare or after "s=", needs no typesetting, which takes 4 ms for every new text."""
    if re.fullmatch(r"\$([a-zA-Z]=)?[-+\d.?]+\$", text):
        return style.minus(text[1:-1]).replace("=", " = ")
    return text


def _pieces(mark: Line | Area) -> list[Array]:
    """The runs of finite points between the gaps."""
    points = np.column_stack([mark.x, mark.y])
    finite = np.isfinite(points).all(axis=1)
    cuts = np.flatnonzero(~finite)
    return [run for run in np.split(points[finite], cuts - np.arange(len(cuts))) if len(run) > 1]


def _stroke(mark: Line | Rule) -> dict[str, Any]:
    dashes = style.DASHES[mark.dash]
    pattern = (0, dashes) if dashes else "solid"
    return {"color": COLORS[mark.color], "linewidth": mark.width, "linestyle": pattern}


def _line(mark: Line | Points) -> Line2D:
    x, y = np.asarray(mark.x), np.asarray(mark.y)
    line = Line2D(x, y, alpha=mark.opacity, color=COLORS[mark.color], label=mark.label)
    if isinstance(mark, Line):
        line.set(**_stroke(mark), markevery=max(1, len(x) // 8), markersize=6)
    else:
        line.set(linestyle="none", markersize=mark.size * (0.8 if mark.marker == "diamond" else 1))
    if mark.marker:
        ring = mark.marker == "ring"
        line.set(marker=MARKERS[mark.marker], markeredgewidth=1.5 if ring else 0)
        line.set_fillstyle("none" if ring else "full")
    return line


def draw_mark(ax: Axes, mark: Mark) -> list[Artist]:
    if isinstance(mark, Heatmap):
        pixels = style.palette(mark.colormap)[mark.levels(mark.values)]
        blend = "bilinear" if mark.smooth else "nearest"
        extent = (*mark.xlim, *mark.ylim)
        return [ax.imshow(pixels, origin="lower", extent=extent, interpolation=blend)]
    color = COLORS[mark.color]
    if isinstance(mark, Rule):
        if mark.x is not None:
            return [ax.axvline(mark.x, **_stroke(mark))]
        return [ax.axhline(mark.y or 0, **_stroke(mark))]
    if isinstance(mark, Area):
        shapes = PolyCollection(_pieces(mark), facecolor=color, alpha=mark.opacity, linewidth=0)
        return [ax.add_collection(shapes, autolim=False)]
    if isinstance(mark, Text):
        box = {"facecolor": COLORS["paper"], "linewidth": 0, "pad": 1} if mark.boxed else None
        words = ax.text(np.ravel(mark.x)[0], np.ravel(mark.y)[0], _plain(mark.text), bbox=box)
        shift = Affine2D().translate(*np.multiply(mark.shift, ax.figure.dpi / 72))
        words.set_transform(ax.transData + shift)
        words.set(
            color=color, alpha=mark.opacity, size=0.86 * mark.size, ha=mark.align, va="center"
        )
        return [words]
    artists = [ax.add_artist(_line(mark))]
    if isinstance(mark, Line) and mark.arrow:
        for *_, before, end in _pieces(mark):
            start = end - 0.01 * (end - before)
            head = FancyArrowPatch(tuple(start), tuple(end), arrowstyle="-|>", shrinkA=0, shrinkB=0)
            head.set(color=color, alpha=mark.opacity, mutation_scale=11 + 3 * mark.width)
            artists.append(ax.add_artist(head))
    return artists


def legend_keys(panel: Panel) -> list[Artist]:
    keys: list[Artist] = []
    for mark in panel.marks:
        if not mark.label or isinstance(mark, Text):
            continue
        if isinstance(mark, Heatmap):
            keys += [
                Patch(fc=np.divide(rgba, 255), ec=COLORS["faint"], label=f"{mark.label} {name}")
                for name, rgba in mark.key()
            ]
        elif isinstance(mark, Area):
            keys.append(Patch(fc=COLORS[mark.color], alpha=mark.opacity, label=mark.label))
        elif isinstance(mark, Rule):
            keys.append(Line2D([], [], label=mark.label, **_stroke(mark)))
        else:
            key = _line(mark)
            key.set_markersize(min(key.get_markersize(), 10))
            keys.append(key)
    return keys
