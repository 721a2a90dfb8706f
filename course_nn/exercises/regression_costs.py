"""Exercises for chapter 13, Costs for regression."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course_nn.arrays import Array
from course_nn.exercises.answers import WrongAnswerError, numbers, run
from course_nn.exercises.judging import Function, Judge, Value


def _huber_cases(rng: np.random.Generator) -> Iterator[tuple[Array, Array, float]]:
    yield np.array([[1.0], [0], [9]]), np.array([[0.0], [5], [5]]), 2.0
    yield rng.normal(size=(5, 2)), rng.normal(size=(5, 2)), 0.5
    yield rng.normal(size=(4, 3)), rng.normal(size=(4, 3)), 1.5


def _huber(y: Array, t: Array, c: float) -> tuple[float, Array]:
    e = y - t
    terms = np.where(abs(e) <= c, e**2 / 2, c * (abs(e) - c / 2))
    return terms.sum() / len(e), e.clip(-c, c) / len(e)


def _scaled(y: Array, t: Array, c: float, cost: float, gradient: float) -> tuple[float, Array]:
    value, slope = _huber(y, t, c)
    return value * cost, slope * gradient


def _with_jump(y: Array, t: Array, c: float) -> tuple[float, Array]:
    value, slope = _huber(y, t, c)
    return value + c**2 / 2 * np.sum(abs(y - t) > c) / len(y), slope


def _one_sided(y: Array, t: Array, c: float) -> tuple[float, Array]:
    e = y - t
    terms = np.where(e <= c, e**2 / 2, c * (abs(e) - c / 2))
    return terms.sum() / len(e), np.minimum(e, c) / len(e)


def _nine_in_ten(cost: Any) -> None:
    """Any cost will do, if its best constant lies above nine tenths of the targets."""
    rng = np.random.default_rng(0)
    for sample in 20 + rng.exponential(10, 199), rng.normal(size=199), -rng.exponential(size=199):
        t = np.sort(sample)
        costs = np.array([numbers(run(cost, float(y), t), (), "The cost") for y in t])
        if not np.isfinite(costs).all():
            raise WrongAnswerError("Your cost is inf or NaN for some predictions.")
        share = np.mean(t <= t[costs.argmin()])
        if abs(share - 0.9) < 0.008:
            continue
        advice = " Which ratio of the two slopes balances nine targets against one?"
        if abs(share - 0.1) < 0.02:
            advice = " The two slopes are swapped: promising too little must cost more."
        elif abs(share - 0.5) < 0.02:
            advice = " That is the median: the two directions of error must not cost the same."
        elif share < 0.01 or share > 0.99:
            advice = " An error in either direction must add to the cost: check the signs."
        elif abs(share - 0.9) > 0.03:
            advice += " A pull must not grow with the error, so use no squares."
        raise WrongAnswerError(
            f"Your cost is lowest where {share:.0%} of the targets are at or below y.{advice}"
        )


EXERCISES: dict[str, Judge] = {
    "three-best-constants": Value(
        (8, 4, 4.5),
        {
            "The order is MSE, MAE, Huber. MSE gives the mean.": (4, 8, 4.5),
            "Sort the targets before you take the middle one.": (8, 24, 4.5),
            "Huber does not drop the outlier. It still pulls, with the force c.": (8, 4, 4),
            "Huber is not halfway between the others. Balance the clipped errors.": (8, 4, 6),
        },
    ),
    "keep-the-balance": Value(
        (0.05, 0.04),
        {
            "The rate is right, but the decay now counts 50 times too much. Scale it too.": (
                0.05,
                2,
            ),
            "The decay is right. The whole gradient has shrunk, so the rate must grow.": (
                0.001,
                0.04,
            ),
            "Both are upside down. MSE is the smaller cost, so it needs less decay.": (2e-5, 100),
            "The decay shrinks with the cost; only the rate grows.": (0.05, 100),
            "That allows for the 100 examples, but MSE also has no half.": (0.1, 0.02),
        },
    ),
    "huber-and-gradient": Function(
        _huber,
        _huber_cases,
        {
            "The gradient needs the same 1/n as the cost.": (
                lambda y, t, c: _scaled(y, t, c, 1, len(y))
            ),
            "Divide both results by the number of rows.": (
                lambda y, t, c: _scaled(y, t, c, len(y), len(y))
            ),
            "Divide by the number of rows, not of entries: a cost sums over the outputs.": (
                lambda y, t, c: _scaled(y, t, c, 1 / y.shape[1], 1 / y.shape[1])
            ),
            "np.mean divides the cost by the number of entries. Divide by the number of rows.": (
                lambda y, t, c: _scaled(y, t, c, 1 / y.shape[1], 1)
            ),
            "The gradient has the wrong sign. The error is y - t.": (
                lambda y, t, c: _scaled(y, t, c, 1, -1)
            ),
            "Your cost jumps at the threshold. The straight part is c (|e| - c/2).": _with_jump,
            "Compare the size of the error with c: large negative errors count too.": _one_sided,
        },
        rtol=1e-4,
        atol=1e-6,
    ),
    "nine-in-ten": _nine_in_ten,
}
