"""The array type, and the checks that input passes once, at the public edge."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]


def matrix_product(w: Array) -> Callable[..., Array]:
    """``@`` as a function, for a network whose first weights are ``w``.

    ``dot`` starts sooner, which is an eighth of a small network's training time. But it cannot
    multiply stacks, or write into the real parts of a complex array.
    """
    plain = w.ndim == 2 and w.dtype.kind == "f" and w.strides[-1] == w.itemsize
    return np.ndarray.dot if plain else np.matmul


def as_floats(values: ArrayLike, name: str) -> Array:
    """Return ``values`` as real or complex floats; float32 stays float32, integers become float64.

    An array that already qualifies is returned as it is, so never write to the result.

    >>> from course_nn.arrays import as_floats
    >>> as_floats([1, 2], "x")
    array([1., 2.])
    """
    try:
        array = np.asarray(values)
        if array.dtype.char in "fdFD":
            return array
        if array.dtype.kind == "O" and hasattr(values, "to_numpy"):
            # pandas has a mark of its own for missing values, which NumPy cannot convert.
            array = values.astype(object).to_numpy(na_value=np.nan)  # type: ignore[union-attr]
        if array.dtype.kind in "biufO":
            return array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be a rectangular array of numbers: {error}. "
            "Give every row the same length, and encode text as numbers."
        ) from None
    raise ValueError(
        f"{name} must hold numbers, but holds values of type {array.dtype}. "
        "Encode text as numbers: np.unique(labels, return_inverse=True) does it for classes."
    )


def plain(figure: Array) -> Any:
    """One network's figure as a Python number, or a stack's figures as an array of their own.

    >>> import numpy as np
    >>> from course_nn.arrays import plain
    >>> plain(np.array(0.5)), plain(np.ones(2))
    (0.5, array([1., 1.]))
    """
    return figure.copy() if figure.ndim else figure.item()


def check_finite(array: Array, name: str) -> None:
    """Raise an error that locates the first NaN or infinity in rows of data, if there is one.

    >>> import numpy as np
    >>> from course_nn.arrays import check_finite
    >>> check_finite(np.array([[1.0, np.nan]]), "x")
    Traceback (most recent call last):
    ValueError: x holds nan in row 0, column 1 (counting from 0). Drop those rows or fill them in.
    """
    with np.errstate(all="ignore"):
        if np.isfinite(array.sum()):  # settles the usual case without a second array
            return
    for place in np.argwhere(~np.isfinite(array))[:1]:
        *stack, row, column = place
        split = f" of split {stack[0]}" if stack else ""
        raise ValueError(
            f"{name} holds {array[tuple(place)]} in row {row}, column {column}{split} "
            "(counting from 0). Drop those rows or fill them in."
        )


def check_count(value: Any, name: str, minimum: int = 1) -> int:
    """Return ``value`` if it is a whole number of at least ``minimum``.

    >>> from course_nn.arrays import check_count
    >>> check_count(0, "epochs", minimum=0)
    0
    """
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number, at least {minimum}, but is {value!r}.")
    return int(value)


def check_number(
    value: Any,
    name: str,
    at_least: float = -math.inf,
    below: float = math.inf,
    above: float = -math.inf,
) -> float:
    """Return a finite ``value`` within the bounds as a Python float, which never promotes float32.

    >>> from course_nn.arrays import check_number
    >>> check_number(1, "momentum", at_least=0, below=1)
    Traceback (most recent call last):
    ValueError: momentum must be a finite number, at least 0, below 1, but is 1.
    """
    if isinstance(value, Real) and above < float(value) < below and float(value) >= at_least:
        return float(value)
    bounds = {"at least": at_least, "above": above, "below": below}
    wanted = "".join(f", {word} {bound}" for word, bound in bounds.items() if math.isfinite(bound))
    raise ValueError(f"{name} must be a finite number{wanted}, but is {value!r}.")


def check_instance(value: Any, kind: type, name: str, example: str) -> None:
    """Refuse a ``value`` that is not a ``kind``; the usual slip is a class without its brackets.

    >>> from course_nn.arrays import check_instance
    >>> check_instance(float, float, "rate", "0.1")
    Traceback (most recent call last):
    TypeError: rate is the class float. Add brackets to make one: float().
    """
    if isinstance(value, type) and issubclass(value, kind):
        cls = value.__name__
        raise TypeError(f"{name} is the class {cls}. Add brackets to make one: {cls}().")
    if not isinstance(value, kind):
        raise TypeError(
            f"{name} must be an instance of {kind.__name__}, such as {example}, but is {value!r}."
        )
