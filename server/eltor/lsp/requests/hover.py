"""A requirement's links and suggestions; an element's requirements."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from eltor.core.end import Ref
from eltor.core.grouping import grouped
from eltor.core.link import Link
from eltor.core.suggestion import Member
from eltor.lsp.connection.markup import Markdown, PlainText, one_line, percent
from eltor.lsp.server import File, Server
from eltor.lsp.state.layout import element_ref
from eltor.lsp.state.trace import TraceView, link_note

_MOST_LINES = 20
_MOST_COMMITS = 5


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_HOVER)(hover)


async def hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    spot = await server.spot(params.text_document.uri, params.position)
    if spot is None:
        return None
    page = _Page(server.markup, spot.file)
    sections = [
        *(page.about_requirement(spot.trace) if spot.trace else ()),
        *(page.about_commits(spot.trace) if spot.trace else ()),
        *page.about_links_above(spot.links_above),
    ]
    kind = types.MarkupKind.Markdown if isinstance(page.markup, Markdown) else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, "\n\n".join(sections))) if sections else None


class _Page:
    def __init__(self, markup: PlainText, file: File) -> None:
        self.markup = markup
        self._folder, self._layout = file.folder, file.layout

    def about_requirement(self, trace: TraceView) -> Iterator[str]:
        markup, best = self.markup, trace.best
        if attributes := trace.requirement.attributes[:_MOST_LINES]:
            yield " · ".join(
                f"{markup.strong(f'{name}:')} {markup.text(one_line(value, 80))}"
                for name, value in attributes
            )
        if links := [link for link in trace.links if link.lower_name]:
            yield self._section(f"{trace.name} is linked to", [self._link(link) for link in links])
        for mark in (link for link in trace.links if link.exempts):
            yield f"{markup.strong(f'{trace.name} needs no link')} · {markup.text(link_note(mark))}"
        if best:
            title = "Also suggested" if trace.links else f"Suggested for {trace.name}"
            yield self._section(title, self._members(best.members))
        elif not trace.links:
            yield f"{markup.strong(trace.name)} · {markup.text(trace.headline)}"
        if others := [m for m in trace.candidates if not best or m.element not in best.elements]:
            if best:
                names = (f"{self._name(element_ref(m.element))} {percent(m.confidence)}" for m in others)
                yield f"Less likely: {', '.join(names)}"
            else:
                yield self._section(
                    "Nothing is worth suggesting. The likeliest candidates", self._members(others)
                )

    def _members(self, members: Sequence[Member]) -> list[str]:
        return [
            self._item(
                f"{self._element(element_ref(m.element))} · {percent(m.confidence)}", "; ".join(m.reasons)
            )
            for m in members
        ]

    def about_commits(self, trace: TraceView) -> Iterator[str]:
        commits, items = self._folder.commits, []
        commits.refresh_soon()
        steps = commits.trail.of(self._layout.snapshot, trace.index) if commits.trail else []
        for step in steps:
            head = f"{step.commit.hash[:8]} · {step.date} · {one_line(step.commit.subject, 80)}"
            issues = (f"{issue.id} {one_line(issue.name, 60)}".strip() for issue in step.issues)
            items.append(self._item(self.markup.text(head), " · ".join([step.reason, *issues])))
        if items:
            yield self._section("Commits", items, _MOST_COMMITS)

    def about_links_above(self, links: Sequence[Link]) -> Iterator[str]:
        layout = self._layout
        for lower, own in grouped((link.lower, link) for link in links if link.lower).items():
            items = []
            for link in own:
                assert link.upper
                upper = layout.artifacts[link.upper]
                name = self._place(link.upper_name, upper.file, upper.id_span.line)
                items.append(
                    self._item(f"{name} · {self.markup.text(one_line(upper.wording, 200))}", link_note(link))
                )
            yield self._section(f"{layout.label(lower)} realises", items)

    def _section(self, title: str, items: Sequence[str], most: int = _MOST_LINES) -> str:
        more = [f"and {len(items) - most} more"] if len(items) > most else []
        return "\n- ".join([self.markup.strong(title), *items[:most], *more])

    def _item(self, head: str, note: str) -> str:
        return f"{head}{self.markup.line_break}{self.markup.aside(note)}" if note else head

    def _link(self, link: Link) -> str:
        missing = self.markup.strong(self._layout.link_label(link))
        return self._item(self._element(link.lower) if link.lower else missing, link_note(link))

    def _element(self, ref: Ref) -> str:
        parts = self._layout.artifacts[ref].kind, self._layout.container_name(ref)
        return f"{self._name(ref)} · {self.markup.text(' in '.join(filter(None, parts)))}"

    def _name(self, ref: Ref) -> str:
        artifact = self._layout.artifacts[ref]
        return self._place(self._layout.label(ref), artifact.file, artifact.span.line)

    def _place(self, text: str, file: str, line: int) -> str:
        if self._layout.is_text(file):
            return self.markup.link(text, self._folder.path(file), line)
        return self.markup.strong(text)
