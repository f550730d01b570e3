"""Reads the packed arrays of the protocol."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

# This is dozens of times as fast as Python's own.
from pybase64 import b64decode

from .._wire import Json

Arrays = dict[str, NDArray[Any]]
"""Named arrays. Each has an entry for each game, unless its name says that it is of moves."""

_TYPES = {bits: np.dtype(f"<u{bits // 8}") for bits in (8, 16, 32, 64)}


def unpack_all(packed: Json) -> Arrays:
    return {name: _unpack(array) for name, array in packed.items()}


def _unpack(array: Json) -> NDArray[Any]:
    """An array of numbers is a view of its bytes, and so cannot be written to."""
    data = b64decode(array["data"], validate=True)
    shape = array["shape"]
    if array["bits"] > 1:
        return np.ndarray(shape, _TYPES[array["bits"]], data)

    bits_in_entry = math.prod(shape[1:])
    entries = np.ndarray((shape[0], math.ceil(bits_in_entry / 8)), np.uint8, data)
    # Numpy is faster on one long row, which is possible if no entry has spare bits.
    if bits_in_entry % 8 == 0:
        return np.unpackbits(entries, bitorder="little").reshape(shape)
    return np.unpackbits(entries, axis=1, count=bits_in_entry, bitorder="little").reshape(shape)
