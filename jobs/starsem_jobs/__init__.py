"""Batch jobs, scaling studies and reports for StarSEM. See docs/jobs.md."""

WRITE_RESULTS = ("run", "adjoint", "noise", "bench")  # the commands that take an output folder


class JobsError(Exception):
    """The user's options or files are at fault. The program exits with status 2."""
