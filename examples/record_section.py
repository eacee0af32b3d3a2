#!/usr/bin/env python3
"""Draws seismograms one above another, each station to its own scale.

usage: record_section.py PICTURE.png FILE...
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure


def draw(picture: Path, files: list[Path]) -> None:
    stations: dict[str, list[Path]] = {}
    for path in files:
        stations.setdefault(path.name.rsplit(".", 2)[0], []).append(path)
    figure = Figure((8, 4.5), layout="constrained")
    axes = figure.add_subplot(xlabel="time (s)")
    for row, paths in enumerate(stations.values()):
        traces = [np.loadtxt(path).T for path in paths]
        peak = max(np.abs(values).max() for _, values in traces)
        for colour, (path, (time, values)) in enumerate(zip(paths, traces, strict=True)):
            label = path.name.split(".", 2)[2] if row == 0 else None
            axes.plot(time, 0.7 * values / peak - row, f"C{colour}", linewidth=1, label=label)
    axes.set_yticks(-np.arange(len(stations)), list(stations))
    axes.margins(x=0)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False)
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    draw(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
