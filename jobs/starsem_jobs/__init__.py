"""Batch jobs, scaling studies and reports for StarSEM. See docs/jobs.md."""


class JobsError(Exception):
    """The user's options or files are at fault. The program exits with status 2."""
