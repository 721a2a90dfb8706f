"""A network: layers that feed one another, and their collapse when they are linear."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from course_nn import summary
from course_nn.activations import SELU, Activation, Identity, ReLU
from course_nn.arrays import Array, check_count, check_instance
from course_nn.data import in_precision
from course_nn.initializers import Constant, Glorot, He, Initializer, LeCun, Seed
from course_nn.layers import (
    Layer,
    Signals,
    check_complex,
    forward,
    label,
    parameter_count,
    with_learned,
)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Network:
    """Layers, each feeding the next. Call it on inputs to get outputs, a row for each example.

    A 1-D input is a column if the network has one input, and otherwise a single example.
    Inputs are converted to the precision of the weights.

    >>> import course_nn as nn
    >>> net = nn.Network([nn.Layer([[1, -1]], 0, nn.ReLU()), nn.Layer([1, 1])])
    >>> net([-2, 3])
    array([[2.],
           [3.]])
    >>> net
    Network 1-2-1: 7 parameters, float64
    layer  inputs  units  activation  parameters
    0      1       2      ReLU()      4
    1      2       1      Identity()  3
    """

    layers: tuple[Layer, ...]

    def __init__(self, layers: Iterable[Layer]) -> None:
        layers = tuple(layers)
        if not layers:
            raise ValueError("A network needs at least one layer.")
        for k, layer in enumerate(layers):
            check_instance(layer, Layer, f"Layer {k}", "nn.Layer(w, b, nn.Tanh())")
        for k, (below, above) in enumerate(pairwise(layers)):
            if below.b.shape != above.w.shape[:-1]:
                raise ValueError(
                    f"Layer {k} has weights of shape {below.w.shape} and layer {k + 1} of shape "
                    f"{above.w.shape}. Each layer needs as many rows as the one before has columns"
                    ", and the same stack axis if any."
                )
        object.__setattr__(self, "layers", layers)
        check_complex(layers)

    @classmethod
    def dense(
        cls,
        sizes: Sequence[int],
        hidden: Activation | Sequence[Activation] = ReLU(),  # noqa: B008
        output: Activation = Identity(),  # noqa: B008
        *,
        initializer: Initializer | None = None,
        bias_initializer: Initializer = Constant(0.0),  # noqa: B008
        seed: Seed = 0,
        dtype: DTypeLike = np.float64,
        real_output: bool = False,
    ) -> "Network":
        """A fully connected network with random weights.

        Args:
            sizes: The number of inputs, then the number of units in each layer.
            hidden: One activation for all the hidden layers, or one for each.
            output: The activation of the last layer.
            initializer: From :mod:`course_nn.initializers`. By default each layer gets the one
                that suits its activation: He for the ReLU family, LeCun for SELU, else Glorot.
            bias_initializer: Biases start at zero unless this says otherwise.
            seed: The same seed gives the same network.
            dtype: float32, float64, complex64 or complex128.
            real_output: End a complex network on the real part of its last sums, so that
                ``output`` can be ``Logistic()`` or ``Softmax()``. See :class:`Layer`.

        >>> import course_nn as nn
        >>> net = nn.Network.dense([4, 8, 3], hidden=nn.Tanh(), output=nn.Softmax(), seed=1)
        >>> [layer.w.shape for layer in net.layers]
        [(4, 8), (8, 3)]
        """
        if np.ndim(sizes) != 1 or len(sizes) < 2:
            raise ValueError(f"sizes must run from inputs to outputs, as [2, 8, 1], not {sizes}.")
        sizes = [check_count(size, "Each of sizes") for size in sizes]
        if np.dtype(dtype).char not in "fdFD":
            raise ValueError(f"dtype must be float32, float64, complex64 or complex128: {dtype}.")
        depth = len(sizes) - 2
        activations = list(hidden) if isinstance(hidden, Sequence) else [hidden] * depth
        for phi in [hidden] if isinstance(hidden, str) else activations:
            check_instance(phi, Activation, "hidden", "nn.Tanh()")
        check_instance(output, Activation, "output", "nn.Softmax()")
        if len(activations) != depth:
            raise ValueError(
                f"sizes {sizes} has {depth} hidden layers, but hidden lists {len(activations)} "
                "activations. Pass one for each hidden layer, or a single one for them all."
            )
        rng, layers = np.random.default_rng(seed), []
        for k, phi in enumerate([*activations, output]):
            draw = initializer or _suited_to(phi)
            for name, value in ("initializer", draw), ("bias_initializer", bias_initializer):
                check_instance(value, Initializer, name, "nn.initializers.He()")
            w = draw((sizes[k], sizes[k + 1]), rng, dtype)
            b = bias_initializer((1, sizes[k + 1]), rng, dtype)[0]
            layers.append(Layer(w, b, phi, real_part=real_output and k == depth))
        return cls(layers)

    def __call__(self, x: ArrayLike) -> Array:
        """The outputs: ``(rows, outputs)``, or ``(networks, rows, outputs)`` from a stack."""
        return self.trace(x)[-1].y

    @np.errstate(all="ignore")
    def trace(self, x: ArrayLike) -> list[Signals]:
        """The inputs ``x``, sums ``s`` and outputs ``y`` of every layer.

        >>> import course_nn as nn
        >>> net = nn.Network([nn.Layer(2, 1), nn.Layer(3, 0)])
        >>> [signals.s.item() for signals in net.trace([1])]
        [3.0, 9.0]
        """
        return forward(self.layers, in_precision(self.checked(x), self.precision))

    def checked(self, x: ArrayLike) -> Array:
        """Return ``x`` as rows of floats, or say why this network cannot take it."""
        return self.layers[0].checked(x)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then the number of units in each layer."""
        return (self.layers[0].w.shape[-2], *(layer.w.shape[-1] for layer in self.layers))

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of number that can hold every weight."""
        return np.result_type(*{layer.w.dtype for layer in self.layers})

    @property
    def precision(self) -> np.dtype[Any]:
        """float32 or float64, whether the weights are real or complex."""
        return np.finfo(self.dtype).dtype

    @property
    def stack_shape(self) -> tuple[int, ...]:
        """``(k,)`` for a stack of k networks, and ``()`` for a single network."""
        return self.layers[0].w.shape[:-2]

    @property
    def parameter_count(self) -> int:
        """How many real numbers one network learns; a complex weight counts as two."""
        return sum(map(parameter_count, self.layers))

    def __len__(self) -> int:
        if not self.stack_shape:
            raise TypeError("This is a single network, not a stack. Its layers are in .layers.")
        return self.stack_shape[0]

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, i: int | slice | Sequence[int] | Array) -> "Network":
        """A copy of one network of a stack; a slice, a list or a mask gives a smaller stack."""
        i = np.arange(len(self))[i]
        layers = []
        for layer in self.layers:
            phi = layer.activation
            each = (len(self), 1, 1)
            learned = {name: np.broadcast_to(getattr(phi, name), each)[i] for name in phi.learned}
            w, b = layer.w[i], layer.b[i]
            phi = with_learned(phi, {n: v if np.ndim(i) else v.item() for n, v in learned.items()})
            layers.append(replace(layer, w=w, b=b, activation=phi))
        return Network(layers)

    def __iter__(self) -> Iterator["Network"]:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        return summary.as_text(*self._summary())

    def _repr_html_(self) -> str:
        return summary.as_html(*self._summary())

    def _summary(self) -> tuple[str, list[Sequence[object]]]:
        what = f"Stack of {len(self)} networks" if self.stack_shape else "Network"
        count = f"{self.parameter_count:,} parameters" + (" each" if self.stack_shape else "")
        rows: list[Sequence[object]] = [("layer", "inputs", "units", "activation", "parameters")]
        for k, layer in enumerate(self.layers):
            rows.append((k, *layer.w.shape[-2:], label(layer), f"{parameter_count(layer):,}"))
        return f"{what} {'-'.join(map(str, self.sizes))}: {count}, {self.dtype}", rows


def collapse(network: Network) -> Layer:
    """The one layer that equals a network whose hidden activations are all the identity.

    >>> import course_nn as nn
    >>> layer = nn.collapse(nn.Network([nn.Layer(2, 1), nn.Layer(3, 4)]))
    >>> layer.w, layer.b
    (array([[6.]]), array([7.]))
    """
    _check_linear(network)
    first, *rest = network.layers
    w, b = first.w, first.b[..., None, :]
    for layer in rest:
        w = w @ layer.w
        b = b @ layer.w + layer.b[..., None, :]
    return replace(network.layers[-1], w=w, b=b[..., 0, :])


def _check_linear(network: Network) -> None:
    check_instance(network, Network, "network", "nn.Network.dense([2, 8, 1])")
    for k, layer in enumerate(network.layers[:-1]):
        if not isinstance(layer.activation, Identity) or layer.real_part:
            raise ValueError(
                f"Layer {k} applies {label(layer)}, so no single layer equals this network. "
                "Only networks with hidden=nn.Identity() collapse."
            )


def _suited_to(phi: Activation) -> Initializer:
    if isinstance(phi, SELU):
        return LeCun()
    return He() if phi.facts.family == ReLU.facts.family else Glorot()
