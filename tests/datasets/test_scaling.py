import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_nn.datasets import Standardizer


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.sampled_from([0, 1j]), st.floats(1e-3, 1e3))
def test_mean_zero_power_one_and_back(seed, unit, spread):
    a, b = np.random.default_rng(seed).normal(5, spread, (2, 20, 3))
    x = a + unit * b
    scale = Standardizer.fit(x)
    np.testing.assert_allclose(scale(x).mean(axis=0), 0, atol=1e-10)
    np.testing.assert_allclose(np.mean(abs(scale(x)) ** 2, axis=0), 1)
    np.testing.assert_allclose(scale.undo(scale(x)), x)


def test_a_constant_whose_mean_rounds_is_not_magnified():
    scale = Standardizer.fit(np.full((7, 2), 0.1))
    np.testing.assert_allclose(scale([[0.1, 1.1]]), [[0, 1]])


@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
def test_single_precision_stays_single(dtype):
    x = np.eye(3, dtype=dtype)
    assert Standardizer.fit(x)(x).dtype == dtype


def test_one_column_of_targets_keeps_any_shape():
    scale = Standardizer.fit([[10], [30]])
    assert scale.undo([0, 1]).tolist() == [20, 30]
    assert scale.undo(np.zeros((5, 4, 1))).shape == (5, 4, 1)


def test_bad_input():
    with pytest.raises(ValueError, match="fitted on 3 columns"):
        Standardizer.fit(np.eye(3)).undo(np.ones((3, 1)))
    with pytest.raises(ValueError, match=r"(?i)nan"):
        Standardizer.fit([[1], [np.nan]])
    with pytest.raises(ValueError, match="row"):
        Standardizer.fit(np.empty((0, 2)))


def test_rounding_error_in_a_constant_column_is_not_magnified():
    column = [[0.3], [0.1 + 0.2]]
    assert abs(Standardizer.fit(column)(column)).max() < 1e-15
