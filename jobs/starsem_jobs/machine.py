"""A machine's profile."""

import difflib
import re
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from . import JobsError

PROFILES = Path(__file__).parent / "machines"
FORMAT = 1


@dataclass
class Machine:
    """docs/jobs.md explains the keys."""

    format: int = FORMAT
    queue: str = "slurm"
    cores_per_node: int = 0
    threads_per_core: int = 1
    gpus_per_node: int = 0
    account: str = ""
    partition: str = ""
    time: str = "0:30:00"
    sbatch: list[str] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    setup: list[str] = field(default_factory=list)
    launcher: str = "srun"
    binding: list[str] = field(default_factory=list)
    cpus_near_gpus: list[str] = field(default_factory=list)
    network_gb_per_second: float = 0.0
    network_latency_us: float = 0.0

    @property
    def gpu_cpu_masks(self) -> list[int]:
        def mask(span: str) -> int:
            first, _, last = span.partition("-")
            return (2 << int(last or first)) - (1 << int(first))

        return [sum(map(mask, spans.split(","))) for spans in self.cpus_near_gpus]


def _fits(value: object, default: object) -> bool:
    if isinstance(default, list):
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    if isinstance(default, str):
        return isinstance(value, str)
    is_number = type(value) in (int, type(default))
    return is_number and isinstance(value, int | float) and 0 <= value < float("inf")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise JobsError(f"{path}: {error}") from error


def load_machine(name: str) -> Machine:
    """`name` is a shipped profile's, or the path of a .toml file."""
    shipped = sorted(path.stem for path in PROFILES.glob("*.toml"))
    path = PROFILES / f"{name}.toml" if name in shipped else Path(name)
    if not path.is_file():
        raise JobsError(f"--machine {name}: give a profile's file, or one of {', '.join(shipped)}")
    values = read_toml(path)
    keys = [key.name for key in fields(Machine)]
    for key, value in values.items():
        if key not in keys:
            nearest = difflib.get_close_matches(key, keys, n=1, cutoff=0)[0]
            raise JobsError(f"{path}: {key}: unknown key; did you mean '{nearest}'?")
        default = getattr(Machine(), key)
        if not _fits(value, default):
            raise JobsError(f"{path}: {key}: {value!r} is not of the kind of {default!r}")
    machine = Machine(**values)
    if machine.format > FORMAT:
        raise JobsError(f"{path}: its format is that of a later StarSEM; upgrade")
    if machine.queue not in ("slurm", "none") or machine.launcher not in ("srun", "mpirun"):
        raise JobsError(f"{path}: queue is 'slurm' or 'none', and launcher is 'srun' or 'mpirun'")
    if machine.threads_per_core < 1:
        raise JobsError(f"{path}: threads_per_core: give 1 or more")
    lists = machine.cpus_near_gpus
    are_lists = all(re.fullmatch(r"\d{1,4}(-\d{1,4})?(,\d{1,4}(-\d{1,4})?)*", s) for s in lists)
    if lists and not (are_lists and len(lists) == machine.gpus_per_node):
        raise JobsError(f"{path}: cpus_near_gpus: give a list such as '0-15,64-79' for each GPU")
    return machine
