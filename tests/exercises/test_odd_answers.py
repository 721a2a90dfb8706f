import numpy as np
import pytest

from course_nn.exercises import all_exercises, check

ODD = ["soon", 10**400, np.nan, np.inf, 1j, [], {}, [[1], [1, 2]], np.ones((2, 2, 2)), object()]
VALUES = [*ODD, *((odd,) * count for odd in ODD for count in (2, 3, 4))]
VALUES += [[(odd, 0), (odd, 0)] for odd in ODD]


def spoiled(factor):
    """Functions whose result has the shape of their first argument, as many right ones do."""
    return lambda first, *rest: factor * np.asarray(first)


@pytest.mark.parametrize("name", all_exercises())
def test_nonsense_gets_a_verdict_and_never_passes(name):
    functions = [lambda *_, value=value: value for value in VALUES]
    functions += [lambda *_, inner=inner: inner for inner in functions[: len(ODD)]]
    for answer in *VALUES, *functions, *map(spoiled, (1j, np.nan, np.inf)):
        assert not check(name, answer), answer
