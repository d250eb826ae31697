"""The quick-fixes on offer. Each is a command of the server, so any editor can run it."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from eltor.core.end import REQUIREMENTS, Ref, Side
from eltor.core.link import Link, Status
from eltor.core.record import Origin
from eltor.core.source import Code
from eltor.core.suggestion import Fragment
from eltor.lsp.connection.markup import one_line, percent
from eltor.lsp.state.decisions import DecisionRequest, History
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import State, Target, TraceView, target_of

DECIDE = "eltor.decide"
ACCEPT_ALL = "eltor.acceptAll"
UNDO = "eltor.undo"
SUGGEST = "eltor.suggest"
REVIEW = "eltor.review"
LINK = "eltor.link"
SHOW = "eltor.show"

_MOST_OF_A_KIND = 6


class Fix(NamedTuple):
    """A quick-fix: its title, and the name and arguments of its command."""

    title: str
    name: str
    arguments: tuple[object, ...]
    code: Code | None = None
    """The diagnostics that it answers."""
    is_preferred: bool = False

    @property
    def command(self) -> types.Command:
        return types.Command(one_line(self.title), self.name, arguments=self.arguments)


def requirement_fixes(trace: TraceView, history: History) -> Iterator[Fix]:
    if trace.is_repeated:
        return
    folder, layout, target = trace.folder, trace.layout, trace.target
    yield from _link_troubles(trace)
    yield from _suggestions(trace)
    for link in [link for link in trace.links if not link.stated_in][:_MOST_OF_A_KIND]:
        title = f"Unlink {layout.link_label(link)}" if link.lower_name else "Mark as needing a link"
        yield _decide(title, DecisionRequest(target, remove=[link.key]), _code(link))
    if change := history.latest(
        lambda change: change.folder is folder and change.concerns(trace.requirement.id)
    ):
        yield Fix(f"Undo: {change.title}", UNDO, (change.id,))
    if rejected := [link.key for link in trace.rejections]:
        yield _decide(f"Forget the rejections ({len(rejected)})", DecisionRequest(target, remove=rejected))
    if trace.requirement.retired:
        return
    if not trace.links:
        yield _decide("Mark as needing no link", DecisionRequest(target, exempt=True), Code.UNTRACED)
    if layout.graph.linkable:
        yield Fix("Link by hand…", LINK, (target,), Code.UNTRACED)
        if trace.state is not State.NEEDS_NO_LINK and not folder.suggestions.is_fresh(trace.name):
            yield Fix("Search for suggestions now", SUGGEST, (target,), Code.UNTRACED)


def lower_fixes(folder: Folder, layout: Layout, lower: Ref, last_visited: int | None) -> Iterator[Fix]:
    links = [link for link in layout.snapshot.link_state.above(lower) if link.traces]
    if last_visited is not None and all(link.upper != (REQUIREMENTS, last_visited) for link in links):
        target = target_of(folder, layout, last_visited)
        title = f"Accept {layout.label(lower)} as a link of {target.requirement}"
        yield _decide(title, DecisionRequest(target, accept=[layout.artifacts.name_of(lower)]))
    for link in links[:_MOST_OF_A_KIND]:
        target = _target(folder, layout, link.upper)
        if link.status is Status.SUSPECT:
            yield _decide(
                f"Confirm the link from {link.upper_name}", DecisionRequest(target, confirm=[link.key])
            )
        if not link.stated_in:
            yield _decide(f"Unlink from {link.upper_name}", DecisionRequest(target, remove=[link.key]))


def orphan_fixes(folder: Folder, layout: Layout, link: Link) -> Iterator[Fix]:
    """For a link whose requirement is gone."""
    yield from _repairs(folder, layout, link)
    title = f"Unlink {layout.link_label(link)} from {link.upper_name}"
    yield _decide(title, DecisionRequest(target_of(folder, layout, None), remove=[link.key]), Code.BROKEN)


def _suggestions(trace: TraceView) -> Iterator[Fix]:
    layout, target, best = trace.layout, trace.target, trace.best

    def uris(fragment: Fragment) -> list[str]:
        return [layout.graph.elements[member.element].uri for member in fragment.members]

    def accept(verb: str, fragment: Fragment) -> Fix:
        title = f"{verb} {trace.names_in(fragment)} ({percent(fragment.confidence)})"
        decision = DecisionRequest(target, accept=uris(fragment), origin=Origin.SUGGESTION)
        return _decide(title, decision, Code.SUGGESTION, is_preferred=fragment is best and not trace.links)

    def reject(verb: str, fragment: Fragment) -> Fix:
        decision = DecisionRequest(target, reject=uris(fragment), origin=Origin.SUGGESTION)
        return _decide(f"{verb} {trace.names_in(fragment)}", decision, Code.SUGGESTION)

    several = best.members[:_MOST_OF_A_KIND] if best and len(best.members) > 1 else ()
    singles = [Fragment((member,)) for member in several]
    if best:
        yield accept("Accept", best)
        yield from (accept("Accept only", single) for single in singles)
    yield from (accept("Accept the alternative", other) for other in trace.alternatives)
    if best:
        yield reject("Reject", best)
        yield from (reject("Reject only", single) for single in singles)
    least = trace.folder.editor.options.accept_all_above
    if best and not trace.links and best.members[0].confidence >= least:
        title = f"Accept all suggestions of {percent(least)} or more in this document"
        yield Fix(title, ACCEPT_ALL, (target, layout.stamp), Code.SUGGESTION)


def _link_troubles(trace: TraceView) -> Iterator[Fix]:
    folder, layout = trace.folder, trace.layout

    def confirm(title: str, links: list[Link]) -> Fix:
        return _decide(
            title, DecisionRequest(trace.target, confirm=[link.key for link in links]), _code(links[0])
        )

    suspect = [link for link in trace.links if link.status is Status.SUSPECT]
    if len(suspect) > 1:
        yield confirm(f"Confirm all {len(suspect)} suspect links", suspect)
    unreviewed = [link for link in trace.links if link.status is Status.ACCEPTED and not link.reviewed]
    for link in [*suspect, *unreviewed][:_MOST_OF_A_KIND]:
        what = f"the link to {layout.link_label(link)}" if link.lower_name else "that it needs no link"
        yield confirm(f"Confirm {what}", [link])
    for link in trace.rejections:
        if link.detail:
            request = DecisionRequest(trace.target, confirm=[link.key])
            yield _decide(f"Confirm the rejection of {layout.link_label(link)}", request, Code.SUSPECT)
    for link in trace.links:
        if link.status is Status.BROKEN:
            yield from _repairs(folder, layout, link)
    for link, _ in layout.orphans:
        yield from _repairs(folder, layout, link, only=trace.index)


def _repairs(folder: Folder, layout: Layout, link: Link, only: int | None = None) -> Iterator[Fix]:
    for upper, lower, likeness, certain, _ in layout.snapshot.successors(link):
        if upper is None or (only is not None and upper != (REQUIREMENTS, only)):
            continue
        moves = [f"{link.upper_name} is now {layout.label(upper)}"] if Side.UPPER in link.changed else []
        if lower and Side.LOWER in link.changed:
            moves.append(f"{layout.link_label(link)} is now {layout.label(lower)}")
        what = f"Repair the link to {layout.link_label(link)}" if link.lower else "Repair"
        name = layout.artifacts.name_of(lower) if lower else ""
        decision = DecisionRequest(_target(folder, layout, upper), repair={link.key: name})
        yield _decide(
            f"{what}: {' and '.join(moves)} ({percent(likeness)} alike)", decision, Code.BROKEN, certain
        )


def _target(folder: Folder, layout: Layout, upper: Ref | None) -> Target:
    return target_of(folder, layout, upper.number if upper and upper.group == REQUIREMENTS else None)


def _decide(
    title: str, decision: DecisionRequest, code: Code | None = None, is_preferred: bool = False
) -> Fix:
    return Fix(title, DECIDE, (decision,), code, is_preferred)


def _code(link: Link) -> Code | None:
    return Code(link.status) if link.status in (Status.SUSPECT, Status.BROKEN) else None
