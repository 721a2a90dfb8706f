"""Everything that a network learns, as views of one flat array.

An optimizer can then update the whole network with a few NumPy calls, not a few for each layer.
The weights come first, then the biases, then what the activations learn. A stack has a row for
each network. If any layer is complex so is the array, and real parameters use its real parts.
"""

import copy
import math
from dataclasses import dataclass, field, replace

import numpy as np

from course_nn.arrays import Array
from course_nn.layers import with_learned
from course_nn.network import Network


@dataclass(eq=False, slots=True)
class Slots:
    """One layer's share of a flat array."""

    w: Array
    b: Array
    learned: dict[str, Array] = field(default_factory=dict)

    def arrays(self) -> list[Array]:
        return [self.w, self.b, *self.learned.values()]


def weight_count(network: Network) -> int:
    """How many entries at the start of the flat array are weights."""
    return sum(math.prod(layer.w.shape[-2:]) for layer in network.layers)


def zeros(network: Network) -> Array:
    """A flat array with room for everything that ``network`` learns."""
    rest = sum(layer.b.shape[-1] + len(layer.activation.learned) for layer in network.layers)
    shape, dtype = (*network.stack_shape, weight_count(network) + rest), network.dtype
    # Start on a 64-byte cache line: matrix products are a few percent faster from there.
    memory = np.zeros(math.prod(shape) * dtype.itemsize + 64, np.uint8)
    return np.ndarray(shape, dtype, memory.data, offset=-memory.ctypes.data % 64)


def views(flat: Array, network: Network) -> list[Slots]:
    """Cut ``flat`` into arrays shaped like the parameters of ``network``, without copying."""
    stack, end = network.stack_shape, 0

    def cut(shape: tuple[int, ...], is_complex: bool) -> Array:
        nonlocal end
        start, end = end, end + math.prod(shape[len(stack) :])
        view = flat[..., start:end].reshape(shape)
        return view if is_complex else view.real

    w = [cut(layer.w.shape, layer.w.dtype.kind == "c") for layer in network.layers]
    b = [cut(layer.b.shape, layer.b.dtype.kind == "c") for layer in network.layers]
    one_each = (*stack, 1, 1) if stack else ()
    learned = [
        {name: cut(one_each, is_complex=False) for name in layer.activation.learned}
        for layer in network.layers
    ]
    return list(map(Slots, w, b, learned))


def flatten(network: Network) -> Array:
    """A new flat array that holds the parameters of ``network``."""
    flat = zeros(network)
    for slots, layer in zip(views(flat, network), network.layers, strict=True):
        slots.w[...], slots.b[...] = layer.w, layer.b
        for name, slot in slots.learned.items():
            slot[...] = getattr(layer.activation, name)
    return flat


def attached(flat: Array, network: Network) -> Network:
    """A network like ``network`` that lives in ``flat``, and so changes whenever ``flat`` does."""
    # Not through the constructor, which would copy the views.
    layers = [copy.copy(layer) for layer in network.layers]
    for layer, new in zip(layers, views(flat, network), strict=True):
        vars(layer).update(w=new.w, b=new.b, activation=with_learned(layer.activation, new.learned))
    return Network(layers)


def detached(flat: Array, network: Network) -> Network:
    """A network like ``network`` with its own copy of the values in ``flat``."""
    layers = []
    for layer, new in zip(network.layers, views(flat, network), strict=True):
        learned = {name: v.copy() if v.ndim else v.item() for name, v in new.learned.items()}
        phi = with_learned(layer.activation, learned)
        layers.append(replace(layer, w=new.w, b=new.b, activation=phi))
    return Network(layers)
