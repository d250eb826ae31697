"""Looking after the link file itself."""

from pathlib import Path

import click

from eltor.cli.output import counted, open_workspace, say, tell


@click.command()
def upgrade() -> None:
    """Start watching, for links of format 1, what that format left out.

    That is attributes, further paragraphs, tables, figures and more. They are taken as they are now.
    """
    from eltor.workspace import merges_by_union, set_up_merging

    workspace = open_workspace()
    upgraded = len(workspace.upgrade()) if workspace.snapshot.link_state.due_for_upgrade else 0
    say(f"Upgraded {counted(upgraded, 'link')}." if upgraded else "No link is due.")
    for step in set_up_merging(workspace.root) if merges_by_union(workspace.root) else ():
        say(step)
    troubled = (link.standing.latest for link in workspace.snapshot.links if link.standing and link.detail)
    if waiting := sum(any(end.version == 1 for end in record.ends) for record in troubled):
        tell(
            f"Left {counted(waiting, 'link')} for review. `eltor check` lists them, and says when they are due."
        )


@click.command()
@click.argument(
    "versions", metavar="[BASE OURS THEIRS]", nargs=-1, type=click.Path(exists=True, path_type=Path)
)
def merge(versions: tuple[Path, ...]) -> None:
    """Settle a conflict that git left in the link file, keeping what each branch added and took out.

    With three files, this is the merge driver that `eltor init` tells git of. The result replaces OURS.
    """
    from eltor.core.record import LINK_FILE
    from eltor.workspace import Workspace, merge_versions, settle_conflict

    if len(versions) == 3:
        merge_versions(*versions)
    elif versions:
        raise click.UsageError("Give three files, or none.")
    else:
        settle_conflict(Workspace.find(Path.cwd()).root)
        say(
            f"Merged. Run `eltor check` and `git add {LINK_FILE}`. After `eltor init`, git does this by itself."
        )
