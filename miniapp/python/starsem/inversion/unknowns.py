"""From the optimiser's vector to a model, and the transpose."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..model import Kernels
from ..simulation import Simulation

WATER_LEVEL = 0.1  # of the Hessian, as a share of its mean


class Unknowns:
    """A vector y has a value for each parameter at each point of the whole mesh, on every rank.

    It stands for the model  m = base * exp(mask * S y),  clipped to the limits. The base is the
    simulation's model as it now is. S smooths both y and the gradient, so it takes 1/√2 of the
    lengths.
    """

    def __init__(
        self,
        sim: Simulation,
        limits: Mapping[str, tuple[Array, Array]],
        mask: Array,
        lengths: tuple[float, float],
    ) -> None:
        self.sim = sim
        self.limits = limits
        self.mask = mask
        self.lengths = [length / np.sqrt(2) for length in lengths]
        self.base = {name: getattr(sim.model, name).copy() for name in limits}
        self.slopes = dict.fromkeys(limits, mask)  # of ln m, by S y

    def bounds(self) -> tuple[Array, Array]:
        """Of y. S averages, so these leave little to clip."""

        def side(index: int) -> Array:
            ratios = [
                np.divide(self.limits[name][index], base, out=np.ones_like(base), where=base > 0)
                for name, base in self.base.items()
            ]
            return np.concatenate([self.sim.gather(np.log(ratio)) for ratio in ratios])

        return side(0), side(1)

    def set_model(self, y: Array) -> None:
        for (name, base), values in zip(
            self.base.items(), np.split(y, len(self.base)), strict=True
        ):
            model = base * np.exp(self.mask * self.sim.smooth(values[self.sim.rows], *self.lengths))
            clipped = np.clip(model, *self.limits[name])
            self.slopes[name] = self.mask * (clipped == model)
            setattr(self.sim.model, name, clipped)

    def gradient(self, kernels: Kernels) -> Array:
        """By y, at the model that was set last."""
        densities = [
            self.sim.smooth(slope * getattr(kernels, name), *self.lengths)
            for name, slope in self.slopes.items()
        ]
        return np.concatenate([self.sim.gather(self.sim.volumes * own) for own in densities])

    def weights(self, kernels: Kernels | None) -> Array:
        """A diagonal that stands for the Hessian by y: the volumes, times that of any kernels."""
        volumes = self.sim.gather(self.sim.volumes)
        if kernels is not None:
            wide = [2 * length for length in self.lengths]
            hessian = np.abs(self.sim.gather(self.sim.smooth(np.abs(kernels.hessian), *wide)))
            # Where no wave passes, the water level keeps noise from being blown up.
            volumes *= hessian / (np.average(hessian, weights=volumes) or 1) + WATER_LEVEL
        return np.tile(volumes / volumes.mean(), len(self.base))
