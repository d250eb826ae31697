import shlex
from collections import Counter
from pathlib import Path

import click

from eltor.cli.output import FORMATS, counted, print_rows, say, tell
from eltor.core.source import Code, EltorError

FINDINGS = 1

_REMEDIES = {
    Code.SUSPECT: "Review each suspect link, then run `eltor links confirm ID [ELEMENT]`.",
    Code.BROKEN: "`eltor links repair` moves broken links to their successors, and "
    "`eltor links remove ID ELEMENT` drops one that has none.",
    Code.UNADOPTED: "Run `eltor links adopt` to start watching the links that files state.",
    Code.OUTDATED: "Review each outdated link, then write the present revision where it is stated.",
    Code.ORPHAN: "Link each orphan with `eltor links accept ID NAME`, or run `eltor links justify NAME --why TEXT`.",
    Code.UNVERIFIED: "`eltor list results` shows each requirement's tests.",
    Code.ALTERED: "Restore each record from git, and take a decision back with `eltor links undo` or `git revert`.",
    Code.UNAPPROVED: "Someone other than its author runs `eltor links approve ID [ELEMENT]`.",
    Code.UNTRACED: "Link each with `eltor links accept ID ELEMENT`, or run `eltor links needs-no-link ID`.",
}


@click.command("check")
@click.option(
    "--minimum-coverage",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="In place of the setting minimum_coverage.",
)
@click.option(
    "--since",
    metavar="REV",
    help="Also fail if a record of that git revision was edited, or deleted other than by a revert.",
)
@click.option("--format", type=click.Choice((*FORMATS, "sarif")), default="text", show_default=True)
@click.pass_context
def command(ctx: click.Context, minimum_coverage: float | None, since: str | None, format: str) -> None:
    """Fail on broken or suspect links, on what is unreadable or overlooked, on failed tests and on low coverage.

    Exits with 0 when all is well, 1 with findings, and 2 when it could not run. It changes nothing.
    """
    from eltor.workspace import Workspace, check_folder, merges_by_union, verdict_of

    if minimum_coverage and minimum_coverage <= 1:
        raise click.UsageError("--minimum-coverage is a percentage: write 80 for 80%.")
    workspace = Workspace.find(Path.cwd())
    if since or format == "sarif":
        verdict = verdict_of(workspace.snapshot.with_valid_settings(), minimum_coverage)
    else:
        verdict = check_folder(workspace.root, minimum_coverage)
    if verdict.is_no_workspace:
        raise EltorError(f"{workspace.root} holds no requirements, models or links to check")
    problems = verdict.problems
    if since:
        from eltor.workspace import altered_records

        problems += altered_records(workspace.snapshot, since)
    if format == "text":
        for problem in problems:
            say(str(problem))
    elif format == "sarif":
        from eltor.report.sarif import sarif_text

        click.echo(sarif_text(workspace.snapshot, problems))
    else:
        rows = [(str(p.code), p.file, p.span.line + 1, p.message) for p in problems]
        print_rows(("code", "file", "line", "message"), rows, format)
    for note in verdict.notes:
        tell(note)
    counts = Counter(problem.code for problem in problems)
    numbers = ", ".join(f"{count:,} {code}" for code, count in counts.items())
    tell(f"{'Failed: ' + numbers if problems else 'Passed'}. {verdict.coverage}.")
    for line in verdict.by_level:
        tell(f"  {line}")
    for code in sorted(counts.keys() & _REMEDIES):
        if verdict.has_requirements or code is not Code.UNTRACED:
            tell(_REMEDIES[code])
    if first := next((problem for problem in problems if problem.subject), None):
        place = shlex.quote(f"{first.file}:{first.span.line + 1}")
        tell(f"If a finding such as this one is no fault, say why: `eltor dismiss {place} --why TEXT`.")
    if due := verdict.due_for_upgrade:
        tell(f"Of {counted(due, 'link')} in format 1, only part is watched; run `eltor links upgrade`.")
    elif merges_by_union(workspace.root):
        tell("With merge=union in .gitattributes, git cannot revert a decision; run `eltor links upgrade`.")
    ctx.exit(FINDINGS if problems else 0)
