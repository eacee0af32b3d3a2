from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import InputError

Array: TypeAlias = NDArray[np.float64]


def shaped(values: ArrayLike, shape: tuple[int, ...], what: str, spread: bool = False) -> Array:
    """Contiguous doubles. With `spread`, one number may stand for all."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what}: needs numbers: {error}") from None
    if array.shape != shape and not (spread and array.ndim == 0):
        raise InputError(f"{what}: needs the shape {shape}, but has {array.shape}")
    return np.ascontiguousarray(np.broadcast_to(array, shape))
