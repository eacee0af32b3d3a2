"""The figures of a study and the files in its folder, from a study that version 0.1.0 made."""

import json
import shutil
from base64 import b64encode

import pytest
from reference import DATA

BENCH = ["--", "bench", "--elements", "6x6x6", "--steps", 40]
AGAIN = ["strong", "--machine", "machine.toml", "--output", "s", "--cpus", "1,2"]
SUBMIT = ["submit", "--machine", "local", "--output", "new", "--cpus", 1]


@pytest.fixture
def study(jobs):
    """Its jobs took 2112.2 and 2049.8 ns per element-step on one worker, and 3072.4 and 4352.9."""
    folder = shutil.copytree(DATA / "released" / "study", jobs.folder / "s")
    shutil.move(folder / "machine.toml", jobs.folder)
    return folder


def change(study, job, **values):
    path = study / job / "results" / "summary.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | values))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.mark.usefixtures("study")
def test_a_released_study_gives_its_figures(jobs):
    keys = ["cpus", "repeats", "ms per step", "lowest", "highest", "speed-up", "efficiency (%)"]
    assert [[row[key] for key in keys] for row in jobs.table("s")] == [
        ["1", "2", "0.4495", "0.4428", "0.4562", "1", "100"],
        ["2", "2", "0.8019", "0.6636", "0.9402", "0.5605", "28.03"],
    ]


def test_a_released_study_and_profile_take_more_repeats(jobs, study):
    before = files_in(study / "cpus1-r1")
    assert jobs(*AGAIN, "--repeats", 3, *BENCH).count("running") == 2
    assert files_in(study / "cpus1-r1") == before
    assert (study / "cpus2-r3" / "results" / "summary.json").exists()


def test_a_speed_up_is_a_ratio_of_medians(jobs, study):
    for job, cost in {"cpus1-r1": 100, "cpus1-r2": 300, "cpus2-r1": 50, "cpus2-r2": 200}.items():
        change(study, job, ns_per_element_step=cost)
    assert [row["efficiency (%)"] for row in jobs.table("s")] == ["100", "80"]
    rows, _ = jobs.report("s")
    assert [float(row["point_efficiency"]) for row in rows] == [1, 1, 0.8, 0.8]
    assert [float(row["speedup"]) for row in rows] == [2, 2 / 3, 4, 1]


def test_the_task_bars_show_every_repeat(jobs, study):
    def bars(*seconds):
        for job, force in zip(["cpus1-r1", "cpus1-r2"], seconds, strict=True):
            change(study, job, loop_seconds=4, tasks={"force": {"seconds": force}})
        jobs("report", "s")
        return (study / "tasks.png").read_bytes()

    assert bars(1, 3) == bars(2, 2) != bars(1, 2)


@pytest.mark.parametrize(
    ("values", "state", "reason"),
    [
        ({"workers": {"cpu": 1}}, "failed", "it ran on 1 CPU workers, not 2"),
        ({"format": None}, "failed", "summary.json: cannot be read"),
        ({"elements": 64}, "unlike", "it ran with elements 64, and others with 216"),
        ({"version": "9"}, "unlike", "it ran with version 9"),
        ({"resumed_after": 39}, "done", "its times leave out 39 steps"),
    ],
)
def test_a_job_that_timed_something_else_is_named_and_left_out(jobs, study, values, state, reason):
    change(study, "cpus2-r2", **values)
    assert reason in jobs("status", "s", status=int(state != "done"))
    rows, page = jobs.report("s")
    assert (rows[3]["state"], rows[3]["speedup"]) == (state, "")
    assert float(rows[2]["point_speedup"]) == pytest.approx(2081.0 / 3072.4, 1e-4)
    assert reason in page


def test_ranks_that_came_up_alone_give_no_times(jobs, study):
    path = study / "study.json"
    path.write_text(path.read_text().replace('"axis": "cpus"', '"axis": "ranks"'))
    assert jobs("status", "s", status=1).count("it ran on 1 ranks, not 2") == 2


def test_a_weak_study_leaves_out_a_problem_that_did_not_grow(jobs, study):
    path = study / "study.json"
    path.write_text(path.read_text().replace('"strong"', '"weak"'))
    change(study, "cpus2-r1", elements=432)
    assert "3 done, 1 unlike" in jobs("status", "s", status=1)


def test_a_job_without_results_is_run_again(jobs, study):
    shutil.rmtree(study / "cpus1-r2" / "results")
    scripts = jobs(*AGAIN, "--repeats", 2, "--dry-run", *BENCH)
    assert (scripts.count("\njob="), scripts.count("cpus1-r2")) == (1, 1)


def test_folders_that_a_study_did_not_make_are_neither_counted_nor_touched(jobs, study):
    (study / "study.json").unlink()
    before = files_in(study)
    assert "cpus1-r1: is no job of this study" in jobs(*AGAIN, "--", "bench", status=2)
    assert files_in(study) == before
    (study / "study.json").write_text('{"format": 1, "patients": 12}')
    assert "is no study of StarSEM's" in jobs(*AGAIN, *BENCH, status=2)


@pytest.mark.parametrize("name", ["case.toml", "stations"])
def test_a_study_does_not_go_on_with_inputs_that_have_changed(jobs, case, name):
    case.with_name("stations").write_text("B XX 2000 2000 0 0\n")
    case.write_text(case.read_text() + '[[receiver]]\nfile = "stations"\n')
    jobs(*SUBMIT, "--", "check", case.name)
    case.with_name(name).write_text(case.with_name(name).read_text().replace("000", "001", 1))
    assert f"from before {name} changed" in jobs(*SUBMIT, "--", "check", case.name, status=2)


def test_a_study_whose_jobs_all_failed_goes_on_with_mended_input(jobs, case):
    text = case.read_text()
    case.write_text(text.replace("vs =", "v_s ="))
    jobs(*SUBMIT, "--", "check", case, status=1)
    case.write_text(text)
    assert "1 done" in jobs(*SUBMIT, "--", "check", case)


@pytest.mark.parametrize("name", ["report.html", "results.csv", "scaling.png"])
def test_a_report_replaces_no_file_of_the_users(jobs, study, name):
    (study / name).write_text("mine")
    before = files_in(study)
    assert f"{name}: no report wrote it" in jobs("report", "s", status=2)
    assert files_in(study) == before


def test_a_report_replaces_an_earlier_one_and_its_figures(jobs, study):
    head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>StarSEM report</title>'
    page = f'{head}<img src="data:image/png;base64,{b64encode(b"old").decode()}">'
    (study / "report.html").write_text(page)
    for name, text in {
        "scaling.png": "old",
        "kernels.png": "old",
        "seismograms.png": "mine",
    }.items():
        (study / name).write_text(text)
    jobs("report", "s")
    assert {path.stem for path in study.glob("*.png")} == {"scaling", "tasks", "seismograms"}
    assert (study / "scaling.png").read_bytes().startswith(b"\x89PNG")
