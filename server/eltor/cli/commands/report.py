from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import open_workspace, progress_bar, tell
from eltor.cli.saving import force_option, refuse_foreign, save
from eltor.core.end import Ref
from eltor.core.suggestion import Member

if TYPE_CHECKING:
    from eltor.report.content.report import Report
    from eltor.workspace import Snapshot

_SUFFIXES = (".html", ".htm", ".pdf", ".xlsx")


@click.command("report")
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    default="trace-report.html",
    show_default=True,
    help="Its suffix says what to write: .html, .pdf or .xlsx.",
)
@click.option("--revision", metavar="REV", help="Report this git revision, in place of the working copy.")
@click.option(
    "--since", metavar="REV", help="Also list the links and ends that changed since this git revision."
)
@click.option("--suggestions", is_flag=True, help="Also show suggestions for the needs that are unmet.")
@force_option
def command(output: Path, revision: str | None, since: str | None, suggestions: bool, force: bool) -> None:
    """Write the record for an assessor: coverage, findings and every link, as a page, a PDF or a workbook."""
    from eltor.report.content.report import Report
    from eltor.workspace import altered_records, open_revision

    if output.suffix.lower() not in _SUFFIXES:
        raise click.UsageError("FILE must end in .html, .pdf or .xlsx.")
    refuse_foreign(output, force)
    now = open_workspace(report_problems=revision is None).snapshot
    with ExitStack() as stack:
        past, baseline = (
            None if name is None else stack.enter_context(open_revision(now, name))
            for name in (revision, since)
        )
        offered = _suggestions(past.snapshot if past else now) if suggestions else {}
        altered = altered_records(now, baseline.name, past) if baseline else []
        data = _written(Report(past or now, baseline, altered, offered), output.suffix.lower())
    save(now, output, data)


def _written(report: "Report", suffix: str) -> bytes:
    if suffix == ".pdf":
        from eltor.report.pdf.document import report_pdf

        with progress_bar() as progress:
            return report_pdf(report, tell, progress)
    if suffix == ".xlsx":
        from eltor.report.workbook import report_workbook

        return report_workbook(report)
    from eltor.report.page import report_page

    return report_page(report)


def _suggestions(snapshot: "Snapshot") -> dict[Ref, list[Member]]:
    from joblib import parallel_config

    from eltor.workspace import Suggester

    needs, suggester = snapshot.chain.unmet_needs(), Suggester(tell)
    offered: dict[Ref, list[Member]] = {}
    with parallel_config(n_jobs=-1), progress_bar() as progress:
        suggester.prepare(snapshot, progress)
        for need, suggestion in zip(
            needs, suggester.suggest_all(snapshot, needs, progress=progress), strict=True
        ):
            if suggestion.best:
                offered.setdefault(need.upper, []).extend(suggestion.best.members)
    return offered
