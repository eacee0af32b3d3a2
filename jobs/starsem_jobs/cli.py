"""The command line of starsem-jobs."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from . import JobsError
from .inputs import input_digests
from .machine import load_machine
from .outcomes import read_outcomes
from .queue import WAITING, start_job
from .script import render_script
from .study import Study, extend_study, load_study, sole_owner
from .sweep import AXES, Sweep, plan_jobs

MOST_COUNT = 1_000_000
MOST_REPEATS = 100
OWN_OPTIONS = ("--output", "--overwrite", "--resume", "--time-limit", "--cpus", "--gpus")


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _counts(text: str) -> list[int]:
    words = _words(text)
    if not words or not all(word.isdecimal() and 0 < int(word) <= MOST_COUNT for word in words):
        raise ArgumentTypeError(f"give numbers from 1 to {MOST_COUNT}, as in 1,2,4")
    return [int(word) for word in words]


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="starsem-jobs", description="Batch jobs, scaling studies and reports."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in [
        ("submit", "run a starsem command as a job"),
        ("strong", "sweep the resources for one problem"),
        ("weak", "sweep the resources, and grow the problem with them"),
    ]:
        add = commands.add_parser(
            name,
            help=purpose,
            allow_abbrev=False,
            usage=f"starsem-jobs {name} --machine NAME --output DIR [options] -- STARSEM_ARGS",
        ).add_argument
        add("--machine", required=True, metavar="NAME", help="a profile's name or file")
        add("--output", required=True, type=Path, metavar="DIR")
        add("--nodes", type=_counts, metavar="N,…", help="whole nodes")
        add("--ranks", type=_counts, metavar="N,…", help="in the job (one per GPU, or per node)")
        add("--gpus", type=_counts, metavar="N,…", help="in the job")
        add("--cpus", type=_counts, metavar="N,…", help="CPU workers per rank")
        add("--codelet", type=_words, default=[], metavar="A,…", help="a series for each variant")
        add("--sched", type=_words, default=[], metavar="A,…", help="and each policy, or pinned")
        add("--repeats", type=int, default=1, metavar="N")
        for key in ("account", "partition", "time"):
            add(f"--{key}", help="overrides the profile's")
        add("--dry-run", action="store_true", help="print the scripts, and submit nothing")
    for name, purpose in [("status", "show where a study stands"), ("report", "write report.html")]:
        commands.add_parser(name, help=purpose).add_argument("folder", type=Path, metavar="DIR")
    return parser


def _status(folder: Path) -> int:
    outcomes = read_outcomes(folder, load_study(folder))
    width = max(len(outcome.point.name) for outcome in outcomes)
    for outcome in outcomes:
        summary = outcome.times
        detail = f"{summary['ns_per_element_step']:.4g} ns per element-step" if summary else ""
        print(
            f"{outcome.point.name:{width}}  {outcome.state:8} {detail or outcome.reason}".rstrip()
        )
    tally = Counter(outcome.state for outcome in outcomes)
    print(", ".join(f"{count} {state}" for state, count in tally.items()))
    return int(tally["failed"] + tally["unlike"] > 0)


def _check_arguments(options: Namespace, arguments: list[str]) -> None:
    if not arguments:
        raise JobsError("name a starsem command after '--', as in: -- bench --elements 64x64x64")
    if options.command != "submit" and arguments[0] not in ("run", "adjoint", "bench"):
        raise JobsError(f"a study times run, adjoint or bench, not '{arguments[0]}'")
    for word in arguments:
        if word.split("=")[0] in OWN_OPTIONS:
            raise JobsError(f"starsem-jobs sets {word} itself; leave it out after the '--'")
    if not 1 <= options.repeats <= MOST_REPEATS:
        raise JobsError(f"--repeats: give a number from 1 to {MOST_REPEATS}")


def _submit(options: Namespace, arguments: list[str], program: Path) -> int:
    _check_arguments(options, arguments)
    given = {key: value for key, value in vars(options).items() if value}
    overrides = {key: given[key] for key in ("account", "partition", "time") if key in given}
    machine = replace(load_machine(options.machine), **overrides)
    counts = {axis: given[axis] for axis in AXES if axis in given}
    sweep = Sweep(
        options.command, arguments, counts, options.codelet, options.sched, options.repeats
    )
    jobs = plan_jobs(sweep, machine)
    folder = options.output.resolve()
    fixed = {axis: values[0] for axis, values in counts.items() if axis != sweep.axis}
    points = [point for point, _, _ in jobs]
    wanted = Study(
        sweep.kind, sweep.axis, options.machine, arguments, fixed, points, input_digests(arguments)
    )
    scripts = {
        point.name: render_script(
            machine, layout, folder / point.name, program, words, is_timed=bool(sweep.axis)
        )
        for point, layout, words in jobs
    }
    with nullcontext() if options.dry_run else sole_owner(folder):
        study = extend_study(folder, wanted)
        for outcome in read_outcomes(folder, study):
            if outcome.state in ("done", "unlike", *WAITING):
                scripts.pop(outcome.point.name, None)
        if options.dry_run:
            print("\n".join(scripts.values()), end="")
            return 0
        study.save(folder)
        for name, script in scripts.items():
            print("submitting" if machine.queue == "slurm" else "running", name, flush=True)
            start_job(folder / name, script, machine.queue)
    return _status(folder)


def _report(folder: Path) -> int:
    try:
        from .report import write_report  # Only reports need more than Python itself.
    except ImportError as error:
        raise JobsError(f"a report needs matplotlib, numpy and h5py: {error}") from error
    print(f"The report is {write_report(folder)}")
    return 0


def main(words: list[str], program: Path) -> int:
    """`program` is the starsem that the jobs run."""
    end = words.index("--") if "--" in words else len(words)
    options = _parser().parse_args(words[:end])
    try:
        if options.command == "status":
            return _status(options.folder)
        if options.command == "report":
            return _report(options.folder)
        return _submit(options, words[end + 1 :], program)
    except (JobsError, OSError) as error:
        print(f"starsem-jobs: error: {error}", file=sys.stderr)
        return 2 if isinstance(error, JobsError) else 1
