"""The textual notation of SysML v2, as a model and as requirements.

The parser and the resolver are imported only by a workspace that has such files.
"""

from collections.abc import Sequence

from eltor.formats.reader import Contents, Reader
from eltor.formats.sysml.file import SysmlFile, dump, load


def read_sysml(file: str, data: bytes) -> SysmlFile:
    """Never raises."""
    from eltor.formats.sysml import parsing

    return parsing.read_sysml(file, data)


def join_sysml(files: Sequence[SysmlFile]) -> Contents:
    if not files:
        return Contents()
    from eltor.formats.sysml.contents import Joining

    return Joining(files).contents()


READER = Reader("sysml", frozenset({".sysml"}), read_sysml, join_sysml, True, dump, load)

__all__ = ["READER", "SysmlFile", "join_sysml", "read_sysml"]
