import random

import numpy as np
import pytest

from course_nn import datasets


@pytest.mark.filterwarnings("error")
def test_it_is_generated_silently_and_leaves_the_global_generators_alone(capsys):
    def states():
        return random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002

    before = states()
    pool, test = datasets.mnist_1d(seed=7)
    assert (pool.x.shape, test.x.shape) == ((4000, 40), (1000, 40))
    assert states() == before
    assert capsys.readouterr() == ("", "")


def test_changing_one_copy_leaves_the_next_whole():
    datasets.mnist_1d()[0].x[:] = 0
    assert datasets.mnist_1d()[0].x.std() > 0.9
