"""Checksums of the files that a command reads, to tell whether a study is still the same."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from . import JobsError
from .machine import read_toml

# What starsem reads in a folder: a SPECFEM3D case, or else events and traces, also of each shot.
OF_A_SHOT = ("*.adj", "*.sem[dvap]", "*.[sS][aA][cC]", "*.mseed", "*.asdf", "*SOLUTION*", "*.cmt")
READ_IN_FOLDERS = (
    "DATA/**/*",
    "MESH*/*",
    "SEM/*",
    "meshfem3D_files/*",
    "NOISE_TOMOGRAPHY/*",
    *(f"run[0-9]*/{name}" for name in ("DATA/**/*", "MESH*/*", "SEM/*")),
    *OF_A_SHOT,
    *(f"*/{name}" for name in OF_A_SHOT),
)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _files_at(path: Path) -> list[Path]:
    try:
        found = [f for pattern in READ_IN_FOLDERS for f in path.glob(pattern)] or [path]
        return [file for file in found if file.is_file()]
    except (OSError, ValueError):  # A long formula, say, is no path.
        return []


def input_digests(arguments: list[str]) -> dict[str, str]:
    """Any word of the command, or text in its case, may be a file's name."""
    names = {part.strip() for word in arguments[1:] for part in re.split(r"""[=,"'{}]""", word)}
    names |= set(arguments[1:])
    paths = {Path(name) for name in names if name}
    for case in [path for path in paths if path.suffix == ".toml"]:
        try:
            texts = {*_texts(read_toml(case)), *names}
        except JobsError:  # The job will say what is wrong with it.
            continue
        paths |= {case.parent / text for text in texts if text}
    digests = {}
    for file in sorted(file for path in paths for file in _files_at(path)):
        with file.open("rb") as stream:
            digests[str(file)] = hashlib.file_digest(stream, "sha256").hexdigest()
    return digests
