from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import open_workspace, progress_bar, tell
from eltor.cli.saving import force_option, refuse_foreign, save
from eltor.core.suggestion import Fragment

if TYPE_CHECKING:
    from eltor.workspace import Snapshot


@click.command("report")
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    default="trace-report.html",
    show_default=True,
)
@click.option("--suggestions", is_flag=True, help="Also show suggestions for the untraced requirements.")
@force_option
def command(output: Path, suggestions: bool, force: bool) -> None:
    """Write one self-contained HTML page with coverage, the matrix and every link."""
    from eltor.report.page import report_page

    refuse_foreign(output, force)
    snapshot = open_workspace().snapshot
    save(snapshot, output, report_page(snapshot, _suggestions(snapshot) if suggestions else {}))


def _suggestions(snapshot: "Snapshot") -> dict[int, Fragment]:
    from joblib import parallel_config

    from eltor.workspace import Suggester

    untraced = list(filter(snapshot.is_untraced, range(len(snapshot.requirements))))
    suggester = Suggester(tell)
    with parallel_config(n_jobs=-1), progress_bar() as progress:
        suggester.prepare(snapshot, progress)
        found = zip(untraced, suggester.suggest_all(snapshot, untraced, progress=progress), strict=True)
        return {requirement: suggestion.best for requirement, suggestion in found if suggestion.best}
