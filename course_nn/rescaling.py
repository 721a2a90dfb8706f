"""Standardization for the estimators: lean on large tables, and absorbed by the trained network."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from course_nn.arrays import Array
from course_nn.datasets.scaling import is_constant
from course_nn.layers import Layer

# Numbers in a block of rows. Its float64 copies then stay in the processor's cache.
BLOCK_SIZE = 50_000


class Rescaling:
    """The map z = (x - mean) / std. It is a linear layer, so it collapses into its neighbor."""

    def __init__(self, columns: Array, standardize: bool) -> None:
        mean, std = _mean_and_std(columns)
        self.constant = is_constant(mean, std)
        self.mean = mean if standardize else np.zeros_like(mean)
        self.std = np.where(~self.constant & standardize, std, 1)
        self._factor = np.where(self.constant & standardize, 0, 1 / self.std)

    def __call__(self, x: Array) -> Array:
        """z, computed in float64 and only then rounded to float32."""
        z = np.empty(x.shape, np.float32)
        for rows in _blocks(x):
            z[rows] = (x[rows] - self.mean) * self._factor
        return z

    def before(self, layer: Layer) -> Layer:
        """The layer that does to x what ``layer`` does to z."""
        w = layer.w / self.std[:, None]
        return replace(layer, w=w, b=layer.b - self.mean @ w)

    def undone_after(self, layer: Layer) -> Layer:
        """The linear layer that gives x where ``layer`` gives z."""
        return replace(layer, w=layer.w * self.std, b=layer.b * self.std + self.mean)


def _blocks(x: Array) -> Iterator[slice]:
    size = max(1, BLOCK_SIZE // x.shape[1])
    return (slice(start, start + size) for start in range(0, len(x), size))


@np.errstate(all="ignore")
def _mean_and_std(x: Array) -> tuple[Array, Array]:
    # Measured from the first row, the sums cancel little, and a constant column is exactly 0.
    origin = x[0].astype(np.float64)
    total, squares = np.zeros((2, x.shape[1]))
    for rows in _blocks(x):
        offsets = x[rows] - origin
        total += offsets.sum(axis=0)
        squares += np.einsum("ij,ij->j", offsets, offsets)
    for column in np.flatnonzero(~np.isfinite(squares))[:1]:
        raise ValueError(f"Column {column} holds values too large to square. Take their logarithm.")
    shift = total / len(x)
    return origin + shift, np.sqrt(squares / len(x) - shift**2)
