"""Waveform inversion. See docs/inversion.md."""

from .run import Inversion, invert
from .settings import Band

__all__ = ["Band", "Inversion", "invert"]
