import click

from eltor.cli.output import counted, format_option, open_workspace, print_rows, tell
from eltor.core.record import Origin


@click.command()
@click.argument("places", metavar="[FILE:LINE]...", nargs=-1)
@click.option("--why", default="", metavar="TEXT", help="The reason, which is required.")
@format_option
def command(places: tuple[str, ...], why: str, format: str) -> None:
    """Record that findings of `eltor check` are no fault. Each returns if its text changes.

    FILE alone stands for all its findings, and a repeated id for that finding. Without arguments, this lists what is
    dismissed. `eltor links undo RECORD` takes a dismissal back.
    """
    from eltor.workspace import named_findings

    if bool(places) != bool(why.strip()):
        raise click.UsageError("Give both a finding's FILE:LINE, as `eltor check` prints it, and --why TEXT.")
    workspace = open_workspace(report_problems=False)
    if places:
        problems = named_findings(workspace, places)
        is_bulk = len({problem.subject for problem in problems}) > len(places)
        records = workspace.dismiss(problems, why, Origin.BULK if is_bulk else Origin.HAND)
    else:
        records = tuple(workspace.snapshot.log.dismissals)
    rows = [
        (r.id, r.finding.code, r.finding.file, r.who, r.when, r.why, r.finding.text)
        for r in records
        if r.finding
    ]
    columns = ("record", "code", "file", "who", "when", "why", "text")
    print_rows(columns, rows, format, ("record", "code", "file", "why", "text"))
    if places or not rows:
        tell(f"Dismissed {counted(len(rows), 'finding')}." if places else "Nothing is dismissed.")
