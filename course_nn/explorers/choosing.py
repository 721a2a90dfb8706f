"""Explorers for chapter 15, Choosing, fairly.

The study takes most of a minute, so the notebook runs it and hands the results to ``comparison``.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

import course_nn as nn
from course_nn import viz
from course_nn.arrays import Array
from course_nn.viz import tex

Scores = Mapping[nn.Activation, Array]


@cache
def _multiplier(seeds: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(seeds - 1, 0.975))


def paired_interval(a: ArrayLike, b: ArrayLike) -> tuple[float, float]:
    """The mean of ``a - b``, and the margin of its 95% interval.

    >>> np.round(paired_interval([57, 59, 57, 59, 60], [55, 59, 54, 58, 56]), 2)
    array([2.  , 1.96])
    """
    a, b = np.asarray(a, float), np.asarray(b, float)
    if a.ndim != 1 or a.shape != b.shape or len(a) < 2:
        raise ValueError(
            "Pairing needs two lists of scores from the same two or more seeds, "
            f"but the shapes are {a.shape} and {b.shape}."
        )
    gaps = a - b
    return float(gaps.mean()), _multiplier(len(gaps)) * float(gaps.std(ddof=1) / len(gaps) ** 0.5)


def interval_marks(mean: float, margin: float, row: float, color: str = "ink") -> list[viz.Mark]:
    """An interval along a ``row``. Its center is filled if it excludes zero, and hollow if not."""
    marker: viz.style.Marker = "circle" if abs(mean) > margin else "ring"
    return [
        viz.Line([mean - margin, mean + margin], row, color=color, width=2.5),
        viz.Points(mean, row, color="paper", size=9),
        viz.Points(mean, row, color=color, size=9, marker=marker),
    ]


def comparison(scores: Mapping[str, Scores], first: str, second: str) -> viz.Explorer:
    """An explorer of finished results, which trains nothing.

    ``scores[task][activation]`` holds an accuracy in percent for each seed, and every task has the
    same activations. ``first`` and ``second`` name the two that are compared at the start.
    """
    task, results = next(iter(scores.items()))
    options = {phi.facts.name: phi for phi in results}
    return viz.explorer(
        a=viz.choice("Activation A", options, default=first),
        b=viz.choice("Activation B", options, default=second),
        results=viz.choice("Data", scores, default=task),
    )(_two_compared)


def _two_compared(a: nn.Activation, b: nn.Activation, results: Scores) -> viz.Scene:
    ours, theirs = results[a], results[b]
    gaps, (mean, margin) = ours - theirs, paired_interval(ours, theirs)
    seeds, reach = len(gaps), max(1.15 * max(np.abs(gaps).max(), abs(mean) + margin), 1)
    tally = f"A wins on {np.sum(gaps > 0)} of {seeds} seeds and loses on {np.sum(gaps < 0)}."
    if a == b:
        note = "A and B are the same runs, so every difference is 0. Choose another activation."
    elif abs(mean) > margin:
        note = f"{tally} The interval excludes 0: {(a if mean > 0 else b).facts.name} is ahead."
    else:
        note = f"{tally} The interval includes 0: these seeds cannot tell the two apart."
    return viz.Scene(
        viz.Panel(
            viz.Line([0, 1], np.column_stack([ours, theirs]), color="gray", width=1),
            viz.Points(0, ours, color=viz.color_of(a)),
            viz.Points(1, theirs, color=viz.color_of(b), marker="square"),
            title="A line for each seed",
            ylabel="test accuracy (%)",
            xlim=(-0.4, 1.4),
            xticks={0: "A", 1: "B"},
            height=190,
        ),
        viz.Panel(
            viz.Rule(x=0),
            viz.Points(gaps, np.linspace(1.3, 0.7, seeds), color="gray"),
            interval_marks(mean, margin, 0),
            title="Their differences",
            xlabel="A minus B (points)",
            xlim=(-reach, reach),
            ylim=(-0.6, 1.6),
            yticks={1: "seeds", 0: "mean"},
            height=190,
        ),
        formula=(
            rf"\mu\pm q\,\frac{{\sigma}}{{\sqrt m}}={tex.number(mean)}\pm{_multiplier(seeds):.2f}"
            rf"\cdot\frac{{{gaps.std(ddof=1):.2f}}}{{\sqrt{{{seeds}}}}}"
            rf"\qquad\text{{from }}{tex.number(mean - margin)}"
            rf"\text{{ to }}{tex.number(mean + margin)}"
        ),
        note=note,
    )
