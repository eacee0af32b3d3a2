"""Computed traces, and recordings from ObsPy."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ._core import QUANTITIES, InputError, band_code
from .arrays import Array
from .shots import Shot

if TYPE_CHECKING:
    from obspy import Inventory, Stream, Trace

# What ObsPy's log says of a trace that no longer measures what it did.
CHANGES_OF_QUANTITY = ("differentiate(", "integrate(", "remove_response(", "simulate(")
SAC_QUANTITIES = {6: "displacement", 7: "velocity", 8: "acceleration"}


@dataclass
class Seismograms:
    """The traces of one shot. An array goes by receiver, by component, and then by time."""

    names: list[str]
    times: Array
    dt: float
    date: float
    """Of the time 0, in seconds since 1970."""
    displacement: Array
    velocity: Array
    acceleration: Array
    pressure: Array
    """It has no components."""
    strain: Array
    """xx, yy, zz, yz, xz and xy."""

    @classmethod
    def of(cls, shot: Shot, channels: Array, times: Array, dt: float) -> Self:
        """From the module's one array."""
        parts = np.split(channels.transpose(0, 2, 1), [3, 6, 9, 15], axis=1)
        u, v, a, strain, pressure = map(np.ascontiguousarray, parts)
        names = [receiver.name for receiver in shot.receivers]
        return cls(names, times, dt, shot.date, u, v, a, pressure[:, 0], strain)

    def recordings(self, quantity: str) -> list[dict[str, Any]]:
        if quantity not in QUANTITIES:
            raise InputError(f"{quantity!r} is not known; choose from {', '.join(QUANTITIES)}")
        letters = "P" if quantity == "pressure" else "ENZ"
        shape = (len(self.names), len(letters), len(self.times))
        common = {"dt": self.dt, "start": float(self.times[0]), "quantity": quantity}
        return [
            {
                "station": name,
                "channel": f"{band_code(self.dt)}X{letter}",
                "samples": samples,
                **common,
            }
            for name, components in zip(
                self.names, getattr(self, quantity).reshape(shape), strict=True
            )
            for letter, samples in zip(letters, components, strict=True)
        ]

    def to_obspy(self, quantity: str = "displacement") -> "Stream":
        """In SI units. The components are E, N and Z, which in a box are x, y and z."""
        from obspy import Stream, Trace, UTCDateTime

        stream = Stream()
        for own in self.recordings(quantity):
            network, _, station = own["station"].partition(".")
            header = {"network": network, "station": station, "channel": own["channel"]}
            timing = {"delta": self.dt, "starttime": UTCDateTime(self.date) + own["start"]}
            stream += Trace(own["samples"].copy(), header | timing | {"quantity": quantity})
        return stream


@dataclass
class Comparison:
    """What a misfit sees of one shot. An array goes by trace, and then by time.

    Both sides are on the run's steps, and have been through the same filters.
    """

    shot: str
    ids: list[str]
    """NET.STA.CHA"""
    times: Array
    dt: float
    synthetic: Array
    observed: Array
    weights: Array
    """The sum of a trace's windows, or else 1; and 0 where nothing was recorded."""
    misfit: float = 0


def _quantity_of(trace: "Trace") -> str | None:
    log = "".join(trace.stats.get("processing", []))
    if any(change in log for change in CHANGES_OF_QUANTITY):
        return None
    own: str | None = trace.stats.get("quantity")
    return own or SAC_QUANTITIES.get(trace.stats.get("sac", {}).get("idep"))


def _rotated_sensors(stream: "Stream") -> set[str]:
    """ObsPy's rotation to Z, N and E renames channels, and leaves their SAC headers alone."""

    def is_renamed(trace: "Trace") -> bool:
        new = trace.id[-1]
        old = trace.stats.get("sac", {}).get("kcmpnm", new).strip()[-1:]
        # R and T are made from N and E, and that step leaves Z as it is.
        return new in "ZNERT" and old not in {"R": ("R", "N"), "T": ("T", "E")}.get(new, (new,))

    return {trace.id[:-1] for trace in stream if is_renamed(trace)}


def _orientation_of(
    trace: "Trace", inventory: "Inventory | None", rotated: set[str]
) -> tuple[float, float] | None:
    if trace.id[:-1] in rotated:
        return None
    network, station, location, channel = (
        trace.stats[key] for key in ("network", "station", "location", "channel")
    )
    if inventory is not None:
        found = inventory.select(network, station, location, channel, trace.stats.starttime)
        for own in (own for net in found for site in net for own in site):
            if own.azimuth is not None and own.dip is not None:
                return float(own.azimuth), float(own.dip)
    header = trace.stats.get("sac", {})
    if "cmpaz" in header and "cmpinc" in header:
        return float(header["cmpaz"]), float(header["cmpinc"]) - 90
    return None


def recordings_of(stream: "Stream", inventory: "Inventory | None") -> list[dict[str, Any]]:
    """The gaps of a merged trace become NaN. A station's log, which is text, is left out."""
    rotated = _rotated_sensors(stream)
    return [
        {
            "station": f"{trace.stats.network}.{trace.stats.station}",
            "location": trace.stats.location,
            "channel": trace.stats.channel,
            "dt": float(trace.stats.delta),
            "date": trace.stats.starttime.timestamp,
            "samples": np.ma.filled(trace.data.astype(np.float64), np.nan),
            "quantity": _quantity_of(trace),
            "orientation": _orientation_of(trace, inventory, rotated),
        }
        for trace in stream
        if trace.data.dtype.kind != "S"
    ]
