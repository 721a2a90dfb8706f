"""Explorers for chapter 14, Costs for classification."""

from functools import cache
from typing import Any

import numpy as np

import course_nn as nn
from course_nn import datasets, viz
from course_nn.arrays import Array
from course_nn.viz import tex

LOGISTIC = nn.Logistic()
EPOCHS = 300
SQUARED: dict[str, Any] = {
    "color": viz.color_of(nn.MSE()),
    "dash": "dashdot",
    "label": "squared error",
}
ENTROPY: dict[str, Any] = {"color": viz.color_of(nn.BinaryCrossEntropy()), "label": "cross-entropy"}
THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


@cache
def lone_unit(w: float, b: float, rate: float, *, squared: bool) -> Array:
    """The output of a logistic unit with input 1 and target 0, at the start and after each step.

    The cost is half the squared error, or else the cross-entropy.
    """
    sums = [w + b]
    for _ in range(EPOCHS):
        y = 1 / (1 + np.exp(-sums[-1]))
        delta = y * y * (1 - y) if squared else y
        sums.append(sums[-1] - 2 * rate * delta)  # the weight and the bias each take the step
    return LOGISTIC(sums)


def _steps_to_half(outputs: Array) -> str:
    return str(np.argmax(outputs < 0.5)) if outputs[-1] < 0.5 else f"more than {EPOCHS}"


@viz.explorer(
    start=viz.slider("Starting $w$ and $b$", np.linspace(0.25, 4, 16), default=2),
    rate=viz.slider(r"Learning rate $\gamma$", [0.05, 0.15, 0.5, 1.5, 5], default=0.15),
)
def wrong_start(start: float, rate: float) -> viz.Scene:
    """One unit learns under each cost, from a start that is more or less wrong."""
    squared, entropy = (lone_unit(start, start, rate, squared=flag) for flag in (True, False))
    y, across = float(squared[0]), np.linspace(0, 1, 61)
    shown = np.r_[0:30, 30 : EPOCHS + 1 : 3]
    learning = viz.Panel(
        viz.Line(shown, squared[shown], **SQUARED),
        viz.Line(shown, entropy[shown], **ENTROPY),
        title="Learning to output 0",
        xlabel="epoch",
        ylabel="output $y$",
        ylim=(-0.03, 1.05),
        height=200,
    )
    push = viz.Panel(
        viz.Line(across, across**2 * (1 - across), **SQUARED),
        viz.Line(across, across, **ENTROPY),
        viz.Points(y, [y * y * (1 - y), y], color="ink", marker="ring", size=10, label="start"),
        title="The delta at each output",
        xlabel="output $y$",
        ylabel=r"$\delta$",
        xlim=(0, 1.05),
        ylim=(-0.05, 1.05),
        height=200,
    )
    return viz.Scene(
        learning,
        push,
        formula=(
            rf"y=f({start:g}\cdot1+{start:g})={y:.4f}\qquad"
            rf"\text{{squared: }}\delta=y\cdot y(1-y)={y * y * (1 - y):.4f}\qquad"
            rf"\text{{cross-entropy: }}\delta=y={y:.4f}"
        ),
        note=(
            f"Epochs needed to get below 0.5: squared error {_steps_to_half(squared)}, "
            f"cross-entropy {_steps_to_half(entropy)}."
        ),
    )


@cache
def held_out_logits() -> tuple[Array, Array]:
    """Each breast mass's logit from a unit that was trained without it, and its class."""
    data = datasets.breast_cancer()
    part = np.random.default_rng(0).permutation(len(data)) % 5
    s = np.empty(len(data))
    for k in range(5):
        seen = part != k
        scale = datasets.Standardizer.fit(data.x[seen])
        run = nn.train(
            nn.Network([nn.Layer(np.zeros(30), 0, LOGISTIC)]),
            scale(data.x[seen]),
            data.t[seen],
            optimizer=nn.SGD(0.5),
            epochs=300,
            batch_size=None,
            progress=False,
        )
        s[~seen] = run.network.trace(scale(data.x[~seen]))[-1].s[:, 0]
    return s, data.t


def _logit(p: Array | float) -> Array:
    return np.log(np.divide(p, 1 - p))


@viz.explorer(
    threshold=viz.slider(r"Threshold $\theta$", THRESHOLDS, default=0.5),
    price=viz.slider("Price of a miss $c$", [1, 4, 9, 19], default=9),
)
def choose_threshold(threshold: float, price: int) -> viz.Scene:
    """Misses and false alarms at a threshold, and what they cost together."""
    s, t = held_out_logits()
    cuts = _logit(np.array(THRESHOLDS))
    flagged = s > cuts[:, None]
    misses, alarms = (~flagged & (t == 1)).sum(axis=1), (flagged & (t == 0)).sum(axis=1)
    bill, now = price * misses + alarms, THRESHOLDS.index(threshold)
    across, up = np.clip(s, -8, 8), t + viz.stagger(len(t), 0.7)
    mistaken = flagged[now] != t
    ticks = {float(_logit(p)): f"{p:g}" for p in (0.01, 0.1, 0.5, 0.9, 0.99)}
    masses = viz.Panel(
        viz.Points(across, up, color="gray", size=4, opacity=0.6, label="mass"),
        viz.Points(across[mistaken], up[mistaken], color="red", marker="cross", label="mistake"),
        viz.Rule(x=cuts[now], color="ink", dash="solid", label="threshold"),
        title="Every mass",
        xlabel="output $y$",
        ylabel="true class $t$",
        xlim=(-8.5, 8.5),
        ylim=(-0.5, 1.5),
        xticks=ticks,
        yticks={0: "0", 1: "1"},
        height=200,
    )
    total = viz.Panel(
        viz.Rule(x=float(_logit(1 / (1 + price))), label="$1/(1+c)$"),
        viz.Points(cuts, bill, label="measured"),
        viz.Points(cuts[now], bill[now], color="ink", marker="ring", size=13, label="chosen"),
        title="The bill",
        xlabel=r"threshold $\theta$",
        ylabel="price of all mistakes",
        xlim=(-5, 3.4),
        ylim=(0, 1.1 * bill.max()),
        xticks={at: name for at, name in ticks.items() if at < 3},
        height=200,
    )
    return viz.Scene(
        masses,
        total,
        formula=(
            rf"\text{{bill}}={price}\cdot{misses[now]}+{alarms[now]}={bill[now]}\qquad"
            rf"1/(1+c)={tex.number(1 / (1 + price))}"
        ),
        note=(
            f"Cancers missed: {misses[now]} of {t.sum()}. False alarms: {alarms[now]} of "
            f"{(t == 0).sum()}. Accuracy: {1 - mistaken.mean():.1%}."
        ),
    )
