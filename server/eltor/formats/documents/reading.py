"""Picks the reader for a file and turns what it finds, or its failure, into a document."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from eltor.core.document import Document
from eltor.formats import limits, tables
from eltor.formats.documents import doorstop
from eltor.formats.documents.common.draft import Reading, by_ordinal
from eltor.formats.documents.common.ids import ids_for
from eltor.formats.documents.common.options import ReadOptions, ReadSibling
from eltor.formats.documents.common.vocabulary import names_requirements
from eltor.formats.documents.markup.markdown import MarkdownScanner
from eltor.formats.documents.markup.plain_text import PlainTextScanner
from eltor.formats.documents.markup.restructuredtext import RstScanner
from eltor.formats.documents.markup.scanner import Scanner
from eltor.formats.documents.prose.reader import read_prose
from eltor.formats.documents.reqif.reader import read_reqif, read_reqif_archive
from eltor.formats.documents.rereading import Rereader
from eltor.formats.documents.strictdoc import read_strictdoc
from eltor.formats.documents.tabular.spreadsheet import read_spreadsheet
from eltor.formats.documents.word.reader import word_blocks
from eltor.formats.text import decode, refuse_merge_conflict, split_lines, unify_line_ends
from eltor.formats.unreadable import UnreadableError
from eltor.formats.xml import XmlReader

_YAML = frozenset({".yml", ".yaml"})
_SCANNERS = {
    ".md": MarkdownScanner,
    ".markdown": MarkdownScanner,
    ".rst": RstScanner,
    ".txt": PlainTextScanner,
}
_WORD = frozenset({".docx", ".docm"})
_BINARY = tables.WORKBOOK_SUFFIXES | _WORD | {".reqifz"}
_GENERAL = frozenset({*_SCANNERS, *tables.TEXT_SUFFIXES, *_YAML})
"""Formats of which most files are no specification."""
SUFFIXES = _GENERAL | _BINARY | {".reqif", ".sdoc"}

_UNSUPPORTED = {".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".ods": ".xlsx", ".pdf": ".docx or text"}
_SIGN_OF_REQUIREMENTS = re.compile(
    r"\b(?:shall|muss|doit)\b|^[^\w\n]{0,12}(?:[A-Z][A-Z_-]{0,30}\d|\w+~|:id:|(?i:req)\W?\d)",
    re.MULTILINE,
)
_BYTES_SEARCHED = 1 << 20
_DEFAULTS = ReadOptions()


class DocumentReader:
    """Reads documents with fixed options. After an edit to a long one, it reads only the lines around it.

    Make a new reader when a file that `read_sibling` gave has changed.
    """

    def __init__(
        self, options: ReadOptions = _DEFAULTS, read_sibling: ReadSibling = lambda file: None
    ) -> None:
        self._options = options
        self._read_sibling = read_sibling
        self._rereader = Rereader()

    def read(self, file: str, data: bytes) -> Document:
        """Never raises on bad input: that gives an `unreadable` problem."""
        path = PurePosixPath(file)
        suffix = path.suffix.lower()
        if path.name.startswith(("~$", "._")):
            return Document(file, is_text=False, why_empty="it is a lock or resource file of another program")
        try:
            limits.check_size(len(data))
            document = self._read(file, suffix, data)
        except UnreadableError as error:
            document = Document(file, problems=(error.problem(file),), is_text=suffix not in _BINARY)
        is_expected = self._options.named or suffix not in _GENERAL or bool(document.requirements)
        if (
            document.problems
            and not is_expected
            and not _may_hold_requirements(file, data, self._read_sibling)
        ):
            return Document(file, why_empty=document.problems[0].message)
        return document

    def _read(self, file: str, suffix: str, data: bytes) -> Document:
        options = self._options
        if suffix in _UNSUPPORTED:
            raise UnreadableError(f"{suffix} files are not read; save the document as {_UNSUPPORTED[suffix]}")
        if suffix in _BINARY:
            return _read_binary(file, suffix, data, options).document(file, None)
        if suffix == ".reqif" or (suffix == ".xml" and b"REQ-IF" in data[:2048]):
            return read_reqif(data, options).document(file, split_lines(XmlReader(data).data.decode()))
        text = unify_line_ends(decode(data))
        refuse_merge_conflict(text)
        lines = text.split("\n")
        if suffix in tables.TEXT_SUFFIXES:
            return read_spreadsheet(file, [tables.read_csv(text)], lines, options).document(file, lines)
        if suffix == ".sdoc":
            return read_strictdoc(lines, options).document(file, lines)
        if (suffix in _YAML or suffix == ".md") and doorstop.is_item(file, lines, self._read_sibling):
            return doorstop.read_item(file, lines, options).document(file, lines)
        if suffix in _YAML:
            return Document(file, why_empty="of YAML files, only Doorstop items are read")
        read = partial(_read_markup, file, _SCANNERS.get(suffix, PlainTextScanner))
        return self._rereader.read(
            file, lines, partial(read, options), partial(read, replace(options, named=True))
        )


def read_document(
    file: str, data: bytes, options: ReadOptions = _DEFAULTS, read_sibling: ReadSibling = lambda file: None
) -> Document:
    """For a file that is read once."""
    return DocumentReader(options, read_sibling).read(file, data)


def _read_binary(file: str, suffix: str, data: bytes, options: ReadOptions) -> Reading:
    if suffix in tables.WORKBOOK_SUFFIXES:
        return read_spreadsheet(file, tables.read_tables(file, data), None, options)
    if suffix in _WORD:
        return by_ordinal(read_prose(file, word_blocks(data, ids_for(options.id_pattern)), None, options))
    return by_ordinal(read_reqif_archive(data, options))


def _read_markup(file: str, markup: type[Scanner], options: ReadOptions, lines: Sequence[str]) -> Document:
    scanner = markup(lines, ids_for(options.id_pattern))
    scanner.scan_document()
    return replace(read_prose(file, scanner.blocks, lines, options), errors=scanner.errors).document(
        file, lines
    )


def _may_hold_requirements(file: str, data: bytes, read_sibling: ReadSibling) -> bool:
    """A damaged README or data file is no concern of a workspace that only came across it."""
    # The damage may be to the encoding, and every sign is in ASCII.
    text = data[:_BYTES_SEARCHED].replace(b"\0", b"").decode("ascii", "ignore")
    return (
        names_requirements(PurePosixPath(file).stem)
        or _SIGN_OF_REQUIREMENTS.search(text) is not None
        or doorstop.is_item(file, split_lines(text), read_sibling)
    )
