"""Starts jobs, with Slurm or on the spot, and tells where they stand."""

import fcntl
import getpass
import subprocess
from pathlib import Path

from . import JobsError

WAITING = ("queued", "running")
START_MARK = "The job starts on"  # in its log, which has all its attempts


def _slurm(*words: str, folder: Path | None = None) -> str:
    try:
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    except FileNotFoundError as error:
        raise JobsError(
            f"there is no {words[0]} here; without Slurm, use --machine local"
        ) from error
    if done.returncode != 0:
        raise JobsError(f"{words[0]} failed: {done.stderr.strip()}")
    return done.stdout


def start_job(folder: Path, script: str, queue: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("status", "job_id"):
        (folder / name).unlink(missing_ok=True)
    (folder / "job.sh").write_text(script)
    if queue == "slurm":
        # Slurm expands a % anywhere in the log's path, unless that has a backslash.
        path = str(folder / "job.log")
        path = path.replace("\\", "\\\\") if "\\" in path else path.replace("%", "%%")
        answer = _slurm("sbatch", "--parsable", f"--output={path}", "job.sh", folder=folder)
        (folder / "job_id").write_text(answer.strip().split(";")[0])
        return
    with (folder / "job.log").open("a") as log:
        fcntl.flock(log, fcntl.LOCK_EX)  # The job inherits the lock, and holds it while it lives.
        subprocess.run(["bash", "job.sh"], cwd=folder, stdout=log, stderr=log, check=False)


def _read(path: Path) -> str:
    return path.read_text().strip() if path.exists() else ""


def _runs_here(folder: Path) -> bool:
    with (folder / "job.log").open() as log:
        try:
            fcntl.flock(log, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def job_states(folders: list[Path]) -> list[str]:
    """Each is missing, queued, running, stopped, failed or done."""
    live = {}
    if any(_read(f / "job_id") and _read(f / "status") in ("", "75") for f in folders):
        listing = _slurm("squeue", "--noheader", "--user", getpass.getuser(), "--format=%i %t")
        live = dict(line.split() for line in listing.splitlines())

    def state(folder: Path) -> str:
        status = _read(folder / "status")
        if status == "0":
            return "done"
        if code := live.get(_read(folder / "job_id")):
            return "running" if code in ("R", "CG") else "queued"
        if not (folder / "job_id").exists():
            if not (folder / "job.log").exists():
                return "missing"
            if _runs_here(folder):
                return "running"
        return "stopped" if status == "75" else "failed"

    return [state(folder) for folder in folders]


def failure_reason(folder: Path) -> str:
    log = folder / "job.log"
    text = log.read_text(errors="replace") if log.exists() else ""
    lines = text[max(0, text.rfind(START_MARK)) :].strip().splitlines()
    errors = [line for line in lines if "error" in line.lower()]
    own = [line for line in errors if line.startswith("starsem:")]
    return (own or errors or lines or ["it left no log"])[-1]
