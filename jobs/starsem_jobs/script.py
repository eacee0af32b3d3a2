"""The batch script of one job. Every path and name reaches the shell quoted."""

import os
import re
from pathlib import Path
from shlex import join, quote

from . import JobsError
from .layout import Layout
from .machine import Machine

SECONDS_FOR_A_CHECKPOINT = 120


def _directives(machine: Machine, layout: Layout, name: str) -> list[str]:
    options = [
        f"--job-name=starsem-{name}",
        f"--nodes={layout.nodes}",
        f"--ntasks={layout.ranks}",
        f"--cpus-per-task={layout.cores_per_rank * machine.threads_per_core}",
        *([f"--gpus-per-node={layout.gpus_per_node}"] if layout.gpus_per_node else []),
        *([f"--account={machine.account}"] if machine.account else []),
        *([f"--partition={machine.partition}"] if machine.partition else []),
        f"--time={machine.time}",
        f"--signal=USR1@{SECONDS_FOR_A_CHECKPOINT}",
        "--requeue",
        "--output=job.log",
        "--open-mode=append",
        *machine.sbatch,
    ]
    for option in options:
        if not re.fullmatch(r"-[^\s\"'#\\]+", option):
            raise JobsError(f"{option!r} cannot be an #SBATCH option: write one word, unquoted")
    return [f"#SBATCH {option}" for option in options]


def _launcher(machine: Machine, layout: Layout) -> list[str]:
    if machine.launcher == "srun":
        threads = layout.cores_per_rank * machine.threads_per_core
        return ["srun", f"--cpus-per-task={threads}", "--kill-on-bad-exit", *machine.binding]
    if layout.ranks == 1:
        return []
    is_local = machine.queue == "none" and not machine.cores_per_node
    if is_local and layout.ranks * layout.cores_per_rank > len(os.sched_getaffinity(0)):
        binding = ["--oversubscribe", "--bind-to", "none"]
    elif is_local:
        binding = ["--bind-to", "none"]  # The ranks share out the cores by themselves.
    else:
        binding = ["--map-by", f"slot:PE={layout.cores_per_rank}"]
    return ["mpirun", "-n", str(layout.ranks), *(machine.binding or binding)]


def render_script(
    machine: Machine, layout: Layout, folder: Path, program: Path, arguments: list[str]
) -> str:
    """The job keeps its records in `folder`, and runs in the current directory."""
    is_queued = machine.queue == "slurm"
    launcher = _launcher(machine, layout)
    lines = ["#!/bin/bash -l" if machine.modules else "#!/bin/bash"]
    lines += _directives(machine, layout, folder.name) if is_queued else []
    lines += ["", *(f"module load {quote(name)} || exit" for name in machine.modules)]
    lines += [*machine.setup, f"job={quote(str(folder))}", f"starsem={quote(str(program))}"]
    lines += [
        f"cd {quote(str(Path.cwd()))} || exit",
        "",
        '{ "$starsem" --version; date; hostname; lscpu; nvidia-smi -L; rocm-smi; } \\',
        '  >"$job/hardware.txt" 2>/dev/null',
    ]
    if is_queued and layout.nodes > 1:
        first = ["--nodes=1", "--ntasks=1"] if machine.launcher == "srun" else []
        lines += [
            "",
            "# StarPU would calibrate on every node at once, so one does it for all.",
            'export STARPU_HOME="$job" STARPU_HOSTNAME=node',
            f'{join(launcher + first if first else [])} "$starsem" check >/dev/null'.lstrip(),
        ]
    output = {
        "run": '--output "$job/results" --resume',
        "adjoint": '--output "$job/results" --resume',
        "noise": '--output "$job/results" --overwrite',
        "bench": '--output "$job/results" --overwrite',
    }.get(arguments[0], "")
    command = join([*arguments, *layout.worker_options])
    lines += [
        "",
        f'{join(launcher)} "$starsem" {command} {output}'.strip(),
        "status=$?",
        'echo "$status" >"$job/status"',
    ]
    if is_queued:
        lines += ['if ((status == 75)); then scontrol requeue "$SLURM_JOB_ID"; fi']
    return "\n".join([*lines, 'exit "$status"', ""])
