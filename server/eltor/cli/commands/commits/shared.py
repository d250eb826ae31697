"""What several `commits` commands need."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import tell

if TYPE_CHECKING:
    from eltor.workspace import CommitSuggester, Workspace

METHODS = ("eltor", "linkformer")
SHORT_HASH = 10
POSITIVE = click.IntRange(min=1)

method_option = click.option("--method", type=click.Choice(METHODS), default="eltor", show_default=True)


def open_links(start: Path | None = None) -> "Workspace":
    """Its settings and its link file. Documents and models are not read."""
    from eltor.workspace import Workspace

    workspace = Workspace.find(start or Path.cwd(), only=())
    for problem in workspace.snapshot.with_valid_settings().problems:
        tell(str(problem))
    return workspace


def open_suggester(start: Path | None = None) -> "CommitSuggester":
    from eltor.workspace import CommitSuggester

    return CommitSuggester(open_links(start), tell)
