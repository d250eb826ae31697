"""Publishes problems for every file of a workspace, and suggestions for those that are open."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import islice
from pathlib import Path

from lsprotocol import types

from eltor.core.grouping import grouped
from eltor.core.source import FILE_START, Code, Problem
from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.markup import one_line
from eltor.lsp.connection.tasks import Throttled
from eltor.lsp.connection.text import Text
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.folders import Folders
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import State, traces

WINDOW_STEP = 20
"""Where a file has too many diagnostics, those shown follow the cursor in steps of this many lines."""


class Diagnostics:
    """Remembers what it sent, for each file."""

    def __init__(self, editor: Editor, folders: Folders) -> None:
        self._editor = editor
        self._folders = folders
        self.publish_soon = Throttled(self._publish, 0.05)
        self._published: dict[Path, tuple[str, int | None, list[types.Diagnostic]]] = {}

    def _publish(self) -> None:
        """Sends only what differs from last time."""
        shown: set[Path] = set()
        for folder in self._folders:
            if (layout := folder.layout) is None:
                continue
            for file in {*layout.problems_in, *filter(layout.knows, folder.view.cursors)}:
                path = folder.path(file)
                if self._folders.reading(path) is not folder:
                    continue
                shown.add(path)
                if folder.view.is_behind:
                    # The text has been edited since, so the positions would be wrong.
                    self.publish_soon()
                else:
                    self._send(path, self._convert(folder, layout, file))
        for path in self._published.keys() - shown:
            self._send(path, [])
            del self._published[path]

    def _send(self, path: Path, diagnostics: list[types.Diagnostic]) -> None:
        files = self._editor.files
        uri, version = files.uri(path), files.open[path].version if path in files.open else None
        last = self._published.get(path)
        if last != (uri, version, diagnostics):
            if last and last[0] != uri and last[2]:
                # To some editors another spelling of a URI is another file.
                self._editor.text_document_publish_diagnostics(types.PublishDiagnosticsParams(last[0], []))
            self._published[path] = uri, version, diagnostics
            self._editor.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics, version)
            )

    def _convert(self, folder: Folder, layout: Layout, file: str) -> list[types.Diagnostic]:
        options, files = self._editor.options, self._editor.files
        centre = folder.view.cursors.get(file, 0) // WINDOW_STEP * WINDOW_STEP
        problems = list(_nearest(layout.problems_in.get(file, ()), centre, options.max_diagnostics))
        if file in folder.view.cursors:
            for code in filter(options.severity, (Code.SUGGESTION, Code.UNTRACED)):
                problems += islice(_unlinked(folder, layout, file, centre, code), options.max_diagnostics)
        is_text = layout.is_text(file)
        text = files.text(folder.path(file)) if problems and is_text else Text((), files.encoding)
        return [
            types.Diagnostic(
                text.range(problem.span), one_line(problem.message), severity, problem.code, source="eltor"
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


def _unlinked(folder: Folder, layout: Layout, file: str, line: int, code: Code) -> Iterator[Problem]:
    indexes = layout.outwards(file, line)
    if code is Code.SUGGESTION:
        indexes = (index for index in indexes if folder.suggestions.latest(layout.names[index]))
    for trace in traces(folder, layout, indexes):
        if code is Code.SUGGESTION and trace.state is State.SUGGESTED:
            yield Problem(code, file, trace.headline, trace.requirement.id_span)
        elif code is Code.UNTRACED and trace.state in (State.SUGGESTED, State.UNTRACED):
            yield Problem(code, file, f"{trace.name} has no link", trace.requirement.id_span)
