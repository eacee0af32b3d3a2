"""The command `starsem-invert`, which takes an inversion's settings from a TOML file."""

import sys
import tomllib
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._core import InputError, NumericalError, __version__, launched_rank
from ..simulation import Simulation
from .run import invert
from .settings import Band

Kinds = Mapping[str, tuple[type, ...]]

NUMBER = (int, float)
COMMON_KEYS: Kinds = {"iterations": (int,), "smoothing": (*NUMBER, list), "misfit": (str,)}
BAND_KEYS: Kinds = {"frequencies": (list,), **COMMON_KEYS}
KEYS: Kinds = {
    "case": (str,),
    "observed": (str,),
    "parameters": (list,),
    "bounds": (dict,),
    "band": (list,),
    **COMMON_KEYS,
    "source_mask": NUMBER,
    "receiver_mask": NUMBER,
    "precondition": (bool,),
    "kernel_every": (int,),
}
KIND_NAMES = {
    int: "a whole number",
    float: "a decimal one",
    str: "text",
    list: "a list",
    dict: "a table",
    bool: "true or false",
}
STATUSES = {InputError: 2, NumericalError: 3}


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "starsem-invert",
        description="Fits a case's model to its data. A second call goes on where it stopped.",
    )
    add = parser.add_argument
    add("settings", type=Path, help="the inversion's TOML file")
    add("--output", default="inversion", metavar="DIR", help="for the results (inversion)")
    add("--overwrite", action="store_true", help="start afresh in a folder that has an inversion")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change a key of the case")
    add("--cpus", type=int, metavar="N", help="CPU workers of each rank")
    add("--gpus", type=int, metavar="N", help="GPUs of each rank")
    add("--blocks", type=int, metavar="N", help="into which the mesh is cut")
    add("--precision", choices=["fp32", "fp64"], default="fp32", help="of the waves (fp32)")
    add("--deterministic", action="store_true", help="give the same bits in every run")
    add("--quiet", action="store_true", help="show no progress")
    add("--version", action="version", version=f"%(prog)s {__version__}")
    return parser


def _checked(table: object, kinds: Kinds, place: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"{place}: must be a table")
    for key, value in table.items():
        if key not in kinds:
            raise InputError(f"{place}: '{key}' is not a key; choose from {', '.join(kinds)}")
        if type(value) not in kinds[key]:
            wanted = " or ".join(KIND_NAMES[kind] for kind in kinds[key])
            raise InputError(f"{place}: {key} must be {wanted}")
    return table


def read_settings(path: Path) -> dict[str, Any]:
    """The arguments of `invert`, and the case. Paths start at the file's folder."""
    try:
        settings = _checked(tomllib.loads(path.read_text(encoding="utf-8-sig")), KEYS, str(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not valid TOML in UTF-8: {error}") from None
    if "case" not in settings:
        raise InputError(f"{path}: needs the key 'case', with the path of the case")
    for key in settings.keys() & {"case", "observed"}:
        settings[key] = path.parent / settings[key]
    bands = enumerate(settings.pop("band", [{}]))
    settings["bands"] = [Band(**_checked(b, BAND_KEYS, f"{path}: band[{i}]")) for i, b in bands]
    return settings


def _run(options: Namespace) -> None:
    settings = read_settings(options.settings)
    workers = {
        key: vars(options)[key] for key in ("cpus", "gpus", "blocks", "precision", "deterministic")
    }
    with Simulation(
        settings.pop("case"), options.set, progress=not options.quiet, **workers
    ) as sim:
        result = invert(sim, output=options.output, overwrite=options.overwrite, **settings)
        if sim.rank == 0:
            print(f"The misfit went from {result.before:.5e} to {result.after:.5e}.")
            print(f"The report is {result.report}")


def main() -> int:
    options = _parser().parse_args()
    warnings.showwarning = lambda text, *_: print(
        f"starsem-invert: warning: {text}", file=sys.stderr
    )
    try:
        _run(options)
    except KeyboardInterrupt:
        return 130
    except (InputError, RuntimeError, OSError) as error:
        if launched_rank() == 0:
            print(f"starsem-invert: error: {error}", file=sys.stderr)
        return STATUSES.get(type(error), 1)
    return 0
