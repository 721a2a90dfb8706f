"""Pictures that recur, built from the marks: bars, bands, spreads, units and network diagrams."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from numpy.typing import ArrayLike

from course_nn.arrays import Array
from course_nn.viz.marks import Area, Line, Mark, Points, Text


def bars(
    x: ArrayLike, heights: ArrayLike, *, width: float = 0.7, color: str = "blue", label: str = ""
) -> Area:
    """Bars that rise from zero."""
    across = np.reshape(x, (-1, 1)) + width * np.array([-0.5, -0.5, 0.5, 0.5])
    up = np.reshape(heights, (-1, 1)) * np.array([0, 1, 1, 0])
    return Area(across, up, color=color, opacity=0.85, label=label)


def band(
    x: ArrayLike, low: ArrayLike, high: ArrayLike, *, color: str = "blue", label: str = ""
) -> Area:
    """The region between two curves, such as the spread over seeds."""
    x, low, high = np.broadcast_arrays(x, low, high)
    return Area(np.r_[x, x[::-1]], np.r_[low, high[::-1]], color=color, label=label)


def stagger(count: int, width: float) -> Array:
    """Offsets that fill a ``width`` around zero evenly, so that equal values stay apart."""
    return width * (np.arange(count) * 0.618 % 1 - 0.5)


def spread(values: ArrayLike, row: float, *, color: str = "blue") -> list[Mark]:
    """One dot for each measurement along a horizontal ``row``, and a bar at their median."""
    values = np.ravel(values)
    return [
        Points(values, row + stagger(len(values), 0.36), color=color, opacity=0.75),
        Line(np.median(values), [row - 0.32, row + 0.32], color="ink"),
    ]


def unit(x: float, y: float, text: str = "", *, color: str = "ink", size: float = 34) -> list[Mark]:
    """A circle with ``text`` inside, covering any lines that were drawn to its center."""
    return [
        Points(x, y, color="paper", size=size),
        Points(x, y, color=color, size=size, marker="ring"),
        *([Text(x, y, text)] if text else []),
    ]


def unit_positions(widths: Sequence[int]) -> list[Array]:
    """Where ``network`` puts its units: layer k at x = k, units one apart, centered on y = 0."""
    return [
        np.column_stack([np.full(width, k), (width - 1) / 2 - np.arange(width)])
        for k, width in enumerate(widths)
    ]


def network(
    names: Sequence[Sequence[str]], weights: Sequence[ArrayLike] | None = None, *, size: float = 34
) -> list[Mark]:
    """A fully connected diagram, with one list of unit names for each layer, inputs first.

    With ``weights``, a link is as thick as its weight: solid orange if that is positive, and
    dashed blue if it is negative.
    """
    layers = unit_positions([len(layer) for layer in names])
    marks: list[Mark] = []
    for depth, (sources, targets) in enumerate(pairwise(layers)):
        for j, k in product(range(len(sources)), range(len(targets))):
            x, y = np.column_stack([sources[j], targets[k]])
            if weights is None:
                marks.append(Line(x, y, color="gray", width=1))
                continue
            w = float(np.asarray(weights[depth])[j, k])
            width = round(0.6 + 3 * float(np.tanh(abs(w) / 3)), 1)
            color = "blue" if w < 0 else "orange"
            marks.append(Line(x, y, color=color, width=width, dash="dashed" if w < 0 else "solid"))
    for positions, layer in zip(layers, names, strict=True):
        for (x, y), name in zip(positions, layer, strict=True):
            marks += unit(x, y, name, size=size)
    return marks
