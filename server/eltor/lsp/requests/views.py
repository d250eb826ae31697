"""Requests beyond the protocol, for an editor that has a tree, pick lists and pictures."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from lsprotocol import types

from eltor.core.end import Ref
from eltor.core.link import Link
from eltor.core.state import State
from eltor.core.strings.phrases import percent
from eltor.core.suggestion import Fragment
from eltor.lsp.connection.markup import one_line
from eltor.lsp.connection.replies import PlainJson
from eltor.lsp.connection.tasks import in_thread
from eltor.lsp.features import fixes
from eltor.lsp.features.pictures import picture_of
from eltor.lsp.features.status import listed_level, lost_level
from eltor.lsp.requests import review
from eltor.lsp.requests.commands import searched
from eltor.lsp.server import Server
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import Offer, Target, TraceView

Json = dict[str, Any]

_MOST_ROWS = 3000
"""The view asks again after every change, and 26,000 rows are 11 MB."""
_TEXT_LENGTH = 300
"""Of a row. A click on it opens the whole."""
_SUGGESTED = "suggested"
"""Those of the untraced that have a suggestion."""


def register(server: Server) -> None:
    for handler in (cover, requirements, detail, elements, picture, cursor, shown, following):
        server.feature(f"eltor/{handler.__name__}")(handler)
    review.register(server)


def cover(server: Server, params: Any) -> None:
    """A view of the whole workspace is open, so files that are not open need suggestions too."""
    for folder in server.folders:
        folder.searcher.cover_closed_files()


async def requirements(server: Server, params: Any) -> PlainJson:
    """The first of those of one level in one state."""
    folder = server.folders.named(params.root)
    if folder is None or (layout := folder.layout) is None:
        return PlainJson.of([])
    level, state = (
        getattr(params, "level", ""),
        State.UNTRACED if params.state == _SUGGESTED else params.state,
    )
    if state == State.BROKEN:
        await layout.find_successors()

    def rows() -> PlainJson:
        refs = (
            ref for ref, own in layout.states.items() if own == state and listed_level(layout, ref) == level
        )
        traces = (TraceView(folder, layout, ref) for ref in refs)
        found = (_summary(server, trace) for trace in traces if params.state != _SUGGESTED or trace.proposal)
        gone = (
            links
            for links in layout.lost.values()
            if state == State.BROKEN and lost_level(layout, links[0]) == level
        )
        return PlainJson.of(
            islice(chain((_lost(folder, layout, links) for links in gone), found), _MOST_ROWS)
        )

    return await in_thread(rows)


async def detail(server: Server, params: Any) -> Json | None:
    target = _target(params)
    trace = await (searched(server, target) if params.search else server.trace(target))
    if trace is None:
        return None
    await trace.layout.find_successors()
    return _summary(server, trace) | {
        "links": [_link(server, trace, link) for link in trace.links],
        "fragments": [fragment for offer in trace.offers for fragment in _fragments(server, trace, offer)],
        "fixes": [fix.command for fix in fixes.upper_fixes(trace, server.history)],
    }


async def elements(server: Server, params: Any) -> Json | None:
    """Of the levels that it needs."""
    from eltor.workspace import matching

    trace = await server.trace(_target(params))
    if trace is None:
        return None
    layout, linked = trace.layout, {link.lower for link in trace.links if link.traces}
    levels = list(dict.fromkeys([*trace.unmet, *layout.levels.needs(trace.ref)]))
    found = await in_thread(lambda: matching(layout.snapshot, levels, params.query))
    matches = [_element(server, trace, ref) | {"linked": ref in linked} for ref in found]
    return {"target": trace.target, "elements": matches}


async def picture(server: Server, params: Any) -> str | None:
    trace = await server.trace(_target(params))
    if trace is None:
        return None
    linked = [link.lower for link in trace.links if link.lower]
    suggested = [
        m.ref for offer in trace.offers if offer.suggestion.best for m in offer.suggestion.best.members
    ]
    return await in_thread(lambda: picture_of(trace.layout.snapshot, linked, suggested))


async def cursor(server: Server, params: Any) -> Json | None:
    """Null outside a file with something that needs links."""
    spot = await server.spot(params.uri, types.Position(params.line, 0))
    if spot is None or not spot.file.subjects:
        return None
    return {"root": spot.file.folder.uri, "target": spot.trace and spot.trace.target}


async def shown(server: Server, params: Any) -> Json | None:
    """For a key that decides at the cursor: whether the suggestion is still that of the hover, or else of the lens."""
    spot = await server.spot(params.uri, types.Position(params.line, 0))
    if spot is None or (trace := spot.trace) is None:
        return None
    lens = trace.folder.view.lenses.get(spot.file.name, {}).get(trace.name)
    seen = lens.proposed if lens else ()
    if server.hovered and server.hovered[0] == Target(trace.folder.uri, trace.name):
        seen = server.hovered[1]
    return _summary(server, trace) | {"changed": bool(trace.proposed) and seen != trace.proposed}


async def following(server: Server, params: Any) -> Json | None:
    """The next in the document that needs review, from the top again after the last. It is searched first."""
    from eltor.workspace import DUE

    file = await server.file(params.uri)
    if file is None:
        return None
    in_turn = sorted(file.subjects, key=lambda ref: file.id_span(ref).line <= params.line)
    traces = (TraceView(file.folder, file.layout, ref) for ref in in_turn)
    found = next((trace for trace in traces if trace.state in DUE and not trace.is_repeated), None)
    if found is None:
        return None
    place = {"uri": params.uri, "line": file.id_span(found.ref).line}
    return _summary(server, await searched(server, found.target) or found) | {"place": place}


def _target(params: Any) -> Target:
    return Target(params.target.root, params.target.requirement)


def _summary(server: Server, trace: TraceView) -> Json:
    from eltor.workspace import titled_text

    artifact, offer = trace.artifact, trace.proposal
    repair = next(fixes.repairs(trace), None) if trace.state is State.BROKEN else None
    return {
        "target": vars(trace.target),
        "label": one_line(trace.layout.label(trace.ref)),
        "state": trace.state,
        "text": one_line(titled_text(artifact), _TEXT_LENGTH),
        "headline": one_line(trace.headline),
        "results": trace.results,
        "place": server.place(trace.folder, trace.layout, trace.ref),
        "hasDetail": bool(trace.links or any(offer.suggestion.fragments for offer in trace.offers)),
        "names": trace.names_in(offer.suggestion.best) if offer and offer.suggestion.best else "",
        "suggested": trace.proposed,
        "unconfirmed": [link.key for link in trace.unconfirmed],
        "unapproved": [link.key for link in trace.approvable] if trace.state is State.UNAPPROVED else [],
        "repair": _repair(repair),
    }


def _lost(folder: Folder, layout: Layout, links: Sequence[Link]) -> Json:
    """For an upper end that is gone, at its first line in the link file."""
    first = links[0]
    problem = next(problem for link, problem in layout.unplaced if link is first)
    stored = first.standing and first.standing.latest.upper
    return {
        "target": vars(Target(folder.uri, first.upper_name)),
        "label": one_line(first.upper_name),
        "state": State.BROKEN,
        "text": one_line(f"Gone: {stored.wording if stored else ''}", _TEXT_LENGTH),
        "headline": one_line(problem.message),
        "place": {"uri": folder.path(problem.file).as_uri(), "line": problem.span.line},
        "hasDetail": False,
        "repair": _repair(next(fixes.lost_fixes(folder, layout, links), None)),
        **dict.fromkeys(("results", "names"), ""),
        **dict.fromkeys(("suggested", "unconfirmed", "unapproved"), ()),
    }


def _repair(fix: fixes.Fix | None) -> Json | None:
    decision: Any = fix and fix.arguments[0]
    return fix and {
        "title": one_line(fix.title),
        "decision": {"target": vars(decision.target), "repair": decision.repair},
    }


def _element(server: Server, trace: TraceView, ref: Ref) -> Json:
    artifacts = trace.layout.artifacts
    artifact = artifacts[ref]
    is_requirement = artifact.kind == "requirement"
    full = artifact.wording if is_requirement else artifacts.index(ref.group).graph.qualified_name(ref.number)
    return {
        "id": artifacts.name_of(ref),
        "name": one_line(trace.layout.label(ref)),
        "kind": one_line(artifact.kind),
        "fullName": one_line(full, _TEXT_LENGTH),
        "place": server.place(trace.folder, trace.layout, ref),
    }


def _link(server: Server, trace: TraceView, link: Link) -> Json:
    from eltor.workspace import link_note, results_note

    layout, snapshot, lower = trace.layout, trace.layout.snapshot, link.lower
    name = one_line(layout.link_label(link)) if link.lower_name else "Needs no link"
    missing = {"name": name, "kind": "", "fullName": link.lower_name, "place": None}
    goes_on = lower and (layout.levels.needs(lower) or snapshot.link_state.below(lower))
    return (_element(server, trace, lower) if lower else missing) | {
        "id": link.key,
        "status": link.status,
        "note": one_line(link_note(snapshot, link)),
        "removable": not link.stated_in,
        "approvable": link in trace.approvable,
        "results": results_note(snapshot, lower) if lower else "",
        "below": Target(trace.folder.uri, link.lower_name) if goes_on else None,
    }


def _fragments(server: Server, trace: TraceView, offer: Offer) -> Iterator[Json]:
    """Where nothing is suggested, each candidate stands for an alternative."""
    best = offer.suggestion.best
    for fragment in offer.suggestion.fragments if best else [Fragment((member,)) for member in offer.others]:
        members = [
            _element(server, trace, member.ref)
            | {
                "confidence": percent(member.confidence),
                "reasons": [one_line(reason) for reason in member.reasons],
            }
            for member in fragment.members
        ]
        yield {
            "best": fragment is best,
            "confidence": percent(fragment.confidence),
            "names": trace.names_in(fragment, best),
            "members": members,
        }
