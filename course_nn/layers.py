"""A layer, and the forward pass through a list of them."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_nn.activations import Activation, ComplexActivation, Identity
from course_nn.arrays import Array, as_floats, check_instance, matrix_product
from course_nn.data import as_inputs, in_precision


class Signals(NamedTuple):
    """What one layer saw and did, with a row for each example.

    >>> import course_nn as nn
    >>> nn.Network([nn.Layer(2, -3, nn.ReLU())]).trace([1])[0]
    Signals(x=array([[1.]]), s=array([[-1.]]), y=array([[0.]]))
    """

    x: Array  #: the inputs
    s: Array  #: the weighted sums
    y: Array  #: the outputs


@dataclass(frozen=True, eq=False, init=False)
class Layer:
    """Units that compute ``y = activation(x @ w + b)``, with their own copies of w and b.

    Args:
        w: Weights, ``(inputs, outputs)``; ``w[j, k]`` joins input j to unit k. A number or a 1-D
            array gives the weights of a single unit.
        b: A bias for each unit, or one number for them all.
        activation: The identity, if not given.
        real_part: Keep only the real part of the sums. This is how a complex network ends in a
            real classifier, and it loses nothing: Re(x w) = Re(x) Re(w) - Im(x) Im(w) is an
            ordinary real layer that reads both parts of each input.

    >>> import course_nn as nn
    >>> nn.Layer([[1], [2]], [-4], nn.ReLU())([[1, 1], [1, 2]])
    array([[0.],
           [1.]])
    """

    w: Array
    b: Array
    activation: Activation
    real_part: bool

    def __init__(
        self,
        w: ArrayLike,
        b: ArrayLike = 0.0,
        activation: Activation = Identity(),  # noqa: B008
        real_part: bool = False,
    ) -> None:
        check_instance(activation, Activation, "activation", "nn.Tanh()")
        w, b = as_floats(w, "w"), as_floats(b, "b")
        if w.ndim < 2:
            w = w.reshape(-1, 1)
        if w.ndim > 3 or w.size == 0:
            raise ValueError(f"w must have shape (inputs, outputs), but has shape {w.shape}.")
        units = (*w.shape[:-2], w.shape[-1])
        if b.ndim == 0:
            b = np.full(units, b, np.result_type(w, b.item()))
        if b.shape != units:
            raise ValueError(
                f"w has shape {w.shape}, so b needs shape {units}, one bias for each column of w, "
                f"but has shape {b.shape}. If your w is (outputs, inputs), pass w.T."
            )
        dtype = np.result_type(w, b)
        w = w.astype(dtype)
        # The biases are complex exactly when the sums are.
        b = b.real.astype(w.real.dtype) if real_part else b.astype(dtype)
        vars(self).update(w=w, b=b, activation=activation, real_part=real_part)

    @np.errstate(all="ignore")
    def __call__(self, x: ArrayLike) -> Array:
        """The outputs, with a row for each row of ``x``."""
        check_complex([self])
        return forward([self], in_precision(self.checked(x), self.w.real.dtype))[0].y

    def checked(self, x: ArrayLike) -> Array:
        """Return ``x`` as rows of floats, or say why this layer cannot take it."""
        x = as_inputs(x, self.w.shape[-2], self.w.shape[:-2])
        if x.dtype.kind == "c" and self.w.dtype.kind != "c":
            raise ValueError(
                "x is complex, but the first layer is real. Build the network with dtype=complex "
                "and an activation such as AmplitudePhase, or pass the two parts as columns: "
                "np.hstack([x.real, x.imag])."
            )
        return x


def forward(
    layers: Sequence[Layer], x: Array, rng: "np.random.Generator | None" = None
) -> list[Signals]:
    """The forward pass, on input that has been checked. Training passes ``rng``, for noise."""
    dot, trace = matrix_product(layers[0].w), []
    for layer in layers:
        s = dot(x, layer.w)
        s += layer.b[..., None, :]
        if layer.real_part:
            s = s.real
        if rng is not None:
            s = layer.activation.perturb(s, rng)
        y = layer.activation.value(s)
        trace.append(Signals(x, s, y))
        x = y
    return trace


def check_complex(layers: Sequence[Layer]) -> None:
    """Refuse the mixtures of real and complex that would give wrong gradients without a sign."""
    complex_inputs = False
    for k, layer in enumerate(layers):
        phi, name = layer.activation, type(layer.activation).__name__
        if complex_inputs and layer.w.dtype.kind != "c":
            raise ValueError(
                f"Layer {k} has real weights but complex inputs. Make its weights complex, "
                "with w.astype(complex), and add real_part=True if its sums should be real."
            )
        complex_sums = layer.b.dtype.kind == "c"
        if complex_sums and not (phi.takes_complex or isinstance(phi, Identity)):
            raise ValueError(
                f"Layer {k} has complex sums, but {name} takes real numbers. Wrap it in "
                "RealImaginary or AmplitudePhase; or, to end in a real classifier, pass "
                "real_output=True to Network.dense (real_part=True to Layer)."
            )
        if isinstance(phi, ComplexActivation) and not complex_sums:
            raise ValueError(
                f"Layer {k} has real sums, but {name} is for complex ones. Pass dtype=complex to "
                "Network.dense (complex weights to Layer), or choose a real activation."
            )
        complex_inputs = complex_sums


def with_learned(phi: Activation, values: dict[str, Any]) -> Activation:
    """A copy of ``phi`` with new values for its learned fields."""
    if values:
        # Not through the constructor, whose checks would refuse the NaN of a diverged run.
        phi = copy.copy(phi)
        vars(phi).update(values)
    return phi


def parameter_count(layer: Layer) -> int:
    inputs, units = layer.w.shape[-2:]
    w, b = (2 if array.dtype.kind == "c" else 1 for array in (layer.w, layer.b))
    return inputs * units * w + units * b + len(layer.activation.learned)


def label(layer: Layer) -> str:
    phi = layer.activation
    stacked = {name: ... for name in phi.learned if np.ndim(getattr(phi, name))}
    label = repr(with_learned(phi, stacked)).replace("Ellipsis", "...")
    return f"{label} of the real part" if layer.real_part else label
