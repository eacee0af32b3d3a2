"""A study's folder: study.json, and a folder for each job."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from . import JobsError

FORMAT = 1


@dataclass(frozen=True)
class Point:
    name: str
    series: str
    count: int
    repeat: int


@dataclass
class Study:
    kind: str
    axis: str
    machine: str
    arguments: list[str]
    fixed: dict[str, int]
    points: list[Point] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        draft = folder / "study.json.draft"
        draft.write_text(json.dumps({"format": FORMAT} | asdict(self), indent=1) + "\n")
        draft.replace(folder / "study.json")


def read_json(path: Path) -> dict[str, Any]:
    try:
        values: dict[str, Any] = json.loads(path.read_text())
        is_later = values["format"] > FORMAT
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise JobsError(f"{path}: cannot be read: {error}") from error
    if is_later:
        raise JobsError(f"{path}: its format is that of a later StarSEM; upgrade")
    return values


def load_study(folder: Path) -> Study:
    values = read_json(folder / "study.json")
    del values["format"]
    return Study(**values | {"points": [Point(**point) for point in values["points"]]})


def extend_study(folder: Path, wanted: Study) -> Study:
    """Adds the wanted points to the study in the folder, if it has one."""
    if not (folder / "study.json").exists():
        return wanted
    study = load_study(folder)
    for key in ("kind", "axis", "machine", "arguments", "fixed"):
        if getattr(study, key) != getattr(wanted, key):
            raise JobsError(
                f"{folder}: holds another study, with {key} {getattr(study, key)}; "
                "choose another --output"
            )
    study.points += [point for point in wanted.points if point not in study.points]
    return study
