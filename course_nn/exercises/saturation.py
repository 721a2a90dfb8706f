"""Exercises for chapter 8, Saturation and vanishing gradients."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import course_nn as nn
from course_nn.arrays import Array
from course_nn.exercises.answers import WrongAnswerError, numbers, parts, reals, run
from course_nn.exercises.judging import Function, Judge, Value


def _target_cases(rng: np.random.Generator) -> Iterator[tuple[Array, float, float]]:
    yield np.array([[10.0], [20.0], [50.0]]), 0.1, 0.9
    yield np.array([[0.0, -5.0], [1.0, 15.0], [4.0, 0.0]]), -0.9, 0.9
    yield rng.normal(size=(6, 3)) * [1, 10, 100], 0.2, 0.7


def _share(t: Array, axis: int | None = 0) -> Array:
    return (t - t.min(axis)) / np.ptp(t, axis)


def _slope_that_survives(answer: Any) -> None:
    s = np.array([0, 1, -2, 5, 40, -40, 30, 400, -400, 700, -700, 1000, -1000], dtype=float)
    given = numbers(run(answer, s), s.shape, "Your result")
    right = nn.Logistic().derivative(s)
    close = np.isclose(given, right, rtol=1e-9, atol=1e-320)
    if close.all():
        return
    k = close.argmin()
    if abs(s[k]) < 10:
        advice = "That is not the slope of the logistic, even near zero."
    elif abs(s[k]) < 100:
        advice = "Subtracting two numbers that are both near 1 loses the digits."
    elif 0 < given[k] < np.inf:
        advice = "Clipping s, or adding a small constant, changes a slope as tiny as this."
    else:
        advice = "Something overflowed. The slope is symmetric, so exp need only see -abs(s)."
    raise WrongAnswerError(f"At s = {s[k]:g} it gives {given[k]:.6g}, not {right[k]:.6g}. {advice}")


def _deep_logistic_start(answer: Any) -> None:
    f = nn.Logistic()
    for width in 64, 144:
        layers = []
        for seed in range(20):
            w, b = parts(run(answer, width, np.random.default_rng(seed)), "w", "b")
            w, b = reals(w, (width, width), "w"), reals(b, (width,), "b")
            layers.append(nn.Layer(w, b, f))
        rng = np.random.default_rng(20)
        trace = nn.Network(layers).trace(f(rng.normal(size=(32, width))))
        slopes = [f.derivative(signals.s) for signals in trace]
        delta = rng.normal(size=(32, width))
        for above, slope in zip(layers[:0:-1], slopes[-2::-1], strict=True):
            delta = delta @ above.w.T * slope
        size, saturated = np.sqrt(np.mean(delta**2)), np.mean(np.array(slopes) < 0.01)
        found = f"With m = {width}, the delta is multiplied by {size:.2g} on its way back."
        offsets = np.sqrt(np.mean((w.sum(axis=0) / 2 + b) ** 2))  # the sums for inputs of 1/2
        center = " The inputs average 1/2, which pushes each sum off center. Let b cancel that."
        if saturated >= 0.05:
            raise WrongAnswerError(
                f"With m = {width}, {saturated:.0%} of the sums are saturated."
                + (center if offsets > 1 else " The weights are too large.")
            )
        if size < 0.02:
            small = " The weights are too small: they must make up for a slope of 1/4."
            raise WrongAnswerError(found + (center if offsets > 1 else small))
        if size > 50:
            raise WrongAnswerError(found + " The weights are too large.")


EXERCISES: dict[str, Judge] = {
    "delta-down-a-chain": Value(
        -0.0216,
        {
            "Those are the slopes alone. Each step back also multiplies by a weight.": 0.0036,
            "Those are the weights alone. Each step back also multiplies by a slope.": -6,
            "The slope is 1/4 only where the output is 1/2. Use y (1 - y).": -6 / 64,
            "That is the delta of unit 2. There is one more step.": -0.0432,
            "You multiplied by the outputs. The slope is y (1 - y).": -0.54,
        },
        rtol=0.02,
    ),
    "narrow-the-targets": Function(
        lambda t, low, high: low + (high - low) * _share(t),
        _target_cases,
        {
            "Each column needs its own smallest and largest value: use axis=0.": (
                lambda t, low, high: low + (high - low) * _share(t, None)
            ),
            "The width of the new interval is high - low, not high.": (
                lambda t, low, high: low + high * _share(t)
            ),
            "The width is right, but the interval must start at low.": (
                lambda t, low, high: (high - low) * _share(t)
            ),
            "Clipping makes different targets equal. Shift and stretch them instead.": (
                lambda t, low, high: np.clip(_share(t), low, high)
            ),
        },
    ),
    "slope-that-survives": _slope_that_survives,
    "deep-logistic-start": _deep_logistic_start,
}
