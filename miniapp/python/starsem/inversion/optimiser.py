"""L-BFGS with bounds, from SciPy."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array

FIRST_STEP = 0.02  # the largest change of an unknown in the first trial
MOST_TRIALS = 8  # of one line search


@dataclass
class Evaluation:
    misfit: float
    gradient: Array
    weights: Array  # the diagonal that stands for the Hessian; empty but at the start
    kernel_every: int  # as it was computed, and as the next will be


def minimise(
    evaluate: Callable[[Array], Evaluation | None],
    bounds: tuple[Array, Array],
    iterations: int,
    report: Callable[[float], None],
) -> Array:
    """Starts from zeros, and reports the misfit there and after each iteration.

    `evaluate` gives None for a vector that cannot be run, and the line search then steps back. The
    same evaluations lead to the same next vector, which is how an inversion goes on.
    """
    from scipy.optimize import Bounds, minimize

    lower, upper = bounds
    start = evaluate(np.zeros_like(lower))
    assert start is not None
    report(start.misfit)
    if not start.gradient.any():
        return np.zeros_like(lower)

    # SciPy's unknowns are y/scales, and its first trial is a whole step against its gradient.
    scales = 1 / np.sqrt(start.weights)
    factor = FIRST_STEP / np.abs(start.gradient / start.weights).max()
    latest: Evaluation | None = start

    def scaled(x: Array) -> tuple[float, Array]:
        nonlocal latest
        latest = evaluate(scales * x) if x.any() else start
        if latest is None:
            return factor * (start.misfit + abs(start.misfit)) + 1, np.zeros_like(x)
        return factor * latest.misfit, factor * scales * latest.gradient

    def accept(_x: Array) -> None:
        if latest is not None:
            report(latest.misfit)

    result = minimize(
        scaled,
        np.zeros_like(lower),
        method="L-BFGS-B",
        jac=True,
        bounds=Bounds(lower / scales, upper / scales),
        callback=accept,
        options={"maxiter": iterations, "maxls": MOST_TRIALS, "ftol": 0, "gtol": 0},
    )
    return scales * result.x
