"""XML through expat, with exact positions. No entity is ever expanded or fetched."""

import re
from collections.abc import Container
from contextlib import suppress
from functools import cache
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from eltor.core.source import Span
from eltor.formats import limits
from eltor.formats.text import decode, refuse_merge_conflict, split_lines, unify_line_ends
from eltor.formats.unreadable import UnreadableError, refuse_lfs_pointer

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""")
# What Windows programs write when they declare these.
_WINDOWS_SUPERSETS = {"iso-8859-1": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030"}
_UNMARKED_UTF16 = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
_LATE_DECLARATION = re.compile(rb"(\s+)(<\?xml\s[^>]*>)")
_START_TAG = re.compile(rb"""[^>"']*+(?:(?:"[^"]*+"|'[^']*+')[^>"']*+)*+>""")
# Most tags are ASCII on one line, and finding their ends is a good part of the time to load a model.
_match_plain_tag = re.compile(rb'[ !#-&(-=?-~]*+(?:"[ !#-~]*+"[ !#-&(-=?-~]*+)*+>').match
_new_tuple = tuple.__new__
_ENDS_EARLY = frozenset(
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
)


class XmlReader:
    """Set the handlers of `parser`, then call `run`. Names keep their prefixes, declared or not.

    A handler that keeps a stack calls `refuse_nesting` when that grows past `limits.MAX_NESTING`.
    """

    def __init__(self, data: bytes) -> None:
        limits.check_size(len(data))
        refuse_lfs_pointer(data)
        self.data = _as_utf8(data)
        # XML allows nothing before its declaration. Blanking it moves no position.
        if late := _LATE_DECLARATION.match(self.data):
            self.data = late[1] + re.sub(rb"\S", b" ", late[2]) + self.data[late.end() :]
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text = True
        # Defaults declared in a DTD would be copied onto every element.
        self.parser.specified_attributes = True
        self.parser.EntityDeclHandler = self._refuse_entity
        self.parser.SkippedEntityHandler = self._refuse_entity

    def run(self) -> None:
        """Raises `UnreadableError`."""
        try:
            self.parser.Parse(self.data, True)
        except expat.ExpatError as error:
            refuse_merge_conflict(unify_line_ends(self.data.decode(errors="replace")))
            raise UnreadableError(self._explain(error), error.lineno - 1) from error
        finally:
            # These refer back to the reader, and such a cycle would keep the file's bytes alive.
            self.parser.EntityDeclHandler = self.parser.SkippedEntityHandler = None

    def start_tag(self) -> Span:
        """Inside a start handler: where its tag is."""
        parser = self.parser
        line, column = parser.CurrentLineNumber - 1, parser.CurrentColumnNumber
        start = parser.CurrentByteIndex
        if plain := _match_plain_tag(self.data, start):
            return _new_tuple(Span, (line, column, line, column + plain.end() - start))
        tag = _START_TAG.match(self.data, start)
        *earlier, last = split_lines(tag[0].decode() if tag else "")
        return Span(line, column, line + len(earlier), len(last) if earlier else column + len(last))

    def refuse_nesting(self) -> NoReturn:
        self._refuse(f"elements are nested more than {limits.MAX_NESTING} deep")

    def _refuse_entity(self, name: str, *_: object) -> NoReturn:
        self._refuse(f"the file uses the XML entity {name!r}, and entities are never expanded")

    def _refuse(self, message: str) -> NoReturn:
        raise UnreadableError(message, self.parser.CurrentLineNumber - 1)

    def _explain(self, error: expat.ExpatError) -> str:
        if not self.data.strip():
            return "the file is empty"
        if error.code in _ENDS_EARLY:
            return "the file ends in the middle of its XML; it may have been cut short"
        cause = expat.ErrorString(error.code)
        if cause == expat.errors.XML_ERROR_INVALID_TOKEN:
            # The culprit is often a character that no editor shows.
            start = self.parser.ErrorByteIndex
            cause = f"{self.data[start : start + 4].decode(errors='ignore')[:1]!r} cannot stand here"
        return f"the XML is malformed at column {error.offset + 1}: {cause}"


def read_tree(data: bytes | XmlReader, placed: Container[str] = ()) -> tuple[Element, dict[Element, Span]]:
    """The root, and where each element with a tag in `placed` starts and ends. Attributes keep prefixes."""
    reader = data if isinstance(data, XmlReader) else XmlReader(data)
    parser = reader.parser
    builder = TreeBuilder()
    spans: dict[Element, Span] = {}
    depth = 0

    @cache
    def local(name: str) -> str:
        return name.rpartition(":")[2]

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.MAX_NESTING:
            reader.refuse_nesting()
        element = builder.start(local(name), attributes)
        if element.tag in placed:
            spans[element] = reader.start_tag()

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        element = builder.end(local(name))
        if element.tag in placed and len(element):
            line, column = parser.CurrentLineNumber - 1, parser.CurrentColumnNumber + len(f"</{name}>")
            spans[element] = spans[element]._replace(end_line=line, end_column=column)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    reader.run()
    return builder.close(), spans


def _as_utf8(data: bytes) -> bytes:
    """Editors change a file's encoding and leave its declaration, so valid UTF-8 outranks the latter."""
    if b"\0" not in data[:8]:
        if data.isascii():
            return data
        with suppress(UnicodeError):
            return data.decode("utf-8-sig").encode()
    if unmarked := _UNMARKED_UTF16.get(data[:2]):
        return data.decode(unmarked, errors="replace").encode()
    declaration = _DECLARED_ENCODING.match(data)
    declared = declaration[1].decode().lower() if declaration else "utf-8"
    if declared.startswith(("utf", "ascii", "us-ascii")):
        return decode(data).encode()
    try:
        return data.decode(_WINDOWS_SUPERSETS.get(declared, declared), errors="replace").encode()
    except (LookupError, ValueError) as error:
        raise UnreadableError(f"the encoding {declared} is not known; save the file as UTF-8") from error
