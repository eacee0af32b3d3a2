#!/usr/bin/env python3
"""Draws speed.png from the tables of performance.md that have a column for SPECFEM3D."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

FOLDER = Path(__file__).parent
Row = dict[str, str]


def tables(page: str) -> list[list[Row]]:
    found = []
    for paragraph in page.split("\n\n"):
        lines = [line.strip("| ").split(" | ") for line in paragraph.splitlines()]
        if lines and "SPECFEM3D" in lines[0][1:]:
            found.append([dict(zip(lines[0], line, strict=True)) for line in lines[2:]])
    return found


def draw(axes: Axes, rows: list[Row]) -> None:
    title = next(iter(rows[0]))
    ratios = [float(row["SPECFEM3D"]) / float(row["StarSEM"]) for row in rows]
    bars = axes.barh([row[title] for row in rows], ratios, height=0.65, label="StarSEM")
    labels = [f"{row['ratio']}, at {row['share of the limit']} of the limit" for row in rows]
    axes.bar_label(bars, labels, padding=3)
    axes.set_xlim(0, 11)
    axes.axvline(1, color="black", linestyle="--", linewidth=1, label="SPECFEM3D 4.1.1")
    axes.set_title(title, loc="left", fontsize="medium", fontweight="bold")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    groups = tables((FOLDER.parent / "performance.md").read_text(encoding="utf-8"))
    figure = Figure((7.5, 6.6), layout="constrained")
    panels = figure.subplots(len(groups), sharex=True, height_ratios=list(map(len, groups)))
    for axes, rows in zip(panels, groups, strict=True):
        draw(axes, rows)
    panels[0].legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, borderpad=0)
    panels[-1].set_xlabel("times the speed of SPECFEM3D")
    figure.savefig(FOLDER / "speed.png", dpi=100)


if __name__ == "__main__":
    main()
