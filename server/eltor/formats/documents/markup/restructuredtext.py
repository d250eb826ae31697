"""reStructuredText. No directive is run, so nothing is included or fetched."""

import re
from itertools import pairwise

from eltor.formats.documents.markup.directives import OFT_SWITCH, holds_prose, need_id, skip_oft_off
from eltor.formats.documents.markup.scanner import Scanner
from eltor.formats.documents.prose.blocks import Block, Kind
from eltor.formats.tables import Row
from eltor.formats.unreadable import UnreadableError

_DIRECTIVE = re.compile(r"\.\.\s+([\w:.-]+?)\s?::(?:\s+(.*)|$)")
_OPTION = re.compile(r"\s*:([\w-]+):(?:\s+(.*)|$)")
_INLINE = re.compile(
    r"``(.+?)``|\*\*(\S.*?)\*\*|(?<![\w*])\*([^\s*][^*]*)\*(?!\w)"
    r"|(?::[\w:-]{1,40}:)?`([^`<]*)(?:<[^`<>]*>)?`_{0,2}|\\(.)|^:([\w -]+:)(?= |$)"
)
_GRID_BORDER = re.compile(r"\+(?:[-=]+\+)+")
_SIMPLE_BORDER = re.compile(r"=+(?: +=+)+")
_LIST_CELL = re.compile(r"\s*(\*\s+)?-(?:\s+|$)")


class RstScanner(Scanner):
    _nesting = 0

    def plain(self, source: str) -> tuple[str, str]:
        source = " ".join(source.split())
        lead = _INLINE.match(source)
        text = _INLINE.sub(_inner_text, source)
        return text[:-1] if text.endswith("::") else text, _inner_text(lead) if lead else ""

    def construct(self, number: int, end: int, content: str, column: int) -> int | None:
        if column and not self.in_paragraph and self._follows_literal_marker(column):
            stop = self._indented_end(number + 1, end, column - 1)
            text = "\n".join(filter(None, (line.strip() for line in self.lines[number:stop])))
            self.add(
                Block(Kind.CODE, self.indentation(number, column), text, self.span(number, column, stop - 1))
            )
            return stop
        directive = _DIRECTIVE.match(content)
        if directive or ((content == ".." or content.startswith(".. ")) and not self.in_paragraph):
            self.close_paragraph()
            if OFT_SWITCH in content:
                return skip_oft_off(self.lines, number, end)
            stop = self._indented_end(number + 1, end, column)
            if directive:
                self._directive(directive[1], directive[2] or "", number, stop, column)
            elif not content.startswith(".. _"):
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
            if line[: column + 1].strip():
                break
            if line.strip():
                stop = number + 1
        return stop

    def _follows_literal_marker(self, column: int) -> bool:
        if not self.blocks or self.blocks[-1].kind not in (Kind.PARAGRAPH, Kind.ITEM):
            return False
        above = self.blocks[-1].span
        return column > above.column and self.lines[above.end_line].rstrip().endswith("::")

    def _check_comment(self, start: int, stop: int) -> None:
        """A need whose `::` is missing is a comment, and would vanish without a word."""
        if (
            re.match(r"\s*\.\. +[\w-]+:?(?: |$)", self.lines[start])
            and "id" in self._options(start + 1, min(start + 2, stop))[0]
        ):
            self.errors.append(UnreadableError("this directive lacks the `::` after its name", start))

    def _options(self, start: int, stop: int) -> tuple[dict[str, str], int]:
        """The options up to the first empty line, and the number of that line. Key "" continues the title."""
        options = {"": ""}
        name = ""
        for number in range(start, stop):
            line = self.lines[number]
            if not line.strip():
                return options, number
            if option := _OPTION.match(line):
                name = option[1]
                options[name] = (option[2] or "").strip()
            else:
                options[name] = f"{options[name]} {line.strip()}".strip()
        return options, stop

    def _directive(self, name: str, argument: str, start: int, stop: int, column: int) -> None:
        options, body = self._options(start + 1, stop)
        title = self.plain(f"{argument} {options['']}")[0]
        span = self.span(start, column, stop - 1)
        if name == "list-table":
            self._list_table(body, stop, column)
        elif id := need_id(name, title, options.get("id", "")):
            self.add(Block(Kind.NEED, self.indentation(start, column), title, span, id))
            self._scan_content(body, stop)
        elif holds_prose(name):
            self._scan_content(body if len(options) > 1 else start + 1, stop)
        elif "id" in options and not options["id"]:
            self.errors.append(UnreadableError("the `:id:` of this directive is empty", start))

    def _scan_content(self, start: int, stop: int) -> None:
        self._nesting += 1
        self.check_nesting(self._nesting, start)
        self.scan(start, stop)
        self._nesting -= 1

    def _list_table(self, start: int, stop: int, column: int) -> None:
        rows: list[Row] = []
        cell_column = None
        for number in range(start, stop):
            line = self.lines[number]
            marker = _LIST_CELL.match(line)
            if marker and marker[1]:
                cell_column = line.index("-")
                rows.append(Row([line[marker.end() :]], number, number))
            elif rows and line.strip():
                *cells, last = rows[-1].cells
                is_new = marker is not None and line.index("-") == cell_column
                cells += [last, line[marker.end() :]] if marker and is_new else [f"{last} {line}"]
                rows[-1] = Row(cells, rows[-1].line, number)
        self.add_table(rows, column)

    def _grid_table(self, start: int, end: int, column: int) -> int:
        borders = [index for index, character in enumerate(self.lines[start]) if character == "+"]
        columns = [slice(left + 1, right) for left, right in pairwise(borders)]
        rows: list[Row] = []
        number = start
        while number < end and (line := self.lines[number].lstrip()).startswith(("+", "|")):
            if line.startswith("|"):
                self._add_row_line(rows, number, columns, self.lines[number - 1].lstrip().startswith("+"))
            number += 1
        self.add_table(rows, column)
        return number

    def _simple_table(self, start: int, end: int, column: int) -> int:
        lefts = [match.start() for match in re.finditer("=+", self.lines[start])]
        columns = [slice(left, right) for left, right in pairwise([*lefts, None])]
        rows: list[Row] = []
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

    def _add_row_line(self, rows: list[Row], number: int, columns: list[slice], starts_row: bool) -> None:
        cells = [self.lines[number][column] for column in columns]
        if starts_row or not rows:
            rows.append(Row(cells, number, number))
        else:
            rows[-1] = Row(
                [f"{above} {cell}" for above, cell in zip(rows[-1].cells, cells, strict=True)],
                rows[-1].line,
                number,
            )


def _inner_text(match: re.Match[str]) -> str:
    return next((group.rstrip() or group for group in match.groups() if group), "")
