from collections import Counter

import click

from eltor.cli.output import FORMATS, open_workspace, print_rows, say, tell
from eltor.core.source import Code, EltorError

FINDINGS = 1

_REMEDIES = {
    Code.SUSPECT: "Review each suspect link, then run `eltor links confirm ID [ELEMENT]`.",
    Code.BROKEN: "`eltor links repair` moves broken links to their successors.",
}


@click.command("check")
@click.option(
    "--minimum-coverage",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="In place of the setting minimum_coverage.",
)
@click.option("--format", type=click.Choice((*FORMATS, "sarif")), default="text", show_default=True)
@click.pass_context
def command(ctx: click.Context, minimum_coverage: float | None, format: str) -> None:
    """Fail on broken or suspect links, repeated ids, unreadable files and low coverage.

    Exits with 0 when all is well, 1 with findings, and 2 when it could not run. It changes nothing.
    """
    from eltor.workspace import SETTINGS_FILE, coverage, empty_files, findings

    if minimum_coverage and minimum_coverage <= 1:
        raise click.UsageError("--minimum-coverage is a percentage: write 80 for 80%.")
    snapshot = open_workspace(report_problems=False).snapshot
    problems = findings(snapshot, minimum_coverage)
    is_empty = not (problems or snapshot.requirements or snapshot.graph.elements or snapshot.log.lines)
    if is_empty and not (snapshot.root / SETTINGS_FILE).exists():
        raise EltorError(f"{snapshot.root} holds no requirements, models or links to check")
    if format == "text":
        for problem in problems:
            say(str(problem))
    elif format == "sarif":
        from eltor.report.sarif import sarif_text

        click.echo(sarif_text(snapshot, problems))
    else:
        rows = [(str(p.code), p.file, p.span.line + 1, p.message) for p in problems]
        print_rows(("code", "file", "line", "message"), rows, format)
    for note in empty_files(snapshot, discovered_too=False):
        tell(note)
    counts = Counter(problem.code for problem in problems)
    verdict = ", ".join(f"{count:,} {code}" for code, count in counts.items())
    tell(f"{'Failed: ' + verdict if problems else 'Passed'}. {coverage(snapshot)}.")
    for code in sorted(counts.keys() & _REMEDIES):
        tell(_REMEDIES[code])
    ctx.exit(FINDINGS if problems else 0)
