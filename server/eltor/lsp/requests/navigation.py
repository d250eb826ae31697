"""From a requirement to its elements, and from an element to its requirements."""

from collections.abc import Iterator

from lsprotocol import types

from eltor.core.artifact import Artifact
from eltor.lsp.server import Server, Spot


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(definition)
    server.feature(types.TEXT_DOCUMENT_REFERENCES)(references)


async def definition(server: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    """A requirement without links leads to its suggestion."""
    spot = await server.spot(params.text_document.uri, params.position)
    if spot is None:
        return None
    best = spot.trace and spot.trace.best
    suggested = [spot.file.layout.graph.elements[member.element] for member in best.members] if best else []
    return _locations(server, spot, [*_linked(spot)] or [*suggested])


async def references(server: Server, params: types.ReferenceParams) -> list[types.Location] | None:
    spot = await server.spot(params.text_document.uri, params.position)
    return _locations(server, spot, [*_linked(spot)]) if spot else None


def _linked(spot: Spot) -> Iterator[Artifact]:
    layout = spot.file.layout
    refs = [link.lower for link in spot.trace.links] if spot.trace else []
    refs += [link.upper for link in spot.links_above]
    return (layout.artifacts[ref] for ref in refs if ref)


def _locations(server: Server, spot: Spot, ends: list[Artifact]) -> list[types.Location] | None:
    folder, layout, _, _ = spot.file
    return [server.location(folder, end) for end in ends if layout.is_text(end.file)] or None
