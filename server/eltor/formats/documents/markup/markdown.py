"""Markdown, with the directives of MyST."""

import re
from collections.abc import Sequence

from eltor.formats.documents.markup.directives import OFT_SWITCH, holds_prose, need_id, skip_oft_off
from eltor.formats.documents.markup.inline import plain_markdown
from eltor.formats.documents.markup.restructuredtext import RstScanner
from eltor.formats.documents.markup.scanner import Scanner
from eltor.formats.documents.prose.blocks import Block, Kind
from eltor.formats.tables import Row
from eltor.formats.unreadable import UnreadableError

_HEADING = re.compile(r"(#{1,6})(?:\s+|$)")
_FENCE = re.compile(
    r"(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,}|:{3,}(?= ?\{[\w:-]+\}))\s*(?:\{([\w:-]+)\})?\s*(.*)"
)
_OPTION = re.compile(r"\s*:?([\w-]+):(?:\s+(.*)|$)")
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?) [\w -]+(?:"(.*)")?')
_DIAGRAMS = ("mermaid", "plantuml", "puml", "dot", "graphviz")
_HTML_ROW = re.compile(r"<tr\b", re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
_HTML_STRUCTURE = re.compile(r"</?(?:thead|tbody|tfoot)\b[^<>]*>", re.IGNORECASE)
_CODE_INDENT = 4


def front_matter_end(lines: Sequence[str]) -> int:
    """The number of the line that closes the YAML at the top, or 0 without any."""
    if len(lines) < 2 or lines[0].rstrip() != "---" or not _OPTION.match(lines[1]):
        return 0
    return next((n for n, line in enumerate(lines) if n and line.rstrip() in ("---", "...")), 0)


class MarkdownScanner(Scanner):
    _nesting = 0

    def scan_document(self) -> None:
        end = front_matter_end(self.lines)
        self.scan(end + 1 if end else 0, len(self.lines))
        self._add_front_matter_id(self._options(1, end)[0])

    def content(self, line: str) -> str:
        content = line.strip()
        return content.lstrip("> \t") if content.startswith(">") else content

    def indentation(self, number: int, column: int) -> int:
        if column and ">" in (margin := self.lines[number][:column]):
            return self.depth + max(0, len(margin.rpartition(">")[2]) - 1)
        return super().indentation(number, column)

    plain = staticmethod(plain_markdown)

    def heading_level(self, adornment: str) -> int | None:
        return {"=": 1, "-": 2}.get(adornment)

    def construct(self, number: int, end: int, content: str, column: int) -> int | None:
        first = content[0]
        if column and self.indentation(number, column) - self.depth >= _CODE_INDENT and not self.is_nested:
            if self.in_paragraph:
                return None
            self._add_code(number, number + 1, column, self.depth)
            return number + 1
        if first == "#" and (heading := _HEADING.match(content)):
            title = content[heading.end() :]
            if title.endswith("#"):
                title = re.sub(r"(?:^|\s)#+$", "", title)
            self.add_heading(len(heading[1]), title, self.span(number, column, number))
            return number + 1
        if first.isalpha():
            return None
        if content.startswith("<!--") and not ("-->" in content and not content.endswith("-->")):
            return self._comment(number, end)
        if content[:6].lower() == "<table":
            return self._html_table(number, end, column)
        if admonition := _ADMONITION.fullmatch(content):
            title, level = self.plain(admonition[1] or "")[0], self.indentation(number, column) + 1
            self.add(Block(Kind.ITEM, level, title, self.span(number, column, number), title))
            return number + 1
        fence = _FENCE.match(content)
        return self._fence(number, end, column, fence) if fence else None

    def _add_code(self, start: int, stop: int, column: int, level: int) -> None:
        text = "\n".join(filter(None, (self.content(line) for line in self.lines[start:stop])))
        if text:
            self.add(Block(Kind.CODE, level, text, self.span(start, column, stop - 1)))

    def _find(self, start: int, end: int, closer: str) -> int | None:
        return next((number for number in range(start, end) if closer in self.lines[number].lower()), None)

    def _comment(self, start: int, end: int) -> int:
        self.close_paragraph()
        if OFT_SWITCH in self.lines[start]:
            return skip_oft_off(self.lines, start, end)
        last = self._find(start, end, "-->")
        if last is None:
            self.errors.append(
                UnreadableError("this comment is not closed, so it hides the rest of the file", start)
            )
        return end if last is None else last + 1

    def _html_table(self, start: int, end: int, column: int) -> int:
        last = self._find(start, end, "</table")
        if last is None:
            self.errors.append(UnreadableError("this table is not closed", start))
            return end
        rows = []
        before, *sources = _HTML_ROW.split(_HTML_STRUCTURE.sub("", "\n".join(self.lines[start : last + 1])))
        line = start + before.count("\n")
        for source in sources:
            rows.append(Row(_HTML_CELL.split(source)[1:], line, line + source.rstrip().count("\n")))
            line += source.count("\n")
        self.add_table([row for row in rows if row.cells], column)
        return last + 1

    def _fence(self, start: int, end: int, column: int, fence: re.Match[str]) -> int:
        self.close_paragraph()
        marker, directive, argument = fence.groups()
        for stop in range(start + 1, end):
            if marker in self.lines[stop] and not self.content(self.lines[stop]).strip(marker[0]):
                break
        else:
            self.errors.append(
                UnreadableError(f"this {marker} is not closed, so it hides the rest of the file", start)
            )
            return end
        level = self.indentation(start, column)
        if directive == "eval-rst":
            inner = RstScanner(self.lines, self.ids)
            inner.scan(start + 1, stop)
            self.blocks += inner.blocks
        elif directive:
            self._directive(directive, argument, start, stop, column)
        elif not argument.startswith(_DIAGRAMS):
            self._add_code(start + 1, stop, column, level)
        return stop + 1

    def _directive(self, name: str, argument: str, start: int, stop: int, column: int) -> None:
        options, body = self._options(start + 1, stop)
        title = self.plain(argument)[0]
        id = need_id(name, title, options.get("id", (0, ""))[1])
        outer = self.depth
        if id:
            self.add(
                Block(Kind.NEED, self.indentation(start, column), title, self.span(start, column, stop), id)
            )
        if id or holds_prose(name):
            self._nesting += 1
            self.check_nesting(self._nesting, start)
            self.depth = self.indentation(start, column) + bool(id)
            self.scan(body, stop)
            self._nesting -= 1
        self.depth = outer

    def _options(self, start: int, stop: int) -> tuple[dict[str, tuple[int, str]], int]:
        """Each option's line and value, and the number of the line after them."""
        is_yaml = start == 1 and self.lines[0].rstrip() == "---"
        if start < stop and self.lines[start].strip() == "---":
            is_yaml, start = True, start + 1
        options: dict[str, tuple[int, str]] = {}
        for number in range(start, stop):
            line = self.lines[number]
            if line.strip() == "---":
                return options, number + 1
            if not is_yaml and not re.match(r"\s*:[^:]", line):
                return options, number
            if option := _OPTION.match(line):
                options.setdefault(option[1].lower(), (number, (option[2] or "").strip(" \"'")))
        return options, stop

    def _add_front_matter_id(self, options: dict[str, tuple[int, str]]) -> None:
        """A file for each requirement: the id and title at the top name all that follows."""
        line, id = options.get("id") or options.get("uid") or (0, "")
        if self.ids.is_id(id):
            title = options.get("title", (0, ""))[1]
            if self.blocks and self.blocks[0].kind is Kind.HEADING:
                heading = self.blocks.pop(0).text
                title = title or heading.removeprefix(id).lstrip(" :-–—")
            self.blocks.insert(0, Block(Kind.HEADING, 0, f"{id}: {title}", self.span(line, 0, line)))
