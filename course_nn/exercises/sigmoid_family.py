"""Exercises for chapter 7, The sigmoid family."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import course_nn as nn
from course_nn.arrays import Array
from course_nn.exercises.answers import WrongAnswerError, parts, reals, run
from course_nn.exercises.judging import Function, Judge, Value


def _smoothstep_cases(rng: np.random.Generator) -> Iterator[tuple[Array]]:
    yield (np.array([0.0, 0.5, 1.0]),)
    yield (np.array([-3.0, -1.0, -0.25, 2.0]),)
    yield (rng.uniform(-2, 2, (3, 5)),)


def _smoothstep(s: Array) -> tuple[Array, Array]:
    return nn.Smoothstep(2)(s), nn.Smoothstep(2).derivative(s)


def _unclipped(s: Array) -> tuple[Array, Array]:
    return (15 * s - 10 * s**3 + 3 * s**5) / 8, 15 / 8 * (1 - s**2) ** 2


def _to_logistic(answer: Any) -> None:
    """Any parameters that give the same outputs are right, such as units with flipped signs."""
    rng, f = np.random.default_rng(0), nn.Logistic()
    for inputs, hidden, outputs in (3, 4, 2), (2, 2, 2), (1, 5, 1):
        shapes = (inputs, hidden), (hidden,), (hidden, outputs), (outputs,)
        w1, b1, w2, b2 = given = [rng.normal(size=shape) for shape in shapes]
        result = parts(run(answer, *given), "w1", "b1", "w2", "b2")
        names = "The new w1", "The new b1", "The new w2", "The new b2"
        v1, c1, v2, c2 = map(reals, result, shapes, names)
        x = rng.normal(size=(20, inputs))
        if np.allclose(f(x @ v1 + c1) @ v2 + c2, np.tanh(x @ w1 + b1) @ w2 + b2):
            continue
        if np.allclose(v1, w1 / 2):
            advice = "That goes the other way. tanh(s) needs f(2s), so the sums must double."
        elif not np.allclose(abs(v1), abs(2 * w1)):
            advice = "tanh(s) needs f(2s). What must happen to w1 for every sum to double?"
        elif not np.allclose(abs(c1), abs(2 * b1)):
            advice = "The bias b1 is part of the sum, so it must double too."
        elif not np.allclose(abs(v2), abs(2 * w2)):
            advice = "The hidden layer is right. The 2 in front of f has to go into w2."
        else:
            advice = (
                "Check b2. Each hidden unit's -1 passes through that unit's old outgoing weights, "
                "and each output collects its own column of them."
            )
        raise WrongAnswerError(f"The outputs differ. {advice}")


EXERCISES: dict[str, Judge] = {
    "logistic-from-its-output": Value(
        (math.log(4), 0.16),
        {
            "The order is (s, slope).": (0.16, math.log(4)),
            "The sign of s is wrong: an output above 1/2 needs a positive sum.": (
                -math.log(4),
                0.16,
            ),
            "0.8 is the output y, not the sum. The slope is y (1 - y).": (math.log(4), 0.2139),
            "1 - y^2 is the slope of tanh. The logistic has y (1 - y).": (math.log(4), 0.36),
            "Use the natural logarithm.": (math.log10(4), 0.16),
        },
        rtol=5e-3,
    ),
    "tanh-to-logistic": _to_logistic,
    "smoothstep-of-order-two": Function(
        _smoothstep,
        _smoothstep_cases,
        {
            "The polynomial holds only between -1 and 1. Outside, the curve is flat.": _unclipped,
            "The value is right. Outside [-1, 1] the slope must be 0 as well.": (
                lambda s: (_smoothstep(s)[0], _unclipped(s)[1])
            ),
            "Divide by the area from 0 to 1, so that the curve reaches exactly 1.": (
                lambda s: tuple(8 / 15 * part for part in _smoothstep(s))
            ),
            "The value is right. The slope needs the same scale factor.": (
                lambda s: (_smoothstep(s)[0], 8 / 15 * _smoothstep(s)[1])
            ),
            "That is order 1. Integrate (1 - u^2)^2.": (
                lambda s: (nn.Smoothstep(1)(s), nn.Smoothstep(1).derivative(s))
            ),
        },
    ),
    "rates-that-mimic-tanh": Value(
        (4, 4, 4, 1),
        {
            "There are two factors of 2: the gradient is halved, and the step must be doubled.": (
                (2, 2, 2, 1)
            ),
            "Three are right. b2 is the same number in both networks, with the same gradient.": (
                (4, 4, 4, 4)
            ),
            "Upside down: the flatter curve needs the larger rate.": (0.25, 0.25, 0.25, 1),
            "b1 doubles, just as w1 does.": (4, 1, 4, 1),
        },
    ),
}
