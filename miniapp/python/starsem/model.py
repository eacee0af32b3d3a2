"""Values at a simulation's points."""

from dataclasses import dataclass

from .arrays import Array


@dataclass(slots=True, eq=False)
class Model:
    """A value for each of a simulation's points."""

    density: Array
    vp: Array
    vs: Array

    def copy(self) -> "Model":
        return Model(self.density.copy(), self.vp.copy(), self.vs.copy())


@dataclass(slots=True, eq=False)
class Kernels:
    """δmisfit = Σ volume · kernel · δln value, over the points of all ranks."""

    density: Array
    vp: Array
    vs: Array
    hessian: Array
    """An approximate one, which can be negative."""
