import numpy as np
import pytest

from course_nn.exercises import check


def dots_by_solving(x, t):
    columns = np.column_stack([np.maximum(0, x[:, None] - x[:-1]), np.ones(len(x))])
    *v, bias = np.linalg.solve(columns, t)
    return v, bias


def square(folds, shrink=4):
    """The sawtooth is scaled down as it goes, instead of in the sum."""
    layers, w = [], np.ones((1, 3))
    for k in range(folds):
        layers.append((w, [0, -0.5 / shrink**k, 0]))
        tooth = np.array([2, -4, 0]) / shrink
        w = np.column_stack([tooth, tooth, np.array([0, 0, 1]) - tooth])
    return [*layers, (w[:, 2:], 0)]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("logistic-bump", ([-1000, -80], [5000, 160], [3, -3])),
        ("units-for-a-tolerance", np.ceil(np.pi / 0.01)),
        ("connect-the-dots", dots_by_solving),
        ("square-by-folding", square(10)),
    ],
)
def test_other_right_methods_pass(name, answer):
    assert check(name, answer)


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("logistic-bump", ([50, 50], [100, 250], [3, -3]), "wrong sign"),
        ("logistic-bump", ([50, 50], [-2, -5], [3, -3]), "grow with the weight"),
        ("logistic-bump", ([0, 0], [0, 1], [3, -3]), "steps stand at"),
        ("logistic-bump", ([5, 5], [-10, -25], [3, -3]), "too soft"),
        ("logistic-bump", ([50, 50], [-100, -250], [3, 3]), "heights"),
        ("logistic-bump", (50, [-100, -250], [3, -3]), "two numbers"),
        ("units-for-a-tolerance", 314, "Round up"),
        ("units-for-a-tolerance", 50, "chain rule"),
        ("connect-the-dots", lambda x, t: (np.diff(t) / np.diff(x), t[0]), "change of slope"),
        ("connect-the-dots", lambda x, t: (np.diff(np.diff(t), prepend=0), t[0]), "the run"),
        ("connect-the-dots", lambda x, t: (dots_by_solving(x, t)[0], 0), "the bias be"),
        ("connect-the-dots", lambda x, t: (t, 0), "2 weights"),
        ("connect-the-dots", lambda x, t: t, "the pair"),
        ("square-by-folding", square(7), "further fold"),
        ("square-by-folding", square(11), "33 hidden units"),
        ("square-by-folding", square(8, shrink=2), "one fold right"),
        ("square-by-folding", square(1), "Use depth"),
        ("square-by-folding", square(8)[1:], "one row"),
        ("square-by-folding", [], "not make a network"),
    ],
)
def test_usual_mistakes_are_named(name, answer, advice):
    result = check(name, answer)
    assert result.status == "wrong"
    assert advice in result.message
