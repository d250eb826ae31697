"""Requirement documents in every format."""

from eltor.formats.documents.options import ReadOptions, ReadSibling
from eltor.formats.documents.reading import SUFFIXES, read_document

__all__ = ["SUFFIXES", "ReadOptions", "ReadSibling", "read_document"]
