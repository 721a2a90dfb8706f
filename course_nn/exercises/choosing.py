"""Exercises for chapter 15, Choosing, fairly."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from course_nn.arrays import Array
from course_nn.exercises.answers import WrongAnswerError, numbers, run
from course_nn.exercises.judging import Cases, Function, Judge, Value


def _score_cases(rng: np.random.Generator) -> Cases:
    yield np.array([57.0, 59, 57, 59, 60]), np.array([55.0, 59, 54, 58, 56]), 2.78
    yield rng.normal(50, 2, 10), rng.normal(53, 2, 10), 2.26


def _interval(error: Callable[[Array, Array], float]) -> Callable[..., tuple[float, float]]:
    """The interval that a given formula for the standard error leads to."""

    def interval(a: Array, b: Array, q: float) -> tuple[float, float]:
        mean, margin = (a - b).mean(), q * error(a, b)
        return mean - margin, mean + margin

    return interval


def _sweep_cases(rng: np.random.Generator) -> Cases:
    yield np.array([[50.0, 60], [57, 55], [40, 42]]), np.array([[58.0, 56], [52, 54], [41, 39]])
    for shape in (4, 4), (5, 3), (6, 10):
        yield rng.normal(55, 2, shape), rng.normal(55, 2, shape)


def _heights(x: Array) -> Array:
    return 500 + 50 * np.sin((x - 2000) * np.pi / 1000)


def _repaired(fit: Any) -> None:
    rng = np.random.default_rng(0)
    x = rng.uniform(1000, 3000, (100, 1))
    predict = run(fit, x, _heights(x) + rng.normal(0, 2, x.shape))
    if not callable(predict):
        raise WrongAnswerError("Return a function that takes new inputs and gives predictions.")
    # Lopsided on purpose: a scaler fitted afresh to these rows would get them wrong.
    new = np.linspace(1050, 2700, 60)[:, None]
    y = numbers(run(predict, new), name="The predictions").ravel()
    if y.size != len(new):
        raise WrongAnswerError(f"There are {y.size} predictions for {len(new)} rows of inputs.")
    if not np.isfinite(y).all():
        raise WrongAnswerError("The predictions hold inf or NaN. Scale the data or lower the rate.")
    error = np.sqrt(np.mean((y - _heights(new).ravel()) ** 2))
    if error < 5:
        return
    if np.abs(y).max() < 100:
        advice = (
            "The predictions are far too small. Can the output unit reach the targets? If you "
            "scaled the targets, undo that in the predictions."
        )
    elif np.ptp(y) < 5:
        advice = (
            "The predictions hardly vary. Do the units see scaled inputs, in predict too? And "
            "did you scale the targets? Chasing large ones saturates the hidden units."
        )
    elif np.abs(np.diff(y, 2)).max() < 1e-3:
        advice = "The predictions lie on a straight line. What bends between the layers?"
    elif np.ptp(y) < 70:
        advice = "The predictions cover only part of the range. Is the output unit bounded?"
    else:
        advice = (
            "Scale the targets as well as the inputs, scale new inputs with the training rows' "
            "mean and spread, and train long enough."
        )
    raise WrongAnswerError(f"The RMSE is {error:.3g}, and should be below 5. {advice}")


def _gap_cases(rng: np.random.Generator) -> Cases:
    yield (np.array([1.0, 2, 3]),)
    yield (np.array([2.0, 0, 3, 1, 4]),)
    yield (np.array([-3.0, 1, -2, -4]),)
    yield (rng.integers(-3, 6, 8).astype(float),)


def _flipping(counts: Callable[[Array, float], Array]) -> Callable[[Array], float]:
    def p_value(gaps: Array) -> float:
        totals = np.array(list(product((1, -1), repeat=len(gaps)))) @ gaps
        return float(counts(totals, gaps.sum()).mean())

    return p_value


EXERCISES: dict[str, Judge] = {
    "how-many-seeds": Value(
        64,
        {
            "That is the square root of the number of seeds.": 8,
            "That gives a margin of 1 point, or a standard error of 0.5. Remember q.": 16,
            "The margin is the distance to each side, not the interval's whole width.": 256,
        },
    ),
    "paired-interval": Function(
        _interval(lambda a, b: (a - b).std(ddof=1) / np.sqrt(len(a))),
        _score_cases,
        {
            "NumPy's std divides by m. Pass ddof=1 to divide by m - 1.": _interval(
                lambda a, b: (a - b).std() / np.sqrt(len(a))
            ),
            "That is the spread of single seeds. For their mean, divide by sqrt(m).": _interval(
                lambda a, b: (a - b).std(ddof=1)
            ),
            "Divide by the square root of m, not by m.": _interval(
                lambda a, b: (a - b).std(ddof=1) / len(a)
            ),
            "That ignores the pairing. Subtract first, then measure the spread.": _interval(
                lambda a, b: np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(a))
            ),
        },
    ),
    "no-peeking": Function(
        lambda validation, test: test[validation.mean(axis=1).argmax()].mean(),
        _sweep_cases,
        {
            "You chose the rate by its test score. Only the validation scores may choose.": (
                lambda validation, test: test.mean(axis=1).max()
            ),
            "That is the winner's validation score, which flatters it. Report its test score.": (
                lambda validation, test: validation.mean(axis=1).max()
            ),
            "You followed the luckiest single run. Average over the seeds before choosing.": (
                lambda validation, test: test[validation.max(axis=1).argmax()].mean()
            ),
            "You chose a rate for each seed. Average over the seeds, and choose one for all.": (
                lambda validation, test: test[validation.argmax(axis=0)].diagonal().mean()
            ),
            "These are accuracies, so the best is the largest.": (
                lambda validation, test: test[validation.mean(axis=1).argmin()].mean()
            ),
        },
    ),
    "repair-the-run": _repaired,
    "flip-the-signs": Function(
        _flipping(lambda totals, seen: abs(totals) >= abs(seen)),
        _gap_cases,
        {
            "Count the ties too: the signs that you observed are one of the patterns.": _flipping(
                lambda totals, seen: abs(totals) > abs(seen)
            ),
            "Count both directions: compare absolute values.": _flipping(
                lambda totals, seen: totals >= seen
            ),
            "The observed sum may be negative: take its absolute value too.": _flipping(
                lambda totals, seen: abs(totals) >= seen
            ),
        },
    ),
}
