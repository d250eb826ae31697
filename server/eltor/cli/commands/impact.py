import click

from eltor.cli.output import counted, format_option, open_workspace, print_rows, tell
from eltor.core.end import Side
from eltor.core.source import Code, EltorError


@click.command("impact")
@click.argument("revision", metavar="REV")
@format_option
def command(revision: str, format: str) -> None:
    """Show what the changes since a git revision touch.

    For each changed element it gives the linked requirements, and for each changed requirement the linked
    elements. Changes that are not committed count too.
    """
    from eltor.workspace import SETTINGS_FILE, Impact, impacts, read_revision

    now = open_workspace(report_problems=False).snapshot
    before, unversioned = read_revision(now, revision)
    unreadable = [str(problem) for problem in now.problems if problem.code is Code.UNREADABLE]
    for problem in before.problems:
        # The settings may name files that did not exist yet.
        if problem.code is Code.UNREADABLE and problem.file != SETTINGS_FILE:
            unreadable.append(f"at {revision}, {problem}")
    found = impacts(before, now)
    print_rows(Impact._fields, found, format)
    for file in unversioned:
        tell(f"{file} is not a file of this repository, so its changes are not shown")
    requirements = {impact.requirement for impact in found if impact.end is Side.LOWER}
    elements = {impact.element for impact in found if impact.end is Side.UPPER} - {""}
    tell(
        f"Since {revision}, changes of the models touch {counted(len(requirements), 'requirement')}, "
        f"and changes of the requirements touch {counted(len(elements), 'element')}."
    )
    if unreadable:
        raise EltorError("\n".join(["this answer is incomplete, because of:", *unreadable]))
