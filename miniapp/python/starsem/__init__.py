"""Seismic waves, their gradients, and waveform inversion. See docs/python.md."""

from ._core import InputError, NumericalError, __version__
from .inversion import Band, Inversion, invert
from .metadata import shots_from_quakeml, stations_from_stationxml
from .model import Kernels, Model
from .shots import Receiver, Shot, Source, Window
from .simulation import Simulation
from .traces import Comparison, Seismograms

__all__ = [
    "Band",
    "Comparison",
    "InputError",
    "Inversion",
    "Kernels",
    "Model",
    "NumericalError",
    "Receiver",
    "Seismograms",
    "Shot",
    "Simulation",
    "Source",
    "Window",
    "__version__",
    "invert",
    "shots_from_quakeml",
    "stations_from_stationxml",
]
