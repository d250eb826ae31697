"""The outline of a document or model. Editors ask for it after every edit."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lsprotocol import types

from eltor.core.end import REQUIREMENTS
from eltor.core.source import Span
from eltor.lsp.connection.markup import one_line
from eltor.lsp.connection.replies import PlainJson
from eltor.lsp.connection.tasks import in_thread
from eltor.lsp.connection.text import Text
from eltor.lsp.server import File, Server

REQUIREMENT, ELEMENT = types.SymbolKind.Key, types.SymbolKind.Class

_MOST_ELEMENTS = 5000
"""Editors stall on more."""
_DETAIL_LENGTH = 80


class _Symbol(NamedTuple):
    key: object
    parent: object
    name: str
    kind: types.SymbolKind
    detail: str
    span: Span
    name_span: Span

    @property
    def title(self) -> str:
        """Editors refuse a symbol without one."""
        return one_line(self.name) or one_line(self.detail) or "?"


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(outline)


async def outline(server: Server, params: types.DocumentSymbolParams) -> PlainJson | None:
    uri = params.text_document.uri
    file = await server.file(uri)
    if file is None or file.has_own_language:
        return None
    is_nested = server.can("text_document.document_symbol.hierarchical_document_symbol_support")

    def symbols() -> PlainJson:
        entries = [*_requirements(file), *(() if file.page else _elements(file))]
        return _nested(entries, file.text) if is_nested else _flat(entries, file.text, uri)

    return await in_thread(symbols)


def _requirements(file: File) -> Iterator[_Symbol]:
    for ref in (ref for ref in file.subjects if ref.group == REQUIREMENTS):
        found, id_span = file.layout.artifacts[ref], file.id_span(ref)
        # Editors refuse a symbol whose name lies outside its range.
        span = _around(file.span(ref), id_span)
        yield _Symbol(found.id, found.parent, found.id, REQUIREMENT, found.wording, span, id_span)


def _elements(file: File) -> Iterator[_Symbol]:
    """Level by level, so that a large model loses its details and not its last packages."""
    group, within = file.layout.artifacts_in(file.name)
    graph = file.layout.artifacts.index(group).graph
    shown = list(within[:1]) + [index for index in within[1:] if graph.parents[index] not in within]
    for container in shown:
        shown += graph.children.get(container, [])[: max(_MOST_ELEMENTS - len(shown), 0)]
    for index in sorted(filter(within.__contains__, shown)):
        found = graph.elements[index]
        yield _Symbol(index, graph.parents[index], found.name, ELEMENT, found.kind, found.span, found.span)


def _flat(entries: list[_Symbol], text: Text, uri: str) -> PlainJson:
    return PlainJson.of(
        {
            "name": entry.title,
            "kind": entry.kind,
            "location": {"uri": uri, "range": text.plain_range(entry.span)},
        }
        for entry in entries
    )


def _nested(entries: list[_Symbol], text: Text) -> PlainJson:
    """A container precedes its contents, and its range grows to hold them."""
    latest: dict[object, int] = {}
    containers = []
    for index, entry in enumerate(entries):
        containers.append(latest.get(entry.parent))
        latest[entry.key] = index
    spans = [entry.span for entry in entries]
    contents: dict[int | None, list[dict[str, Any]]] = {}
    for index, entry in reversed(list(enumerate(entries))):
        symbol = {
            "name": entry.title,
            "kind": entry.kind,
            "detail": one_line(entry.detail[: 2 * _DETAIL_LENGTH], _DETAIL_LENGTH),
            "range": text.plain_range(spans[index]),
            "selectionRange": text.plain_range(entry.name_span),
            "children": contents.get(index, [])[::-1],
        }
        contents.setdefault(container := containers[index], []).append(symbol)
        if container is not None:
            spans[container] = _around(spans[container], spans[index])
    return PlainJson.of(contents.get(None, [])[::-1])


def _around(one: Span, other: Span) -> Span:
    return Span(*min(one[:2], other[:2]), *max(one[2:], other[2:]))
