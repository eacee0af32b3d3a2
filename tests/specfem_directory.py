"""The small case as a SPECFEM3D directory that a test can change and run."""

import numpy as np
from meshes import PAR_FILE, specfem_case

ONE = ["--cpus", 1, "--overwrite"]


class Directory:
    def __init__(self, starsem):
        self.starsem = starsem
        self.path = specfem_case(starsem.folder / "peer")

    def write(self, name, text):
        (self.path / name).write_text(text)

    def switch_on(self, *keys, more=""):
        others = PAR_FILE.replace("USE_FORCE_POINT_SOURCE = .false.", more)
        self.write("DATA/Par_file", others + "".join(f"{key} = .true.\n" for key in keys))

    def run(self, *words, trace="XX.A.HXZ.semd"):
        """Returns the times and the values of one trace."""
        self.starsem("run", self.path, *ONE, *words)
        return np.loadtxt(self.starsem.folder / "output/seismograms" / trace)

    def refusal(self):
        return self.starsem.refuses("check", self.path)


def error(got, expected):
    return np.linalg.norm(got[:, 1] - expected[:, 1]) / np.linalg.norm(expected[:, 1])
