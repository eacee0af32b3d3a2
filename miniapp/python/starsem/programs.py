"""The commands `starsem` and `starsem-jobs` of a wheel."""

import os
import signal
import sys
from pathlib import Path

from starsem_jobs import cli

PROGRAM = Path(__file__).parent / "bin" / "starsem"


def starsem() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])


def jobs() -> int:
    return cli.main(sys.argv[1:], PROGRAM)
