import click

from eltor.cli.commands.commits import deciding, learning, suggesting


@click.group(
    "commits",
    commands=[
        suggesting.suggest,
        suggesting.install,
        suggesting.hook,
        deciding.list_links,
        deciding.accept,
        deciding.reject,
        deciding.remove,
        learning.train,
        learning.evaluate,
    ],
)
def command() -> None:
    """Find and keep links between issues and commits. History is never rewritten.

    ISSUE is a key such as DOOR-12, or a number. COMMIT is anything that git takes for one.
    """
