"""Running one reader of `formats.registry` over its files, on only those that changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eltor.cache import Cache
from eltor.core.source import Problem
from eltor.formats.models.collector import paused_collector
from eltor.formats.reader import AnyReader, Contents
from eltor.workspace.loading.files import FileCache, refuse_lfs_pointer


@dataclass(eq=False)
class _ReaderFile:
    name: str
    data: bytes | None = None
    """Until it is parsed."""
    parsed: Any = None
    problem: Problem | None = None


class ReaderFiles:
    """While no file changes, `read` gives the very same contents."""

    def __init__(self, root: Path, reader: AnyReader) -> None:
        self._reader = reader
        self._cache = FileCache(
            root,
            lambda file, data: _ReaderFile(file, refuse_lfs_pointer(data)),
            lambda file, error: _ReaderFile(file, problem=error.problem(file)),
        )
        self._files: list[_ReaderFile] = []
        self._contents = Contents()

    def read(self, names: Sequence[str], buffers: Mapping[str, str]) -> tuple[Contents, list[Problem]]:
        """With the problems of the files that could not be opened."""
        self._cache.keep(set(names))
        files = [self._cache.get(name, buffers.get(name)) for name in names]
        if files != self._files:
            with paused_collector():
                self._parse([file for file in files if file.data is not None], buffers)
                self._contents = self._reader.join([file.parsed for file in files if not file.problem])
            self._files = files
        return self._contents, [file.problem for file in files if file.problem]

    def digests(self) -> dict[str, str]:
        return self._cache.digests()

    def _parse(self, files: Sequence[_ReaderFile], unsaved: Mapping[str, str]) -> None:
        reader, cache = self._reader, Cache(f"read-{self._reader.group}", self._reader.version, 512 << 20)
        kept = [file for file in files if reader.dump and reader.load and file.name not in unsaved]
        keys = {file: f"{self._cache.digest(file.name)} {file.name!a}" for file in kept}
        stored, fresh = cache.get_many(list(keys.values())) if keys else {}, {}
        for file in files:
            if reader.load and (dumped := stored.get(keys.get(file, ""))):
                file.parsed = reader.load(file.name, dumped)
            else:
                file.parsed = reader.read(file.name, file.data or b"")
                if reader.dump and file in keys:
                    fresh[keys[file]] = reader.dump(file.parsed)
            file.data = None
        if fresh:
            cache.put_many(fresh)
