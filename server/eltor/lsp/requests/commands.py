"""The commands behind quick-fixes and lenses. Those that write answer whether they did."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from lsprotocol import types

from eltor.core.record import Origin, Record
from eltor.core.source import Code, EltorError
from eltor.core.strings.phrases import percent
from eltor.lsp.connection.markup import one_line
from eltor.lsp.connection.tasks import spawn
from eltor.lsp.features import fixes
from eltor.lsp.server import Server
from eltor.lsp.state.decisions import DecisionRequest
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.suggestions import Question
from eltor.lsp.state.trace import Target, TraceView

_REASONS: dict[str, Sequence[str]] = {
    Code.STRAY: ("It is no requirement", "A requirement says the same", "It is out of scope"),
    Code.DUPLICATE_ID: ("The document is not ours to change",),
    Code.ORPHAN: ("It follows from the design", "It only supports other parts"),
}
_OTHER_REASONS = ("It is meant to be so", "It is out of scope")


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
    server.linking = None
    return await _record(server, folder, lambda layout: decision.store(folder, layout)) is not None


async def explain(server: Server, decision: DecisionRequest) -> bool:
    """For a decision that needs a reason. The protocol cannot ask for text, so it offers the usual ones."""
    reasons = _REASONS.get(decision.dismiss[0] if decision.dismiss else Code.ORPHAN, _OTHER_REASONS)
    why = decision.why or await _choose(server, "Why? The report shows the reason.", reasons)
    return bool(why) and await decide(server, replace(decision, why=why or ""))


async def accept_all(server: Server, target: Target, offered_at: str) -> bool:
    """In the target's document."""
    trace = await _trace(server, target)
    return bool(
        trace and await _accept_all(server, trace.folder, trace.layout, trace.artifact.file, offered_at)
    )


async def accept_all_in(server: Server, uri: str) -> bool:
    file = await server.file(uri)
    if file is None or not file.subjects:
        server.say("This document has no requirements.")
        return False
    return await _accept_all(server, file.folder, file.layout, file.name, "")


async def _accept_all(server: Server, folder: Folder, seen: Layout, file: str, offered_at: str) -> bool:
    """Searches first whatever is not up to date."""
    traces = [TraceView(folder, seen, ref) for ref in seen.subjects_in.get(file, ())]
    unmet = [
        Question(trace.name, need.level)
        for trace in traces
        for need in trace.needs
        if need.level in trace.unmet
    ]
    is_current = offered_at in ("", seen.stamp)
    if is_current and not await folder.searcher.search_now(unmet):
        return False
    pairs = [
        (trace.name, seen.artifacts.name_of(member.ref))
        for trace in traces
        for offer in trace.offers
        if offer.is_open and offer.suggestion.best
        for member in offer.suggestion.best.members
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
    folder = next(
        (folder for folder in server.folders if change and folder.workspace is change.workspace), None
    )
    if change is None or folder is None:
        server.say("There is nothing to undo.")
        return False
    done = await _write(server, folder, lambda _: server.history.undo(change))
    if done:
        server.say(f"Undone: {change.title}.")
    return bool(done)


async def suggest(server: Server, target: Target) -> None:
    trace = await searched(server, target)
    if trace and trace.offers and not any(offer.suggestion.best for offer in trace.offers):
        server.say(f"No {'further ' if trace.links else ''}element is a likely link for {trace.name}.")


async def review(server: Server, target: Target) -> None:
    """Offers the quick-fixes in a message, which every editor can show."""
    trace = await searched(server, target)
    if trace is None:
        return
    await trace.layout.find_successors()
    offered = {fix.command.title: fix for fix in fixes.upper_fixes(trace, server.history)}
    if title := await _choose(server, f"{trace.name}: {trace.headline}", list(offered)):
        await _HANDLERS[offered[title].name](server, *offered[title].arguments)


async def link(server: Server, target: Target) -> None:
    """The protocol has no pick list, but every editor has one for workspace symbols."""
    server.linking = target
    server.say(
        "Go to the element, for instance by searching the workspace symbols, "
        f"and choose the quick-fix that accepts it as a link of {target.requirement}."
    )


async def show(server: Server, *targets: Any) -> None:
    found = [trace for target in targets if (trace := await server.trace(Target(**target)))]
    choices = {one_line(f"{trace.name}: {trace.artifact.wording}", 80): trace for trace in found}
    title = await _choose(server, "Go to", list(choices)) if len(choices) > 1 else next(iter(choices), None)
    if title is None:
        return
    trace = choices[title]
    if server.can("window.show_document.support") and (
        place := server.location(trace.folder, trace.layout, trace.ref)
    ):
        await server.window_show_document_async(
            types.ShowDocumentParams(place.uri, take_focus=True, selection=place.range)
        )
    else:
        server.say(f"{trace.name} in {trace.artifact.file}: {trace.artifact.wording}")


async def searched(server: Server, target: Target) -> TraceView | None:
    trace = await _trace(server, target)
    if trace and trace.needs:
        questions = [Question(trace.name, need.level) for need in trace.needs]
        return await server.trace(target) if await trace.folder.searcher.search_now(questions) else None
    return trace


async def _trace(server: Server, target: Target) -> TraceView | None:
    trace = await server.trace(target)
    if trace is None:
        server.warn(f"The workspace has no requirement {target.requirement}, or more than one.")
    return trace


async def _choose(server: Server, question: str, titles: Sequence[str]) -> str | None:
    items = [types.MessageActionItem(title) for title in titles]
    params = types.ShowMessageRequestParams(types.MessageType.Info, one_line(question), items)
    answer = await server.window_show_message_request_async(params)
    return answer.title if answer and answer.title in titles else None


_Store = Callable[[Layout], Sequence[Record]]


async def _record(server: Server, folder: Folder, store: _Store) -> Sequence[Record] | None:
    records = await _write(server, folder, store)
    server.history.add(folder.workspace, records or ())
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
    fixes.EXPLAIN: explain,
    fixes.ACCEPT_ALL: accept_all,
    fixes.ACCEPT_ALL_IN: accept_all_in,
    fixes.UNDO: undo,
    fixes.SUGGEST: suggest,
    fixes.REVIEW: review,
    fixes.LINK: link,
    fixes.SHOW: show,
}
