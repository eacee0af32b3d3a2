"""A report's page and the files beside it. They replace only those of an earlier report."""

import io
import os
from base64 import b64encode
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from .. import JobsError
from ..study import write_whole
from .results import CSV_START, RANKS_CSV_START, Row
from .tables import as_grid

HEAD = '<!doctype html><html lang="en"><meta charset="utf-8"><title>StarSEM report</title>'
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
img { width: 100% } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem 1.4rem .2rem 0; text-align: left; border-bottom: 1px solid #ddd }
th { vertical-align: bottom } th[scope], td { vertical-align: top } details { margin: .5rem 0 }
table { font-size: 14px }"""
MAKER = "StarSEM report"
FIGURES = ("scaling", "balance", "tasks", "seismograms", "kernels")
OPTIONAL_FILES = ("ranks.csv", *(f"{name}.png" for name in FIGURES))


def _bytes_of(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""


def _is_of_a_report(path: Path) -> bool:
    data = _bytes_of(path)
    if path.suffix != ".png":
        return data.startswith((HEAD.encode(), CSV_START.encode(), RANKS_CSV_START.encode()))
    embedded = b"base64," + b64encode(data) + b'"'
    return MAKER.encode() in data or embedded in _bytes_of(path.with_name("report.html"))


class Page:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.parts: list[str] = []
        self.files: dict[str, bytes] = {}

    def text(self, tag: str, text: str) -> None:
        self.parts.append(f"<{tag}>{escape(text)}</{tag}>")

    def table(self, rows: list[Row], folded_under: str = "") -> None:
        def cells(tag: str, row: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) + "</tr>"

        titles, *body = as_grid(rows)
        lines = "\n".join([cells("th", titles), *(cells("td", row) for row in body)])
        table = f"<table>{lines}</table>"
        if folded_under:
            table = f"<details><summary>{escape(folded_under)}</summary>{table}</details>"
        self.parts.append(table)

    def facts(self, facts: dict[str, str]) -> None:
        lines = "\n".join(
            f'<tr><th scope="row">{escape(title)}</th><td>{escape(text)}</td></tr>'
            for title, text in facts.items()
        )
        self.parts.append(f"<table>{lines}</table>")

    def figure(self, title: str, name: str, figure: Figure, dpi: int = 200) -> None:
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=dpi, metadata={"Software": MAKER})
        self.files[f"{name}.png"] = picture.getvalue()
        self.text("h2", title)
        data = b64encode(picture.getvalue()).decode()
        self.parts.append(f'<img alt="{escape(title)}" src="data:image/png;base64,{data}">')

    def attach(self, name: str, text: str) -> None:
        self.files[name] = text.encode(errors="backslashreplace")

    def save(self) -> Path:
        self.attach("report.html", "\n".join([HEAD, f"<style>{STYLE}</style>", *self.parts]))
        for path in (self.folder / name for name in self.files):
            if os.path.lexists(path) and not _is_of_a_report(path):
                raise JobsError(f"{path}: no report wrote it, and this one would; rename it")
        for path in (self.folder / name for name in OPTIONAL_FILES if name not in self.files):
            if _is_of_a_report(path):
                path.unlink()
        for name, data in self.files.items():
            write_whole(self.folder / name, data)
        return self.folder / "report.html"
