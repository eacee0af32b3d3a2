"""Options, exit statuses and the output folder."""

import json

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name a command"),
        (["rum"], "did you mean 'run'"),
        (["bench", "--suite", "--rows", "fp64,vtl"], "did you mean 'vti'"),
        (["bench", "--suite", "--precision", "fp64"], "does not go with --suite"),
        (["bench", "--suite", "--elements", "8x8x3"], "4 or more along each axis"),
        (["bench", "--rows", "vti"], "--suite"),
        (["run", "--block", "2"], "did you mean 'blocks'"),
        (["run", "--cpus", "two"], "give a whole number"),
        (["run", "--output", "--quiet"], "--output"),
        (["run", "--gpus", "99"], "ask for fewer"),
        (["run", "--blocks", "9999"], "takes from 1 to 1152 blocks"),
        (["run", "--precision", "fp16"], "--precision fp16"),
        (["run", "--codelet", "force=fast"], "there is no variant 'fast'"),
        (["bench", "icon", "--codelet=tuned", "--precision=fp64", "--cpus=1"], "can: reference"),
        (["run", "--sched", "dmdsa"], "did you mean"),
        (["run", "--sched", "lws", "--placement", "pinned"], "no effect on pinned blocks"),
        (["run", "--deterministic", "--codelet", "auto"], "name the variants"),
        (["run", "--plugin", "nowhere.so"], "No such file"),
        (["codelets", "compare", "forse"], "is no operation"),
        (["codelets", "compare", "--elements", "9999x9999x9999"], "lower --elements"),
        (["run", "a.toml", "b.toml"], "one word too many"),
        (["adjoint"], "--adjoint-sources DIR or --observed DIR"),
        (["adjoint", "--observed", ".", "--memory", "lots"], "a size such as"),
        (["bench", "--elements", "64x64"], "as in 64x64x64"),
        (["bench", "elastc"], "did you mean 'elastic'"),
        (["verify", "stoke"], "did you mean 'stokes'"),
    ],
)
def test_a_wrong_command_line_is_explained(starsem, words, message):
    assert message in starsem.refuses(*words)


def test_results_are_replaced_only_on_request_and_other_files_never(starsem, case):
    starsem("run", case, "--set", "output.fields=['velocity', 'pressure']")
    notes = starsem.folder / "output" / "seismograms" / "notes.txt"
    notes.write_text("mine")
    before = starsem.traces()
    assert "--overwrite" in starsem.refuses("run", case)
    starsem.refuses("run", case, "--overwrite", "--set", "time.dt=1")
    assert starsem.traces() == before
    starsem("run", case, "--overwrite")
    assert set(starsem.traces()) == {f"XX.A.HX{c}.semd" for c in "XYZ"} | {"notes.txt"}


def test_the_resolved_case_repeats_the_run(starsem, case):
    case.write_text(case.read_text().replace("dt = 0.01\nsteps = 100", "duration = 1"))
    starsem("run", case, "--cpus", 1, "--output", "first", "--set", "material[0].vs=3300")
    starsem("run", "first/resolved.toml", "--cpus", 1)
    assert starsem.traces() == starsem.traces("first")


def test_velocity_and_acceleration_are_differences_of_displacement(starsem, case):
    fields = "output.fields=['displacement', 'velocity', 'acceleration']"
    starsem("run", case, "--precision", "fp64", "--set", fields)
    u, v, a = (np.loadtxt(starsem.traces()[f"XX.A.HXX.sem{f}"].splitlines())[:, 1] for f in "dva")
    assert np.abs((u[2:] - u[:-2]) / 0.02 - v[1:-1]).max() < 1e-12 * np.abs(v).max()
    assert np.abs(np.diff(u, 2) / 1e-4 - a[1:-1]).max() < 1e-11 * np.abs(a).max()


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_field_that_overflows_ends_the_run_with_status_3(starsem, case, device, ranks):
    huge = "source[0].force=[1e45, 0, 0]"
    assert "finite" in starsem.refuses("run", case, *device, "--set", huge, status=3, ranks=ranks)


def test_a_cramped_launch_is_pointed_out(starsem, case):
    stderr = starsem("check", case, "--cpus", 4, ranks=2).stderr
    assert stderr.count("--map-by slot:PE=5") == 1


@pytest.mark.parametrize("workload", ["elastic", "attenuation", "acoustic", "adjoint"])
def test_a_benchmark_reports_its_figure_of_merit(starsem, device, workload):
    size = ["--elements-per-rank", "3x4x5", "--steps", 10]
    result = starsem("bench", workload, *size, *device, "--output", "output", ranks=2)
    summary = starsem.summary()
    assert (summary["workload"], summary["elements"], summary["ranks"]) == (workload, 120, 2)
    assert summary["ns_per_element_step"] == pytest.approx(1e9 * summary["loop_seconds"] / 1200)
    forces = [task for name, task in summary["tasks"].items() if name.startswith("force")]
    assert [task["variant"] for task in forces] == ["tuned"]
    assert summary["check_error"] < 1e-5
    assert result.stdout.count("Figure of merit") == 1


@pytest.mark.parametrize(
    ("words", "elements"),
    [
        (["elastic", "--elements", "2x2x2"], 8),
        (["fd2d", "--elements", "16x8"], 128),
        (["flow"], 512),
    ],
)
def test_a_benchmark_can_be_enlarged(starsem, words, elements):
    starsem("bench", *words, "--enlarge", 2, "--steps", 1, "--cpus", 1, "--output", "output")
    assert starsem.summary()["elements"] == 2 * elements


def suite_rows(starsem):
    table = json.loads((starsem.folder / "output" / "suite.json").read_text())
    assert table["format"] == 1
    return {row["name"]: row for row in table["rows"]}


def test_the_suite_runs_checks_and_stores_every_row(starsem, device):
    printed = starsem("bench", "--suite", "--elements", "4x4x4", "--steps", 4, *device).stdout
    rows = suite_rows(starsem)
    assert len(rows) == printed.count("  ok\n") == 23
    assert all(row["passed"] for row in rows.values())
    assert [rows[name]["elements"] for name in ("elastic", "degree-2", "adjoint")] == [64, 512, 27]
    plain, coarse = (rows[name]["ns_per_element_step"] for name in ("elastic", "degree-2"))
    assert rows["degree-2"]["ratio"] == pytest.approx(8 * coarse / plain)
    assert "update_fluid" in rows["water"]["tasks"]
    names = {path.name for path in (starsem.folder / "output").iterdir()}
    assert names == {".starsem", "suite.json", "summary.json"}


def test_the_suite_goes_on_after_a_row_that_fails(starsem):
    words = ["--elements", "4x4x4", "--steps", 2, "--cpus", 1, "--blocks", 10]
    starsem("bench", "--suite", "--rows", "vti,degree-7", *words, ranks=2, status=3)
    rows = suite_rows(starsem)
    passed = {name: row["passed"] for name, row in rows.items()}
    assert passed == {"elastic": True, "degree-7": False, "vti": True}
    assert "blocks" in rows["degree-7"]["failure"]


def test_verify_prints_error_and_tolerance(starsem):
    assert "5.0e-03  ok" in starsem("verify", "reflection").stdout


def test_verify_keeps_a_variant_for_fp32_out_of_the_checks_in_fp64(starsem):
    assert "1.0e-12  ok" in starsem("verify", "icon", "--codelet", "tuned").stdout


def test_a_share_of_many_ranks_is_planned_by_one(starsem):
    report = starsem("check", "--set", "mesh.elements=[64, 64, 64]", "--ranks", 4096).stdout
    assert "64, of which 56 on the rim" in report
    assert "26 ranks" in report
    assert f"{12 * (6 * 17**2 + 12 * 17 + 8)} bytes" in report
