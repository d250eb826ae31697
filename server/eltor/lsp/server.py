"""The state that requests share, and the news that goes to the editor unasked."""

import asyncio
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.link import Link
from eltor.core.source import Problem, Span
from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.files import page_path, page_uri, path_of
from eltor.lsp.connection.tasks import Throttled, in_thread, spawn
from eltor.lsp.connection.text import Text
from eltor.lsp.features.commit_messages import CommitMessages
from eltor.lsp.features.diagnostics import WINDOW_STEP, Diagnostics
from eltor.lsp.features.status import status_of
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.folders import Folders
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.page import Page
from eltor.lsp.state.trace import Target, TraceView

if TYPE_CHECKING:
    from eltor.workspace import History, ReviewLoop


class File(NamedTuple):
    """A file that a workspace reads, or the read-only document that stands for it."""

    folder: Folder
    layout: Layout
    name: str
    text: Text
    page: Page | None = None

    @property
    def subjects(self) -> list[Ref]:
        return list(self.page.spans) if self.page else self.layout.subjects_in.get(self.name, [])

    @property
    def has_own_language(self) -> bool:
        return self.layout.has_own_language(self.name)

    def span(self, ref: Ref) -> Span:
        return self.page.spans[ref][0] if self.page else self.layout.artifacts[ref].span

    def id_span(self, ref: Ref) -> Span:
        return self.page.spans[ref][1] if self.page else self.layout.artifacts[ref].id_span

    def problems_on(self, line: int) -> list[Problem]:
        found = self.layout.problems_in.get(self.name, ())
        spans = ((self.page.span_of(problem) if self.page else problem.span, problem) for problem in found)
        return [
            p
            for span, p in spans
            if span.line <= line <= span.end_line - (span.end_column == 0) or span.line == line
        ]


class Spot(NamedTuple):
    """What stands at a position. In a model that holds requirements, it may be two things."""

    file: File
    trace: TraceView | None
    artifact: Ref | None
    """What is no requirement."""
    stated: list[Link]
    """Those of the tag or relation there, in a file with a language of its own."""
    is_on_name: bool
    """Always true in other files."""

    @property
    def links_above(self) -> list[Link]:
        refs = dict.fromkeys([self.trace.ref if self.trace else None, self.artifact])
        above = self.file.layout.snapshot.link_state.above
        return [link for ref in refs if ref for link in above(ref) if link.traces]


class Server(Editor):
    """What each request handler is given."""

    def __init__(self) -> None:
        super().__init__()
        self.folders = Folders(self, self.announce)
        self.messages = CommitMessages(self, self.folders)
        self.writes: set[asyncio.Future[Any]] = set()
        self.review: ReviewLoop | None = None
        self.settings: dict[str, object] = {}
        """As the editor last sent them."""
        self.sends_status = False
        self.last_visited: Target | None = None
        self.linking: Target | None = None
        """What the user has set out to link by hand."""
        self.hovered: tuple[Target, tuple[str, ...]] | None = None
        """The last hover on an upper end, and the suggestion in it."""
        self._counting = asyncio.Lock()
        self._diagnostics = Diagnostics(self, self.folders)
        self._refresh_views = Throttled(lambda: spawn(self._send_views()), 0.3)

    @cached_property
    def history(self) -> "History":
        from eltor.workspace import History

        return History()

    def announce(self) -> None:
        """Something that the editor shows may have changed."""
        self._diagnostics.publish_soon()
        self._refresh_views()
        if self.review:
            self.review.follow()

    async def file(self, uri: str, in_a_hurry: bool = False) -> File | None:
        """Waits for edits to be read, never for a search. In a hurry, it waits for no large model either."""
        path = page_path(uri) or path_of(uri)
        if path is None:
            return None
        if around := self.folders.around(path):
            await around.view.current(in_a_hurry)
        folder = self.folders.reading(path)
        layout = await folder.view.current(in_a_hurry) if folder else None
        if folder is None or layout is None:
            return None
        name = folder.name_of(path)
        if page_path(uri) is None:
            return File(folder, layout, name, self.files.text(path))
        page, opened = await in_thread(lambda: layout.page(name)), self.files.pages.get(path)
        if opened and opened.text.source != page.text:
            # The editor has yet to fetch the new text, and its lines are other requirements by now.
            return None
        return File(
            folder, layout, name, opened.text if opened else Text.of(page.text, self.files.encoding), page
        )

    async def spot(self, uri: str, position: types.Position, in_a_hurry: bool = False) -> Spot | None:
        """Also takes the position for where the user is."""
        file = await self.file(uri, in_a_hurry)
        if file is None or file.folder.view.has_moved(file.name, position.line, file.text):
            return None
        folder, layout, name, text, page = file
        line, column = position.line, text.column(position)
        stated: list[Link] = []
        is_on_name = True
        if page:
            subject, artifact = page.requirement_at(line), None
        elif file.has_own_language:
            named, stated = layout.named_on(name, line), layout.stated_at(name, line, column)
            subject = next((ref for ref in named if ref in layout.subjects_in.get(name, ())), None)
            artifact = next((ref for ref in named if ref.group != REQUIREMENTS), None)
            spans = (layout.artifacts[ref].id_span for ref in named if layout.artifacts[ref].id)
            is_on_name = any(span[:2] <= (line, column) <= span[2:] for span in spans)
        else:
            subject, artifact = layout.subject_at(name, line, column), layout.artifact_at(name, line, column)
        trace = subject and TraceView(folder, layout, subject)
        if trace:
            self.last_visited = Target(folder.uri, trace.name)
        if trace or not page:
            self.look_at(folder, name, layout.line_of(trace.ref) if trace and page else line)
        return Spot(file, trace, artifact, stated, is_on_name)

    def look_at(self, folder: Folder, file: str, line: int) -> None:
        if file in folder.view.cursors:
            if folder.view.cursors[file] // WINDOW_STEP != line // WINDOW_STEP:
                self._diagnostics.publish_soon()
            folder.look_at(file, line)

    async def trace(self, target: Target) -> TraceView | None:
        """As it is now, whatever the stamp."""
        folder = self.folders.named(target.root)
        layout = await folder.view.current() if folder else None
        ref = layout.ref_of(target.requirement) if layout else None
        return TraceView(folder, layout, ref) if folder and layout and ref else None

    def location(self, folder: Folder, layout: Layout, ref: Ref) -> types.Location | None:
        """None where the editor cannot show it."""
        artifact = layout.artifacts[ref]
        path = folder.path(artifact.file)
        if self._opens_on_page(layout, ref):
            span = layout.page(artifact.file).spans[ref][1]
            return types.Location(page_uri(path), Text((), self.files.encoding).range(span))
        if layout.is_text(artifact.file):
            return types.Location(self.files.uri(path), self.files.text(path).range(artifact.id_span))
        return None

    def place(self, folder: Folder, layout: Layout, ref: Ref) -> dict[str, object]:
        """For the requests beyond the protocol. It reads no file."""
        artifact = layout.artifacts[ref]
        path = folder.path(artifact.file)
        if self._opens_on_page(layout, ref):
            return {"uri": page_uri(path), "line": layout.page(artifact.file).spans[ref][1].line}
        return {
            "uri": path.as_uri(),
            "line": artifact.id_span.line if layout.is_text(artifact.file) else None,
        }

    def _opens_on_page(self, layout: Layout, ref: Ref) -> bool:
        return self.shows_pages and ref.group == REQUIREMENTS and layout.has_page(layout.artifacts[ref].file)

    async def _send_views(self) -> None:
        if self._counting.locked():
            # One count at a time: the newest must arrive last, and typing must not pile them up.
            self._refresh_views()
            return
        folders = list(self.folders)
        async with self._counting:
            await self._refresh_pages()
            if self.sends_status:
                read = await in_thread(
                    lambda: [status_of(f, layout) for f in folders if (layout := f.layout)]
                )
                if read or not folders:
                    self.protocol.notify("eltor/status", {"folders": read})
        if self.can("workspace.code_lens.refresh_support"):
            with suppress(JsonRpcException, TimeoutError):
                await asyncio.wait_for(self.workspace_code_lens_refresh_async(None), 30)

    async def _refresh_pages(self) -> None:
        for path, opened in list(self.files.pages.items()):
            if await self.page_text(opened.uri) != opened.text.source and path in self.files.pages:
                self.workspace_text_document_content_refresh(
                    types.TextDocumentContentRefreshParams(opened.uri)
                )

    async def page_text(self, uri: str) -> str:
        path = page_path(uri)
        if path and (around := self.folders.around(path)):
            await around.view.current()
        folder = self.folders.reading(path) if path else None
        if not (path and folder and (layout := folder.layout)):
            return "This file is gone, or the workspace no longer reads it.\n"
        name = folder.name_of(path)
        text = (await in_thread(lambda: layout.page(name))).text
        return text or "".join(f"{problem.message}\n" for problem in layout.problems_in.get(name, ()))
