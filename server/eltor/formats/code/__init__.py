"""Source code and tests: files, functions and types, and the tags in their comments."""

from eltor.formats.code.contents import CodeContents, join_sources
from eltor.formats.code.file import SourceFile


def read_source(file: str, data: bytes) -> SourceFile:
    """Never raises. The parsers are imported here, as a run that finds every file in the cache needs none."""
    from eltor.formats.code import reading

    return reading.read_source(file, data)


__all__ = ["CodeContents", "SourceFile", "join_sources", "read_source"]
