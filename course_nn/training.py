"""The training loop: forward, backward, step, for every batch of every epoch."""

import copy
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_nn import parameters
from course_nn.arrays import Array, check_count, check_instance, check_number, plain
from course_nn.backprop import backward, checked_examples, refuse_steps
from course_nn.costs import Cost, suited_to
from course_nn.data import Examples
from course_nn.divergence import watch_divergence
from course_nn.initializers import Seed
from course_nn.layers import forward
from course_nn.network import Network
from course_nn.optimizers import Adam, Optimizer
from course_nn.plan import Plan, Position, mean_cost
from course_nn.progress import with_progress


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What :func:`train` returns. For a stack, every figure gains a leading axis.

    >>> import course_nn as nn
    >>> run = nn.train(nn.Network([nn.Layer(0)]), [1], [1], optimizer=nn.SGD(0.125), epochs=3)
    >>> run.costs, run.network([1])
    (array([1.    , 0.25  , 0.0625]), array([[0.875]]))
    """

    #: The trained copy. With ``patience``, the one from the best epoch.
    network: Network
    #: The mean cost of each epoch, each batch measured just before its step, without the weight
    #: decay. Shape ``(epochs,)``, or ``(networks, epochs)`` with NaN after a network has stopped.
    costs: Array
    #: The cost on the validation data after each epoch; None without such data.
    validation_costs: Array | None
    #: The epoch, counting from 1, with the lowest validation cost; None without such data.
    best_epoch: int | Array | None
    #: Whether the cost ran away, which ``keep_going`` lets it do.
    diverged: bool | Array
    _plan: Plan = field(kw_only=True)
    _position: Position = field(kw_only=True)

    @property
    def epochs(self) -> int:
        """How many epochs have been run."""
        return self.costs.shape[-1]

    def resume(self, epochs: int = 1, *, learning_rate: Any = None, progress: bool = True) -> "Run":
        """A new run, ``epochs`` further on: exactly as if this one had never paused.

        This run stays as it is, so a list of runs makes the frames of an animation. A run refers
        to its data and keeps no copy. ``learning_rate`` changes the rate from here on.

        >>> import course_nn as nn
        >>> run = nn.train(nn.Network([nn.Layer(0)]), [1], [1], optimizer=nn.SGD(0.125), epochs=0)
        >>> run.resume().resume(2).costs
        array([1.    , 0.25  , 0.0625])
        """
        plan, position = self._plan, copy.deepcopy(self._position)
        position.w = parameters.zeros(plan.start)  # aligned in memory as the original is
        position.w[...] = self._position.w
        if learning_rate is not None:
            plan = replace(plan, optimizer=replace(plan.optimizer, learning_rate=learning_rate))
            position.state.rate = plan.optimizer.start(position.w).rate
        return _advance(plan, position, epochs, progress, before=self)

    def __repr__(self) -> str:
        facts = [f"{self.epochs} epochs"]
        for name, costs in ("cost", self.costs), ("validation cost", self.validation_costs):
            if costs is not None and costs.ndim == 1 and self.epochs:
                facts.append(f"{name} {costs[0]:.4g} to {costs[-1]:.4g}")
        if self.costs.ndim > 1:
            facts += [f"{len(self.costs)} networks", f"{np.sum(self.diverged)} diverged"]
        elif self.diverged:
            facts.append("diverged")
        return f"<Run: {', '.join(facts)}>"


def train(
    network: Network,
    x: ArrayLike,
    t: ArrayLike,
    *,
    cost: Cost | None = None,
    optimizer: Optimizer = Adam(),  # noqa: B008
    epochs: int = 100,
    batch_size: int | None = 32,
    seed: Seed = 0,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = None,
    weight_decay: float = 0.0,
    keep_going: bool = False,
    allow_steps: bool = False,
    progress: bool = True,
) -> Run:
    """Train a copy of a network, or of a stack. No argument is ever changed.

    Each network of a stack gets the result that it would get alone with the same ``seed``.

    Args:
        network: Where training starts.
        x: Inputs, ``(rows, inputs)``; for a stack also ``(networks, rows, inputs)``.
        t: Targets or class numbers, shared by a stack or with its leading axis.
        cost: By default the cross-entropy for a logistic or softmax output, and otherwise MSE.
        optimizer: By default ``Adam(1e-3)``.
        epochs: Passes through the data. With 0, :meth:`Run.resume` can take them one by one.
        batch_size: Rows for each step, shuffled every epoch. None takes them all at once.
        seed: For the shuffling and the noise.
        validation: Held-out ``(x, t)``, whose cost is measured after each epoch.
        patience: Stop after this many epochs with no new lowest validation cost, and return the
            network that had the lowest.
        weight_decay: Adds ``weight_decay * w`` to the gradient of each weight, but not of biases:
            the penalty ``weight_decay / 2 * sum(|w|**2)``.
        keep_going: Record divergence in ``run.diverged``, and raise no error.
        allow_steps: Train through ``Step``, although no gradient passes it.
        progress: Show a bar if training takes more than two seconds.

    Raises:
        DivergenceError: If the cost runs away and ``keep_going`` is not set.

    >>> import course_nn as nn
    >>> x, t = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> net = nn.Network.dense([2, 8, 2], hidden=nn.Tanh(), output=nn.Softmax())
    >>> run = nn.train(net, x, t, optimizer=nn.Adam(0.05), epochs=200)
    >>> run.network(x).argmax(axis=1)
    array([0, 1, 1, 0])
    """
    check_instance(network, Network, "network", "nn.Network.dense([2, 8, 1])")
    check_instance(optimizer, Optimizer, "optimizer", "nn.Adam(1e-3)")
    cost = suited_to(network.layers[-1].activation) if cost is None else cost
    data = checked_examples(network, x, t, cost)
    if not allow_steps:
        refuse_steps(network)
    if patience is not None and validation is None:
        raise ValueError("patience needs held-out data to watch. Pass validation=(x, t) too.")
    rows, w, each = len(data), parameters.flatten(network), network.stack_shape
    plan = Plan(
        start=parameters.detached(w, network),
        data=data,
        validation=None if validation is None else _checked_validation(network, validation, cost),
        cost=cost,
        optimizer=optimizer,
        batch_size=rows if batch_size is None else min(check_count(batch_size, "batch_size"), rows),
        weight_decay=check_number(weight_decay, "weight_decay", at_least=0),
        patience=None if patience is None else check_count(patience, "patience"),
        keep_going=keep_going,
    )
    position = Position(
        w=w,
        state=optimizer.start(w),
        rng=np.random.default_rng(copy.deepcopy(seed)),
        diverged=np.zeros(each, bool),
        best_w=w.copy(),
        best_cost=np.full(each, np.inf),
        best_epoch=np.zeros(each, int),
        stopped=np.zeros(each, bool),
    )
    return _advance(plan, position, epochs, progress)


def _checked_validation(network: Network, validation: Any, cost: Cost) -> Examples:
    if not isinstance(validation, tuple | list) or len(validation) != 2:
        raise TypeError("validation must be a pair: validation=(x_held_out, t_held_out).")
    try:
        return checked_examples(network, validation[0], validation[1], cost)
    except ValueError as error:
        raise ValueError(f"In the validation data: {error}") from None


def _descend(plan: Plan, at: Position, network: Network) -> Iterator[Array]:
    """Train ``network``, which lives in ``at.w``, and yield the mean cost of each epoch."""
    layers, cost, size = network.layers, plan.cost, plan.batch_size
    gradient = parameters.zeros(network)
    by_layer = parameters.views(gradient, network)
    weights = np.s_[..., : parameters.weight_count(network)]
    while True:
        total: Any = 0.0
        for x, t in plan.blocks(at.rng):
            s, y = [], []
            for start in range(0, x.shape[-2], size):
                rows = slice(start, start + size)
                trace = forward(layers, x[..., rows, :], at.rng)
                backward(layers, trace, t[..., rows, :], cost, by_layer)
                if plan.weight_decay:
                    gradient[weights] += plan.weight_decay * at.w[weights]
                plan.optimizer.step(at.w, gradient, at.state)
                s.append(trace[-1].s)
                y.append(trace[-1].y)
            total += cost.total(_joined(s), _joined(y), t)
        yield total / len(plan.data)


def _joined(batches: list[Array]) -> Array:
    return batches[0] if len(batches) == 1 else np.concatenate(batches, axis=-2)


@np.errstate(all="ignore")  # overflow is caught once an epoch, as divergence
def _advance(
    plan: Plan, at: Position, epochs: int, progress: bool, before: Run | None = None
) -> Run:
    """Run more epochs from the position ``at``, which this changes, and keep the records."""
    first = before.epochs + 1 if before else 1
    numbers = range(first, first + check_count(epochs, "epochs", minimum=0))
    network = parameters.attached(at.w, plan.start)
    descent, costs, validation_costs = _descend(plan, at, network), [], []
    with closing(with_progress(numbers, progress)) as counted:
        for epoch in counted:
            if plan.patience and at.stopped.all():
                break
            try:
                cost = next(descent)
            except ValueError as error:  # such as sums that leave the domain of Arctanh
                error.add_note(f"This happened in epoch {epoch} of training.")
                raise
            watch_divergence(plan, at, epoch, cost)
            costs.append(np.where(at.stopped, np.nan, cost) if plan.patience else cost)
            if plan.validation is not None:
                held_out = mean_cost(network, plan.validation, plan.cost)
                validation_costs.append(np.where(at.stopped, np.nan, held_out))
                _watch_validation(plan, at, epoch, validation_costs[-1])

    def extended(earlier: Array | None, later: list[Array]) -> Array:
        history = np.array(later, float).reshape(len(later), *network.stack_shape).T
        return history if earlier is None else np.concatenate([earlier, history], axis=-1)

    validated = plan.validation is not None
    return Run(
        parameters.detached(at.best_w if plan.patience else at.w, plan.start),
        extended(before.costs if before else None, costs),
        extended(before.validation_costs if before else None, validation_costs)
        if validated
        else None,
        plain(at.best_epoch) if validated else None,
        plain(at.diverged),
        _plan=plan,
        _position=at,
    )


def _watch_validation(plan: Plan, at: Position, epoch: int, cost: Array) -> None:
    better = cost < at.best_cost  # never true of NaN, so a network that has stopped stays stopped
    np.copyto(at.best_cost, cost, where=better)
    np.copyto(at.best_epoch, epoch, where=better)
    if plan.patience:
        np.copyto(at.best_w, at.w, where=better[..., None])
        at.stopped |= epoch - at.best_epoch >= plan.patience
