"""Markup inside a field of another format."""

from eltor.formats.documents.common.draft import RequirementDraft
from eltor.formats.documents.markup.scanner import Scanner
from eltor.formats.documents.prose.definitions import add_definitions
from eltor.formats.documents.prose.extent import Extent


def watch_field(draft: RequirementDraft, markup: Scanner) -> None:
    """Adds what the draft's statement leaves out of the markup that it was taken from."""
    extent = Extent(draft, None, markup.ids)
    for block in markup.blocks:
        # A label in the running text is part of the statement.
        extent.add(block, takes_fields=block.is_aside)
    if markup.definitions:
        add_definitions(draft, markup.definitions)
