"""The quick-fixes on offer. Each is a command of the server, so any editor can run it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lsprotocol import types

from eltor.core.end import Ref
from eltor.core.link import Link, Status
from eltor.core.record import Origin
from eltor.core.source import Code, Problem
from eltor.core.state import State
from eltor.core.strings.phrases import percent
from eltor.core.suggestion import Fragment
from eltor.lsp.connection.markup import one_line
from eltor.lsp.state.decisions import DecisionRequest
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import Offer, TraceView, target_of

if TYPE_CHECKING:
    from eltor.workspace import History

DECIDE = "eltor.decide"
EXPLAIN = "eltor.explain"
ACCEPT_ALL = "eltor.acceptAll"
ACCEPT_ALL_IN = "eltor.acceptAllIn"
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


def upper_fixes(trace: TraceView, history: "History") -> Iterator[Fix]:
    if trace.is_repeated:
        return
    folder, layout, target = trace.folder, trace.layout, trace.target
    yield from _link_troubles(trace)
    for offer in trace.offers:
        yield from _suggestions(trace, offer)
    yield from _on_each(trace, "Approve", "links", trace.approvable, Code.UNAPPROVED)
    for link in [link for link in trace.links if not link.stated_in][:_MOST_OF_A_KIND]:
        title = f"Unlink {layout.link_label(link)}" if link.lower_name else "Mark as needing a link"
        yield _decide(title, DecisionRequest(target, remove=[link.key]), _code(link))
    if change := history.latest(lambda c: c.workspace is folder.workspace and c.concerns(trace.artifact.id)):
        yield Fix(f"Undo: {change.title}", UNDO, (change.id,))
    if rejected := [link.key for link in trace.rejections]:
        yield _decide(f"Forget the rejections ({len(rejected)})", DecisionRequest(target, remove=rejected))
    if trace.state is State.UNTRACED:
        title = f"Mark as needing no link{trace.to(' or '.join(trace.unmet))}"
        yield _decide(title, DecisionRequest(target, exempt=True), Code.UNTRACED)
    if any(map(layout.has_members, layout.levels.needs(trace.ref))):
        yield Fix("Link by hand…", LINK, (target,), Code.UNTRACED)
    if not all(folder.suggestions.is_fresh(layout, need) for need in trace.needs):
        yield Fix("Search for suggestions now", SUGGEST, (target,), Code.UNTRACED)


def lower_fixes(folder: Folder, layout: Layout, lower: Ref, upper: Ref | None) -> Iterator[Fix]:
    """`upper` is what the user may want to link it below."""
    name = layout.artifacts.name_of(lower)
    links = [link for link in layout.snapshot.link_state.above(lower) if link.traces]
    if upper and layout.levels.may_link(upper, lower) and all(link.upper != upper for link in links):
        target = target_of(folder, layout, upper)
        yield _decide(
            f"Accept {layout.label(lower)} as a link of {target.requirement}",
            DecisionRequest(target, accept=[name]),
        )
    for link in links[:_MOST_OF_A_KIND]:
        target = target_of(folder, layout, link.upper)
        if link.status is Status.SUSPECT:
            yield _decide(
                f"Confirm the link from {link.upper_name}", DecisionRequest(target, confirm=[link.key])
            )
        if not link.stated_in:
            yield _decide(f"Unlink from {link.upper_name}", DecisionRequest(target, remove=[link.key]))
    level, nothing = layout.levels.of(lower), target_of(folder, layout, None)
    if level and not layout.levels[level].allow_orphans and layout.snapshot.chain.is_orphan(lower):
        title = f"Say why {layout.label(lower)} needs no requirement above it…"
        yield Fix(title, EXPLAIN, (DecisionRequest(nothing, justify=[name]),), Code.ORPHAN)
    if (mark := layout.snapshot.link_state.between(None, lower)) and mark.status is Status.SUSPECT:
        title = f"Confirm that {layout.label(lower)} needs no requirement above it"
        yield _decide(title, DecisionRequest(nothing, confirm=[mark.key]), Code.SUSPECT)


def finding_fixes(folder: Folder, layout: Layout, problem: Problem) -> Iterator[Fix]:
    nothing = target_of(folder, layout, None)
    if problem.code is Code.UNADOPTED:
        links = [
            link for link in layout.snapshot.links if link.standing is None and link.status is Status.OWNED
        ]
        keys = [link.key for link in links if link.stated_in == problem.file]
        title = (
            f"Adopt the {len(keys):,} links that this file states"
            if keys[1:]
            else "Adopt the link that this file states"
        )
        yield _decide(title, DecisionRequest(nothing, adopt=keys), problem.code, is_preferred=True)
    elif problem.subject:
        request = DecisionRequest(nothing, dismiss=[problem.code, problem.file, problem.subject])
        yield Fix(f"Dismiss this finding ({problem.code})…", EXPLAIN, (request,), problem.code)
    for link in (link for link, own in layout.unplaced if own is problem):
        yield from lost_fixes(folder, layout, layout.lost.get(link.upper_name, ()))
        title = f"Unlink {layout.link_label(link)} from {link.upper_name}"
        yield _decide(title, DecisionRequest(nothing, remove=[link.key]), Code.BROKEN)


def lost_fixes(
    folder: Folder, layout: Layout, links: Sequence[Link], only: Ref | None = None
) -> Iterator[Fix]:
    """Moves all the links of an upper end that is gone. `only` limits them to one successor."""
    from eltor.workspace import lost_repairs, lost_successors, lower_moves

    snapshot = layout.snapshot
    for upper, _, likeness, certain, _ in lost_successors(snapshot, links):
        if upper and only in (None, upper):
            repair = {step.link: step.lower for step in lost_repairs(snapshot, links, upper)}
            what = (
                f"all {len(repair)} links"
                if len(repair) > 1
                else f"the link to {layout.link_label(links[0])}"
            )
            moves = " and ".join(
                [f"{links[0].upper_name} is now {layout.label(upper)}", *lower_moves(snapshot, links)]
            )
            decision = DecisionRequest(target_of(folder, layout, upper), repair=repair)
            yield _decide(
                f"Repair {what}: {moves} ({percent(likeness)} alike)", decision, Code.BROKEN, certain
            )


def repairs(trace: TraceView) -> Iterator[Fix]:
    layout = trace.layout
    for link in trace.links:
        for _, lower, likeness, certain, _ in layout.snapshot.successors(link):
            if lower:
                title = f"Repair: {layout.link_label(link)} is now {layout.label(lower)} ({percent(likeness)} alike)"
                decision = DecisionRequest(trace.target, repair={link.key: layout.artifacts.name_of(lower)})
                yield _decide(title, decision, Code.BROKEN, certain)


def _suggestions(trace: TraceView, offer: Offer) -> Iterator[Fix]:
    target, best = trace.target, offer.suggestion.best

    def accept(verb: str, fragment: Fragment) -> Fix:
        title = f"{verb} {trace.names_in(fragment, best)} ({percent(fragment.confidence)})"
        decision = DecisionRequest(target, accept=trace.ids_in(fragment), origin=Origin.SUGGESTION)
        return _decide(
            title, decision, Code.SUGGESTION, is_preferred=fragment is best and offer is trace.proposal
        )

    def reject(verb: str, fragment: Fragment) -> Fix:
        decision = DecisionRequest(target, reject=trace.ids_in(fragment), origin=Origin.SUGGESTION)
        return _decide(f"{verb} {trace.names_in(fragment)}", decision, Code.SUGGESTION)

    several = best.members[:_MOST_OF_A_KIND] if best and len(best.members) > 1 else ()
    singles = [Fragment((member,)) for member in several]
    if best:
        yield accept("Accept", best)
        yield from (accept("Accept only", single) for single in singles)
    others = offer.alternatives if best else [Fragment((member,)) for member in offer.others[:3]]
    yield from (
        accept("Accept the alternative" if best else "Accept the candidate", other) for other in others
    )
    if best:
        yield reject("Reject", best)
        yield from (reject("Reject only", single) for single in singles)
    least = trace.folder.editor.options.accept_all_above
    if best and offer is trace.proposal and best.members[0].confidence >= least:
        title = f"Accept all suggestions of {percent(least)} or more in this document"
        yield Fix(title, ACCEPT_ALL, (target, trace.layout.stamp), Code.SUGGESTION)


def _link_troubles(trace: TraceView) -> Iterator[Fix]:
    is_suspect = any(link.detail for link in trace.unconfirmed)
    noun, code = ("suspect links", Code.SUSPECT) if is_suspect else ("links", None)
    yield from _on_each(trace, "Confirm", noun, trace.unconfirmed, code)
    yield from repairs(trace)
    for links in trace.layout.lost.values():
        yield from lost_fixes(trace.folder, trace.layout, links, only=trace.ref)


def _on_each(
    trace: TraceView, verb: str, noun: str, links: Sequence[Link], code: Code | None
) -> Iterator[Fix]:
    def fix(what: str, chosen: Sequence[Link]) -> Fix:
        keys = [link.key for link in chosen]
        own = (
            DecisionRequest(trace.target, confirm=keys)
            if verb == "Confirm"
            else DecisionRequest(trace.target, approve=keys)
        )
        return _decide(f"{verb} {what}", own, code)

    if len(links) > 1:
        yield fix(f"all {len(links)} {noun}", links)
    for link in links[:_MOST_OF_A_KIND]:
        what = "the rejection of" if link.status is Status.REJECTED else "the link to"
        yield fix(
            f"{what} {trace.layout.link_label(link)}" if link.lower_name else "that it needs no link", [link]
        )


def _decide(
    title: str, decision: DecisionRequest, code: Code | None = None, is_preferred: bool = False
) -> Fix:
    return Fix(title, DECIDE, (decision,), code, is_preferred)


def _code(link: Link) -> Code | None:
    return Code(link.status) if link.status in (Status.SUSPECT, Status.BROKEN) else None
