#!/usr/bin/env python3
"""Runs the examples of a clone of SPECFEM3D as they are, and prints how they compare.

An example is a folder with DATA/Par_file, and its published traces are those in REF_SEIS. The
clone is only read. Options after -- go to `starsem run`.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

REFUSED = 2  # starsem's exit status
# A station that is so much quieter than the loudest holds little but rounding.
SILENCE = 1e-3


@dataclass
class Comparison:
    """Relative L2 errors, each of the worst field."""

    overall: float
    worst: float
    station: str
    note: str


@dataclass
class Row:
    section: str
    cells: list[str]


SECTIONS = {
    "ran": "example | elements | steps | seconds | all traces | worst station | notes",
    "refused": "refused | because",
    "lacking": "lacks a file | which | named by its script",
    "failed": "failed | with",
}


def traces_in(folder: Path) -> dict[tuple[str, str, str], Path]:
    """By field, station and component. The band's letter follows the sampling, and is left out."""
    traces = {}
    for path in sorted(folder.glob("*.*.???.sem[dvape]")):
        station, channel, ending = path.name.rsplit(".", 2)
        is_strain = channel[0] == "S" and ending == "semd"  # as SPECFEM3D names it
        traces["seme" if is_strain else ending, station, channel[1:]] = path
    return traces


def compare(computed: Path, published: Path) -> Comparison | None:
    """At the published times that the run has too."""
    ours, theirs = traces_in(computed), traces_in(published)
    squares: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    notes = set()
    for key in theirs.keys() & ours.keys():
        times, values = np.loadtxt(ours[key], ndmin=2).T
        when, expected = np.loadtxt(theirs[key], ndmin=2).T
        step = np.diff(when).max(initial=0)
        if max(abs(when[0] - times[0]), abs(when[-1] - times[-1])) > 1.01 * step:
            notes.add(f"published from {when[0]:.4g} to {when[-1]:.4g} s")
        shared = (when > times[0] - step / 2) & (when < times[-1] + step / 2)
        sums = squares[key[0]][key[1]]
        sums[0] += np.sum((np.interp(when, times, values) - expected)[shared] ** 2)
        sums[1] += np.sum(expected[shared] ** 2)
    if unmatched := len(theirs.keys() - ours.keys()):
        notes.add(f"{unmatched} of {len(theirs)} published traces are not asked for")
    fields: list[float] = []
    stations: list[tuple[float, str]] = []
    for of_station in squares.values():
        errors, norms = np.sqrt(list(of_station.values())).T
        if norms.any():
            fields.append(float(np.linalg.norm(errors) / np.linalg.norm(norms)))
            ratios = errors / np.maximum(norms, SILENCE * norms.max())
            stations += zip(ratios.tolist(), of_station, strict=True)
    if not fields:
        return None
    worst, station = max(stations)
    return Comparison(max(fields), worst, station, "; ".join(sorted(notes)))


def has_setting(path: Path, key: str, value: str) -> bool:
    text = path.read_text(errors="replace") if path.is_file() else ""
    return re.search(rf"^{key}\s*=\s*\.?{value}", text, re.M | re.I) is not None


def tolerance_of(example: Path) -> float:
    has_pml = has_setting(example / "DATA/Par_file", "PML_CONDITIONS", "t")
    doubles = has_setting(example / "DATA/meshfem3D_files/Mesh_Par_file", "USE_REGULAR_MESH", "f")
    return 0.02 if has_pml or doubles else 0.01


def logged_stations(example: Path) -> str | None:
    """A setting that puts the stations where the published run's log has them."""
    log = example / "REF_SEIS/output_solver.txt"
    pattern = r"station # +\d+ +(\S+) +(\S+).*?\n +x: +(\S+)\s+y: +(\S+).*?\n +z: +(\S+)"
    text = re.sub("UTM ", "", log.read_text(errors="replace")) if log.is_file() else ""
    entries = [
        f'{{name="{network}.{name}",position=[{float(x)},{float(y)},{float(z)}]}}'
        for network, name, x, y, z in re.findall(pattern, text, re.S)
    ]
    return f"receiver=[{','.join(entries)}]" if entries else None


def script_that_names(example: Path, file: str) -> str:
    scripts = sorted(p for p in example.rglob("*") if p.suffix in (".sh", ".bash") and p.is_file())
    pattern = re.compile(rf"\b{re.escape(Path(file).name)}(?![\w.])")
    named = (p for p in scripts if pattern.search(p.read_text(errors="replace")))
    return next((str(path.relative_to(example)) for path in named), "")


def refusal(name: str, example: Path, messages: str) -> Row:
    reason = messages.partition("starsem: error: ")[2].split("\n")[0].replace(f"{example}/", "")
    if lacking := re.match(r"(.*?): cannot be read.*: No such file", reason):
        return Row("lacking", [name, lacking[1], script_that_names(example, lacking[1])])
    if ": has no mesh" in reason:
        return Row("lacking", [name, "the mesh", script_that_names(example, "Mesh_Par_file")])
    return Row("refused", [name, re.sub(r"^\S+:\d+: ", "", reason).split(";")[0]])


def percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.1 else f"{100 * share:.0f}%"


@dataclass
class Trial:
    root: Path
    output: Path
    command: Sequence[str]

    def run(self, example: Path, output: Path, *words: str) -> subprocess.CompletedProcess[str]:
        program, *options = self.command
        line = [program, "run", str(example), "--output", str(output), "--overwrite"]
        return subprocess.run(
            [*line, *options, *words], capture_output=True, text=True, errors="replace", check=False
        )

    def verdict(self, example: Path, output: Path) -> list[str]:
        found = compare(output / "seismograms", example / "REF_SEIS")
        if not found:
            return ["", "", "no published traces"]
        notes = [found.note]
        if found.worst > tolerance_of(example):
            notes.append(f"**over {percent(tolerance_of(example))}** at {found.station}")
            moved = output.with_name(output.name + ".moved")
            setting = logged_stations(example)
            ran = setting and self.run(example, moved, "--set", setting).returncode == 0
            if ran and (again := compare(moved / "seismograms", example / "REF_SEIS")):
                notes.append(f"{percent(again.worst)} with the stations of the published log")
        return [percent(found.overall), percent(found.worst), "; ".join(filter(None, notes))]

    def __call__(self, example: Path) -> Row:
        name = example.relative_to(self.root).as_posix()
        output = self.output / name.replace("/", "+")
        name = name.removeprefix("applications/")
        start = time.monotonic()
        result = self.run(example, output)
        seconds = time.monotonic() - start
        print(f"{name}: status {result.returncode} after {seconds:.1f} s", file=sys.stderr)
        if result.returncode == REFUSED:
            return refusal(name, example, result.stderr)
        if result.returncode != 0:
            last = result.stderr.strip().rpartition("\n")[2]
            return Row("failed", [name, f"status {result.returncode}: {last}"])
        summary = json.loads((output / "summary.json").read_text())
        sizes = [f"{summary[key]:,}" for key in ("elements", "steps")]
        return Row("ran", [name, *sizes, f"{seconds:.1f}", *self.verdict(example, output)])


def table(heading: str, rows: Iterable[Row]) -> str:
    lines = [heading, " | ".join("---" for _ in heading.split("|"))]
    lines += (" | ".join(cell.replace("|", r"\|") for cell in row.cells) for row in rows)
    return "".join(f"| {line} |\n" for line in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="the folder that holds EXAMPLES")
    parser.add_argument("options", nargs="*", help="for starsem run, after --")
    parser.add_argument("--starsem", default="starsem", help="the program (starsem)")
    parser.add_argument("--output", type=Path, default=Path("conformance"), help="for the results")
    parser.add_argument("--only", default="", metavar="TEXT", help="that an example's path has")
    parser.add_argument("--jobs", type=int, default=1, help="examples at a time, which slows each")
    given = parser.parse_intermixed_args()
    root = given.clone.resolve() / "EXAMPLES"
    examples = sorted(
        path.parents[1]
        for path in root.rglob("Par_file")
        if path.parent.name == "DATA" and given.only in path.relative_to(root).as_posix()
    )
    if not examples or given.jobs < 1:
        parser.error(f"{root} has no such example" if given.jobs > 0 else "--jobs must be above 0")
    try:
        given.output.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(given.jobs) as pool:
            trial = Trial(root, given.output, [given.starsem, *given.options])
            rows = list(pool.map(trial, examples))
    except OSError as error:
        parser.error(str(error))
    for section, heading in SECTIONS.items():
        if own := [row for row in rows if row.section == section]:
            print(table(heading, own))
    return int(any(row.section == "failed" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
