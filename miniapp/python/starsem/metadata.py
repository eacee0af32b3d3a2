"""Stations from StationXML and events from QuakeML, through ObsPy.

Both are written as the files that a case reads, so the command line can use them too. Under MPI all
ranks may write them, since each file appears whole.
"""

from collections import Counter
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starsem_jobs.study import write_whole

from ._core import InputError

if TYPE_CHECKING:
    from obspy import Catalog, Inventory, UTCDateTime
    from obspy.core.event import Event

DYNE_CENTIMETRES = 1e7  # in a newton metre


def _read(given: Any, reader: Any) -> Any:
    """ObsPy would take a name for a pattern, or for an address to fetch."""
    if not isinstance(given, str | PathLike):
        return given
    try:
        with Path(given).open("rb") as file:
            return reader(file)
    except OSError as error:
        raise InputError(f"{given}: cannot be read: {error.strerror}") from None
    except (TypeError, IndexError):  # the second for an empty catalogue
        raise InputError(f"{given}: ObsPy does not know its format") from None


def read_inventory(inventory: "Inventory | str | PathLike[str] | None") -> "Inventory | None":
    if inventory is None:
        return None
    import obspy

    return _read(inventory, obspy.read_inventory)


def stations_from_stationxml(
    inventory: "Inventory | str | PathLike[str]",
    file: str | PathLike[str],
    time: "UTCDateTime | None" = None,
) -> list[dict[str, Any]]:
    """Writes a STATIONS file, and returns the case's `receiver` that reads it.

    `time` chooses among the epochs of a station that has moved. `Inventory.select` chooses others.
    """
    places: dict[str, set[tuple[float, ...]]] = {}
    for network in read_inventory(inventory) or []:
        for station in network:
            if not station.is_active(time):
                continue
            depths = {float(own.depth or 0) for own in station if own.is_active(time)} or {0.0}
            where = (float(station.latitude), float(station.longitude), float(station.elevation))
            own = places.setdefault(f"{station.code} {network.code}", set())
            own.update((*where, depth) for depth in depths)
    if not places:
        raise InputError("the inventory has no station" + (f" at {time}" if time else ""))
    for name, own in places.items():
        if len({(latitude, longitude, depth) for latitude, longitude, _, depth in own}) > 1:
            raise InputError(
                f"the inventory has station {'.'.join(name.split()[::-1])} at several places or "
                "depths; give a time, or select a location"
            )
    lines = [" ".join([name, *map(repr, min(own))]) + "\n" for name, own in places.items()]
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    write_whole(Path(file), "".join(lines).encode())
    return [{"file": str(Path(file).absolute())}]


def _cmtsolution(event: "Event") -> tuple[str, str]:
    """A name from its time, and the text. The time 0 is that of the centroid."""
    mechanisms = [event.preferred_focal_mechanism(), *event.focal_mechanisms]
    moments = [own.moment_tensor for own in mechanisms if own and own.moment_tensor]
    moment = next((own for own in moments if own.tensor), None)
    if moment is None or not event.origins:
        raise InputError(f"the event {event.resource_id} needs an origin and a moment tensor")
    centroids = [own for own in event.origins if own.resource_id == moment.derived_origin_id]
    origin = next(filter(None, [*centroids, event.preferred_origin(), *event.origins]))
    tensor = {f"M{ij}": moment.tensor[f"m_{ij}"] for ij in ("rr", "tt", "pp", "rt", "rp", "tp")}
    if None in (origin.time, origin.latitude, origin.longitude, origin.depth, *tensor.values()):
        raise InputError(
            f"the event {event.resource_id} lacks its time, place or part of its tensor"
        )
    name = origin.time.strftime("%Y%m%d-%H%M%S")
    function = moment.source_time_function
    numbers = {
        "time shift": 0,
        "half duration": ((function and function.duration) or 0) / 2,
        "latitude": origin.latitude,
        "longitude": origin.longitude,
        "depth": origin.depth / 1000,
        **{label: DYNE_CENTIMETRES * value for label, value in tensor.items()},
    }
    place = f"{origin.latitude:.4f} {origin.longitude:.4f} {origin.depth / 1000:.1f}"
    lines = [
        f" PDE {origin.time.strftime('%Y %m %d %H %M %S.%f')} {place} 0.0 0.0 {name}",
        f"event name: {name}",
        *(f"{label}: {float(value)!r}" for label, value in numbers.items()),
    ]
    return name, "\n".join(lines) + "\n"


def shots_from_quakeml(
    catalog: "Catalog | str | PathLike[str]", folder: str | PathLike[str]
) -> list[dict[str, Any]]:
    """Writes a CMTSOLUTION file for each event, and returns the case's `shot` that reads them."""
    import obspy

    events = [_cmtsolution(event) for event in _read(catalog, obspy.read_events)]
    if not events:
        raise InputError("the catalogue has no event")
    Path(folder).mkdir(parents=True, exist_ok=True)
    uses: Counter[str] = Counter()
    shots = []
    for time, text in events:
        uses[time] += 1
        name = time if uses[time] == 1 else f"{time}-{uses[time]}"
        file = Path(folder, f"CMTSOLUTION_{name}").absolute()
        write_whole(file, text.encode())
        shots.append({"name": name, "source": [{"file": str(file)}]})
    return shots
