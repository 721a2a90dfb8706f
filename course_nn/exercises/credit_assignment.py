"""Exercises for chapter 5, Credit assignment."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

import course_nn as nn
from course_nn.arrays import Array
from course_nn.exercises.answers import WrongAnswerError, network, numbers, parts, run
from course_nn.exercises.judging import Cases, Function, Judge, Value


def _central_slopes(slopes: Any) -> None:
    def bowl(p: Array) -> float:
        return float(p[0] ** 2 + 3 * p[0] * p[1])

    def waves(p: Array) -> float:
        return float(np.sin(p).sum())

    # Every p and h is exact in binary, so that a nudge made in place can be undone exactly.
    p = np.array([1.0, 2.0])
    given = numbers(run(slopes, bowl, p, 0.125), (2,), "Your result")
    mistakes: dict[str, list[float]] = {
        "The two points are 2 * h apart, so divide by 2 * h.": [16, 6],
        "The sign is wrong. Subtract the cost below from the cost above.": [-8, -3],
        "That nudges one way only. Use the costs at both p + h and p - h.": [8.125, 3],
        "Those are the rises. Divide each by the distance, 2 * h.": [2, 0.75],
        "`/ 2 * h` multiplies by h. Write `/ (2 * h)`.": [1 / 8, 3 / 64],
        "Nudge one parameter at a time, and leave the others as they are.": [11, 11],
        "Both costs were the same. `q = p` makes no copy; use p.copy().": [0, 0],
    }
    if not np.allclose(given, [8, 3]):
        for advice, wrong in mistakes.items():
            if np.allclose(given, wrong):
                raise WrongAnswerError(advice)
        raise WrongAnswerError(
            f"For the cost p[0]**2 + 3 * p[0] * p[1] at (1, 2) the slopes are (8, 3), but you "
            f"return ({given[0]:.4g}, {given[1]:.4g}). Is each nudge undone before the next?"
        )
    p = np.array([0.25, -1, 2, 0, 5])
    for h in 0.5, 2**-16:
        given = numbers(run(slopes, waves, p, h), (5,), "Your result")
        if not np.allclose(given, np.cos(p) * np.sin(h) / h):
            raise WrongAnswerError(
                f"It fails for five parameters and h = {h:g}. Do you use this h?"
            )


def _unit_cases(rng: np.random.Generator) -> Cases:
    yield np.array([0.5, -1]), 0.5, np.array([1.0, 2]), 1.0
    for inputs in 3, 5:
        yield rng.normal(size=inputs), rng.normal(), rng.normal(size=inputs), 0.0


def _unit_slopes(delta: Callable[[Array, Array, float], Array]) -> Callable[..., tuple[Any, Any]]:
    def slopes(w: Array, b: float, x: Array, t: float) -> tuple[Array, Array]:
        s = x @ w + b
        d = delta(s, nn.Logistic()(s), t)
        return x * d, d

    return slopes


def _wire_parity(layers: Any) -> None:
    net = network(parts(layers, "(w1, b1)", "(w2, b2)"), nn.Step(), nn.Step())
    if (net.sizes[0], net.sizes[-1]) != (4, 1):
        raise WrongAnswerError("w1 needs a row for each of the four inputs, and w2 one column.")
    x = np.array(sorted(product([0, 1], repeat=4), key=sum))
    y = net(x)[:, 0]
    wrong = y != x.sum(axis=1) % 2
    if wrong.all():
        raise WrongAnswerError("Every answer is reversed: the output should be 1 for an odd count.")
    if wrong.any():
        row = wrong.argmax()
        on_edge = any((signals.s == 0).any() for signals in net.trace(x[row]))
        advice = " One of its sums is exactly 0, where the step gives 0." if on_edge else ""
        raise WrongAnswerError(f"For {x[row].tolist()} it gives {y[row]:g}.{advice}")
    if net.sizes[1] > 4:
        raise WrongAnswerError(f"It works, with {net.sizes[1]} hidden units. Now use at most 4.")


EXERCISES: dict[str, Judge] = {
    "follow-a-nudge": Value(
        0.1875,
        {
            "One unit's slope is missing. Each of the two contributes 1/4.": 0.75,
            "The nudge enters multiplied by the input, x = 3.": 0.0625,
            "The nudge is multiplied by the weight -2 on its way to the output.": -0.09375,
            "Check the signs. Both dE/dy = -(t - y) and the second weight are negative.": -0.1875,
            "Both units have a slope, and both are missing.": 3,
        },
        rtol=0.02,
    ),
    "central-slopes": _central_slopes,
    "logistic-unit-slopes": Function(
        _unit_slopes(lambda s, y, t: -(t - y) * y * (1 - y)),
        _unit_cases,
        {
            "The activation's slope, y * (1 - y), is missing.": _unit_slopes(lambda s, y, t: y - t),
            "That is the downhill direction. The slope has -(t - y).": _unit_slopes(
                lambda s, y, t: (t - y) * y * (1 - y)
            ),
            "The slope of f is y * (1 - y), with the output y and not the sum s.": _unit_slopes(
                lambda s, y, t: (y - t) * s * (1 - s)
            ),
            "You applied f twice. y is already f(s).": _unit_slopes(
                lambda s, y, t: (y - t) * nn.Logistic().derivative(y)
            ),
        },
        rtol=1e-4,
    ),
    "wire-parity": _wire_parity,
}
