"""How answers are judged. A judge takes an answer, and raises if it is not right.

``Value`` and ``Function`` serve where one result is right. Where many are, write a function that
tests the property, and let ``answers`` handle whatever the learner hands over.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from course_nn.arrays import Array
from course_nn.exercises.answers import WrongAnswerError, describe, has_parts, numbers, run

Judge: TypeAlias = Callable[[Any], None]
Cases: TypeAlias = Iterator[tuple[Any, ...]]


@dataclass(frozen=True)
class Value:
    """One right value: a number, an array, or a tuple of them.

    ``mistakes`` maps what to tell the learner to the value that the mistake gives.
    """

    right: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    rtol: float = 1e-3
    atol: float = 1e-9

    def __call__(self, answer: Any) -> None:
        if fault := _fault(answer, self.right, self.rtol, self.atol):
            for advice, wrong in self.mistakes.items():
                if not _fault(answer, wrong, self.rtol, self.atol):
                    raise WrongAnswerError(advice)
            raise WrongAnswerError(fault)


@dataclass(frozen=True)
class Function:
    """A function that must agree with ``right`` on each tuple of arguments that ``cases`` gives.

    ``mistakes`` maps what to tell the learner to a function that makes the mistake. Put a small
    case first, since the first one that fails is quoted.
    """

    right: Callable[..., Any]
    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    rtol: float = 1e-6
    atol: float = 1e-9

    def __call__(self, answer: Any) -> None:
        cases = list(self.cases(np.random.default_rng(0)))
        for case in cases:
            result, right = run(answer, *case), self.right(*case)
            if fault := _fault(result, right, self.rtol, self.atol):
                for advice, mistaken in self.mistakes.items():
                    if all(self._alike(answer, mistaken, other) for other in cases):
                        raise WrongAnswerError(advice)
                raise WrongAnswerError(
                    f"{fault}\n  given:    {describe(case)}\n"
                    f"  returned: {describe(result)}\n  expected: {describe(right)}"
                )

    def _alike(self, answer: Any, mistaken: Callable[..., Any], case: tuple[Any, ...]) -> bool:
        """Whether both give the same result, or both fail."""
        results = []
        for function in (answer, mistaken):
            with suppress(WrongAnswerError):
                results.append(run(function, *case))
        if len(results) < 2:
            return not results
        return not _fault(results[0], results[1], self.rtol, self.atol)


def _fault(result: Any, right: Any, rtol: float, atol: float, name: str = "Your result") -> str:
    """How ``result`` differs from ``right``, or an empty string if it does not."""
    if isinstance(right, tuple | list):
        if not has_parts(result, len(right)):
            return f"{name} should have {len(right)} parts."
        faults = (
            _fault(part, expected, rtol, atol, f"Part {k} of {name.lower()}")
            for k, (part, expected) in enumerate(zip(result, right, strict=True), start=1)
        )
        return next(filter(None, faults), "")
    right = np.asarray(right)
    try:
        result = numbers(result, right.shape, name)
    except WrongAnswerError as misshapen:
        return str(misshapen)

    def is_right(candidate: Array) -> bool:
        return np.allclose(candidate, right, rtol, atol, equal_nan=True)

    if is_right(result):
        return ""
    if (np.isfinite(right) & ~np.isfinite(result)).any():
        return f"{name} holds inf or NaN. Look for an overflow in exp, a log(0), or a 0/0."
    if is_right(-result):
        return f"{name} has the wrong sign."
    if result.ndim == 2 and result.shape == result.T.shape and is_right(result.T):
        return f"{name} is the transpose of the right one."
    if is_right(result.conj()):
        return f"{name} is the complex conjugate of the right one."
    factor = (np.vdot(right, result) / np.vdot(right, right)).real
    if np.allclose(result, right, 0.01, atol):
        return f"{name} is close, but not close enough. Did you round, or add a small constant?"
    if np.count_nonzero(right) > 1 and factor and is_right(result / factor):
        return f"{name} is {factor:.4g} times the right one. Look for a missing or extra factor."
    return f"{name} is not right."
