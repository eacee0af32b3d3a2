#!/usr/bin/env python3
"""Picks P and S at each station, compares them with ObsPy's TauP, and draws the record section.

usage: arrivals.py SEISMOGRAMS PICTURE.png

A pick is the first peak of the acceleration's envelope that reaches a tenth of the largest: P on
the vertical, and S on the transverse component. It knows nothing of TauP's time. The displacement
will not do, because the near field of so large a source creeps in before S.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from obspy import read_events
from obspy.geodetics import gps2dist_azimuth, locations2degrees
from obspy.signal.filter import envelope
from obspy.taup import TauPyModel
from scipy.signal.windows import tukey

HERE = Path(__file__).parent
SHARE = 0.1


def first_peak(time: np.ndarray, values: np.ndarray) -> float:
    acceleration = np.gradient(np.gradient(values)) * tukey(len(values), 0.1)
    size = envelope(np.pad(acceleration, (0, len(values))))[: len(values)]
    size /= size.max()
    return float(time[np.flatnonzero((size[:-1] > SHARE) & (np.diff(size) < 0))[0]])


def main(folder: Path, picture: Path) -> None:
    event = read_events(HERE / "CMTSOLUTION")[0].preferred_origin()
    prem = TauPyModel("prem")

    def travel_time(phase: str, degrees: float) -> float:
        return float(prem.get_travel_times(event.depth / 1000, degrees, [phase])[0].time)

    figure = Figure((10, 6), layout="constrained")
    panels = dict(zip("PS", figure.subplots(1, 2, sharey=True), strict=True))
    print("station  degrees  P picked  TauP  S picked  TauP")
    for name, network, north, east in np.loadtxt(HERE / "STATIONS", str, usecols=range(4)):
        ends = (event.latitude, event.longitude, float(north), float(east))
        degrees = locations2degrees(*ends)
        back = np.radians(gps2dist_azimuth(*ends, f=0)[2])
        (time, e), (_, n), (_, z) = (
            np.loadtxt(next(folder.glob(f"{network}.{name}.?X{axis}.semd"))).T for axis in "ENZ"
        )
        row = f"{name:<8}{degrees:8.1f}"
        for phase, values in (("P", z), ("S", n * np.sin(back) - e * np.cos(back))):
            pick = first_peak(time, values)
            row += f"{pick:10.0f}{travel_time(phase, degrees):6.0f}"
            curve = degrees + 3 * values / np.abs(values).max()
            panels[phase].plot(time, curve, "k", linewidth=0.8)
            panels[phase].plot(pick, np.interp(pick, time, curve), "C0.")
        panels["S"].annotate(f" {name}", (time[-1], degrees), va="center", fontsize="small")
        print(row)

    distances = np.linspace(29, 88, 20)
    for (phase, axes), title in zip(panels.items(), ("vertical", "transverse"), strict=True):
        times = [travel_time(phase, degrees) for degrees in distances]
        axes.plot(times, distances, "C3", linewidth=1, label=f"{phase} by TauP")
        axes.plot([], [], "C0.", label="picked")
        axes.set(title=f"{title} displacement", xlabel="time after the centroid's (s)")
        axes.set_xlim(0, time[-1])
        axes.legend(loc="upper left", framealpha=1)
    panels["P"].set_ylabel("distance (degrees)")
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
