"""Source code and tests: files, functions and types, and the tags in their comments."""

from eltor.core.end import CODE
from eltor.formats.code.contents import CodeContents, join_sources
from eltor.formats.code.file import SourceFile, dump, load
from eltor.formats.code.languages import SUFFIXES, is_source_name
from eltor.formats.reader import Reader


def read_source(file: str, data: bytes) -> SourceFile:
    """Never raises. The parsers are imported here, as a run that finds every file in the cache needs none."""
    from eltor.formats.code import reading

    return reading.read_source(file, data)


READER = Reader(CODE, SUFFIXES, read_source, join_sources, dump=dump, load=load, version=5)
"""It also reads a text file of any other suffix, as a whole."""

__all__ = [
    "READER",
    "SUFFIXES",
    "CodeContents",
    "SourceFile",
    "is_source_name",
    "join_sources",
    "read_source",
]
