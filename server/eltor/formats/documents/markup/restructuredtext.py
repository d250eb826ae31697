"""reStructuredText. No directive is run, so nothing is included or fetched."""

import re
from itertools import pairwise

from eltor.formats.documents.markup.directives import OFT_SWITCH, Directive, DirectiveScanner, holds_prose
from eltor.formats.documents.markup.inline import InlineText
from eltor.formats.extras import (
    FIGURES,
    FOOTNOTES,
    LINK_TARGETS,
    OTHER_TEXT,
    TABLES,
    Extra,
    code_spacing,
    scripted,
)
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import SourceRow
from eltor.formats.unreadable import UnreadableError

_DIRECTIVE = lazy_pattern(r"\.\.\s+([\w:.-]+?)\s?::(?:\s+(.*)|$)")
_OPTION = lazy_pattern(r":(\+?[\w-]+):(?:\s+(.*)|$)")
_INLINE = lazy_pattern(
    r"``(.+?)``|\*\*(\S.*?)\*\*|(?<![\w*])\*([^\s*][^*]*)\*(?!\w)"
    r"|(?::[\w:-]{1,40}:)?`([^`<]*)(?:<[^`<>]*>)?`_{0,2}|\\(.)|^:([\w -]+:)(?= |$)"
)
_LITERAL = lazy_pattern(r"``([^`]+)``")
_SHOWN_ROLE = lazy_pattern(r"(?:\\ )?:(su[bp]|superscript|subscript|strike|del):`([^`]*)`(?:\\ )?")
_TARGET = lazy_pattern(r"<([^`<>]*)>`|`([^`<>]+)`_(?!_)")
_PICTURE = lazy_pattern(r"\b(?:image|figure):: (\S+)")
_DEFINITION = lazy_pattern(r"\.\. +(?:(\[[^\[\]]+\])|(\|[^|]+\|)|_(`[^`]+`|[^:]+):)")
_GRID_BORDER = lazy_pattern(r"\+(?:[-=]+\+)+")
_SIMPLE_BORDER = lazy_pattern(r"=+(?: +=+)+")
_LIST_CELL = lazy_pattern(r"\s*(\*\s+)?-(?:\s+|$)")


class RstScanner(DirectiveScanner):
    """Directives, literal blocks, and grid, simple and list tables."""

    def plain(self, source: str) -> InlineText:
        written, source = source, " ".join(source.split())
        if (
            source[:1] != ":"
            and "`" not in source
            and "*" not in source
            and "\\" not in source
            and "::" not in source
        ):
            return tuple.__new__(InlineText, (source, "", ()))
        extras: list[Extra] = []
        if "`" in source:
            for literal in _LITERAL.findall(written):
                extras += code_spacing(" ".join(line.strip() for line in literal.split("\n")))
            source = _SHOWN_ROLE.sub(_role_text, source)
            extras += (Extra(LINK_TARGETS, target or f"[{name}]") for target, name in _TARGET.findall(source))
        if ":: " in source:
            extras += (Extra(FIGURES, "", file=file) for file in _PICTURE.findall(source))
        lead = _INLINE.match(source)
        text = _INLINE.sub(_inner_text, source)
        return InlineText(
            text[:-1] if text.endswith("::") else text, _inner_text(lead) if lead else "", extras
        )

    def construct(self, number: int, end: int, content: str, column: int) -> int | None:
        if column and not self.in_paragraph and self._follows_literal_marker(column):
            stop = self._indented_end(number + 1, end, column - 1)
            self.add_code(
                self.lines[number:stop], self.indentation(number, column), self.span(number, column, stop - 1)
            )
            return stop
        directive = _DIRECTIVE.match(content)
        if directive or ((content == ".." or content.startswith(".. ")) and not self.in_paragraph):
            self.close_paragraph()
            if OFT_SWITCH in content:
                return self.skip_switched_off(number, end, column)
            stop = self._indented_end(number + 1, end, column)
            if directive:
                self._directive(directive[1], directive[2] or "", number, stop, column)
            elif definition := _DEFINITION.match(content):
                self._definition(
                    definition, " ".join([content[definition.end() :], *self.lines[number + 1 : stop]])
                )
            else:
                self._check_comment(number, stop)
            return stop
        if self.in_paragraph:
            return None
        if _GRID_BORDER.fullmatch(content):
            return self._grid_table(number, end, column)
        if _SIMPLE_BORDER.fullmatch(content):
            return self._simple_table(number, end, column)
        return None

    def _indented_end(self, start: int, end: int, column: int) -> int:
        """The line after the last one that is indented past `column`."""
        stop = start
        for number in range(start, end):
            line = self.lines[number]
            if not line:
                continue
            if not line[: column + 1].isspace():
                break
            if not line.isspace():
                stop = number + 1
        return stop

    def _follows_literal_marker(self, column: int) -> bool:
        above = self.blocks[-1] if self.blocks else None
        if not above or above.is_aside or above.kind not in ("paragraph", "item"):
            return False
        return column > above.span.column and self.lines[above.span.end_line].rstrip().endswith("::")

    def _definition(self, definition: re.Match[str], source: str) -> None:
        footnote, substitution, target = definition.groups()
        text, _, extras = self.plain(source)
        if target:
            self.define(f"[{target.strip('`')}]", [Extra(LINK_TARGETS, text)] if text else ())
        else:
            self.define(
                footnote or substitution, [Extra(FOOTNOTES if footnote else OTHER_TEXT, text), *extras]
            )

    def _check_comment(self, start: int, stop: int) -> None:
        """A need whose `::` is missing is a comment, and would vanish without a word."""
        if (
            re.match(r"\s*\.\. +[\w-]+:?(?: |$)", self.lines[start])
            and "id" in self._options(start + 1, min(start + 2, stop))[0]
        ):
            self.errors.append(UnreadableError("this directive lacks the `::` after its name", start))

    def _options(self, start: int, stop: int) -> tuple[dict[str, tuple[int, str]], int]:
        """The options up to the first empty line, and the number of that line. Key "" continues the title."""
        options: dict[str, tuple[int, str]] = {}
        name = ""
        for number in range(start, stop):
            text = self.lines[number].strip()
            if not text:
                return options, number
            if option := _OPTION.match(text):
                name, text = option[1], option[2] or ""
            if name in options:
                options[name] = (options[name][0], f"{options[name][1]} {text}".strip())
            else:
                options[name] = (number, text)
        return options, stop

    def _directive(self, name: str, argument: str, start: int, stop: int, column: int) -> None:
        options, body = self._options(start + 1, stop)
        more = options.pop("", (0, ""))[1]
        if holds_prose(name) and not options:
            # Without options, the content may start right below.
            more, body = "", start + 1
        directive = Directive(name, f"{argument} {more}".strip(), options, column, start, body, stop)
        if name == "list-table":
            self.add_caption(directive)
            self._list_table(body, stop, column)
        elif "id" in options and not directive.option("id"):
            self.errors.append(UnreadableError("the `:id:` of this directive is empty", start))
        else:
            self.add_directive(directive, stop - 1)

    def _list_table(self, start: int, stop: int, column: int) -> None:
        rows: list[SourceRow] = []
        cell_column = None
        for number in range(start, stop):
            line = self.lines[number]
            marker = _LIST_CELL.match(line)
            if marker and marker[1]:
                cell_column = line.index("-")
                rows.append(SourceRow([line[marker.end() :]], number, number))
            elif rows and line.strip():
                *cells, last = rows[-1].cells
                is_new = marker is not None and line.index("-") == cell_column
                cells += [last, line[marker.end() :]] if marker and is_new else [f"{last}\n{line}"]
                rows[-1] = SourceRow(cells, rows[-1].line, number)
        self.add_table(rows, column)

    def _grid_table(self, start: int, end: int, column: int) -> int:
        borders = [index for index, character in enumerate(self.lines[start]) if character == "+"]
        columns = [slice(left + 1, right) for left, right in pairwise(borders)]
        rows: list[SourceRow] = []
        spanning: dict[int, list[tuple[int, Extra]]] = {}
        number = start
        while number < end and (line := self.lines[number].lstrip()).startswith(("+", "|")):
            if line.startswith("|"):
                self._add_row_line(rows, number, columns, self.lines[number - 1].lstrip().startswith("+"))
            # Where cells are merged or a border is out of line, the columns miss some of the text.
            whole = self.lines[number].rstrip()
            missed = (
                "".join(whole[border : border + 1] for border in borders) + whole[borders[-1] :]
                if line[0] == "|"
                else line
            )
            if rows and missed.strip("+-=| "):
                spanning.setdefault(len(rows) - 1, []).append((0, Extra(TABLES, line.strip("+-=| "))))
            number += 1
        self.add_table(
            [row._replace(extras=spanning.get(index, ())) for index, row in enumerate(rows)], column
        )
        return number

    def _simple_table(self, start: int, end: int, column: int) -> int:
        lefts = [match.start() for match in re.finditer("=+", self.lines[start])]
        columns = [slice(left, right) for left, right in pairwise([*lefts, None])]
        rows: list[SourceRow] = []
        number = start + 1
        while number < end:
            line = self.lines[number]
            number += 1
            if _SIMPLE_BORDER.fullmatch(line.strip()):
                if number == end or not self.lines[number].strip():
                    break
            elif line.strip(" -"):
                self._add_row_line(rows, number - 1, columns, bool(line[columns[0]].strip()))
        else:
            self.errors.append(UnreadableError("this table is not closed", start))
        self.add_table(rows, column)
        return number

    def _add_row_line(
        self, rows: list[SourceRow], number: int, columns: list[slice], starts_row: bool
    ) -> None:
        cells = [self.lines[number][column] for column in columns]
        if starts_row or not rows:
            rows.append(SourceRow(cells, number, number))
        else:
            rows[-1] = SourceRow(
                [f"{above}\n{cell}" for above, cell in zip(rows[-1].cells, cells, strict=True)],
                rows[-1].line,
                number,
            )


def _inner_text(match: re.Match[str]) -> str:
    return next((group.rstrip() or group for group in match.groups() if group), "")


def _role_text(role: re.Match[str]) -> str:
    return scripted(role[2], role[1].startswith("sup")) if role[1].startswith("su") else ""
