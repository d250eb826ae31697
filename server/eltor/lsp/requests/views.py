"""Requests beyond the protocol, for an editor that has a tree, pick lists and pictures."""

from itertools import islice
from typing import Any

from lsprotocol import types

from eltor.core.end import Ref
from eltor.core.link import Link
from eltor.core.suggestion import Fragment
from eltor.lsp.connection.markup import one_line, percent
from eltor.lsp.connection.replies import PlainJson
from eltor.lsp.connection.tasks import in_thread
from eltor.lsp.features.fixes import requirement_fixes
from eltor.lsp.features.lookup import matching_elements
from eltor.lsp.requests.commands import searched
from eltor.lsp.server import Server
from eltor.lsp.state.layout import element_ref
from eltor.lsp.state.trace import State, Target, TraceView, link_note, traces

Json = dict[str, Any]

_MOST_ROWS = 3000
"""The view asks again after every change, and 26,000 rows are 11 MB."""
_NEED_REVIEW = (State.BROKEN, State.SUSPECT, State.SUGGESTED)


def register(server: Server) -> None:
    for handler in (cover, requirements, detail, elements, picture, cursor, following):
        server.feature(f"eltor/{handler.__name__}")(handler)


def cover(server: Server, params: Any) -> None:
    """A view of the whole workspace is open, so files that are not open need suggestions too."""
    for folder in server.folders:
        folder.searcher.cover_closed_files()


async def requirements(server: Server, params: Any) -> PlainJson:
    """The first of those in one state."""
    folder = server.folders.named(params.root)
    if folder is None or (layout := folder.layout) is None:
        return PlainJson.of([])
    found = (
        trace for trace in traces(folder, layout, range(len(layout.names))) if trace.state == params.state
    )
    return await in_thread(lambda: PlainJson.of(map(_summary, islice(found, _MOST_ROWS))))


async def detail(server: Server, params: Any) -> Json | None:
    target = _target(params)
    trace = await (searched(server, target) if params.search else server.trace(target))
    if trace is None:
        return None
    await trace.layout.find_successors()
    return _summary(trace) | {
        "links": [_link(trace, link) for link in trace.links],
        "fragments": [_fragment(trace, fragment) for fragment in trace.fragments],
        "fixes": [fix.command for fix in requirement_fixes(trace, server.history)],
    }


async def elements(server: Server, params: Any) -> Json | None:
    trace = await server.trace(_target(params))
    if trace is None:
        return None
    graph = trace.layout.graph
    found = await in_thread(lambda: matching_elements(graph, params.query))
    return {"target": trace.target, "elements": [_element(trace, element_ref(index)) for index in found]}


async def picture(server: Server, params: Any) -> str | None:
    from eltor.report.picture import fragment_picture
    from eltor.workspace import element_numbers

    trace = await server.trace(_target(params))
    if trace is None:
        return None
    graph, linked = trace.layout.graph, element_numbers(trace.links)
    suggested = trace.best.elements if trace.best else ()
    return (
        await in_thread(lambda: fragment_picture(graph, linked, suggested)) if linked or suggested else None
    )


async def cursor(server: Server, params: Any) -> Json | None:
    """Null outside a file with requirements."""
    spot = await server.spot(params.uri, types.Position(params.line, 0))
    if spot is None or spot.file.name not in spot.file.layout.requirements_in:
        return None
    return {"target": spot.trace and spot.trace.target}


async def following(server: Server, params: Any) -> Json | None:
    """The next requirement of the document that needs review, from the top again after the last."""
    file = await server.file(params.uri)
    if file is None:
        return None
    found = traces(file.folder, file.layout, file.layout.requirements_in.get(file.name, ()))
    due = [trace for trace in found if trace.state in _NEED_REVIEW]
    below = [trace for trace in due if trace.requirement.id_span.line > params.line]
    return next(map(_summary, below or due), None)


def _target(params: Any) -> Target:
    return Target(params.target.root, params.target.requirement)


def _summary(trace: TraceView) -> Json:
    requirement = trace.requirement
    return {
        "target": vars(trace.target),
        "state": trace.state,
        "text": one_line(requirement.wording.replace("\n", ": ", bool(requirement.name)), 300),
        "headline": trace.headline,
        "place": _place(trace, requirement.file, requirement.id_span.line),
        "hasDetail": bool(trace.links or trace.fragments),
    }


def _place(trace: TraceView, file: str, line: int) -> Json:
    return {"uri": trace.folder.path(file).as_uri(), "line": line if trace.layout.is_text(file) else None}


def _element(trace: TraceView, ref: Ref) -> Json:
    artifacts = trace.layout.artifacts
    element = artifacts[ref]
    return {
        "id": artifacts.name_of(ref),
        "name": one_line(trace.layout.label(ref)),
        "kind": one_line(element.kind),
        "fullName": one_line(artifacts.index(ref.group).graph.qualified_name(ref.number)),
        "place": _place(trace, element.file, element.span.line),
    }


def _link(trace: TraceView, link: Link) -> Json:
    name = one_line(trace.layout.link_label(link)) if link.lower_name else "Needs no link"
    missing = {"name": name, "kind": "", "fullName": link.lower_name, "place": None}
    return (_element(trace, link.lower) if link.lower else missing) | {
        "id": link.key,
        "status": link.status,
        "note": one_line(link_note(link)),
        "removable": not link.stated_in,
    }


def _fragment(trace: TraceView, fragment: Fragment) -> Json:
    members = [
        _element(trace, element_ref(member.element))
        | {
            "confidence": percent(member.confidence),
            "reasons": [one_line(reason) for reason in member.reasons],
        }
        for member in fragment.members
    ]
    return {
        "best": fragment is trace.best,
        "confidence": percent(fragment.confidence),
        "names": trace.names_in(fragment),
        "members": members,
    }
