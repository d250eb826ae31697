"""The commands behind quick-fixes and lenses. Those that write answer whether they did."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from lsprotocol import types

from eltor.core.record import Origin, Record
from eltor.core.source import EltorError
from eltor.lsp.connection.markup import one_line, percent
from eltor.lsp.connection.tasks import spawn
from eltor.lsp.features import fixes
from eltor.lsp.server import Server
from eltor.lsp.state.decisions import Change, DecisionRequest
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import State, Target, TraceView, traces


def register(server: Server) -> None:
    for name, handler in _HANDLERS.items():
        server.command(name)(handler)
    # Some editors would send an empty list or map back as null.
    server.protocol.omit_defaults(DecisionRequest)


async def decide(server: Server, decision: DecisionRequest) -> bool:
    folder = server.folders.named(decision.target.root)
    if folder is None:
        server.warn("Nothing was changed: that workspace is no longer open.")
        return False
    return await _record(server, folder, lambda layout: decision.store(folder, layout)) is not None


async def accept_all(server: Server, target: Target, offered_at: str) -> bool:
    """In the target's document. Searches first whatever is not up to date."""
    trace = await _trace(server, target)
    if trace is None:
        return False
    folder, seen, file = trace.folder, trace.layout, trace.requirement.file
    untraced = [seen.names[index] for index in seen.requirements_in[file] if seen.snapshot.is_untraced(index)]
    is_current = offered_at in ("", seen.stamp)
    if is_current and not await folder.searcher.search_now(untraced):
        return False
    pairs = [
        (trace.name, seen.graph.elements[member.element].uri)
        for trace in traces(folder, seen, seen.requirements_in[file] if folder.layout is seen else ())
        if trace.best and trace.state is State.SUGGESTED
        for member in trace.best.members
        if member.confidence >= server.options.accept_all_above
    ]

    def store(layout: Layout) -> Sequence[Record]:
        if layout is not seen or not is_current:
            raise EltorError("the workspace changed after this was offered; look again")
        return folder.workspace.accept(pairs, Origin.BULK)

    records = await _record(server, folder, store)
    if records is not None:
        least = percent(server.options.accept_all_above)
        server.say(f"Suggestions of {least} or more accepted in {file}: {len(records)}.")
    return records is not None


async def undo(server: Server, *ids: str) -> bool:
    """Takes back the change with that id, or else the latest."""
    change = server.history.latest(lambda change: not ids or change.id in ids)
    if change is None:
        server.say("There is nothing to undo.")
        return False
    folder, records = change
    done = await _write(server, folder, lambda _: folder.workspace.undo([record.id for record in records]))
    if done is not None:
        server.history.forget(change)
        server.say(f"Undone: {change.title}.")
    return done is not None


async def suggest(server: Server, target: Target) -> None:
    trace = await searched(server, target)
    if trace and trace.suggestion and not trace.best:
        server.say(f"No {'further ' if trace.links else ''}element is a likely link for {trace.name}.")


async def review(server: Server, target: Target) -> None:
    """Offers the quick-fixes in a message, which every editor can show."""
    trace = await searched(server, target)
    if trace is None:
        return
    await trace.layout.find_successors()
    offered = {fix.command.title: fix for fix in fixes.requirement_fixes(trace, server.history)}
    if title := await _choose(server, f"{trace.name}: {trace.headline}", list(offered)):
        await _HANDLERS[offered[title].name](server, *offered[title].arguments)


async def link(server: Server, target: Target) -> None:
    """The protocol has no pick list, but every editor has one for workspace symbols."""
    server.last_visited = target
    server.say(
        "Go to the element, for instance by searching the workspace symbols, "
        f"and choose the quick-fix that accepts it as a link of {target.requirement}."
    )


async def show(server: Server, *targets: Any) -> None:
    found = [trace for target in targets if (trace := await server.trace(Target(**target)))]
    choices = {one_line(f"{trace.name}: {trace.requirement.wording}", 80): trace for trace in found}
    title = await _choose(server, "Go to", list(choices)) if len(choices) > 1 else next(iter(choices), None)
    if title is None:
        return
    trace = choices[title]
    if server.can("window.show_document.support") and trace.layout.is_text(trace.requirement.file):
        place = server.location(trace.folder, trace.requirement)
        await server.window_show_document_async(
            types.ShowDocumentParams(place.uri, take_focus=True, selection=place.range)
        )
    else:
        server.say(f"{trace.name} in {trace.requirement.file}: {trace.requirement.wording}")


async def searched(server: Server, target: Target) -> TraceView | None:
    trace = await _trace(server, target)
    if trace and trace.state is not State.NEEDS_NO_LINK and trace.layout.graph.linkable:
        return await server.trace(target) if await trace.folder.searcher.search_now([trace.name]) else None
    return trace


async def _trace(server: Server, target: Target) -> TraceView | None:
    trace = await server.trace(target)
    if trace is None:
        server.warn(f"The workspace has no requirement {target.requirement}, or more than one.")
    return trace


async def _choose(server: Server, question: str, titles: list[str]) -> str | None:
    items = [types.MessageActionItem(title) for title in titles]
    params = types.ShowMessageRequestParams(types.MessageType.Info, one_line(question), items)
    answer = await server.window_show_message_request_async(params)
    return answer.title if answer and answer.title in titles else None


_Store = Callable[[Layout], Sequence[Record]]


async def _record(server: Server, folder: Folder, store: _Store) -> Sequence[Record] | None:
    records = await _write(server, folder, store)
    server.history.add(Change(folder, records or ()))
    return records


async def _write(server: Server, folder: Folder, store: _Store) -> Sequence[Record] | None:
    """None if it was refused. Once begun, it is not cancelled with its request."""

    async def write() -> Sequence[Record] | None:
        try:
            return await folder.write(store)
        except EltorError as error:
            server.warn(f"Nothing was changed: {str(error).removesuffix('; nothing was changed')}.")
            return None

    task = spawn(write())
    server.writes.add(task)
    task.add_done_callback(server.writes.discard)
    return await asyncio.shield(task)


_HANDLERS: dict[str, Callable[..., Any]] = {
    fixes.DECIDE: decide,
    fixes.ACCEPT_ALL: accept_all,
    fixes.UNDO: undo,
    fixes.SUGGEST: suggest,
    fixes.REVIEW: review,
    fixes.LINK: link,
    fixes.SHOW: show,
}
