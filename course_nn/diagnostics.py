"""Numbers that tell why a network does or does not learn.

Figures by layer come as an array with an entry for each layer, the output layer last. For a
stack, every result gains a leading axis.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from course_nn import parameters
from course_nn.activations import Softmax
from course_nn.arrays import Array, as_floats, check_number, plain
from course_nn.backprop import Gradient, backpropagate, checked_examples
from course_nn.costs import Cost
from course_nn.data import Targets
from course_nn.layers import Layer, Signals, forward
from course_nn.network import Network
from course_nn.parameters import Slots

__all__ = [
    "accuracy",
    "dead_units",
    "gradient_by_layer",
    "gradient_check",
    "numerical_gradients",
    "saturation",
    "signal_by_layer",
]

#: A slope below this counts as flat.
FLAT = 0.01


def accuracy(y: ArrayLike, t: ArrayLike) -> float | Array:
    """The share of rows whose class is right: the largest output, or for one output, y > 1/2.

    A row that holds NaN counts as wrong.

    >>> from course_nn.diagnostics import accuracy
    >>> accuracy([[0.9, 0.1], [0.6, 0.4]], [0, 1]), accuracy([0.2, 0.7], [0, 1])
    (0.5, 1.0)
    """
    y = as_floats(y, "y")
    if y.size == 0 or y.dtype.kind == "c":
        raise ValueError("y must hold at least one row of real outputs: pass network(x).")
    y = y.reshape(-1, 1) if y.ndim < 2 else y
    t = Targets.fitting(t, y.shape).take(slice(None), float)
    if y.shape[-1] > 1:
        right = y.argmax(axis=-1) == t.argmax(axis=-1)
    elif t.min() < 0 or t.max() > 1:
        raise ValueError(
            f"With one output the classes are 0 and 1, but t runs from {t.min():g} to {t.max():g}. "
            "For -1 and 1, pass (y + 1) / 2 and (t + 1) / 2; for more classes, all the outputs."
        )
    else:
        right = ((y > 0.5) == (t > 0.5))[..., 0]
    return plain((right & ~np.isnan(y).any(axis=-1)).mean(axis=-1))


@np.errstate(all="ignore")
def numerical_gradients(
    network: Network, x: ArrayLike, t: ArrayLike, cost: Cost, step: float = 1e-6
) -> list[Slots]:
    """Each layer's ``.w``, ``.b`` and ``.learned`` gradient, by nudging one parameter at a time.

    It takes (E(w + step) - E(w - step)) / (2 step), always in double precision: two forward
    passes for every parameter, where backpropagation needs about two in all.

    >>> import course_nn as nn
    >>> net = nn.Network([nn.Layer(w=2, b=1)])
    >>> nn.diagnostics.numerical_gradients(net, [3], [5], nn.MSE())[0].w.round(6)
    array([[12.]])
    """
    check_number(step, "step", above=0)
    network, w = _in_double(network)
    x, t = checked_examples(network, x, t, cost).take()

    def nudged_cost(i: int, nudge: complex) -> Array:
        original = w[..., i].copy()
        w[..., i] += nudge
        _, s, y = forward(network.layers, x)[-1]
        w[..., i] = original
        return cost.total(s, y, t) / t.shape[-2]

    gradient = np.zeros_like(w)
    for i in range(w.shape[-1]):
        for direction in (1, 1j) if w.dtype.kind == "c" else (1,):
            rise = nudged_cost(i, direction * step) - nudged_cost(i, -direction * step)
            gradient[..., i] += direction * rise / (2 * step)
    return parameters.views(gradient, network)


def gradient_check(
    network: Network, x: ArrayLike, t: ArrayLike, cost: Cost, step: float = 1e-6
) -> float | Array:
    """How far backpropagation is from nudging: ``|a - b| / (|a| + |b|)`` over all parameters.

    Below 1e-6 they agree. Above 1e-3, a derivative is wrong or a sum lies within ``step`` of a
    kink, as when ReLU units with zero biases get an input of all zeros.

    >>> import course_nn as nn
    >>> net = nn.Network.dense([2, 3, 1], hidden=nn.Tanh())
    >>> nn.diagnostics.gradient_check(net, [[1, 2]], [3], nn.MSE()) < 1e-8
    True
    """

    def flat(gradients: Iterable[Gradient | Slots]) -> Array:
        arrays = [a for g in gradients for a in (g.w, g.b, *g.learned.values())]
        return np.concatenate([a.reshape(*network.stack_shape, -1) for a in arrays], axis=-1)

    a = flat(backpropagate(_in_double(network)[0], x, t, cost, allow_steps=True))
    b = flat(numerical_gradients(network, x, t, cost, step))
    gap, size_a, size_b = np.linalg.norm([a - b, a, b], axis=-1)
    return plain(gap / np.maximum(size_a + size_b, np.finfo(float).tiny))


def _in_double(network: Network) -> tuple[Network, Array]:
    w = parameters.flatten(network).astype(np.result_type(network.dtype, np.float64))
    return parameters.attached(w, network), w


def saturation(network: Network, x: ArrayLike, threshold: float = FLAT) -> Array:
    """For each layer, the share of sums at which the slope is below ``threshold`` in size.

    >>> import course_nn as nn
    >>> nn.diagnostics.saturation(nn.Network([nn.Layer(1, 0, nn.Tanh())]), [0, 1, 5, -5])
    array([0.5])
    """
    check_number(threshold, "threshold", at_least=0)
    flat = (slope < threshold for slope in map(unit_slopes, network.layers, network.trace(x)))
    return _by_layer(where.mean(axis=(-2, -1)) for where in flat)


def dead_units(network: Network, x: ArrayLike) -> Array:
    """For each layer, the share of units whose slope is exactly 0 on every row of ``x``.

    >>> import course_nn as nn
    >>> net = nn.Network([nn.Layer([[1, 1]], [0, -10], nn.ReLU())])
    >>> nn.diagnostics.dead_units(net, [-1, 2, 3])
    array([0.5])
    """
    slopes = map(unit_slopes, network.layers, network.trace(x))
    return _by_layer(is_dead(slope).mean(axis=-1) for slope in slopes)


def is_dead(slopes: Array) -> Array:
    return (slopes == 0).all(axis=-2)


@np.errstate(all="ignore")
def unit_slopes(layer: Layer, signals: Signals) -> Array:
    """How much each unit's output responds to its own sum, in the direction where it does most."""
    phi, (_, s, y) = layer.activation, signals
    if isinstance(phi, Softmax):
        return y * (1 - y)  # the diagonal of its Jacobian
    if s.dtype.kind != "c":
        return abs(phi.backward(s, y, np.ones_like(s)))
    # With dy = 1 and dy = i, the backward rule conj(p) dy + q conj(dy) reveals p and q.
    along, across = (phi.backward(s, y, np.full_like(s, dy)) / dy for dy in (1, 1j))
    return (abs(along + across) + abs(along - across)) / 2


def signal_by_layer(network: Network, x: ArrayLike) -> Array:
    """The root mean square of each layer's outputs.

    >>> import course_nn as nn
    >>> nn.diagnostics.signal_by_layer(nn.Network([nn.Layer(0.5)] * 3), [-1, 1])
    array([0.5  , 0.25 , 0.125])
    """
    return _by_layer(root_mean_square(signals.y) for signals in network.trace(x))


def gradient_by_layer(network: Network, x: ArrayLike, t: ArrayLike, cost: Cost) -> Array:
    """The root mean square of dE/dw in each layer.

    >>> import course_nn as nn
    >>> net = nn.Network([nn.Layer(1, 0, nn.Logistic())] * 3)
    >>> nn.diagnostics.gradient_by_layer(net, [1], [0], nn.MSE()).round(3)
    array([0.013, 0.048, 0.2  ])
    """
    gradients = backpropagate(network, x, t, cost, allow_steps=True)
    return _by_layer(root_mean_square(gradient.w) for gradient in gradients)


@np.errstate(all="ignore")
def root_mean_square(values: Array) -> Array:
    # hypot never forms the squares, which a vanishing or exploding signal would put out of range.
    sizes = abs(values).reshape(*values.shape[:-2], -1)
    return np.hypot.reduce(sizes, axis=-1, dtype=float) / np.sqrt(sizes.shape[-1])


def _by_layer(figures: Iterable[Array]) -> Array:
    return np.stack(list(figures), axis=-1)
