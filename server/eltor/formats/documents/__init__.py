"""Requirement documents in every format."""

from eltor.formats.documents.common.options import ReadOptions, ReadSibling
from eltor.formats.documents.common.vocabulary import names_requirements, says_shall
from eltor.formats.documents.reading import SUFFIXES, DocumentReader, read_document
from eltor.formats.documents.storing import dump_document, load_document

__all__ = [
    "SUFFIXES",
    "DocumentReader",
    "ReadOptions",
    "ReadSibling",
    "dump_document",
    "load_document",
    "names_requirements",
    "read_document",
    "says_shall",
]
