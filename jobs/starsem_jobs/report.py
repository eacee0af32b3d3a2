"""One self-contained page for a study or a run, with its figures beside it as PNG files."""

import shlex
from pathlib import Path

from . import JobsError, plots
from .outcomes import Summary, read_outcomes
from .page import Page
from .results import Measure, csv_text, measure, task_shares
from .study import Study, load_study, read_json


def _hardware(summaries: list[Summary]) -> str:
    devices = dict.fromkeys(device for summary in summaries for device in summary["devices"])
    return f"StarSEM {summaries[0]['version']} on {', '.join(devices)}."


def _add_run(page: Page, results: Path) -> None:
    summary = read_json(results / "summary.json")
    page.text("p", _hardware([summary]))
    keys = ["elements", "steps", "dt", "ranks", "blocks", "loop_seconds", "ns_per_element_step"]
    page.table([key.replace("_", " ") for key in keys], [[summary[key] for key in keys]])
    if skipped := summary.get("resumed_after"):
        page.text("p", f"The run was resumed after {skipped} steps. Its times cover only the rest.")
    if seismograms := plots.seismogram_figure(results / "seismograms"):
        page.figure("Seismograms", "seismograms", seismograms)
    if "kernels" in summary and (results / "kernels.h5").exists():
        page.figure("Kernels", "kernels", plots.kernel_figure(results / "kernels.h5"))
        page.text("p", "The colours saturate at the 98th percentile of each slice.")
        rows = [[name, k["integral"], k["norm"]] for name, k in summary["kernels"].items()]
        page.table(["kernel", "integral", "norm"], rows)
    page.figure("Time by task", "tasks", plots.task_figure({"": task_shares([summary])}))
    rows = [[name, t["variant"], t["count"], t["seconds"]] for name, t in summary["tasks"].items()]
    page.table(["task", "variant", "count", "seconds"], rows)


def _row(m: Measure, axis: str) -> dict[str, object]:
    first = m.summaries[0]
    row: dict[str, object] = {"series": m.series} | ({axis: m.count} if axis else {})
    row |= {"elements": first["elements"], "repeats": len(m.summaries)}
    row |= zip(["ms per step", "lowest", "highest"], map(m.step_ms, m.costs), strict=True)
    if axis:
        row |= {"speed-up": m.speedup(m.costs[0]), "efficiency (%)": m.efficiency(m.costs[0])}
        row |= {"against": m.base_count}
    return row | {"all workers": sum(first["workers"].values())}


def _add_study(page: Page, study: Study) -> None:
    outcomes = read_outcomes(page.folder, study)
    page.attach("results.csv", csv_text(study, outcomes))
    page.text("p", f"starsem {shlex.join(study.arguments)}, on the machine {study.machine}")
    if len(outcomes) == 1 and outcomes[0].summary:
        _add_run(page, page.folder / outcomes[0].point.name / "results")
        return
    if left_out := [o for o in outcomes if o.state != "done" or o.reason]:
        page.text("h2", "Jobs that give no times")
        page.table(
            ["job", "state", "reason"], [[o.point.name, o.state, o.reason] for o in left_out]
        )
    measures = measure(outcomes)
    if not measures:
        return

    page.text("p", _hardware([summary for m in measures for summary in m.summaries]))
    if study.axis:
        page.figure(
            "Scaling", "scaling", plots.scaling_figure(study.kind, study.axis, measures, outcomes)
        )
    page.text("p", "Times are medians of the repeats, and speed-ups are ratios of those medians.")
    rows = [_row(m, study.axis) for m in measures]
    page.table(list(rows[0]), [list(row.values()) for row in rows])
    shares = {
        f"{m.series}, {m.count} {study.axis}" if study.axis else m.series: task_shares(m.summaries)
        for m in measures
    }
    page.figure("Time by task, in all repeats together", "tasks", plots.task_figure(shares))


def write_report(folder: Path) -> Path:
    page = Page(folder)
    if (folder / "study.json").exists():
        study = load_study(folder)
        page.text("h1", f"{study.kind.capitalize()} scaling" if study.axis else "StarSEM jobs")
        _add_study(page, study)
    elif (folder / "summary.json").exists():
        page.text("h1", f"StarSEM run: {folder.resolve().name}")
        _add_run(page, folder)
    else:
        raise JobsError(f"{folder}: holds no study.json or summary.json; is the run finished?")
    return page.save()
