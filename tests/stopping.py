"""Starts runs in the background, and stops them at a checkpoint."""

import signal
import subprocess
import time

import h5py


def start(starsem, *words):
    words = [starsem.path, *map(str, words)]
    return subprocess.Popen(words, cwd=starsem.folder, stdout=subprocess.PIPE, text=True)


def wait_for(process, path):
    """Returns whether the file appeared while the process ran."""
    while process.poll() is None and not path.exists():
        time.sleep(0.0005)
    return path.exists()


def stop(starsem, *words, every=130, by=signal.SIGUSR1):
    """Signals a run once it has written a checkpoint."""
    process = start(starsem, *words, "--checkpoint-every", every)
    assert wait_for(process, starsem.folder / "output" / "checkpoint.h5")
    process.send_signal(by)
    assert "--resume" in process.communicate()[0]
    assert process.returncode == 75


def checkpoint_numbers(starsem):
    with h5py.File(starsem.folder / "output" / "checkpoint.h5") as file:
        return dict(file.attrs)


def run_short_jobs(starsem, *words, until):
    """Resumes a run with no time to spare, until its checkpoint's attributes pass a test."""
    for _ in range(20):
        starsem(*words, "--resume", "--time-limit", "0:00", status=75)
        if until(checkpoint_numbers(starsem)):
            return
    raise AssertionError(checkpoint_numbers(starsem))
