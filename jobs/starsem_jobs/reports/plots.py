"""The figures of a report."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..outcomes import Outcome
from ..study import Study
from .results import Measure

MOST_STATIONS = 12
AXIS_LABELS = {
    "nodes": "nodes",
    "ranks": "ranks",
    "gpus": "GPUs",
    "cpus": "CPU workers per rank",
    "blocks": "blocks",
}
MOST_TICKS = 8

matplotlib.rcParams.update(
    {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
)


Quantity = Callable[[Measure, float], float]


def _curves(axes: Axes, measures: list[Measure], value: Quantity) -> None:
    """At the median cost, with bars from the lowest repeat to the highest, and their ideals."""
    curves: dict[tuple[str, bool], list[Measure]] = {}
    for m in measures:
        curves.setdefault((m.series, "rehearsal" in m.middle), []).append(m)
    names = list(dict.fromkeys(m.series for m in measures))
    for number, ((series, is_rehearsal), own) in enumerate(curves.items()):
        counts = [m.count for m in own]
        values = np.array([[value(m, cost) for cost in m.costs] for m in own]).T
        axes.errorbar(
            counts,
            values[0],
            [values[0] - values.min(axis=0), values.max(axis=0) - values[0]],
            fmt="s:" if is_rehearsal else "o-",
            color=f"C{names.index(series)}",
            markerfacecolor="none" if is_rehearsal else None,
            capsize=3,
            # Matplotlib would hide a label that starts with an underscore.
            label=f" {series}" + (" (rehearsal)" if is_rehearsal else ""),
        )
        if own[0].adds_workers:
            ideal = [value(m, m.base_cost / m.ideal) for m in own]
            axes.plot(counts, ideal, "--", color="gray", label=None if number else " ideal")


def scaling_figure(study: Study, measures: list[Measure], outcomes: list[Outcome]) -> Figure:
    kind, axis = study.kind, study.axis
    figure = Figure((12, 3.8), layout="constrained")
    panels: dict[str, Quantity] = {
        "time per step (ms)": Measure.step_ms,
        "speed-up" if kind == "strong" else "scaled speed-up": Measure.speedup,
        "efficiency (%)": Measure.efficiency,
    }
    if axis == "blocks":
        del panels["efficiency (%)"]
    counts = sorted({o.point.count for o in outcomes} | {m.count for m in measures})
    counts = counts[:: -(-len(counts) // MOST_TICKS)]
    failed = sorted({o.point.count for o in outcomes if o.state == "failed"})
    for panel, (label, value) in enumerate(panels.items()):
        axes = figure.add_subplot(1, len(panels), panel + 1, xlabel=AXIS_LABELS[axis], ylabel=label)
        _curves(axes, measures, value)
        if failed:
            axes.plot(
                failed,
                [0.04] * len(failed),
                "x",
                color="red",
                label=" failed",
                transform=axes.get_xaxis_transform(),
            )
        axes.set_xscale("log")
        axes.set_xticks(counts, [str(count) for count in counts])
        if axis != "blocks" and (panel == 1 or (panel == 0 and kind == "strong")):
            axes.set_yscale("log", base=2)
            axes.yaxis.set_major_formatter("{x:g}")
        else:
            axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
        axes.minorticks_off()
    figure.axes[1].legend(frameon=False)
    return figure


def _share_figure(bars: dict[str, dict[str, float]], colours: dict[str, str | None]) -> Figure:
    """A bar for each label, divided among the parts that `colours` lists."""
    figure = Figure((12, 1.7 + 0.3 * len(bars)), layout="constrained")
    axes = figure.add_subplot(xlabel="share of the workers' time (%)", xlim=(0, 100))
    left = np.zeros(len(bars))
    for part, colour in colours.items():
        widths = [bar.get(part, 0) for bar in bars.values()]
        axes.barh(list(bars), widths, left=left, label=part, color=colour)
        left += widths
    axes.invert_yaxis()
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, frameon=False)
    return figure


def task_figure(bars: dict[str, dict[str, float]]) -> Figure:
    tasks = sorted({task for bar in bars.values() for task in bar}, key=lambda t: (t == "idle", t))
    return _share_figure(bars, {task: "0.85" if task == "idle" else None for task in tasks})


def balance_figure(bars: dict[str, dict[str, float]]) -> Figure:
    return _share_figure(
        bars, {"compute": "0.85", "imbalance": "C1", "messages": "C0", "overhead": "C3"}
    )


def seismogram_figure(folder: Path) -> Figure | None:
    """The first field that was written, at the first stations."""
    files = next(filter(None, (sorted(folder.glob(f"*.sem{f}")) for f in "dvap")), [])
    stations = list(dict.fromkeys(path.name.rsplit(".", 2)[0] for path in files))
    if not stations:
        return None
    units = {
        "d": "displacement (m)",
        "v": "velocity (m/s)",
        "a": "acceleration (m/s²)",
        "p": "pressure (Pa)",
    }
    shown = stations[:MOST_STATIONS]
    figure = Figure((12, 0.8 + 1.4 * len(shown)), layout="constrained")
    for row, station in enumerate(shown):
        axes = figure.add_subplot(len(shown), 1, row + 1)
        for path in files:
            if path.name.startswith(station + "."):
                time, values = np.loadtxt(path, ndmin=2).T
                axes.plot(time, values, linewidth=1, label=path.stem[-1])
        axes.set_title(station, loc="right", fontsize="medium")
        axes.margins(x=0)
    figure.axes[0].legend(loc="upper left", ncols=3, frameon=False)
    figure.axes[-1].set_xlabel("time (s)")
    figure.supylabel(units[files[0].suffix[-1]], fontsize="medium")
    if len(shown) < len(stations):
        figure.suptitle(f"the first {len(shown)} of {len(stations)} stations")
    return figure


class Slice:
    """The points x, in km, of the plane nearest to a level. A drawing has x across and `up` up."""

    def __init__(self, x: Any, normal: int, up: int, level: float) -> None:
        level = x[np.abs(x[:, normal] - level).argmin(), normal]
        distance = np.abs(x[:, normal] - level)
        # A box has a whole plane of points there. Other meshes take a thin slab.
        fewest = int(len(x) ** (2 / 3) / 4)
        self.rows = np.flatnonzero(distance <= np.partition(distance, fewest)[fewest] + 1e-6)
        self.points, node = np.unique(
            x[self.rows][:, [0, up]].round(9), axis=0, return_inverse=True
        )
        self.node = node.ravel()
        self.place = f"{'xyz'[normal]} = {level:.3g} km"
        self.up = "xyz"[up]

    def of(self, values: Any) -> Any:
        """From a value at each x to their means at each of its own points."""
        return np.bincount(self.node, values[self.rows]) / np.bincount(self.node)

    def draw(self, axes: Axes, name: str, values: Any, **colours: Any) -> None:
        axes.set(aspect="equal", xlabel="x (km)", ylabel=f"{self.up} (km)")
        axes.set_title(f"{name}, at {self.place}", fontsize="medium")
        image = axes.tripcolor(*self.points.T, values, shading="gouraud", **colours)
        axes.margins(0)
        axes.figure.colorbar(image, shrink=0.7)


def kernel_figure(path: Path) -> Figure:
    """A vertical and a horizontal slice, through the weighted middle of the speeds' kernels."""
    figure = Figure((12, 7), layout="constrained")
    with h5py.File(path) as file:
        x = file["coordinates"][:] / 1000
        weights = file["weights"][:] * (np.abs(file["beta"][:]) + np.abs(file["alpha"][:]))
        centre = np.average(x, axis=0, weights=weights if weights.any() else None)
        for row, (normal, up) in enumerate([(1, 2), (2, 1)]):
            plane = Slice(x, normal, up, centre[normal])
            for column, name in enumerate(["rhop", "alpha", "beta"]):
                values = plane.of(file[name][:])
                limit = np.percentile(np.abs(values), 98) or 1
                axes = figure.add_subplot(2, 3, 3 * row + column + 1)
                plane.draw(axes, name, values, cmap="RdBu", vmin=-limit, vmax=limit)
    return figure
