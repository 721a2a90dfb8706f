import importlib
import pkgutil
import re
from itertools import product

import numpy as np
import pytest

from course_nn import explorers, viz
from course_nn.viz.packing import pack
from course_nn.viz.plots import Canvas

EXPLORERS = {
    f"{found.name}.{name}": value
    for found in pkgutil.iter_modules(explorers.__path__)
    for name, value in vars(importlib.import_module(f"{explorers.__name__}.{found.name}")).items()
    if isinstance(value, viz.Explorer)
}
pytestmark = pytest.mark.parametrize("explorer", EXPLORERS.values(), ids=EXPLORERS)


def is_visible(mark, panel):
    if isinstance(mark, viz.Heatmap | viz.Rule):
        return isinstance(mark, viz.Heatmap)
    (left, right), (bottom, top) = sorted(panel.x.limits), sorted(panel.y.limits)
    if isinstance(mark, viz.Line | viz.Area):
        return np.isfinite(mark.x + mark.y).any()
    return ((left <= mark.x) & (mark.x <= right) & (bottom <= mark.y) & (mark.y <= top)).any()


def test_it_draws_at_every_corner_of_its_controls(explorer):
    assert 1 <= len(explorer.controls) <= 3
    canvas = Canvas()
    for corner in product(*((0, len(c.values) - 1) for c in explorer.controls.values())):
        scene = explorer.at(corner)
        assert canvas.png(scene) == Canvas().png(scene)
        assert scene.formula
        assert not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", f"{scene.formula} {scene.note}")
        for panel in scene.panels:
            assert any(is_visible(mark, panel) for mark in panel.marks), (corner, panel.title)


def test_it_is_pure_and_each_control_changes_the_picture(explorer):
    def picture(setting):
        return pack([viz.Scene(*explorer.at(setting).panels)])

    default = picture(explorer.start)
    for k, control in enumerate(explorer.controls.values()):
        moved = list(explorer.start)
        moved[k] = 0 if 2 * control.start >= len(control.values) else len(control.values) - 1
        assert picture(moved) != default, control.label
    assert picture(explorer.start) == default
