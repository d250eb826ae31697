"""Publishes problems for every file of a workspace, and suggestions for those that are open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import islice
from pathlib import Path

from lsprotocol import types

from eltor.core.end import Ref
from eltor.core.grouping import grouped
from eltor.core.level import Need
from eltor.core.source import FILE_START, Code, Problem
from eltor.core.state import State
from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.files import page_uri
from eltor.lsp.connection.markup import one_line
from eltor.lsp.connection.tasks import Throttled
from eltor.lsp.connection.text import Text
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.folders import Folders
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import TraceView

WINDOW_STEP = 20
"""Where a file has too many diagnostics, those shown follow the cursor in steps of this many lines."""


class Diagnostics:
    """Remembers what it sent, for each file."""

    def __init__(self, editor: Editor, folders: Folders) -> None:
        self._editor = editor
        self._folders = folders
        self.publish_soon = Throttled(self._publish, 0.05)
        self._published: dict[tuple[Path, bool], tuple[str, int | None, list[types.Diagnostic]]] = {}
        """By file, and by whether they went to its read-only document."""

    def _publish(self) -> None:
        """Sends only what differs from last time."""
        shown: set[tuple[Path, bool]] = set()
        for folder in self._folders:
            if (layout := folder.layout) is None:
                continue
            for file in {*layout.problems_in, *filter(layout.knows, folder.view.cursors)}:
                path = folder.path(file)
                if self._folders.reading(path) is not folder:
                    continue
                for on_page in self._homes(layout, file, path):
                    shown.add((path, on_page))
                    if folder.view.is_behind:
                        # The text has been edited since, so the positions would be wrong.
                        self.publish_soon()
                    else:
                        self._send(path, on_page, self._convert(folder, layout, file, on_page))
        for home in self._published.keys() - shown:
            self._send(*home, [])
            del self._published[home]

    def _homes(self, layout: Layout, file: str, path: Path) -> tuple[bool, ...]:
        """A binary file's go to its read-only document, where a click on one leads to its line."""
        if not (self._editor.shows_pages and layout.has_page(file)):
            return (False,)
        return (
            (False, True)[not layout.is_text(file) :]
            if path in self._editor.files.pages
            else (not layout.is_text(file),)
        )

    def _send(self, path: Path, on_page: bool, diagnostics: list[types.Diagnostic]) -> None:
        files = self._editor.files
        opened = (files.pages if on_page else files.open).get(path)
        uri = opened.uri if opened else page_uri(path) if on_page else path.as_uri()
        version = opened.version if opened else None
        last = self._published.get((path, on_page))
        if last != (uri, version, diagnostics):
            if last and last[0] != uri and last[2]:
                # To some editors another spelling of a URI is another file.
                self._editor.text_document_publish_diagnostics(types.PublishDiagnosticsParams(last[0], []))
            self._published[path, on_page] = uri, version, diagnostics
            self._editor.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics, version)
            )

    def _convert(self, folder: Folder, layout: Layout, file: str, on_page: bool) -> list[types.Diagnostic]:
        options, files = self._editor.options, self._editor.files
        centre = folder.view.cursors.get(file, 0) // WINDOW_STEP * WINDOW_STEP
        page = layout.page(file) if on_page else None
        problems = list(_nearest(layout.problems_in.get(file, ()), centre, options.max_diagnostics))
        problems = [replace(problem, span=page.span_of(problem)) if page else problem for problem in problems]
        for code in (
            filter(options.severity, (Code.SUGGESTION, Code.UNTRACED)) if file in folder.view.cursors else ()
        ):
            for ref, message in islice(
                _unlinked(folder, layout, file, centre, code), options.max_diagnostics
            ):
                span = page.spans[ref][1] if page and ref in page.spans else layout.artifacts[ref].id_span
                problems.append(Problem(code, file, message, span))
        is_text = layout.is_text(file) and not on_page
        text = files.text(folder.path(file)) if problems and is_text else Text((), files.encoding)
        return [
            types.Diagnostic(
                text.range(problem.span),
                one_line(problem.message),
                severity,
                problem.code,
                source="eltor",
            )
            for problem in sorted(problems, key=lambda problem: problem.span)
            if (severity := options.severity(problem.code))
        ]


def _nearest(problems: Sequence[Problem], line: int, most: int) -> Iterator[Problem]:
    for code, alike in grouped((problem.code, problem) for problem in problems).items():
        yield from nsmallest(most, alike, key=lambda problem: abs(problem.span.line - line))
        if len(alike) > most:
            message = (
                f"{len(alike) - most} more like this are further from the cursor; eltor check lists them all"
            )
            yield Problem(code, alike[0].file, message, FILE_START)


def _unlinked(folder: Folder, layout: Layout, file: str, line: int, code: Code) -> Iterator[tuple[Ref, str]]:
    unmet = layout.snapshot.chain.unmet
    for ref in layout.outwards(file, line):
        searched = (folder.suggestions.latest(layout, Need(ref, level)) for level in unmet(ref))
        if any(searched) if code is Code.SUGGESTION else unmet(ref):
            trace = TraceView(folder, layout, ref)
            if code is Code.SUGGESTION and trace.proposal:
                yield ref, trace.headline
            elif code is Code.UNTRACED and trace.state is State.UNTRACED:
                yield ref, f"{trace.name} has no link{trace.to(' or '.join(trace.unmet))}"
