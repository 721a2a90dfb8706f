"""Explorers for chapter 13, Costs for regression."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

import course_nn as nn
from course_nn import viz
from course_nn.arrays import Array
from course_nn.viz import tex

#: How each cost is drawn throughout the chapter.
LOOKS: dict[str, dict[str, Any]] = {
    "MSE": {"color": viz.color_of(nn.MSE()), "dash": "solid"},
    "Huber": {"color": viz.color_of(nn.Huber()), "dash": "dashdot"},
    "MAE": {"color": viz.color_of(nn.MAE()), "dash": "dotted"},
}
MINUTES = (20, 22, 23, 25, 60)
X = (1.0, 2.1, 2.9, 4.2, 5.0, 6.1, 6.8)
T = (1.8, 1.7, 2.7, 2.9, 3.9, 3.8, 4.5)
HEIGHTS = tuple(range(-8, 21, 2))


def best_line(x: Array, t: Array, cost: nn.Cost) -> Array:
    """The slope and intercept that minimize MSE, MAE or Huber, found without a learning rate."""
    if isinstance(cost, nn.MAE):  # some best line passes through two of the points
        i, j = np.array([p for p in combinations(range(len(x)), 2) if x[p[0]] != x[p[1]]]).T
        w = (t[j] - t[i]) / (x[j] - x[i])
        lines = np.column_stack([w, t[i] - w * x[i]])
        return lines[np.abs(lines[:, :1] * x + lines[:, 1:] - t).sum(axis=1).argmin()]
    rows = np.column_stack([x, np.ones_like(x)])
    line = np.linalg.lstsq(rows, t)[0]
    if not isinstance(cost, nn.Huber):
        return line
    # Least squares again and again, each point weighted so that it pulls as it does under Huber.
    for _ in range(2000):
        weighted = rows.T * (cost.delta / np.maximum(np.abs(rows @ line - t), cost.delta))
        line, before = np.linalg.solve(weighted @ rows, weighted @ t), line
        if np.abs(line - before).max() < 1e-7:
            break
    return line


@cache
def lines_by_height(place: float, cost: nn.Cost) -> Array:
    """The best slope and intercept for each of the outlier's ``HEIGHTS``."""
    return np.array([best_line(np.r_[X, place], np.r_[T, height], cost) for height in HEIGHTS])


@viz.explorer(
    height=viz.slider("Outlier's target $t$", HEIGHTS, default=16),
    place=viz.slider("Outlier's input $x$", (0, 4, 8, 12, 20), default=8),
    c=viz.slider("Huber's threshold $c$", (0.3, 1, 3, 10), default=1),
)
def outlier_and_three_fits(height: int, place: int, c: float) -> viz.Scene:
    """Seven points near a line and one outlier, fitted under each of the three costs."""
    costs = {"MSE": nn.MSE(), "Huber": nn.Huber(c), "MAE": nn.MAE()}
    ends = np.array([-1, 21])
    sweeps: list[viz.Mark] = []
    fits, formulas = [], []
    for name, cost in costs.items():
        lines, look = lines_by_height(place, cost), LOOKS[name]
        w, b = lines[HEIGHTS.index(height)]
        fits.append(viz.Line(ends, w * ends + b, width=2.5, label=name, **look))
        sweeps.append(viz.Line(HEIGHTS, lines[:, 0], label=name, **look))
        sweeps.append(viz.Points(height, w, color=look["color"], size=8))
        formulas.append(rf"\text{{{name}: }}y={tex.number(w)}x{tex.signed(b)}")
    w, b = best_line(np.array(X), np.array(T), nn.MSE())
    note = f"Without the outlier, least squares gives y = {w:.2f}x + {b:.2f}."
    if abs(w * place + b - height) < 1.1:
        note += " The eighth point is close to that line, so the three fits nearly agree."
    elif place == 20:
        note += " This far along x, the outlier has a long lever, and it tilts even the MAE line."
    return viz.Scene(
        viz.Panel(
            fits,
            viz.Points(X, T, color="blue", size=7),
            viz.Points(place, height, color="ink", marker="diamond", size=12),
            title="Three fits",
            xlabel="$x$",
            ylabel="$t$",
            xlim=(-1, 21),
            ylim=(-10, 22),
        ),
        viz.Panel(
            viz.Rule(x=height),
            sweeps,
            title="Slope as the outlier rises",
            xlabel="outlier's target",
            ylabel="slope $w$",
            xlim=(-9, 21),
            ylim=(-1.6, 2.2),
        ),
        formula=r"\qquad".join(formulas),
        note=note,
    )


def density(t: Array, y: Array | float, noise: str, spread: float) -> Array:
    """The density of "Gaussian" or "Laplace" noise around ``y``, at ``t``."""
    if noise == "Gaussian":
        return np.exp(-((y - t) ** 2) / (2 * spread**2)) / (spread * np.sqrt(2 * np.pi))
    return np.exp(-np.abs(y - t) / spread) / (2 * spread)


@viz.explorer(
    y=viz.slider("Prediction $y$", range(16, 41), default=23),
    noise=viz.choice("Noise", {"Gaussian": "Gaussian", "Laplace": "Laplace"}, default="Gaussian"),
    spread=viz.slider(r"Spread $\sigma$ or $a$", (6, 10, 15), default=10),
)
def slide_the_density(y: int, noise: str, spread: float) -> viz.Scene:
    """A density slid along five delivery times, and the negative log-likelihood of each place."""
    t, guesses = np.array(MINUTES, float), np.arange(15, 41.5, 0.5)
    color = LOOKS["MSE" if noise == "Gaussian" else "MAE"]["color"]
    heights = density(t, y, noise, spread)
    curve = -np.log(density(t, guesses[:, None], noise, spread)).sum(axis=1)
    terms, best = -np.log(heights), guesses[curve.argmin()]
    across = np.arange(0, 71.0)
    return viz.Scene(
        viz.Panel(
            viz.Line(across, density(across, y, noise, spread), color=color, width=2.5),
            viz.Line(t[:, None] * [1, 1], heights[:, None] * [0, 1], color="blue", width=1.5),
            viz.Points(t, heights, color="blue", size=7),
            title="Density at each target",
            xlabel="$t$ (minutes)",
            ylabel="$p(t)$",
            xlim=(0, 70),
            ylim=(-0.003, 0.087),
        ),
        viz.Panel(
            viz.Rule(x=best),
            viz.Line(guesses, curve, color=color, width=2.5),
            viz.Points(y, terms.sum(), color="ink", size=9),
            title="Negative log-likelihood",
            xlabel="$y$ (minutes)",
            ylabel=r"$-\ln \mathcal{L}$",
            xlim=(15, 41),
        ),
        formula=(
            rf"-\ln\mathcal L={'+'.join(tex.number(term, 1) for term in terms)}"
            rf"\qquad\approx{tex.number(terms.sum())}"
        ),
        note=f"The delivery of 60 minutes supplies the last term. The sum is lowest at y = {best:g}"
        f", the {'mean' if noise == 'Gaussian' else 'median'}.",
    )
