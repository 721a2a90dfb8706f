"""Explorers for chapter 16, Your own data."""

from functools import cache

import numpy as np

import course_nn as nn
from course_nn import viz
from course_nn.arrays import Array

EPOCHS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
DRAWN = np.unique(np.r_[np.geomspace(1, EPOCHS[-1], 70).round().astype(int), EPOCHS])
DECAYS = {"0": 0.0, "0.001": 0.001, "0.01": 0.01, "0.1": 0.1}


@cache
def birds() -> list[tuple[Array, Array]]:
    """The chapter's training and validation ``(x, t)``, prepared with NumPy alone."""
    table = np.genfromtxt(nn.datasets.penguins(), str, delimiter=",", skip_header=1)
    known = table[table[:, 6] != "NA"]
    known = known[np.random.default_rng(0).permutation(len(known))]
    sizes, species = known[:, 2:6].astype(float), known[:, :1]
    scale = nn.datasets.Standardizer.fit(sizes[:175])
    x, t = np.hstack([scale(sizes), species == np.unique(species)]), known[:, 6] == "male"
    return [(x[:175], t[:175]), (x[175:250], t[175:250])]


@cache
def runs(width: int, decay: float) -> dict[int, nn.Run]:
    """One run of training, paused at each of ``EPOCHS``."""
    (x, t), validation = birds()
    run = nn.train(
        nn.Network.dense([7, width, 1], nn.ReLU(), nn.Logistic()),
        x,
        t,
        optimizer=nn.Adam(0.01),
        epochs=0,
        batch_size=None,
        validation=validation,
        weight_decay=decay,
    )
    paused = {}
    for epochs in EPOCHS:
        paused[epochs] = run = run.resume(epochs - run.epochs, progress=False)
    return paused


@viz.explorer(
    width=viz.slider("Hidden units", [2, 4, 16, 64], default=64),
    epochs=viz.slider("Epochs", EPOCHS, default=2000),
    decay=viz.slider(r"Weight decay $\lambda$", DECAYS, default="0"),
    ahead=("width", "decay"),
)
def overfitting(width: int, epochs: int, decay: float) -> viz.Scene:
    """Training and validation cost as training goes on, and the verdict on each held-out bird."""
    history, now = runs(width, decay)[EPOCHS[-1]].resume(progress=False), runs(width, decay)[epochs]
    # A full batch is measured before its step, so the cost after epoch k is recorded at k + 1.
    seen, unseen = history.costs[1:], np.asarray(history.validation_costs)[:-1]
    x, t = birds()[1]
    y = now.network(x)[:, 0]
    wrong, best = (y > 0.5) != t, unseen.argmin()
    rows = t + viz.stagger(len(t), 0.6)
    costs = viz.Panel(
        viz.Line(DRAWN, seen[DRAWN - 1], color="blue", label="training"),
        viz.Line(DRAWN, unseen[DRAWN - 1], color="orange", dash="dashed", label="validation"),
        viz.Rule(x=epochs),
        viz.Points(epochs, [seen[epochs - 1], unseen[epochs - 1]], color="ink"),
        title="Cost",
        xlabel="epoch",
        ylabel="cross-entropy",
        xlog=True,
        xlim=(0.9, 2300),
        ylim=(-0.03, 1.8),
    )
    verdicts = viz.Panel(
        viz.Rule(x=0.5),
        viz.Points(y[~wrong], rows[~wrong], color="gray", opacity=0.7, label="right"),
        viz.Points(y[wrong], rows[wrong], color="red", marker="square", size=8, label="wrong"),
        title="The 75 validation birds",
        xlabel="predicted probability of male",
        xlim=(-0.04, 1.04),
        ylim=(-0.5, 1.5),
        yticks={0: "female", 1: "male"},
    )
    return viz.Scene(
        costs,
        verdicts,
        formula=(
            rf"E_\text{{training}}={seen[epochs - 1]:.3f}\qquad "
            rf"E_\text{{validation}}={unseen[epochs - 1]:.3f}"
        ),
        note=f"{now.network.parameter_count} parameters; {wrong.sum()} of 75 birds wrong. "
        f"The validation cost is lowest, at {unseen[best]:.3f}, after epoch {best + 1}.",
    )
