"""From files to snapshots, reading again only what changed."""

import glob
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from eltor.core.document import Document
from eltor.core.source import Code, Problem, Span
from eltor.formats.documents import DocumentReader, ReadOptions
from eltor.formats.models import ModelFile, build_graph, read_model
from eltor.formats.text import decode
from eltor.formats.unreadable import UnreadableError
from eltor.links.elements import ElementIndex
from eltor.links.log import LINK_FILE, Log
from eltor.links.store import read_log
from eltor.workspace.loading.discovery import Discovery, Sources
from eltor.workspace.loading.files import FileCache, read_bytes, stamp
from eltor.workspace.loading.settings import SETTINGS_FILE, Settings, line_of_setting, parse_settings
from eltor.workspace.loading.snapshot import Snapshot

_WATCHED = ("settings_problem", "sources", "source_problems", "settings", "models", "log")


class Loader:
    def __init__(self, root: Path, only: Sequence[str] | None = None) -> None:
        self._root = root
        self._only = only
        self._discovery = Discovery(root)
        self._models = FileCache(
            root, read_model, lambda file, error: ModelFile(file, (error.problem(file),))
        )
        self._options = ReadOptions()
        self._documents = self._document_caches()
        self._siblings: dict[str, bytes | None] = {}
        self._graph_inputs: object = None
        self._log_stamp: Hashable = None
        self._settings_text = ""
        nothing = build_graph([])
        self._last = Snapshot(
            root, Settings(), None, Sources(), [], [], nothing, ElementIndex(nothing), Log()
        )

    def from_disk(self, buffers: Mapping[str, str]) -> Snapshot:
        """The previous snapshot itself, if nothing changed."""
        last = self._last
        try:
            settings, problem = self._read_settings(), None
        except UnreadableError as error:
            settings, problem = last.settings, error.problem(SETTINGS_FILE)
        if problem and last.sources == Sources():
            sources = last.sources
        elif self._only is None:
            sources = self._discovery.sources(settings)
        else:
            sources = self._discovery.chosen(self._only, settings)
        options = settings.read_options()
        if options != self._options or any(self._sibling(f) != data for f, data in self._siblings.items()):
            self._options, self._siblings = options, {}
            self._documents = self._document_caches()
        for cache in self._documents.values():
            cache.keep(set(sources.documents))
        log = self._read_log()
        self._models.keep({*sources.models, *sources.metamodels})
        snapshot = replace(
            last,
            settings=settings,
            settings_problem=problem,
            sources=sources,
            source_problems=self._source_problems(sources),
            documents=[self._document(file, buffers.get(file), sources, log) for file in sources.documents],
            log=log,
        )
        return self._publish(self._with_models(snapshot, buffers))

    def after_edit(self, file: str, buffers: Mapping[str, str]) -> Snapshot:
        last = self._last
        if file in last.sources.documents:
            edited = self._document(file, buffers.get(file), last.sources, last.log)
            return self._publish(
                replace(last, documents=[edited if d.file == file else d for d in last.documents])
            )
        if file in last.sources.models or file in last.sources.metamodels:
            return self._publish(self._with_models(last, buffers))
        return last

    def with_log(self, log: Log) -> Snapshot:
        self._log_stamp = object()
        return self._publish(replace(self._last, log=log))

    def _publish(self, snapshot: Snapshot) -> Snapshot:
        last = self._last
        if any(getattr(snapshot, name) != getattr(last, name) for name in _WATCHED) or not all(
            new is old for new, old in zip(snapshot.documents, last.documents, strict=True)
        ):
            earlier = last.latest_link_state if snapshot.models is last.models else None
            self._last = replace(snapshot, earlier=earlier)
        return self._last

    def _with_models(self, snapshot: Snapshot, buffers: Mapping[str, str]) -> Snapshot:
        files = [self._models.get(file, buffers.get(file)) for file in snapshot.sources.models]
        metamodels = [self._models.get(file, buffers.get(file)) for file in snapshot.sources.metamodels]
        inputs = (files, metamodels, snapshot.settings.kinds)
        if inputs == self._graph_inputs:
            return snapshot
        models = build_graph(*inputs)
        self._graph_inputs = inputs
        return replace(snapshot, model_files=files, models=models, element_index=ElementIndex(models))

    def _read_settings(self) -> Settings:
        path = self._root / SETTINGS_FILE
        data = read_bytes(path) if path.exists() else b""
        settings = parse_settings(data)
        self._settings_text = decode(data)
        return settings

    def _source_problems(self, sources: Sources) -> list[Problem]:
        """A glob may match nothing yet. A missing file, or a setting with none, must not pass unseen."""
        found = {
            "requirements": sources.documents,
            "models": sources.models,
            "metamodels": sources.metamodels,
        }
        problems = []
        for setting, pattern in sources.unmatched:
            if not glob.has_magic(pattern) or not found[setting]:
                line = line_of_setting(self._settings_text, setting)
                message = f'"{pattern}" in {setting} matches no file'
                problems.append(Problem(Code.UNREADABLE, SETTINGS_FILE, message, Span(line, 0, line + 1, 0)))
        return problems

    def _read_log(self) -> Log:
        now = stamp(self._root / LINK_FILE)
        if now is not None and now == self._log_stamp:
            return self._last.log
        self._log_stamp = now
        return read_log(self._root, self._last.log)

    def _document(self, file: str, buffer: str | None, sources: Sources, log: Log) -> Document:
        document = self._documents[sources.documents_are_named].get(file, buffer)
        # A discovered file has to look like a specification. One with links has proved that it is one.
        if not document.requirements and file in log.documents:
            return self._documents[True].get(file, buffer)
        return document

    def _document_caches(self) -> dict[bool, FileCache[Document]]:
        """For files that are named, and for those that are not."""
        return {named: self._document_cache(replace(self._options, named=named)) for named in (False, True)}

    def _document_cache(self, options: ReadOptions) -> FileCache[Document]:
        return FileCache(
            self._root,
            DocumentReader(options, self._note_sibling).read,
            lambda file, error: Document(file, problems=(error.problem(file),)),
        )

    def _note_sibling(self, file: str) -> bytes | None:
        if file not in self._siblings:
            self._siblings[file] = self._sibling(file)
        return self._siblings[file]

    def _sibling(self, file: str) -> bytes | None:
        try:
            return read_bytes(self._root / file)
        except UnreadableError:
            return None
