"""MNIST-1D, which its authors' package generates on the spot."""

import copy
import random
from functools import cache

import numpy as np

from course_nn.datasets.dataset import Dataset


def mnist_1d(seed: int = 42) -> tuple[Dataset, Dataset]:
    """4,000 rows of 40 numbers to learn from and 1,000 to test on, each hiding one of ten shapes.

    The seed 42 is its authors' own. Any other gives new examples of the same kind. This needs the
    package ``mnist1d``, which the ``notebooks`` extra installs.

    >>> from course_nn import datasets
    >>> datasets.mnist_1d()[1]
    <Dataset: 1000 rows, 40 features, 10 classes>
    """
    return copy.deepcopy(_generated(seed))


@cache
def _generated(seed: int) -> tuple[Dataset, Dataset]:
    from mnist1d.data import get_dataset_args, make_dataset

    settings = get_dataset_args()
    settings.seed = seed
    # It seeds both global generators, which belong to the caller.
    pythons, numpys = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        raw = make_dataset(settings)
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)  # noqa: NPY002
    names, credit = tuple("0123456789"), "S. Greydanus and D. Kobak (2024); Apache-2.0."
    return (
        Dataset(raw["x"], raw["y"], class_names=names, credit=credit),
        Dataset(raw["x_test"], raw["y_test"], class_names=names, credit=credit),
    )
