"""From files to snapshots, reading again only what changed."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from unicodedata import normalize

from eltor.core.document import Document
from eltor.core.end import CODE, ELEMENTS
from eltor.core.record import LINK_FILE
from eltor.core.source import Code, Problem, Span
from eltor.formats.models import ModelFile, build_graph, dump_model, load_model, read_model
from eltor.formats.models.collector import paused_collector
from eltor.formats.registry import READERS
from eltor.formats.results import ResultFile, read_report
from eltor.formats.text import decode
from eltor.formats.unreadable import UnreadableError
from eltor.links.ends.catalogue import Group
from eltor.links.ends.index import ArtifactIndex, Watchable
from eltor.links.file.log import Log
from eltor.links.file.store import read_log
from eltor.workspace.loading.discovery import Discovery, Sources
from eltor.workspace.loading.documents import DocumentFiles
from eltor.workspace.loading.files import (
    FileCache,
    current_digest,
    digest_of,
    read_bytes,
    refuse_lfs_pointer,
    stamp,
)
from eltor.workspace.loading.parsed import ParsedFiles
from eltor.workspace.loading.readers import ReaderFiles
from eltor.workspace.loading.reports import ReportAges, times_of
from eltor.workspace.loading.settings import SETTINGS_FILE, Settings, line_of_setting, parse_settings
from eltor.workspace.loading.snapshot import Snapshot

_WATCHED = (
    "settings_problem",
    "sources",
    "source_problems",
    "settings",
    "groups",
    "log",
    "reports",
    "report_ages",
)


class Loader:
    """For one thread at a time."""

    def __init__(
        self,
        root: Path,
        only: Sequence[str] | None = None,
        settings: Settings | None = None,
        keeps_parsed: bool = True,
    ) -> None:
        """`settings` stand in for those on disk. `keeps_parsed` is whether large files are added to the cache."""
        parsed = ParsedFiles(is_read_only=not keeps_parsed)
        self._given = settings
        self._root = root
        self._only = only
        self._discovery = Discovery(root)
        self._documents = DocumentFiles(root, parsed)
        self._models = FileCache(
            root,
            partial(_parse_model, parsed),
            lambda file, error: ModelFile(file, (error.problem(file),)),
        )
        self._readers = {reader.group: ReaderFiles(root, reader) for reader in READERS}
        self._reports = FileCache(root, read_report, _unread_report)
        self._graph_inputs: object = None
        self._age_inputs: object = None
        self._log_stamp: Hashable = None
        self._settings, self._settings_data = parse_settings(b""), b""
        self._last = Snapshot(root, Settings(), None, Sources(), [], [], build_graph([]), {}, {}, Log())

    def from_disk(self, buffers: Mapping[str, str]) -> Snapshot:
        """The previous snapshot itself, if nothing changed."""
        last, log = self._last, self._read_log()
        try:
            settings, problem = self._given or self._read_settings(), None
        except UnreadableError as error:
            settings, problem = last.settings, error.problem(SETTINGS_FILE)
        if problem and last.sources == Sources():
            sources = last.sources
        elif self._only is None:
            sources = self._discovery.sources(settings, log.mentions)
        else:
            sources = self._discovery.chosen(self._only, settings)
        self._documents.prepare(sources.documents, settings)
        self._reports.keep(set(sources.results))
        self._models.keep({*sources.models, *sources.metamodels})
        documents = [self._document(file, buffers.get(file), sources, log) for file in sources.documents]
        snapshot = replace(
            last,
            settings=settings,
            settings_problem=problem,
            sources=sources,
            documents=documents,
            log=log,
            reports=list(map(self._reports.get, sources.results)),
            report_ages=self._report_ages(sources),
        )
        return self._publish(self._with_groups(snapshot, buffers))

    def survey(self, linked_files: Collection[str]) -> tuple[Settings, Sources, bytes]:
        """With the link file's bytes, and without parsing it. Raises `UnreadableError`."""
        settings, path = self._read_settings(), self._root / LINK_FILE
        sources = self._discovery.sources(settings, lambda file: normalize("NFC", file) in linked_files)
        return settings, sources, read_bytes(path) if path.exists() else b""

    def digests(self) -> dict[str, str]:
        """Of all the bytes that the last snapshot was made from."""
        found = {}
        for file, data in {SETTINGS_FILE: self._settings_data, LINK_FILE: self._last.log.data}.items():
            path = self._root / file
            found[file] = digest_of(data) if data or path.exists() else current_digest(path)
        found |= self._documents.digests() | self._models.digests() | self._reports.digests()
        return found | {
            file: digest for reader in self._readers.values() for file, digest in reader.digests().items()
        }

    def after_edit(self, file: str, buffers: Mapping[str, str]) -> Snapshot:
        last = self._last
        if file in last.sources.documents:
            edited = self._document(file, buffers.get(file), last.sources, last.log)
            return self._publish(
                replace(last, documents=[edited if d.file == file else d for d in last.documents])
            )
        return self._publish(self._with_groups(last, buffers)) if file in last.sources.files else last

    def with_log(self, log: Log) -> Snapshot:
        self._log_stamp = object()
        return self._publish(replace(self._last, log=log))

    def _publish(self, snapshot: Snapshot) -> Snapshot:
        last = self._last
        if any(getattr(snapshot, name) != getattr(last, name) for name in _WATCHED) or not all(
            new is old for new, old in zip(snapshot.documents, last.documents, strict=True)
        ):
            is_alike = (snapshot.settings, snapshot.sources) == (last.settings, last.sources)
            earlier = last.latest_link_state if is_alike else None
            self._last = replace(snapshot, earlier=earlier, included=self._documents.included)
        return self._last

    def _with_groups(self, snapshot: Snapshot, buffers: Mapping[str, str]) -> Snapshot:
        sources, settings = snapshot.sources, snapshot.settings
        files = [self._models.get(file, buffers.get(file)) for file in sources.models]
        metamodels = [self._models.get(file, buffers.get(file)) for file in sources.metamodels]
        pictures = self._documents.pictures(files)
        inputs = (files, metamodels, settings.kinds, pictures)
        models = snapshot.models if inputs == self._graph_inputs else build_graph(*inputs, snapshot.models)
        self._graph_inputs = inputs
        contents, problems = {}, [*self._unmatched(sources), *sources.problems]
        for group, reader in self._readers.items():
            contents[group], unopened = reader.read(sources.others.get(group, ()), buffers)
            problems += unopened

        def group_of(key: str, source: Watchable, inputs: Sequence[str] = ()) -> Group:
            known = snapshot.groups.get(key)
            if known and known.index.source is source and known.index.unwatched == settings.unwatched:
                return known
            # Unsaved text would fill the cache with each keystroke.
            is_kept = inputs and buffers.keys().isdisjoint(inputs)
            digests = [(file, f"{self._models.digest(file)}{pictures.get(file, '')}") for file in inputs]
            cache_key = sha256(ascii((len(files), digests)).encode()).hexdigest() if is_kept else ""
            return Group(ArtifactIndex(key, source, settings.unwatched, None, dict(digests)), cache_key)

        groups = {ELEMENTS: group_of(ELEMENTS, models, [*sources.models, *sources.metamodels])} | {
            key: group_of(key, read) for key, read in contents.items()
        }
        return replace(
            snapshot,
            model_files=files,
            models=models,
            contents=contents,
            groups=groups,
            source_problems=problems,
            unsaved=frozenset(buffers),
        )

    def _report_ages(self, sources: Sources) -> ReportAges | None:
        inputs = times_of(self._root, sources.results), sources.others.get(CODE, ())
        is_known, self._age_inputs = inputs == self._age_inputs, inputs
        return self._last.report_ages if is_known else ReportAges(self._root, *inputs) if inputs[0] else None

    def _read_settings(self) -> Settings:
        path = self._root / SETTINGS_FILE
        data = read_bytes(path) if path.exists() else b""
        if data != self._settings_data:
            self._settings, self._settings_data = parse_settings(data), data
        return self._settings

    def _unmatched(self, sources: Sources) -> list[Problem]:
        problems = []
        for setting, pattern in sources.unmatched:
            line = line_of_setting(decode(self._settings_data), setting)
            remedy = "run the tests" if setting == "results" else "mend it or take it out"
            message = f'"{pattern}" in {setting} matches no file; {remedy}'
            problems.append(Problem(Code.UNREADABLE, SETTINGS_FILE, message, Span(line, 0, line + 1, 0)))
        return problems

    def _read_log(self) -> Log:
        now = stamp(self._root / LINK_FILE)
        if now is not None and now == self._log_stamp:
            return self._last.log
        self._log_stamp = now
        return read_log(self._root, self._last.log)

    def _document(self, file: str, buffer: str | None, sources: Sources, log: Log) -> Document:
        return self._documents.read(file, buffer, sources.documents_are_named, log.mentions)


@paused_collector()
def _parse_model(parsed: ParsedFiles, file: str, data: bytes) -> ModelFile:
    key = parsed.key(file, refuse_lfs_pointer(data))
    if stored := parsed.get(key):
        return load_model(file, stored)
    model = read_model(file, data)
    if not model.problems:
        parsed.put(key, lambda: dump_model(model))
    return model


def _unread_report(file: str, error: UnreadableError) -> ResultFile:
    return ResultFile(file, problems=[error.problem(file)])
