"""A lens above whatever needs links below it, and above whatever has links above it."""

import json
from collections.abc import Iterator, Sequence

from lsprotocol import types

from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.level import Need
from eltor.core.link import Status
from eltor.core.source import Span
from eltor.lsp.connection.markup import listed, one_line
from eltor.lsp.connection.replies import PlainJson
from eltor.lsp.features import fixes
from eltor.lsp.server import File, Server
from eltor.lsp.state.trace import TraceView, verb_of
from eltor.lsp.state.view import ServedLens


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_CODE_LENS)(code_lens)


async def code_lens(server: Server, params: types.CodeLensParams) -> PlainJson:
    file = await server.file(params.text_document.uri)
    return PlainJson.joined([*_on_subjects(file), *_on_lower_ends(file)] if file else [])


def _on_subjects(file: File) -> Iterator[str]:
    """After each edit and each search, the editor asks again for thousands of lenses of which a few have changed."""
    from eltor.workspace import results_note

    folder, layout, name, text, _ = file
    snapshot, view = layout.snapshot, folder.view
    known, made = view.lenses.get(name, {}), {}
    for ref in file.subjects:
        own, span, needs = layout.artifacts.name_of(ref), file.id_span(ref), layout.levels.needs(ref)
        links, results = snapshot.link_state.below(ref), results_note(snapshot, ref)
        if not (needs or links or layout.artifacts[ref].retired or not layout.levels.are_declared):
            continue
        shown = (
            (layout.groups_stamp, layout.obstacles, span, text.line(span.line), layout.ref_of(own) is None),
            (layout.artifacts[ref].retired, snapshot.chain.unmet(ref), links, results),
            [folder.suggestions.latest(layout, Need(ref, level)) for level in needs],
        )
        served = known.get(own)
        if served is None or served.shown != shown:
            trace = TraceView(folder, layout, ref)
            title = one_line(trace.headline + f" · Tests: {results}" * bool(results))
            served = ServedLens(shown, _lens(file, span, title, fixes.REVIEW, [own]), trace.proposed)
        made[own] = served
        yield served.json
    view.lenses = {
        other: kept for other, kept in (view.lenses | {name: made}).items() if other in view.cursors
    }


def _on_lower_ends(file: File) -> Iterator[str]:
    from eltor.workspace import results_note

    layout = file.layout
    group, numbers = layout.artifacts_in(file.name)
    requirements = (
        [ref for ref in file.subjects if ref.group == REQUIREMENTS] if layout.levels.are_declared else []
    )
    for lower in (*requirements, *(Ref(group, at) for at in numbers if not file.page)):
        if links := [link for link in layout.snapshot.link_state.above(lower) if link.traces]:
            shown = (link.upper_name + " (suspect)" * (link.status is Status.SUSPECT) for link in links)
            title = f"{verb_of(links).capitalize()} {listed(shown, 5)}"
            results = "" if layout.levels.needs(lower) else results_note(layout.snapshot, lower)
            is_named = lower.group == REQUIREMENTS or file.has_own_language
            span = file.id_span(lower) if is_named else file.span(lower)
            names = [link.upper_name for link in links]
            yield _lens(file, span, title + f" · {results}" * bool(results), fixes.SHOW, names)


def _lens(file: File, span: Span, title: str, command: str, uppers: Sequence[str]) -> str:
    targets = [{"root": file.folder.uri, "requirement": name} for name in uppers]
    action = {"title": title, "command": command, "arguments": targets}
    return json.dumps({"range": file.text.plain_range(span), "command": action})
