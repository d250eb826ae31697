"""A lens above each requirement, and above each element that realises one."""

import json
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from lsprotocol import types

from eltor.core.grouping import grouped
from eltor.core.link import Status
from eltor.core.source import Span
from eltor.lsp.connection.markup import listed
from eltor.lsp.connection.replies import PlainJson
from eltor.lsp.features import fixes
from eltor.lsp.server import File, Server
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.trace import TraceView

_Lens = str
"""In JSON."""

# After each edit and each search, the editor asks again for thousands of lenses of which a few have changed.
_made: WeakKeyDictionary[Folder, dict[str, dict[str, tuple[object, _Lens]]]] = WeakKeyDictionary()
"""For each open file and requirement: all that its lens shows, and that lens."""


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_CODE_LENS)(code_lens)


async def code_lens(server: Server, params: types.CodeLensParams) -> PlainJson:
    file = await server.file(params.text_document.uri)
    return PlainJson.joined([*_on_requirements(file), *_on_elements(file)] if file else [])


def _on_requirements(file: File) -> Iterator[_Lens]:
    folder, layout, name, text = file
    earlier, made = _made.get(folder, {}), {}
    known, links = earlier.get(name, {}), layout.snapshot.links_of
    for index in layout.requirements_in.get(name, ()):
        requirement, span = layout.names[index], layout.requirements[index].id_span
        suggestion, is_unique = folder.suggestions.latest(requirement), requirement in layout.index_of
        shown = (
            layout.groups_stamp,
            layout.requirements[index].retired,
            span,
            text.line(span.line),
            is_unique,
            links(index),
            suggestion,
        )
        entry = known.get(requirement)
        if entry is None or entry[0] != shown:
            entry = (
                shown,
                _lens(file, span, TraceView(folder, layout, index).headline, fixes.REVIEW, [requirement]),
            )
        made[requirement] = entry
        yield entry[1]
    _made[folder] = {
        other: kept for other, kept in (earlier | {name: made}).items() if other in folder.view.cursors
    }


def _on_elements(file: File) -> Iterator[_Lens]:
    layout = file.layout
    group, numbers = layout.artifacts_in(file.name)
    tracing = (link for link in layout.snapshot.links if link.traces) if numbers else ()
    realised = grouped(
        (link.lower, link)
        for link in tracing
        if link.lower and link.lower.group == group and link.lower.number in numbers
    )
    for lower, links in sorted(realised.items()):
        shown = (link.upper_name + " (suspect)" * (link.status is Status.SUSPECT) for link in links)
        verb = "Realises" if any(link.covers for link in links) else links[0].type.capitalize()
        names = [link.upper_name for link in links]
        yield _lens(file, layout.artifacts[lower].span, f"{verb} {listed(shown, 5)}", fixes.SHOW, names)


def _lens(file: File, span: Span, title: str, command: str, requirements: Sequence[str]) -> _Lens:
    targets = [{"root": file.folder.uri, "requirement": name} for name in requirements]
    action = {"title": title, "command": command, "arguments": targets}
    return json.dumps({"range": file.text.plain_range(span), "command": action})
