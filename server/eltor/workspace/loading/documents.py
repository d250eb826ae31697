"""Reading requirement documents, again only when they, or the files that they include, have changed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
from unicodedata import normalize

from eltor.core.document import Document
from eltor.formats.documents import (
    DocumentReader,
    ReadOptions,
    dump_document,
    load_document,
    names_requirements,
)
from eltor.formats.models import ModelFile
from eltor.formats.models.pictures import Pictures, picture_digests
from eltor.formats.unreadable import UnreadableError
from eltor.workspace.loading.files import FileCache, UnfetchedError, digest_of, refuse_lfs_pointer
from eltor.workspace.loading.parsed import ParsedFiles
from eltor.workspace.loading.settings import Settings

_DATA_SUFFIXES = frozenset({".csv", ".tsv", ".txt", ".xls", ".xlsx", ".xlsm", ".yml", ".yaml"})
"""Most files of these kinds are no specification."""


class DocumentFiles:
    """While nothing changes, `read` gives the very same document."""

    def __init__(self, root: Path, parsed: ParsedFiles) -> None:
        self._root = root
        self._options = ReadOptions()
        self._sheets: Mapping[str, tuple[str, ...]] = {}
        self._caches: dict[tuple[bool, tuple[str, ...]], FileCache[Document]] = {}
        """By whether a file is named, and by the sheets to read."""
        self._siblings: FileCache[bytes | None] = FileCache(root, lambda _, data: data, lambda *_: None)
        self._included: dict[str, bytes | None] = {}
        self._pictures: dict[ModelFile, dict[str, str]] = {}
        self._parsed = parsed
        self._asked_for: set[str] = set()
        """The other files that the reading of one document depends on."""

    @property
    def included(self) -> Sequence[str]:
        return list(self._included)

    def digests(self) -> dict[str, str]:
        caches: list[FileCache[Any]] = [*self._caches.values(), self._siblings]
        return {file: digest for cache in caches for file, digest in cache.digests().items()}

    def prepare(self, files: Sequence[str], settings: Settings) -> None:
        """Before each look at the disk."""
        options, self._sheets = settings.read_options(), settings.sheets
        if options != self._options or any(
            self._siblings.get(f) != data for f, data in self._included.items()
        ):
            self._siblings.keep(set(self._included))
            self._options, self._included, self._caches = options, {}, {}
            self._pictures = {}
        for cache in self._caches.values():
            cache.keep(set(files))

    def read(
        self, file: str, buffer: str | None, is_named: bool, has_links: Callable[[str], bool]
    ) -> Document:
        sheets = self._sheets.get(normalize("NFC", file), ())
        document = self._cache(is_named or bool(sheets), sheets).get(file, buffer)
        # A discovered file has to look like a specification. One with links has proved that it is one.
        return (
            self._cache(True, sheets).get(file, buffer)
            if not document.requirements and has_links(file)
            else document
        )

    def pictures(self, models: Sequence[ModelFile]) -> Pictures:
        """Models include files as documents do."""
        known = self._pictures
        self._pictures = {
            model: known[model] if model in known else picture_digests(model, self._sibling)
            for model in models
        }
        return {model.file: digests for model, digests in self._pictures.items() if digests}

    def _cache(self, is_named: bool, sheets: tuple[str, ...]) -> FileCache[Document]:
        if (is_named, sheets) not in self._caches:
            self._caches[is_named, sheets] = self._new_cache(
                replace(self._options, named=is_named, sheets=sheets)
            )
        return self._caches[is_named, sheets]

    def _new_cache(self, options: ReadOptions) -> FileCache[Document]:
        def failure(file: str, error: UnreadableError) -> Document:
            path = PurePosixPath(file)
            is_data = path.suffix.lower() in _DATA_SUFFIXES and not (
                options.named or names_requirements(file)
            )
            if is_data and isinstance(error, UnfetchedError):
                return Document(file, why_empty=str(error))
            return Document(file, problems=(error.problem(file),))

        reader = DocumentReader(options, self._sibling)
        return FileCache(self._root, partial(self._parse, reader, options), failure)

    def _parse(self, reader: DocumentReader, options: ReadOptions, file: str, data: bytes) -> Document:
        key = self._parsed.key(file, refuse_lfs_pointer(data), options)
        if (stored := self._parsed.get(key)) and self._digests_of(stored["included"]) == stored["included"]:
            reader.remember(data, document := load_document(stored))
            return document
        self._asked_for = set()
        document = reader.read(file, data)
        self._parsed.put(
            key, lambda: dump_document(document) | {"included": self._digests_of(self._asked_for)}
        )
        return document

    def _digests_of(self, files: Iterable[str]) -> dict[str, str | None]:
        contents = {file: self._sibling(file) for file in sorted(files)}
        return {file: None if data is None else digest_of(data) for file, data in contents.items()}

    def _sibling(self, file: str) -> bytes | None:
        self._asked_for.add(file)
        if file not in self._included:
            self._included[file] = self._siblings.get(file)
        return self._included[file]
