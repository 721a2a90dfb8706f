"""Explorers for chapter 10, Softmax."""

import numpy as np

import course_nn as nn
from course_nn import viz
from course_nn.viz import tex

CLASSES = np.arange(1, 4)
SOFTMAX = nn.Softmax()


def _ticks(symbol: str) -> dict[float, str]:
    return {k: f"${symbol}_{k}$" for k in range(1, 4)}


@viz.explorer(
    first=viz.slider("Score $s_1$", range(-1, 6), default=1),
    third=viz.slider("Score $s_3$", range(9), default=3),
    tau=viz.slider(r"Temperature $\tau$", [0.25, 0.5, 1, 2, 8], default=1),
)
def outputs_and_jacobian(first: int, third: int, tau: float) -> viz.Scene:
    """Three probabilities, and the derivative of each by each score."""
    s = np.array([first, 2, third])
    y, jacobian = SOFTMAX(s / tau), SOFTMAX.derivative(s / tau) / tau
    outputs = viz.Panel(
        viz.bars(CLASSES, y, color=viz.color_of(SOFTMAX)),
        [viz.Text(k, y[k - 1], f"{y[k - 1]:.3f}", shift=(0, 11)) for k in range(1, 4)],
        title="Outputs",
        xlabel="output",
        ylabel="probability",
        xticks=_ticks("y"),
        xlim=(0.4, 3.6),
        ylim=(0, 1.15),
        height=200,
    )
    slopes = viz.Panel(
        viz.Heatmap(jacobian[::-1], (0.5, 3.5), (0.5, 3.5), limits=(-0.3, 0.3), smooth=False),
        [
            viz.Text(k + 1, 3 - j, f"${tex.signed(slope, 3)}$")
            for (j, k), slope in np.ndenumerate(jacobian)
        ],
        title="Jacobian",
        xlabel="score that is nudged",
        ylabel="output that responds",
        xticks=_ticks("s"),
        yticks={4 - k: name for k, name in _ticks("y").items()},
        height=200,
    )
    if y.max() > 0.98:
        note = "One class has nearly everything. Softmax is saturated: every slope is small."
    else:
        j, k = sorted(np.argsort(-y, kind="stable")[:2] + 1)
        note = f"Classes {j} and {k} trade the most probability. Every column sums to 0."
    return viz.Scene(
        outputs,
        slopes,
        formula=(
            rf"\mathbf y=\operatorname{{softmax}}\left({tex.matrix(s, 0)}/{tau:g}\right)\qquad "
            rf"J_{{13}}=-\frac{{y_1y_3}}{{\tau}}=-\frac{{{y[0]:.3f}\cdot{y[2]:.3f}}}{{{tau:g}}}"
            rf"={tex.number(jacobian[0, 2], 3)}"
        ),
        note=note,
    )


@viz.explorer(
    true_class=viz.choice("True class", {"1": 0, "2": 1, "3": 2}, default="1"),
    third=viz.slider("Score $s_3$", np.linspace(-1, 6, 15), default=3),
)
def whole_against_diagonal(true_class: int, third: float) -> viz.Scene:
    """The deltas of half the squared error, from the whole Jacobian and from its diagonal."""
    s = np.array([1, 2, third])
    y = SOFTMAX(s)
    g = y - np.eye(3)[true_class]
    right, wrong = SOFTMAX.backward(s, y, g), y * (1 - y) * g
    flipped = CLASSES[right * wrong < 0]
    panels = [
        viz.Panel(
            viz.Rule(y=0, dash="solid"),
            viz.bars(CLASSES, delta, color=color),
            [
                viz.Text(k, d, f"${tex.signed(d, 3)}$", shift=(0, 11 if d > 0 else -11))
                for k, d in zip(CLASSES, delta, strict=True)
            ],
            title=title,
            xlabel="score",
            ylabel=r"delta $\delta$",
            xticks=_ticks("s"),
            xlim=(0.4, 3.6),
            ylim=(-0.33, 0.33),
            height=190,
        )
        for title, delta, color in [
            ("Whole Jacobian (correct)", right, viz.color_of(SOFTMAX)),
            ("Diagonal only (wrong)", wrong, "gray"),
        ]
    ]
    verdict = "Here the signs agree, but the sizes do not."
    if flipped.size:
        verdict = f"The diagonal alone sends score {flipped[0]} the wrong way."
    return viz.Scene(
        *panels,
        formula=(
            rf"\mathbf s={tex.matrix(s, 1)}\qquad\mathbf y={tex.matrix(y, 3)}\qquad"
            rf"\mathbf g={tex.matrix(g, 3)}\qquad m={tex.number(float(y @ g), 3)}"
        ),
        note=viz.style.minus(
            f"{verdict} Its deltas sum to {wrong.sum():z.3f}; the right ones sum to 0."
        ),
    )
