"""The links that stand, and decisions on them."""

import click

from eltor.cli.commands.commits.shared import (
    SHORT_HASH,
    open_links,
)
from eltor.cli.commands.links.shared import why_option
from eltor.cli.output import format_option, print_rows, progress_bar, say, tell
from eltor.core.record import Decision


@click.command("list")
@click.argument("names", metavar="[ISSUE]...", nargs=-1)
@format_option
def list_links(names: tuple[str, ...], format: str) -> None:
    """List the links that messages name, and those accepted or rejected."""
    from eltor.workspace import Tracker, commit_links, issue_id

    snapshot = open_links().snapshot
    tracker, wanted = Tracker(snapshot.root), set(map(issue_id, names))
    export = tracker.issues(snapshot.settings)
    for problem in export.problems:
        tell(str(problem))
    with progress_bar() as progress:
        links = commit_links(snapshot, export.issues, tracker.commits(progress))
    rows = [
        (
            issue.id,
            commit.id[: SHORT_HASH if format == "text" else None],
            status,
            who,
            why,
            issue.name,
            commit.name,
        )
        for issue, commit, status, who, why in links
        if not wanted or issue.id in wanted
    ]
    columns = ("issue", "commit", "status", "who", "why", "title", "subject")
    print_rows(columns, rows, format, ("issue", "commit", "status", "subject"))
    if not rows:
        tell("No links.")


def _decision_command(decision: Decision, done: str, summary: str) -> click.Command:
    @click.command(decision.value, help=summary)
    @click.argument("name", metavar="ISSUE")
    @click.argument("revisions", metavar="COMMIT...", nargs=-1, required=True)
    @why_option
    def run(name: str, revisions: tuple[str, ...], why: str) -> None:
        from eltor.workspace import decide_on_commits

        written = decide_on_commits(open_links(), decision, name, revisions, why)
        for issue, commit in (record.ends for record in written):
            say(f"{done} {issue.id}  {commit.id[:SHORT_HASH]}  {commit.name}")
        if not written:
            tell("Nothing changed.")

    return run


accept = _decision_command(Decision.ACCEPT, "Accepted", "Link an issue to commits, in the link file.")
reject = _decision_command(
    Decision.REJECT, "Rejected", "Say that commits are not an issue's, even if they name it."
)
remove = _decision_command(Decision.REMOVE, "Removed", "Withdraw an acceptance or a rejection.")
