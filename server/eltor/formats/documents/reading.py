"""Picks the reader for a file and turns what it finds, or its failure, into a document.

The readers of the less usual formats are imported when they are needed, to keep start-up short.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from eltor.core.document import Document
from eltor.core.source import Code, Problem, Span
from eltor.formats import limits, tables
from eltor.formats.archive import read_members
from eltor.formats.documents import doorstop
from eltor.formats.documents.common.draft import Reading, by_ordinal
from eltor.formats.documents.common.ids import ids_for
from eltor.formats.documents.common.options import ReadOptions, ReadSibling
from eltor.formats.documents.common.strays import is_binding, passed_over, stray_text
from eltor.formats.documents.common.vocabulary import names_requirements
from eltor.formats.documents.markup.markdown import MarkdownScanner
from eltor.formats.documents.markup.need_links import add_need_links
from eltor.formats.documents.markup.plain_text import PlainTextScanner
from eltor.formats.documents.markup.restructuredtext import RstScanner
from eltor.formats.documents.markup.scanner import Scanner
from eltor.formats.documents.prose.reader import read_prose
from eltor.formats.documents.rereading import Rereader
from eltor.formats.patterns import lazy_pattern
from eltor.formats.text import (
    decode,
    doubt_about_encoding,
    refuse_merge_conflict,
    split_lines,
    unify_line_ends,
)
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
_GENERAL = frozenset({*_SCANNERS, *tables.TEXT_SUFFIXES, *tables.WORKBOOK_SUFFIXES, *_YAML})
"""Formats of which most files are no specification."""
SUFFIXES = _GENERAL | _BINARY | {".reqif", ".sdoc"}

_UNSUPPORTED = {".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".ods": ".xlsx", ".pdf": ".docx or text"}
_SIGN_OF_REQUIREMENTS = lazy_pattern(
    r"\b(?:shall|muss|doit)\b|^[^\w\n]{0,12}(?:[A-Z][A-Z_-]{0,30}\d|[À-Þ]{1,8}-\d|\w+~|:id:|(?i:req)\W?\d)",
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
        damage = next((problem for problem in document.problems if problem.code is Code.UNREADABLE), None)
        if damage and not is_expected and not _may_hold_requirements(file, data, self._read_sibling):
            return Document(file, is_text=document.is_text, why_empty=document.why_empty or damage.message)
        return document

    def remember(self, data: bytes, document: Document) -> None:
        """As if it had just read this, so that the first edit is as quick as any other."""
        if PurePosixPath(document.file).suffix.lower() in _SCANNERS and document.requirements:
            self._rereader.remember(unify_line_ends(decode(data)).split("\n"), document)

    def _read(self, file: str, suffix: str, data: bytes) -> Document:
        options, read_sibling = self._options, self._read_sibling
        if suffix in _UNSUPPORTED:
            raise UnreadableError(f"{suffix} files are not read; save the document as {_UNSUPPORTED[suffix]}")
        if suffix in _BINARY:
            return _read_binary(file, suffix, data, options).document(file, None, read_sibling)
        if suffix == ".reqif" or (suffix == ".xml" and b"REQ-IF" in data[:2048]):
            from eltor.formats.documents.reqif.reader import read_reqif

            source = XmlReader(data)
            return read_reqif(source, options).document(file, split_lines(source.data.decode()), read_sibling)
        decoded = decode(data)
        document = self._read_text(file, suffix, unify_line_ends(decoded))
        if doubt := doubt_about_encoding(data, decoded):
            return replace(document, problems=(*document.problems, _encoding_problem(file, doubt)))
        return document

    def _read_text(self, file: str, suffix: str, text: str) -> Document:
        options = self._options
        refuse_merge_conflict(text)
        lines = text.split("\n")
        if suffix in tables.TEXT_SUFFIXES:
            from eltor.formats.documents.tabular.spreadsheet import read_spreadsheet

            reading = read_spreadsheet(file, [tables.read_csv(text)], lines, options)
        elif suffix == ".sdoc":
            from eltor.formats.documents.strictdoc.reader import read_strictdoc

            reading = read_strictdoc(lines, options)
        elif (suffix in _YAML or suffix == ".md") and doorstop.is_item(file, lines, self._read_sibling):
            reading = doorstop.read_item(file, lines, options)
        elif suffix in _YAML:
            reading = _other_yaml(file, lines)
        else:
            read = partial(_read_markup, file, _SCANNERS.get(suffix, PlainTextScanner), self._read_sibling)
            return self._rereader.read(
                file, lines, partial(read, options), partial(read, replace(options, named=True))
            )
        return reading.document(file, lines, self._read_sibling)


def read_document(
    file: str, data: bytes, options: ReadOptions = _DEFAULTS, read_sibling: ReadSibling = lambda file: None
) -> Document:
    """For a file that is read once."""
    return DocumentReader(options, read_sibling).read(file, data)


def _other_yaml(file: str, lines: Sequence[str]) -> Reading:
    numbered = enumerate(lines if names_requirements(PurePosixPath(file).stem) else ())
    strays = [stray_text(line, Span(at, 0, at, len(line))) for at, line in numbered if is_binding(line)]
    remedy = "export it as CSV"
    return Reading(
        why_empty="of YAML files, only Doorstop items are read",
        strays=[passed_over("this file", strays, remedy)] if strays else (),
    )


def _read_binary(file: str, suffix: str, data: bytes, options: ReadOptions) -> Reading:
    if suffix == ".reqifz":
        from eltor.formats.documents.reqif.reader import read_reqif_archive

        return by_ordinal(read_reqif_archive(data, options))
    if suffix in _WORD:
        from eltor.formats.documents.word.reader import read_word

        return read_word(file, data, options)
    from eltor.formats.documents.tabular.spreadsheet import read_spreadsheet
    from eltor.formats.excel.workbook import read_workbook

    sheets, package = read_workbook(data)
    return replace(
        read_spreadsheet(file, sheets, None, options), read_embedded=package.content if package else None
    )


def _read_markup(
    file: str, markup: type[Scanner], read_sibling: ReadSibling, options: ReadOptions, lines: Sequence[str]
) -> Document:
    scanner = markup(lines, ids_for(options.id_pattern))
    scanner.scan_document()
    reading = read_prose(file, scanner.blocks, lines, options, scanner.definitions)
    add_need_links(file, scanner.blocks, reading.drafts, read_sibling)
    known = {draft.id for draft in reading.drafts}
    strays = [*reading.strays, *(stray for target, stray in scanner.unread if target not in known)]
    return replace(reading, errors=scanner.errors, strays=strays).document(file, lines, read_sibling)


def _encoding_problem(file: str, doubt: re.Match[str]) -> Problem:
    """The text is read all the same. Its letters are the subject, so that a new one brings the finding back."""
    text, start = doubt.string, doubt.start()
    *above, before = split_lines(text[:start])
    word = re.split(r"[ \t,;]", before)[-1][-20:] + re.split(r"[\s,;]", text[start : start + 20])[0]
    message = (
        f"the file is not Unicode, and as Windows-1252 it reads {word!r}; "
        "save it as UTF-8, or dismiss this if that is right"
    )
    letters = "".join(sorted(letter for letter in set(text) if not letter.isascii()))
    return Problem(Code.UNREADABLE, file, message, Span(len(above), 0, len(above) + 1, 0), letters)


def _may_hold_requirements(file: str, data: bytes, read_sibling: ReadSibling) -> bool:
    """A damaged README or data file is no concern of a workspace that only came across it."""
    path = PurePosixPath(file)
    if path.suffix.lower() in tables.WORKBOOK_SUFFIXES:
        return (
            names_requirements(file)
            or re.search(rb"\b(?:shall|muss|doit)\b", _workbook_text(data)) is not None
        )
    # The damage may be to the encoding, so each byte is taken as a letter.
    text = data[:_BYTES_SEARCHED].replace(b"\0", b"").decode("latin-1")
    return (
        names_requirements(path.stem)
        or _SIGN_OF_REQUIREMENTS.search(text) is not None
        or doorstop.is_item(file, split_lines(text), read_sibling)
    )


def _workbook_text(data: bytes) -> bytes:
    with suppress(UnreadableError):
        data = b"".join(
            read_members(data, lambda name: name.startswith("xl/") and name.endswith(".xml")).values()
        )
    return data
