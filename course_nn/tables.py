"""Checks for the models that learn from real tables only: the local rules and RBF networks."""

import numpy as np
from numpy.typing import ArrayLike

from course_nn.arrays import Array, as_floats, check_finite


def real_rows(values: ArrayLike, name: str) -> Array:
    """Return a table of finite real numbers in float64, with at least one row and one column.

    >>> from course_nn.tables import real_rows
    >>> real_rows([[1, 2]], "x")
    array([[1., 2.]])
    """
    array = as_floats(values, name)
    if array.ndim != 2 or array.size == 0:
        raise ValueError(
            f"{name} must be a table with rows and columns, but has shape {array.shape}. "
            f"For one column use {name}[:, None]; for one row, {name}[None]."
        )
    if np.iscomplexobj(array):
        raise ValueError(f"{name} is complex; give its real and imaginary parts a column each.")
    check_finite(array, name)
    return array.astype(np.float64, copy=False)


def real_targets(values: ArrayLike, rows: int) -> Array:
    """Return targets of shape (rows,) or (rows, outputs), whichever they came in.

    >>> from course_nn.tables import real_targets
    >>> real_targets([True, False], rows=2)
    array([1., 0.])
    """
    t = as_floats(values, "t")
    if t.ndim not in (1, 2) or len(t) != rows:
        raise ValueError(f"x has {rows} rows but t has shape {t.shape}; give each row its target.")
    return real_rows(t.reshape(rows, -1), "t").reshape(t.shape)
