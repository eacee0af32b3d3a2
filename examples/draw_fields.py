#!/usr/bin/env python3
"""Draws one field of a transport, flow, fd2d or icon run.

A box is cut at its lowest y, and a sphere is seen from the side. COLUMN is a component or a level.

usage: draw_fields.py PICTURE.png FIELDS.h5 NAME [COLUMN]
"""

import sys

import h5py
import numpy as np
from matplotlib.figure import Figure


def draw(picture: str, path: str, name: str, column: int) -> None:
    with h5py.File(path) as file:
        x, y, z = file["coordinates"][:].T
        values = file[name][:]
        cells = file["cells"][:] if "cells" in file else None
        time = file.attrs["time"]
    if cells is not None and values.ndim == 2:
        values = values[:, column]
    peak = np.abs(values).max()
    is_signed = values.min() < -0.1 * peak
    colours = {"cmap": "RdBu_r", "vmin": -peak if is_signed else 0, "vmax": peak}

    figure = Figure((7, 4), layout="constrained")
    axes = figure.add_subplot(aspect="equal", title=f"{name} at t = {time:.3g} s")
    if cells is None:
        x, z = x.reshape(values.shape), z.reshape(values.shape)
        image = axes.pcolormesh(x, z, values, **colours)
    else:
        if cells.shape[1] == 8:
            faces = cells[np.isclose(y[cells[:, 0]], y.min())]
            cells = np.vstack([faces[:, [0, 1, 5]], faces[:, [0, 5, 4]]])
        elif np.ptp(z) == 0:
            z = y
        else:
            is_near = y[cells].mean(axis=1) < 0
            values = values[is_near] if len(values) == len(cells) else values
            cells = cells[is_near]
        shading = "gouraud" if len(values) == len(x) else "flat"
        image = axes.tripcolor(x, z, cells, values, shading=shading, **colours)
    axes.margins(0)
    figure.colorbar(image, shrink=0.8)
    figure.savefig(picture, dpi=80, bbox_inches="tight")


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    draw(sys.argv[1], sys.argv[2], sys.argv[3], int(sys.argv[4]) if len(sys.argv) == 5 else 0)
