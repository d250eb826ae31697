"""An upper end's links, suggestions and tests; what a lower end is linked to; the requirement that a tag names."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.link import Link
from eltor.core.strings.phrases import percent
from eltor.core.suggestion import Member
from eltor.lsp.connection.markup import Markdown, PlainText, one_line
from eltor.lsp.server import File, Server
from eltor.lsp.state.trace import Offer, Target, TraceView, verb_of

_MOST_LINES = 20
_MOST_OF_OTHERS = 5


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_HOVER)(hover)


async def hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    spot = await server.spot(params.text_document.uri, params.position, in_a_hurry=True)
    if spot is None:
        return None
    writer, trace = _HoverWriter(server.markup, spot.file), spot.trace if spot.is_on_name else None
    above = spot.stated or (spot.links_above if spot.is_on_name else [])
    sections = [*(writer.about_upper(trace) if trace else ()), *writer.about_links_above(above)]
    if tested := trace.ref if trace else above[0].lower if above else None:
        sections += writer.about_tests(tested)
    if trace:
        sections += writer.about_commits(trace)
        server.hovered = Target(trace.folder.uri, trace.name), trace.proposed
    kind = types.MarkupKind.Markdown if isinstance(writer.markup, Markdown) else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, "\n\n".join(sections))) if sections else None


class _HoverWriter:
    def __init__(self, markup: PlainText, file: File) -> None:
        self.markup = markup
        self._folder, self._layout, self._snapshot = file.folder, file.layout, file.layout.snapshot
        self._lowers: list[Ref] = []
        """All that the hover lists."""

    def about_upper(self, trace: TraceView) -> Iterator[str]:
        markup = self.markup
        self._lowers = [link.lower for link in trace.links[:_MOST_LINES] if link.lower]
        for offer in trace.offers:
            best = offer.suggestion.best.members if offer.suggestion.best else ()
            self._lowers += [member.ref for member in (*best, *offer.others)]
        if trace.ref.group == REQUIREMENTS and (attributes := trace.artifact.attributes[:_MOST_LINES]):
            yield " · ".join(
                f"{markup.strong(f'{name}:')} {markup.text(one_line(value, 80))}"
                for name, value in attributes
            )
        label = self._layout.label(trace.ref)
        # A hover shows about a dozen lines, and what the accept key would link must be among them.
        if trace.proposal:
            yield from self._offer(label, trace.proposal)
        if links := [link for link in trace.links if link.lower_name]:
            yield self._section(f"{label} is linked to", [self._link(link) for link in links])
        for mark in (link for link in trace.links if link.exempts):
            title = f"{label} needs no link{trace.to(' or '.join(mark.excused)) if mark.excused else ''}"
            yield f"{markup.strong(title)} · {markup.text(self._note(mark))}"
        others = [offer for offer in trace.offers if offer is not trace.proposal]
        is_explained = trace.proposal or any(offer.others for offer in others)
        if trace.unmet and not is_explained and not any(link.detail for link in trace.links):
            yield f"{markup.strong(label)} · {markup.text(trace.headline)}"
        for offer in others:
            yield from self._offer(label, offer)

    def about_tests(self, ref: Ref) -> Iterator[str]:
        from eltor.workspace import results_note

        if note := results_note(self._snapshot, ref):
            results = self._snapshot.verification.tests(ref)
            items = [
                self._item(f"{self._name(test)} · {outcome}", one_line(message, 200))
                for test, outcome, message in results
            ]
            yield self._section(f"Tests: {note}", items, _MOST_OF_OTHERS)

    def about_commits(self, trace: TraceView) -> Iterator[str]:
        commits, items = self._folder.commits, []
        commits.refresh_soon()
        trail = commits.trail if trace.ref.group == REQUIREMENTS else None
        for step in trail.of(self._snapshot, trace.ref.number) if trail else ():
            head = f"{step.commit.hash[:8]} · {step.date} · {one_line(step.commit.subject, 80)}"
            issues = (f"{issue.id} {one_line(issue.name, 60)}".strip() for issue in step.issues)
            items.append(self._item(self.markup.text(head), " · ".join([step.reason, *issues])))
        if items:
            yield self._section("Commits", items, _MOST_OF_OTHERS)

    def about_links_above(self, links: Sequence[Link]) -> Iterator[str]:
        for lower, own in grouped((link.lower, link) for link in links if link.lower).items():
            items = []
            for link in own:
                assert link.upper
                items.append(self._item(self._element(link.upper), self._note(link)))
            yield self._section(f"{self._layout.label(lower)} {verb_of(own)}", items)

    def _offer(self, label: str, offer: Offer) -> Iterator[str]:
        where = offer.to.replace(" to ", " in ", 1)
        if best := offer.suggestion.best:
            title = f"Suggested for {label}" if offer.is_open else "Also suggested"
            yield self._section(title + where, self._members(best.members))
            if names := [f"{self._name(member.ref)} {percent(member.confidence)}" for member in offer.others]:
                yield f"Less likely: {', '.join(names)}"
        elif offer.others:
            title = f"Nothing{where} is worth suggesting for {label}. The likeliest candidates"
            yield self._section(title, self._members(offer.others))

    def _members(self, members: Sequence[Member]) -> list[str]:
        return [
            self._item(f"{self._element(m.ref)} · {percent(m.confidence)}", "; ".join(m.reasons))
            for m in members
        ]

    def _section(self, title: str, items: Sequence[str], most: int = _MOST_LINES) -> str:
        more = [f"and {len(items) - most} more"] if len(items) > most else []
        return "\n- ".join([self.markup.strong(title), *items[:most], *more])

    def _item(self, head: str, note: str) -> str:
        return f"{head}{self.markup.line_break}{self.markup.aside(note)}" if note else head

    def _link(self, link: Link) -> str:
        missing = self.markup.strong(self._layout.link_label(link))
        return self._item(self._element(link.lower) if link.lower else missing, self._note(link))

    def _note(self, link: Link) -> str:
        from eltor.workspace import link_note

        return link_note(self._snapshot, link)

    def _element(self, ref: Ref) -> str:
        from eltor.workspace import nearest_owners, titled_text

        artifact = self._layout.artifacts[ref]
        if ref.group == REQUIREMENTS:
            return f"{self._name(ref)} · {self.markup.text(one_line(titled_text(artifact), 200))}"
        owners = " › ".join(nearest_owners(self._snapshot, ref, 1, self._lowers))
        return f"{self._name(ref)} · {self.markup.text(f'{artifact.kind} in {owners}')}"

    def _name(self, ref: Ref) -> str:
        artifact, label = self._layout.artifacts[ref], self._layout.label(ref)
        if self._layout.is_text(artifact.file):
            return self.markup.link(label, self._folder.path(artifact.file), artifact.id_span.line)
        return self.markup.strong(label)
