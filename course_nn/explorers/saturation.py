"""Explorers for chapter 8, Saturation and vanishing gradients."""

from functools import cache

import numpy as np

import course_nn as nn
from course_nn import viz
from course_nn.arrays import Array
from course_nn.diagnostics import FLAT, root_mean_square
from course_nn.viz import tex

ACTIVATIONS = {"logistic": nn.Logistic(), "tanh": nn.Tanh(), "algebraic": nn.Algebraic()}
WIDTH, SEEDS, ROWS = 50, 5, 32


@cache
def _weights(depth: int) -> list[Array]:
    nets = (nn.Network.dense([WIDTH] * (depth + 2), nn.Tanh(), seed=k) for k in range(SEEDS))
    return [layer.w for layer in nn.stack(nets).layers]


@cache
def measure(phi: nn.Activation, gain: float, depth: int) -> tuple[Array, Array, Array, Array]:
    """Signal, delta, slope and saturated share of new networks, each ``(hidden layers, seeds)``.

    The signal is how much a unit's output varies from one example to another. Deltas are
    multiples of the last hidden layer's.
    """
    *hidden, last = _weights(depth)
    net = nn.Network([*(nn.Layer(gain * w, 0, phi) for w in hidden), nn.Layer(last)])
    x, t = np.random.default_rng(SEEDS).normal(size=(2, ROWS, WIDTH))
    trace = net.trace(x)[:-1]
    signal = np.array([root_mean_square(y - y.mean(axis=-2, keepdims=True)) for _, _, y in trace])
    delta = np.array(
        [root_mean_square(g.delta) for g in nn.backpropagate(net, x, t, nn.MSE())[:-1]]
    )
    slopes = np.array([phi.derivative(s) for _, s, _ in trace])
    return signal, delta / delta[-1], root_mean_square(slopes), (slopes < FLAT).mean(axis=(-2, -1))


@viz.explorer(
    phi=viz.choice(r"Activation $\varphi$", ACTIVATIONS, default="logistic"),
    gain=viz.slider("Gain $g$", [0.5, 0.75, 1, 1.5, 2, 4, 8, 16], default=1),
    depth=viz.slider("Hidden layers", [2, 4, 6, 8, 12], default=8),
)
def through_the_layers(phi: nn.Activation, gain: float, depth: int) -> viz.Scene:
    """The signal on its way forward and the delta on its way back, before any training."""
    signal, delta, slope, saturated = measure(phi, gain, depth)
    layers, color = np.arange(1, depth + 1), viz.color_of(phi)
    factors = gain * slope[:-1].mean(axis=1)
    predicted = np.append(np.cumprod(factors[::-1])[::-1], 1)
    factor = float(predicted[0] ** (1 / (depth - 1)))

    def panel(
        values: Array, *lines: viz.Mark, title: str, ylabel: str, ylim: tuple[float, float]
    ) -> viz.Panel:
        return viz.Panel(
            lines,
            viz.Points(np.repeat(layers, SEEDS), values.ravel(), color=color, label="5 networks"),
            title=title,
            xlabel="hidden layer",
            ylabel=ylabel,
            xticks={int(k): str(k) for k in layers},
            xlim=(0.5, depth + 0.5),
            ylim=ylim,
            ylog=True,
        )

    verdict = "keeps roughly its size"
    if not 0.8 < factor < 1.25:
        verdict = "shrinks at every layer" if factor < 1 else "grows at every layer"
    return viz.Scene(
        panel(
            signal,
            title="Signal, going forward →",
            ylabel="spread of outputs",
            ylim=(0.1**depth / 2, 3),
        ),
        panel(
            delta,
            viz.Rule(y=1),
            viz.Line(layers, predicted, color="ink", width=1.3, label="predicted"),
            title="← Delta, going back",
            ylabel="size (last layer = 1)",
            ylim=(0.1**depth, 3.2**depth),
        ),
        formula=(
            rf"\text{{factor}}=g\times\text{{slope}}={gain:g}\times{tex.number(factor / gain, 3)}"
            rf"={tex.number(factor)}\qquad{tex.number(factor)}^{{{depth - 1}}}"
            rf"\approx{tex.scientific(float(predicted[0]))}\qquad b=0"
        ),
        note=f"The delta {verdict}. Of all the hidden sums, {saturated.mean():.0%} are saturated.",
    )
