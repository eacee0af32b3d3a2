"""An inversion's page: the misfit by iteration, slices of the model, and some traces."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from starsem_jobs import JobsError
from starsem_jobs.reports.page import Page
from starsem_jobs.reports.plots import Slice

from .._core import InputError
from ..arrays import Array
from ..traces import Comparison
from .settings import Stage

DPI = 100
MOST_TRACES = 8
UNITS = {"density": "kg/m³", "vp": "m/s", "vs": "m/s"}


def _band_text(stage: Stage) -> str:
    return "{:g} to {:g} Hz".format(*stage.frequencies) if stage.frequencies else "the case's"


def _misfit_figure(stages: Sequence[Stage], misfits: Sequence[Sequence[float]]) -> Figure:
    figure = Figure((12, 3.5), layout="constrained")
    axes = figure.add_subplot(xlabel="iteration", ylabel="share of the band's first misfit")
    done = 0
    for stage, values in zip(stages, misfits, strict=True):
        shares = np.divide(values, values[0] or 1)
        axes.plot(done + np.arange(len(values)), shares, "o-", label=_band_text(stage))
        done += len(values) - 1
    if min(map(min, misfits)) > 0:
        axes.set_yscale("log")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(title="band", frameon=False)
    return figure


def _model_figure(name: str, points: Array, start: Array, final: Array) -> Figure:
    """A horizontal and a vertical slice, through the largest change."""
    change = 100 * (np.divide(final, start, out=np.ones_like(start), where=start > 0) - 1)
    limit = np.abs(change).max() or 1
    x = points / 1000
    figure = Figure((12, 8), layout="constrained")
    for row, (normal, up) in enumerate([(2, 1), (1, 2)]):
        plane = Slice(x, normal, up, x[np.abs(change).argmax(), normal])
        axes = figure.add_subplot(2, 2, 2 * row + 1)
        plane.draw(axes, f"{name} ({UNITS[name]})", plane.of(final), cmap="viridis")
        axes = figure.add_subplot(2, 2, 2 * row + 2)
        plane.draw(axes, "its change (%)", plane.of(change), cmap="RdBu", vmin=-limit, vmax=limit)
    return figure


def _trace_figure(before: Sequence[Comparison], after: Sequence[Comparison]) -> Figure:
    """Traces that are spread evenly over the shots and their lists."""
    pairs = zip(before, after, strict=True)
    traces = [(old, new, row) for old, new in pairs for row in range(len(new.ids))]
    shown = np.unique(np.linspace(0, len(traces) - 1, MOST_TRACES).round().astype(int))
    figure = Figure((12, 0.8 + 1.3 * len(shown)), layout="constrained")
    for place, (old, new, row) in enumerate(traces[i] for i in shown):
        axes = figure.add_subplot(len(shown), 1, place + 1)
        axes.plot(new.times, new.observed[row], "k", linewidth=1.5, label="observed")
        axes.plot(old.times, old.synthetic[row], "C0--", linewidth=1, label="before")
        axes.plot(new.times, new.synthetic[row], "C3", linewidth=1, label="after")
        title = f"{new.shot} {new.ids[row]}"
        axes.set_title(title, loc="right", fontsize="medium", parse_math=False)
        axes.margins(x=0)
    figure.axes[0].legend(loc="upper left", ncols=3, frameon=False)
    figure.axes[-1].set_xlabel("time (s)")
    return figure


def write_report(
    folder: Path,
    stages: Sequence[Stage],
    misfits: Sequence[Sequence[float]],
    points: Array,
    models: Mapping[str, tuple[Array, Array]],
    before: Sequence[Comparison],
    after: Sequence[Comparison],
) -> None:
    """`models` has each parameter's first and last values, at those points."""
    page = Page(folder)
    page.text("h1", f"An inversion of {len(after)} shots for {', '.join(models)}")
    page.table(
        [
            {
                "band": _band_text(stage),
                "smoothing (m)": "{:g} horizontally, {:g} vertically".format(*stage.smoothing),
                "iterations": len(values) - 1,
                "first misfit": f"{values[0]:.4e}",
                "last misfit": f"{values[-1]:.4e}",
            }
            for stage, values in zip(stages, misfits, strict=True)
        ]
    )
    page.figure("The misfit by iteration", "misfit", _misfit_figure(stages, misfits), DPI)
    for name, (start, final) in models.items():
        page.figure(f"The final {name}", name, _model_figure(name, points, start, final), DPI)
    page.figure(
        "Traces before and after, in the last band", "traces", _trace_figure(before, after), DPI
    )
    page.table(
        [
            {"shot": new.shot, "before": f"{old.misfit:.4e}", "after": f"{new.misfit:.4e}"}
            for old, new in zip(before, after, strict=True)
        ],
        folded_under="Each shot's misfit in the last band",
    )
    try:
        page.save()
    except JobsError as error:
        raise InputError(str(error)) from None
