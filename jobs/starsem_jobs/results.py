"""The numbers of a study."""

import csv
import io
from dataclasses import dataclass
from statistics import median

from .outcomes import Outcome, Summary
from .study import Study

CSV_START = "series,axis,count,repeat,state,reason"


@dataclass
class Measure:
    """The timed repeats of one count in one series. Its base is the series' lowest such count."""

    series: str
    count: int
    summaries: list[Summary]
    base_count: int
    base_cost: float

    @property
    def costs(self) -> list[float]:
        """The median, lowest and highest figure of merit, from which all other figures follow."""
        costs = [summary["ns_per_element_step"] for summary in self.summaries]
        return [median(costs), min(costs), max(costs)]

    @property
    def ideal(self) -> float:
        return self.count / self.base_count

    def step_ms(self, cost: float) -> float:
        return 1e-6 * cost * int(self.summaries[0]["elements"])

    def speedup(self, cost: float) -> float:
        return self.base_cost / cost

    def efficiency(self, cost: float) -> float:
        return 100 * self.speedup(cost) / self.ideal


def task_shares(summaries: list[Summary]) -> dict[str, float]:
    """In percent of all the workers' time in all the loops."""
    available = sum(s["loop_seconds"] * sum(s["workers"].values()) for s in summaries)
    shares: dict[str, float] = {}
    for summary in summaries:
        for name, task in summary["tasks"].items():
            shares[name] = shares.get(name, 0) + 100 * task["seconds"] / available
    return shares | {"idle": max(0, 100 - sum(shares.values()))}


def measure(outcomes: list[Outcome]) -> list[Measure]:
    groups: dict[tuple[str, int], list[Summary]] = {}
    for outcome in outcomes:
        if outcome.times:
            groups.setdefault((outcome.point.series, outcome.point.count), []).append(outcome.times)
    measures = []
    for (series, count), summaries in groups.items():
        base = min(n for name, n in groups if name == series)
        cost = median(s["ns_per_element_step"] for s in groups[series, base])
        measures.append(Measure(series, count, summaries, base, cost))
    return measures


def _as_text(cell: object) -> object:
    """Keeps a spreadsheet from running text as a formula."""
    is_risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_risky else cell


def csv_text(study: Study, outcomes: list[Outcome]) -> str:
    keys = ["ranks", "blocks", "elements", "steps", "loop_seconds", "ns_per_element_step"]
    measures = {(m.series, m.count): m for m in measure(outcomes)}
    rows = []
    for outcome in outcomes:
        point = outcome.point
        start = [point.series, study.axis, point.count, point.repeat, outcome.state, outcome.reason]
        row = dict(zip(CSV_START.split(","), start, strict=True))
        if summary := outcome.times:
            group = measures[point.series, point.count]
            row |= {key: summary[key] for key in keys}
            own, middle = (group.speedup(c) for c in (summary[keys[-1]], group.costs[0]))
            row |= {"speedup": own, "efficiency": own / group.ideal}
            row |= {f"{task}_percent": share for task, share in task_shares([summary]).items()}
            row |= {"point_speedup": middle, "point_efficiency": middle / group.ideal}
        rows.append({key: _as_text(cell) for key, cell in row.items()})
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
