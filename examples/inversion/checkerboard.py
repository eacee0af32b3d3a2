#!/usr/bin/env python3
"""Recovers a checkerboard of ±5% in vs from 16 earthquakes. It writes to output/."""

import time
from argparse import ArgumentParser
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import starsem
from scipy.interpolate import CubicSpline

CELL, DEPTH = 6000, 8000  # the board has two layers of cells
SOURCE_DEPTH = 7000
VS = 3200
NOISE = 0.02  # times each trace's root mean square


@dataclass
class Size:
    cells: int  # along x and y, with an earthquake under each
    element: float  # its length
    duration: float
    bands: list[starsem.Band]


SIZES = {
    "small": Size(2, 2000, 5, [starsem.Band((0.1, 1.2), 6)]),
    "medium": Size(4, 2000, 8, [starsem.Band((0.1, 0.6), 4), starsem.Band((0.1, 1.2), 8)]),
    "full": Size(4, 1000, 8, [starsem.Band((0.1, 0.6), 4), starsem.Band((0.1, 1.2), 10)]),
}


def case_of(size: Size, element: float) -> dict[str, Any]:
    extent = np.array([size.cells * CELL, size.cells * CELL, DEPTH])
    centres = CELL * (np.arange(size.cells) + 0.5)
    stations = np.arange(1000, extent[0], 2000)
    random = np.random.default_rng(1)
    earthquakes = [
        {
            "position": np.add(centre, random.uniform(-2000, 2000, 2)),
            "depth": SOURCE_DEPTH,
            "moment": dict(zip(["xy", "xz", "yz"], random.normal(0, 1e15, 3), strict=True)),
            "wavelet": {"type": "gaussian", "half_duration": 0.65},
        }
        for centre in product(centres, centres)
    ]
    return {
        "mesh": {
            "origin": [0, 0, -DEPTH],
            "size": extent,
            "elements": np.rint(extent / element).astype(int),
        },
        "material": [{"density": 2700, "vp": 5600, "vs": VS}],
        "boundary": {"absorbing": ["xmin", "xmax", "ymin", "ymax", "zmin"]},
        "time": {"dt": element / 75_000, "start": -2, "duration": size.duration + 2},
        "receiver": [
            {"name": f"XX.S{number}", "position": place, "depth": 0}
            for number, place in enumerate(product(stations, stations))
        ],
        "shot": [{"name": f"event{n}", "source": [own]} for n, own in enumerate(earthquakes)],
    }


def checkerboard(points: Any) -> Any:
    return 0.05 * np.sin(np.pi * points / [CELL, CELL, DEPTH / 2]).prod(axis=1)


def record(size: Size, folder: Path, **workers: Any) -> None:
    """On a finer mesh, with noise, as miniSEED of the velocity at 10 Hz."""

    def write() -> None:
        random = np.random.default_rng(2)
        folder.mkdir(parents=True, exist_ok=True)
        for shot, traces in zip(earth.shots, seismograms, strict=True):
            times = np.arange(traces.times[0] + 0.03, traces.times[-1], 0.1)
            velocity = CubicSpline(traces.times, traces.velocity, axis=2)(times)
            velocity += random.normal(0, NOISE * velocity.std(2, keepdims=True), velocity.shape)
            stream = replace(traces, times=times, dt=0.1, velocity=velocity).to_obspy("velocity")
            stream.write(folder / f"{shot.name}.mseed", format="MSEED")

    with starsem.Simulation(case_of(size, size.element / 1.5), **workers) as earth:
        earth.model.vs *= 1 + checkerboard(earth.points)
        seismograms = earth.forward(earth.shots)
        earth.on_root(write)


def correlation(sim: starsem.Simulation, size: Size) -> float:
    """Where rays pass: under the stations, and above the earthquakes."""
    x, y, z = sim.points.T
    middle = size.cells * CELL / 2
    is_crossed = (np.maximum(abs(x - middle), abs(y - middle)) < middle - 1000) & (
        z > -SOURCE_DEPTH
    )
    both = [sim.gather(own) for own in (sim.model.vs / VS - 1, checkerboard(sim.points))]
    covariance = np.cov(both, aweights=sim.gather(sim.volumes * is_crossed))
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", choices=SIZES, default="full")
    parser.add_argument("--cpus", type=int, help="CPU workers of each rank")
    options = parser.parse_args()
    size = SIZES[options.size]
    began = time.perf_counter()

    record(size, Path("output/data"), cpus=options.cpus)
    sim = starsem.Simulation(case_of(size, size.element), cpus=options.cpus)
    result = starsem.invert(
        sim,
        "output/data",
        quantity="velocity",
        bands=size.bands,
        bounds={"vs": (0.9 * VS, 1.1 * VS)},
        smoothing=(1000, 700),
        kernel_every=3,
        output="output/inversion",
    )

    likeness = correlation(sim, size)
    if sim.rank == 0:
        print(f"time: {time.perf_counter() - began:.0f} s")
        print(f"fall of the misfit: {1 - result.after / result.before:.1%}")
        print(f"correlation with the truth: {likeness:.3f}")
