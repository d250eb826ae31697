"""Zip archives, within the limits."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from eltor.formats import limits
from eltor.formats.unreadable import UnreadableError, refuse_lfs_pointer


class Archive:
    """Unpacks a member when it is asked for. Raises `UnreadableError`."""

    def __init__(self, data: bytes, wanted: Callable[[str], bool] = lambda name: True) -> None:
        refuse_lfs_pointer(data)
        with _damage_reported():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if len(members) > limits.MAX_ARCHIVE_MEMBERS:
            raise UnreadableError(f"the archive has more than {limits.MAX_ARCHIVE_MEMBERS:,} members")
        members = [member for member in members if not member.is_dir() and wanted(member.filename)]
        _check_expansion(members)
        self._members = {member.filename: member for member in members}
        self.names = list(self._members)

    def read(self, name: str) -> bytes | None:
        member = self._members.get(name)
        with _damage_reported():
            # A member may understate its size, so no more than the stated size is ever inflated.
            return self._zip.open(member).read(member.file_size) if member else None


def read_members(data: bytes, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """The content of the wanted members, by name, in the archive's order."""
    archive = Archive(data, wanted)
    return {name: archive.read(name) or b"" for name in archive.names}


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # zipfile passes on whatever its decompressors and struct raise.
        raise UnreadableError(f"the file is damaged, encrypted or not a zip archive: {error}") from error


def _check_expansion(members: list[zipfile.ZipInfo]) -> None:
    size = sum(member.file_size for member in members)
    if size > limits.MAX_EXPANDED_BYTES:
        raise UnreadableError(
            f"the archive expands to {size // limits.MEBIBYTE} MiB "
            f"and the limit is {limits.MAX_EXPANDED_BYTES // limits.MEBIBYTE} MiB"
        )
