#!/usr/bin/env python3
"""Runs the examples of a clone of SPECFEM3D as they are, and prints how they compare.

An example is a folder with DATA/Par_file, and its published traces are those in REF_SEIS. The
clone is only read; where an example leaves a choice to its user, a copy runs. Options after -- go
to `starsem run`.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

REFUSED = 2  # starsem's exit status
# A station that is so much quieter than the loudest holds little but rounding.
SILENCE = 1e-3


@dataclass
class Example:
    """With a label, it is one of the choices that the example's script or README describes."""

    path: str
    label: str = ""
    copies: dict[str, str] = field(default_factory=dict)  # each file, and what is copied to it
    settings: dict[str, str] = field(default_factory=dict)  # of Par_file
    published: str = "REF_SEIS"

    def prepare(self, original: Path, copy: Path) -> Path:
        shutil.copytree(original, copy, ignore=shutil.ignore_patterns("REF_*"), dirs_exist_ok=True)
        for file, source in self.copies.items():
            shutil.copyfile(copy / source, copy / file)
        text = (copy / "DATA/Par_file").read_text(errors="replace")
        for key, value in self.settings.items():
            text = re.sub(rf"(?m)^{key}\s*=.*\n", "", text) + f"\n{key} = {value}\n"
        (copy / "DATA/Par_file").write_text(text)
        return copy


MESHER = "DATA/meshfem3D_files/Mesh_Par_file"
MAIN_STATION = "NOISE_TOMOGRAPHY/irec_main_noise"
CHOICES = [
    *(
        Example(
            "applications/meshfem3D_examples/socal1D",
            model,
            settings={"MODEL": model},
            published=f"REF_SEIS.{model}",
        )
        for model in ("1d_cascadia", "1d_prem", "1d_socal")
    ),
    Example(
        "applications/inversion_examples/fwi_test_acoustic",
        "true model",
        {MESHER: f"{MESHER}.TRUE", "DATA/CMTSOLUTION": "DATA/CMTSOLUTION.1"},
    ),
    Example(
        "applications/noise_tomography",
        "first station",
        {MAIN_STATION: f"{MAIN_STATION}_contribution1"},
        {"NOISE_TOMOGRAPHY": "2"},
    ),
    Example(
        "benchmarks/check_absolute_amplitude_of_force_source_seismograms",
        "at a corner",
        {
            f"DATA/{file}": f"DATA/{file}_at_the_corner_between_several_spectral_elements"
            for file in ("FORCESOLUTION", "STATIONS")
        },
    ),
]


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
    doubles = has_setting(example / MESHER, "USE_REGULAR_MESH", "f")
    return 0.02 if has_pml or doubles else 0.01


def logged_stations(log: str) -> list[str]:
    """A setting that puts them where the log of a published run has them."""
    pattern = r"station # +\d+ +(\S+) +(\S+).*?\n +x: +(\S+)\s+y: +(\S+).*?\n +z: +(\S+)"
    entries = [
        f'{{name="{network}.{name}",position=[{float(x)},{float(y)},{float(z)}]}}'
        for network, name, x, y, z in re.findall(pattern, log.replace("UTM ", ""), re.S)
    ]
    return [f"--set=receiver=[{','.join(entries)}]"] if entries else []


def logged_source(log: str, case: Path, copy: Path) -> list[str]:
    """Likewise for the z of a lone source, whose file is copied for that."""
    heights = re.findall(r"position of the source that will be used:.*?\n +z: +(\S+)", log, re.S)
    if len(heights) != 1:
        return []
    is_force = has_setting(case / "DATA/Par_file", "USE_FORCE_POINT_SOURCE", "t")
    text = (case / "DATA" / ("FORCESOLUTION" if is_force else "CMTSOLUTION")).read_text()
    copy.write_text(re.sub(r"(?m)^depth:.*", f"depth: {heights[0]}", text))
    return [f"--set=source[0].file={copy.resolve()}", "--set=source[0].vertical=z"]


def script_that_names(example: Path, file: str) -> str:
    scripts = sorted(p for p in example.rglob("*") if p.suffix in (".sh", ".bash") and p.is_file())
    pattern = re.compile(rf"\b{re.escape(Path(file).name)}(?![\w.])")
    named = (p for p in scripts if pattern.search(p.read_text(errors="replace")))
    return next((str(path.relative_to(example)) for path in named), "")


def refusal(name: str, example: Path, messages: str) -> Row:
    reason = messages.partition("starsem: error: ")[2].split("\n")[0].replace(f"{example}/", "")
    if lacking := re.match(r"(.*?): (cannot be read.*: No such file|has no file for any)", reason):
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

    def verdict(self, example: Example, case: Path, output: Path) -> list[str]:
        published = self.root / example.path / example.published
        found = compare(output / "seismograms", published)
        if not found:
            return ["", "", "no published traces"]
        notes = [found.note]
        if found.worst > tolerance_of(case):
            notes.append(f"**over {percent(tolerance_of(case))}** at {found.station}")
            moved = output.with_name(output.name + ".moved")
            file = published / "output_solver.txt"
            log = file.read_text(errors="replace") if file.is_file() else ""
            places = logged_stations(log) + logged_source(log, case, Path(f"{moved}.source"))
            ran = places and self.run(case, moved, *places).returncode == 0
            if ran and (again := compare(moved / "seismograms", published)):
                notes.append(f"{percent(again.worst)} at the places of the published log")
        return [percent(found.overall), percent(found.worst), "; ".join(filter(None, notes))]

    def __call__(self, example: Example) -> Row:
        name = ", ".join(filter(None, [example.path, example.label]))
        output = self.output / re.sub(r"[/, ]+", "+", name)
        name = name.removeprefix("applications/")
        case = self.root / example.path
        if example.label:
            case = example.prepare(case, output.with_name(output.name + ".case"))
        start = time.monotonic()
        result = self.run(case, output)
        seconds = time.monotonic() - start
        print(f"{name}: status {result.returncode} after {seconds:.1f} s", file=sys.stderr)
        if result.returncode == REFUSED:
            return refusal(name, case, result.stderr)
        if result.returncode != 0:
            last = result.stderr.strip().rpartition("\n")[2]
            return Row("failed", [name, f"status {result.returncode}: {last}"])
        summary = json.loads((output / "summary.json").read_text())
        sizes = [f"{summary[key]:,}" for key in ("elements", "steps")]
        return Row("ran", [name, *sizes, f"{seconds:.1f}", *self.verdict(example, case, output)])


def table(heading: str, rows: Iterable[Row]) -> str:
    lines = [heading, " | ".join("---" for _ in heading.split("|"))]
    lines += (" | ".join(cell.replace("|", r"\|") for cell in row.cells) for row in rows)
    return "".join(f"| {line} |\n" for line in lines)


def examples_in(root: Path, only: str) -> list[Example]:
    paths = [file.parents[1].relative_to(root).as_posix() for file in root.rglob("DATA/Par_file")]
    found = [Example(path) for path in paths] + [own for own in CHOICES if own.path in paths]
    return sorted((own for own in found if re.search(only, own.path)), key=lambda own: own.path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="the folder that holds EXAMPLES")
    parser.add_argument("options", nargs="*", help="for starsem run, after --")
    parser.add_argument("--starsem", default="starsem", help="the program (starsem)")
    parser.add_argument("--output", type=Path, default=Path("conformance"), help="for the results")
    parser.add_argument("--only", default="", metavar="REGEX", help="for an example's path")
    parser.add_argument("--jobs", type=int, default=1, help="examples at a time, which slows each")
    given = parser.parse_intermixed_args()
    root = given.clone.resolve() / "EXAMPLES"
    try:
        examples = examples_in(root, given.only)
        if not examples or given.jobs < 1:
            parser.error("--jobs must be above 0" if examples else f"{root} has no such example")
        given.output.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(given.jobs) as pool:
            trial = Trial(root, given.output, [given.starsem, *given.options])
            rows = list(pool.map(trial, examples))
    except (OSError, re.error) as error:
        parser.error(str(error))
    for section, heading in SECTIONS.items():
        if own := [row for row in rows if row.section == section]:
            print(table(heading, own))
    return int(any(row.section == "failed" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
