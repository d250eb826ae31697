"""From the bytes of a source file to a `SourceFile`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename

from eltor.core.artifact import Artifact
from eltor.core.source import Code, Problem
from eltor.formats import limits
from eltor.formats.code.comments import CODE, Attachment, is_file_header, prose_of
from eltor.formats.code.file import Details, SourceFile
from eltor.formats.code.languages import language_of
from eltor.formats.code.languages.definition import Language
from eltor.formats.code.stating import TagLinks
from eltor.formats.code.tags import Tags
from eltor.formats.code.tokens import Extent, Tokens
from eltor.formats.code.units import FILE, Owners, Unit, units_of
from eltor.formats.code.watching import CodeWatcher
from eltor.formats.positions import LineIndex
from eltor.formats.text import decode, refuse_merge_conflict, unify_line_ends
from eltor.formats.unreadable import UnreadableError

MAX_SOURCE_BYTES = 32 * limits.MEBIBYTE
_RULE = re.compile(r"[-=*/#_~ ]+")
_BLANK_LINE = re.compile(r"\n\s*\n")


def read_source(file: str, data: bytes) -> SourceFile:
    """Never raises."""
    try:
        if len(data) > MAX_SOURCE_BYTES:
            raise UnreadableError(
                f"a source file may have {MAX_SOURCE_BYTES // limits.MEBIBYTE} MiB; leave it out"
            )
        return _read(file, unify_line_ends(decode(data)))
    except UnreadableError as error:
        return SourceFile(file, problems=[error.problem(file)])
    except RecursionError:
        return SourceFile(file, problems=[UnreadableError("definitions are nested too deeply").problem(file)])


def _read(file: str, text: str) -> SourceFile:
    language = language_of(file)
    tokens = language.scan(text)
    definitions = language.outline(file, tokens) if language.outline else []
    units = units_of(definitions, len(text), language.ignores_case)
    attachment = Attachment(tokens, language, definitions)
    extents = [
        [(0, len(text))],
        *([attachment.extent(one) for one in unit.definitions] for unit in units[1:]),
    ]
    owners = Owners(extents)
    tags = Tags(prose_of(tokens), tokens, language.is_known)
    positions = LineIndex(text)

    header = _header(tokens, tags.remarks, owners)
    artifacts = [Artifact(file, "", units[FILE].main.kind, basename(file), header)]
    for unit in units[1:]:
        main = unit.main
        described = (extent for one in unit.definitions for extent in attachment.documentation(one))
        artifacts.append(
            Artifact(
                file,
                unit.id,
                main.kind,
                main.path[-1],
                _paragraphs(tags.remarks, described),
                main.attributes,
                span=positions.span(main.extent[0], min(main.extent[1], len(text))),
                id_span=positions.span(*main.name_extent),
                parent=units[unit.parent].id,
            )
        )
    watcher = CodeWatcher(tokens, language, tags.remarks, definitions)
    parts = list(map(watcher.parts, units, _with_members(units, extents)))
    constants = watcher.shared_constants(file)
    problems = [
        Problem(Code.UNREADABLE, file, message, positions.span(*extent))
        for message, extent in _faults(tokens, tags, language)
    ]
    try:
        refuse_merge_conflict(text if "<" * 7 in text and _has_conflict(tokens) else "")
    except UnreadableError as error:
        problems.append(error.problem(file))
    return SourceFile(
        file,
        artifacts,
        [unit.parent for unit in units],
        TagLinks(units, owners).links(file, tags.found, positions),
        problems,
        [(owners.at(offset), reason) for offset, reason in tags.exclusions],
        [(name, owners.at(offset)) for name, offset in tags.names],
        " ".join({constant.name: None for constant in constants}),
        Details(text, [comment[:2] for comment in tokens.comments], parts, extents, constants).packed(),
    )


def _with_members(units: Sequence[Unit], extents: Sequence[list[Extent]]) -> list[list[Extent]]:
    """A class is also what is defined for it elsewhere in its file."""
    whole = [own.copy() for own in extents]
    for index in reversed(range(1, len(units))):
        holder = whole[units[index].parent]
        own = extents[units[index].parent]
        holder += [one for one in whole[index] if not any(start <= one[0] < end for start, end in own)]
    return [sorted(own) for own in whole]


def _header(tokens: Tokens, remarks: str, owners: Owners) -> str:
    """What the comments at the top say, but for the licence."""
    has_docstring = any(
        comment.start == start for comment in tokens.comments[:50] for start in tokens.starts[:1]
    )
    stop = tokens.starts[has_docstring] if len(tokens.starts) > has_docstring else len(tokens.text)
    own = [(start, min(end, stop)) for owner, (start, end) in owners if owner == FILE and start < stop]
    paragraphs = _paragraphs(remarks, own).split("\n\n")
    licence = [index for index, paragraph in enumerate(paragraphs) if is_file_header(paragraph)]
    return "\n\n".join(paragraphs[: licence[0]] + paragraphs[licence[-1] + 1 :] if licence else paragraphs)


def _paragraphs(remarks: str, extents: Iterable[Extent]) -> str:
    paragraphs = []
    for start, end in extents:
        if said := remarks[start:end].replace(CODE, " ").strip():
            for paragraph in _BLANK_LINE.split(said):
                lines = (line for line in paragraph.split("\n") if not _RULE.fullmatch(line))
                paragraphs.append(" ".join(" ".join(lines).split()))
    return "\n\n".join(dict.fromkeys(filter(None, paragraphs)))


def _faults(tokens: Tokens, tags: Tags, language: Language) -> Iterator[tuple[str, Extent]]:
    """Only what may hide a tag or a definition. Other syntax errors are the compiler's to report."""
    for extent in tags.unfinished:
        yield "this tag names no requirement or is not closed; write @relation(ID, scope=function)", extent
    if tokens.unclosed is not None and language.outline:
        yield "this comment or string is not closed", (tokens.unclosed, tokens.unclosed + 1)


def _has_conflict(tokens: Tokens) -> bool:
    """Outside strings and comments."""
    return any(tokens.values[index : index + 7] == ["<"] * 7 for index in tokens.find("<"))
