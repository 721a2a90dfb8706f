"""Bring every column to mean 0 and spread 1."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from course_nn.arrays import Array, as_floats, check_finite


def is_constant(mean: Array, std: Array) -> Array:
    """Whether a column varies only by rounding error, which must not be magnified."""
    return std <= 1e-14 * abs(mean)


@dataclass(frozen=True, eq=False)
class Standardizer:
    """The map z = (x - mean) / std, column by column.

    Fit it on the training rows only: a mean that includes the test rows has seen the test.

    >>> from course_nn.datasets import Standardizer
    >>> scale = Standardizer.fit([[10, 7], [30, 7]])
    >>> scale([[40, 7]])
    array([[2., 0.]])
    """

    mean: Array
    std: Array

    @classmethod
    def fit(cls, x: ArrayLike) -> Self:
        """Measure the columns of ``x``. A constant column is shifted to 0 and not stretched.

        A complex column has one real spread, the root of the mean of ``abs(x - mean)**2``.

        >>> from course_nn.datasets import Standardizer
        >>> Standardizer.fit([[3 + 4j], [-3 - 4j]]).std
        array([5.])
        """
        x = as_floats(x, "x")
        if x.ndim not in (1, 2) or len(x) == 0:
            raise ValueError(f"x must be a table or a column with at least one row, not {x.shape}.")
        check_finite(x.reshape(len(x), -1), "x")
        # Measured from the first row, a constant column is exactly 0, with no rounding to magnify.
        offsets = x - x[0]
        mean, std = x[0] + offsets.mean(axis=0), offsets.std(axis=0)
        return cls(mean, np.where(is_constant(mean, std), 1, std))

    def __call__(self, x: ArrayLike) -> Array:
        return (self._checked(x, "x") - self.mean) / self.std

    def undo(self, z: ArrayLike) -> Array:
        """Return to the original units: x = z * std + mean.

        >>> from course_nn.datasets import Standardizer
        >>> Standardizer.fit([10, 30]).undo([0, 2])
        array([20., 40.])
        """
        return self._checked(z, "z") * self.std + self.mean

    def _checked(self, values: ArrayLike, name: str) -> Array:
        array = as_floats(values, name)
        columns = np.size(self.mean)
        if columns > 1 and array.shape[-1:] != (columns,):
            raise ValueError(
                f"This Standardizer was fitted on {columns} columns, but {name} has shape "
                f"{array.shape}; fit one for the inputs and another for the targets."
            )
        return array
