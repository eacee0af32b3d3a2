"""Values at a simulation's points."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array


@dataclass(slots=True, eq=False)
class Model:
    """A value for each of a simulation's points."""

    density: Array
    vp: Array
    vs: Array

    def copy(self) -> "Model":
        return Model(*map(np.array, (self.density, self.vp, self.vs)))


@dataclass(slots=True, eq=False)
class Kernels:
    """δmisfit = Σ volume · kernel · δln value, over the points of all ranks."""

    density: Array
    vp: Array
    vs: Array
    hessian: Array
    """An approximate one, which can be negative."""
