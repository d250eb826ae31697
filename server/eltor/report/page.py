"""The report as one HTML page that needs no other file and no network."""

import gzip
import json
from base64 import b64encode
from collections.abc import Container
from hashlib import sha256
from html import escape
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from eltor.report.content.chapters import listings, overview
from eltor.report.content.report import Report
from eltor.report.content.summary import TERMS, coverage_by_level
from eltor.report.content.table import Look, ReportTable, Run, on_paper
from eltor.report.content.traces import PATH_JOINT
from eltor.report.page_data import page_data, pictures

_ASSETS = files("eltor.report") / "assets"
_SCRIPTS = ("parts.js", "filters.js", "matrix.js", "view.js", "main.js")


def report_page(report: Report) -> bytes:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    names = {entry.name for entry in report.entries}
    environment.filters |= {
        "number": "{:,}".format,
        "packed": _packed,
        "markup": lambda table: _table_markup(table, names),
    }
    script = "\n".join(['"use strict";', *map(_asset, _SCRIPTS)])
    page = environment.from_string(_asset("report.html")).render(
        report=report,
        style=_asset("report.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        levels=coverage_by_level(report),
        overview=[*overview(report), TERMS],
        listings=listings(report),
        data=page_data(report),
        pictures=pictures(report),
        path_joint=PATH_JOINT,
    )
    return page.encode(errors="replace")


def _table_markup(table: ReportTable, names: Container[str]) -> str:
    """In Python, since a template takes several times as long for each cell."""

    def run(look: Look, text: str) -> str:
        if look is Look.NAME:
            return "\n".join(
                f'<a class="name" href="#{quote(name, "/#", errors="replace")}">{escape(name)}</a>'
                if name in names
                else f'<span class="name">{escape(name)}</span>'
                for name in text.split("\n")
            )
        return (
            escape(text, quote=False) if look is Look.TEXT else f'<span class="{look}">{escape(text)}</span>'
        )

    def cell(runs: list[Run]) -> str:
        return "".join(run(*each) for each in runs)

    paper = on_paper(table)
    starts = [f'<td class="of-{column.look}">' for column in paper.columns]
    of_a_heading = ['<td class="of-name">', f'<td colspan="{len(starts) - 2}">', "<td>"]
    titles = "".join(f'<th class="of-{column.look}">{column.title}' for column in paper.columns)
    rows = (
        ('<tr class="heading">' if is_heading else "<tr>")
        + "".join(
            start + cell(runs)
            for start, runs in zip(of_a_heading if is_heading else starts, cells, strict=True)
        )
        for cells, is_heading in paper.rows
    )
    return f"<table><thead><tr>{titles}</thead>{''.join(rows)}</table>" if paper.rows else "<p>None.</p>"


def _packed(value: object) -> str:
    return b64encode(gzip.compress(json.dumps(value, separators=(",", ":")).encode(), 4, mtime=0)).decode()


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")
