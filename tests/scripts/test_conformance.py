"""The conformance script, on a clone that has a small example of each kind."""

import shutil
import subprocess
import sys

import numpy as np
from meshes import CMTSOLUTION, PAR_FILE, specfem_case
from starsem_program import TESTS

LOG = """ position of the source that will be used:
   depth:  1.5  km
   z:  1500.0
 station #  1  XX  A
   original x:  2600.0
   original y:  2300.0
   x:  2600.0
   y:  2300.0
   depth:  200.0  m
   z:  2800.0
"""


def test_each_example_gets_its_error_or_its_reason(starsem):
    names = ["same", "scaled", "moved", "bare", "faults", "scripted", "cut"]
    example = {name: specfem_case(starsem.folder / "clone/EXAMPLES" / name) for name in names}
    starsem("run", example["same"], "--cpus", 1)
    deep = '--set=receiver=[{name="XX.A", position=[2600, 2300, 2800]}]'
    (starsem.folder / "raised").write_text(CMTSOLUTION.replace("1.6", "1.5"))
    raised = f"--set=source[0].file={starsem.folder}/raised"
    starsem("run", example["same"], "--cpus", 1, deep, raised, "--output", "deep")
    for name, output, factor in [
        ("same", "output", 1),
        ("scaled", "output", 1.25),
        ("moved", "deep", 1),
    ]:
        (example[name] / "REF_SEIS").mkdir()
        for file, text in starsem.traces(output).items():
            trace = np.loadtxt(text.splitlines())[::3] * [1, factor]
            np.savetxt(example[name] / "REF_SEIS" / file.replace(".HX", ".BX"), trace)
    (example["moved"] / "REF_SEIS/output_solver.txt").write_text(LOG)
    (example["faults"] / "DATA/Par_file_faults").touch()
    (example["scripted"] / "DATA/Par_file").write_text(PAR_FILE + "MODEL = tomo\n")
    (example["scripted"] / "make.sh").write_text("echo > tomography_model.xyz\n")
    (example["cut"] / "MESH/nodes_coords_file").unlink()
    socal = specfem_case(starsem.folder / "clone/EXAMPLES/applications/meshfem3D_examples/socal1D")
    shutil.copytree(example["same"] / "REF_SEIS", socal / "REF_SEIS.1d_prem")
    before = sorted((starsem.folder / "clone").rglob("*"))

    script = TESTS.parent / "scripts/conformance.py"
    words = [sys.executable, script, "clone", "--starsem", starsem.path, "--", "--cpus", "1"]
    printed = subprocess.check_output(words, cwd=starsem.folder, text=True)
    cells = ([cell.strip() for cell in line.split("|")[1:-1]] for line in printed.splitlines())
    rows = {row[0]: row[1:] for row in cells if row}
    assert rows["same"][:2] + rows["same"][3:] == ["48", "100", "0%", "0%", ""]
    assert rows["scaled"][3:] == ["20%", "20%", "**over 1%** at XX.A"]
    assert rows["moved"][5] == "**over 1%** at XX.A; 0% at the places of the published log"
    assert rows["meshfem3D_examples/socal1D, 1d_prem"][5] == "**over 1%** at XX.A"
    assert rows["bare"][5] == "no published traces"
    assert rows["faults"] == ["DATA/Par_file_faults: StarSEM has no faults"]
    assert rows["scripted"] == ["DATA/tomo_files/tomography_model.xyz", "make.sh"]
    assert rows["cut"] == ["MESH/nodes_coords_file", ""]
    assert sorted((starsem.folder / "clone").rglob("*")) == before
