"""The numbers of a study."""

import csv
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from .queue import failure_reason, job_states
from .study import Point, Study, read_json

Summary = dict[str, Any]


@dataclass
class Outcome:
    point: Point
    state: str
    summary: Summary | None
    reason: str


@dataclass
class Measure:
    """The finished repeats of one count in one series. Speed-ups are against its lowest count."""

    series: str
    count: int
    summaries: list[Summary]
    speedups: list[float]
    ideal: float

    @property
    def step_ms(self) -> list[float]:
        return [1e-6 * s["ns_per_element_step"] * s["elements"] for s in self.summaries]

    @property
    def efficiencies(self) -> list[float]:
        return [100 * speedup / self.ideal for speedup in self.speedups]


def task_shares(summary: Summary) -> dict[str, float]:
    """In percent of all the workers' time in the loop."""
    available = summary["loop_seconds"] * sum(summary["workers"].values())
    shares = {name: 100 * task["seconds"] / available for name, task in summary["tasks"].items()}
    return shares | {"idle": max(0, 100 - sum(shares.values()))}


def read_outcomes(folder: Path, study: Study) -> list[Outcome]:
    points = sorted(study.points, key=lambda p: (p.series, p.count, p.repeat))
    outcomes = []
    for point, state in zip(points, job_states([folder / p.name for p in points]), strict=True):
        path = folder / point.name / "results" / "summary.json"
        summary = read_json(path) if state == "done" and path.exists() else None
        reason = failure_reason(folder / point.name) if state == "failed" else ""
        outcomes.append(Outcome(point, state, summary, reason))
    return outcomes


def measure(outcomes: list[Outcome]) -> list[Measure]:
    groups: dict[tuple[str, int], list[Summary]] = {}
    for outcome in outcomes:
        if outcome.summary:
            groups.setdefault((outcome.point.series, outcome.point.count), []).append(
                outcome.summary
            )
    measures = []
    for (series, count), summaries in groups.items():
        base = min(n for name, n in groups if name == series)
        cost = median(s["ns_per_element_step"] for s in groups[series, base])
        speedups = [cost / s["ns_per_element_step"] for s in summaries]
        measures.append(Measure(series, count, summaries, speedups, count / base))
    return measures


def _as_text(cell: object) -> object:
    """Keeps a spreadsheet from running text as a formula."""
    is_risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_risky else cell


def write_csv(path: Path, study: Study, outcomes: list[Outcome]) -> None:
    keys = ["ranks", "blocks", "elements", "steps", "loop_seconds", "ns_per_element_step"]
    measures = {(m.series, m.count): m for m in measure(outcomes)}
    rows = []
    for outcome in outcomes:
        point, summary = outcome.point, outcome.summary
        row: dict[str, object] = {"series": point.series, "axis": study.axis, "count": point.count}
        row |= {"repeat": point.repeat, "state": outcome.state, "reason": outcome.reason}
        if summary:
            group = measures[point.series, point.count]
            speedup = group.speedups[group.summaries.index(summary)]
            row |= {key: summary[key] for key in keys}
            row |= {"speedup": speedup, "efficiency": speedup / group.ideal}
            row |= {f"{task}_percent": share for task, share in task_shares(summary).items()}
        rows.append({key: _as_text(cell) for key, cell in row.items()})
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
