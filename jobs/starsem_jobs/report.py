"""One self-contained page for a study or a run, with its figures beside it as PNG files."""

import shlex
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

from . import JobsError, plots
from .results import Summary, measure, read_outcomes, task_shares, write_csv
from .study import Study, load_study, read_json

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
img { width: 100% } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem 1.4rem .2rem 0; text-align: left; border-bottom: 1px solid #ddd }"""


class Page:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.parts: list[str] = []

    def text(self, tag: str, text: str) -> None:
        self.parts.append(f"<{tag}>{escape(text)}</{tag}>")

    def table(self, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        def cells(tag: str, row: Sequence[object]) -> str:
            texts = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in row)
            return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

        body = "\n".join(cells("td", row) for row in rows)
        self.parts.append(f"<table>{cells('th', header)}\n{body}</table>")

    def figure(self, title: str, name: str, figure: Figure) -> None:
        path = self.folder / f"{name}.png"
        figure.savefig(path, dpi=200)
        self.text("h2", title)
        data = b64encode(path.read_bytes()).decode()
        self.parts.append(f'<img alt="{escape(title)}" src="data:image/png;base64,{data}">')

    def save(self) -> Path:
        head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>StarSEM report</title>'
        path = self.folder / "report.html"
        path.write_text("\n".join([head, f"<style>{STYLE}</style>", *self.parts]), encoding="utf-8")
        return path


def _hardware(summary: Summary) -> str:
    return f"StarSEM {summary['version']} on {', '.join(summary['devices'])}."


def _add_run(page: Page, results: Path) -> None:
    summary = read_json(results / "summary.json")
    page.text("p", _hardware(summary))
    keys = ["elements", "steps", "dt", "ranks", "blocks", "loop_seconds", "ns_per_element_step"]
    page.table([key.replace("_", " ") for key in keys], [[summary[key] for key in keys]])
    if seismograms := plots.seismogram_figure(results / "seismograms"):
        page.figure("Seismograms", "seismograms", seismograms)
    if (results / "kernels.h5").exists():
        page.figure("Kernels", "kernels", plots.kernel_figure(results / "kernels.h5"))
        page.text("p", "The colours saturate at the 98th percentile of each slice.")
        rows = [[name, k["integral"], k["norm"]] for name, k in summary["kernels"].items()]
        page.table(["kernel", "integral", "norm"], rows)
    page.figure("Time by task", "tasks", plots.task_figure({"": task_shares(summary)}))
    rows = [[name, t["variant"], t["count"], t["seconds"]] for name, t in summary["tasks"].items()]
    page.table(["task", "variant", "count", "seconds"], rows)


def _add_study(page: Page, study: Study) -> None:
    outcomes = read_outcomes(page.folder, study)
    write_csv(page.folder / "results.csv", study, outcomes)
    page.text("p", f"starsem {shlex.join(study.arguments)}, on the machine {study.machine}")
    if unfinished := [o for o in outcomes if o.state != "done"]:
        page.text("h2", "Jobs that are not done")
        page.table(
            ["job", "state", "reason"], [[o.point.name, o.state, o.reason] for o in unfinished]
        )
    measures = measure(outcomes)
    if not measures:
        return
    if len(outcomes) == 1:
        _add_run(page, page.folder / outcomes[0].point.name / "results")
        return

    page.text("p", _hardware(measures[0].summaries[0]))
    if study.axis:
        page.figure(
            "Scaling", "scaling", plots.scaling_figure(study.kind, study.axis, measures, outcomes)
        )
    page.text(
        "p", "Medians of the repeats, and their range, against each series' lowest count that ran."
    )
    page.table(
        [
            "series",
            study.axis,
            "elements",
            "repeats",
            "ms per step",
            "lowest",
            "highest",
            "speed-up",
            "efficiency (%)",
        ],
        [
            [
                m.series,
                m.count,
                m.summaries[0]["elements"],
                len(m.summaries),
                median(m.step_ms),
                min(m.step_ms),
                max(m.step_ms),
                median(m.speedups),
                median(m.efficiencies),
            ]
            for m in measures
        ],
    )
    shares = {}
    for m in measures:
        by_time = sorted(m.summaries, key=lambda summary: summary["ns_per_element_step"])
        shares[f"{m.series}, {m.count} {study.axis}"] = task_shares(by_time[len(by_time) // 2])
    page.figure("Time by task", "tasks", plots.task_figure(shares))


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
