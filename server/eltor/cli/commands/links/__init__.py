import click

from eltor.cli.commands.links import approving, deciding, exchange, mending, records, upkeep


@click.group(
    "links",
    commands=[
        deciding.accept,
        deciding.reject,
        deciding.needs_no_link,
        deciding.justify,
        deciding.remove,
        deciding.adopt,
        approving.approve,
        mending.confirm,
        mending.repair,
        records.history,
        records.undo,
        exchange.list_links,
        exchange.import_,
        exchange.export,
        upkeep.upgrade,
        upkeep.merge,
    ],
)
def command() -> None:
    """Decide on links, review them and exchange them.

    ID is a requirement's id, or FILE#ID where two documents use it. ELEMENT is a name that `eltor list
    elements` prints, or a unique id or qualified name. With levels, either may be any artifact.
    """
