"""The workspace's files, each interpreted once for as long as it stays the same."""

import stat
from collections.abc import Callable, Hashable
from hashlib import sha256
from pathlib import Path
from time import time_ns
from typing import Generic, NamedTuple, TypeVar

from eltor.formats import limits
from eltor.formats.unreadable import UnreadableError

_Value = TypeVar("_Value")

# The coarsest file times, FAT's, move in steps of two seconds.
_SETTLING_NS = 2 * 10**9
_BOM, _MARKED = "\ufeff".encode(), "+"


class UnfetchedError(UnreadableError):
    """The content was not looked at, so nothing says whether it matters."""


def refuse_lfs_pointer(data: bytes) -> bytes:
    if data.startswith(b"version https://git-lfs.github.com/spec/"):
        raise UnfetchedError("the file is only a Git LFS pointer; run `git lfs pull`")
    return data


def read_bytes(path: Path, size: int = -1) -> bytes:
    """Raises `UnreadableError`."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("not a regular file")
        if size < 0:
            _refuse_size(status.st_size)
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error


def _refuse_size(size: int) -> None:
    try:
        limits.check_size(size)
    except UnreadableError as error:
        raise UnfetchedError(str(error)) from error


def stamp(path: Path) -> Hashable:
    """Equal only while the file stays the same. A file too new for its times to prove that equals nothing."""
    try:
        status = path.stat()
    except OSError:
        return None
    if abs(time_ns() - status.st_mtime_ns) < _SETTLING_NS:
        return object()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def digest_of(data: bytes) -> str:
    """The byte order mark stands apart, because an editor's buffer with the same text always has one."""
    return sha256(data.removeprefix(_BOM)).hexdigest() + _MARKED * data.startswith(_BOM)


def current_digest(path: Path) -> str:
    """As `FileCache.digests` would give it. For a file that cannot be read, the cause."""
    try:
        return digest_of(read_bytes(path))
    except UnreadableError as error:
        return str(error)


class _Entry(NamedTuple, Generic[_Value]):
    stamp: Hashable
    digest: str
    value: _Value


class FileCache(Generic[_Value]):
    """The same content gives the very same object, so that callers can tell a change by identity."""

    def __init__(
        self,
        root: Path,
        interpret: Callable[[str, bytes], _Value],
        failure: Callable[[str, UnreadableError], _Value],
        size: int = -1,
    ) -> None:
        self._root = root
        self._interpret = interpret
        self._failure = failure
        self._size = size
        self._entries: dict[str, _Entry[_Value]] = {}

    def get(self, file: str, buffer: str | None = None) -> _Value:
        known = self._entries.get(file)
        now = stamp(self._root / file) if buffer is None else object()
        if known and known.stamp == now:
            return known.value
        digest = ""
        try:
            # The byte order mark overrules an encoding that the text declares.
            data = read_bytes(self._root / file, self._size) if buffer is None else _encode(buffer)
            digest = digest_of(data)
            is_known = known and known.digest.rstrip(_MARKED) == digest.rstrip(_MARKED)
            value = known.value if known and is_known else self._interpret(file, data)
        except UnreadableError as error:
            # The interpreter may have refused what was read.
            digest = digest or str(error)
            value = known.value if known and known.digest == digest else self._failure(file, error)
            now = object()
        self._entries[file] = _Entry(now, digest, value)
        return value

    def digest(self, file: str) -> str:
        """Of the content that `get` last saw."""
        return self._entries[file].digest

    def digests(self) -> dict[str, str]:
        return {file: entry.digest for file, entry in self._entries.items()}

    def keep(self, files: set[str]) -> None:
        self._entries = {file: entry for file, entry in self._entries.items() if file in files}


def _encode(buffer: str) -> bytes:
    return buffer.removeprefix("\ufeff").encode("utf-8-sig", errors="replace")
