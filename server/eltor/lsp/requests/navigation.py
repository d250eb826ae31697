"""From an upper end to what is linked below it, and back. In source code and SysML, the language's own server has
the say, except on a tag and for the references of a linked name."""

from lsprotocol import types

from eltor.core.end import Ref
from eltor.lsp.server import Server, Spot


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(definition)
    server.feature(types.TEXT_DOCUMENT_REFERENCES)(references)


async def definition(server: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    """A requirement without links leads to its suggestion."""
    spot = await server.spot(params.text_document.uri, params.position)
    if spot is None:
        return None
    if spot.file.has_own_language:
        return _locations(server, spot, [link.upper for link in spot.stated])
    best = spot.trace.proposal.suggestion.best if spot.trace and spot.trace.proposal else None
    return _locations(
        server, spot, _linked(spot) or [member.ref for member in (best.members if best else ())]
    )


async def references(server: Server, params: types.ReferenceParams) -> list[types.Location] | None:
    """On a tag, all that is linked below the requirement that it names."""
    spot = await server.spot(params.text_document.uri, params.position)
    if spot is None:
        return None
    below = spot.file.layout.snapshot.link_state.below
    tagged = [
        other.lower for link in spot.stated if link.upper for other in below(link.upper) if other.traces
    ]
    return _locations(server, spot, tagged or (_linked(spot) if spot.is_on_name else []))


def _linked(spot: Spot) -> list[Ref | None]:
    below = [link.lower for link in spot.trace.links if link.lower] if spot.trace else []
    return [*below, *(link.upper for link in spot.links_above)]


def _locations(server: Server, spot: Spot, refs: list[Ref | None]) -> list[types.Location] | None:
    found = (server.location(spot.file.folder, spot.file.layout, ref) for ref in dict.fromkeys(refs) if ref)
    return list(filter(None, found)) or None
