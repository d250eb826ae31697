"""Markdown, with the directives of MyST."""

import re
from collections.abc import Sequence

from eltor.formats.documents.common.attributes import judged
from eltor.formats.documents.markup.directives import OFT_SWITCH, Directive, DirectiveScanner
from eltor.formats.documents.markup.inline import plain_markdown
from eltor.formats.documents.markup.restructuredtext import RstScanner
from eltor.formats.documents.prose.blocks import Block, aside
from eltor.formats.documents.prose.definitions import DEFINITION, EVERY_REQUIREMENT
from eltor.formats.extras import FIGURES, FOOTNOTES, LINK_TARGETS, OTHER_TEXT, TABLES, Extra
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import SourceRow
from eltor.formats.unreadable import UnreadableError

_HEADING = lazy_pattern(r"(#{1,6})(?:\s+|$)")
_FENCE = lazy_pattern(
    r"(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,}|:{3,}(?= ?\{[\w:-]+\}))\s*(?:\{([\w:-]+)\})?\s*(.*)"
)
_OPTION = lazy_pattern(r"\s*:?(\+?[\w-]+):(?:\s+(.*)|$)")
_ADMONITION = lazy_pattern(r'(?:!!!|\?\?\?\+?) [\w -]+(?:"(.*)")?')
_DIAGRAMS = ("mermaid", "plantuml", "puml", "dot", "graphviz")
_HTML_ROW = lazy_pattern(r"<tr\b", re.IGNORECASE)
_HTML_CELL = lazy_pattern(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
_HTML_SPAN = lazy_pattern(r"""\b(rowspan|colspan)\s*=\s*["']?(\d+)""", re.IGNORECASE)
_HTML_STRUCTURE = lazy_pattern(r"</?(?:thead|tbody|tfoot|caption|colgroup|col)\b[^<>]*>", re.IGNORECASE)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp")
_OF_ALL = lazy_pattern(r"(?i)status|[as]?sil|dal|safety.*|security|variants?|applicab.*|applies.to")
"""Keys of front matter that say something about each requirement. Most others steer a site generator."""
_CODE_INDENT = 4


def front_matter_end(lines: Sequence[str]) -> int:
    """The number of the line that closes the YAML at the top, or 0 without any."""
    if len(lines) < 2 or lines[0].rstrip() != "---" or not _OPTION.match(lines[1]):
        return 0
    return next((n for n, line in enumerate(lines) if n and line.rstrip() in ("---", "...")), 0)


class MarkdownScanner(DirectiveScanner):
    """Front matter, quotations, fences, comments and HTML tables."""

    def scan_document(self) -> None:
        end = front_matter_end(self.lines)
        self.scan(end + 1 if end else 0, len(self.lines))
        if end:
            self._add_front_matter(end)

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
            self.add_code([content], self.depth, self.span(number, column, number), is_guess=True)
            return number + 1
        if first == "#" and (heading := _HEADING.match(content)):
            title = content[heading.end() :]
            if title.endswith("#"):
                title = re.sub(r"(?:^|\s)#+$", "", title)
            self.add_heading(len(heading[1]), title, self.span(number, column, number))
            return number + 1
        if first.isalpha():
            return None
        if first == "[" and (definition := DEFINITION.match(content)):
            self._definition(definition, number, end)
        if content.startswith("<!--") and not ("-->" in content and not content.endswith("-->")):
            return self._comment(number, end, column)
        if content[:6].lower() == "<table":
            return self._html_table(number, end, column)
        if admonition := _ADMONITION.fullmatch(content):
            title, level = self.plain(admonition[1] or "")[0], self.indentation(number, column) + 1
            self.add(Block("item", level, title, self.span(number, column, number), title))
            return number + 1
        fence = _FENCE.match(content)
        return self._fence(number, end, column, fence) if fence else None

    def _definition(self, definition: re.Match[str], start: int, end: int) -> None:
        footnote, link, target = definition.groups()
        if link:
            is_picture = target.lower().endswith(_PICTURES)
            self.define(
                link, [Extra(FIGURES, "", file=target) if is_picture else Extra(LINK_TARGETS, target)]
            )
            return
        lines = [definition.string[definition.end() :]]
        for number in range(start + 1, end):
            line = self.lines[number]
            if DEFINITION.match(line.strip()) or (line[:1].strip() and not self.lines[number - 1].strip()):
                break
            lines.append(line.strip())
        text, _, extras = self.plain("\n".join(filter(None, lines)))
        self.define(footnote, [Extra(FOOTNOTES, text), *extras])

    def _find(self, start: int, end: int, closer: str) -> int | None:
        return next((number for number in range(start, end) if closer in self.lines[number].lower()), None)

    def _comment(self, start: int, end: int, column: int) -> int:
        self.close_paragraph()
        if OFT_SWITCH in self.lines[start]:
            return self.skip_switched_off(start, end, column)
        last = self._find(start, end, "-->")
        if last is None:
            self.errors.append(
                UnreadableError("this comment is not closed, so it hides the rest of the file", start)
            )
            return end
        self.add_aside(self.lines[last].partition("-->")[2], last, 0, last)
        return last + 1

    def _html_table(self, start: int, end: int, column: int) -> int:
        last = self._find(start, end, "</table")
        if last is None:
            self.errors.append(UnreadableError("this table is not closed", start))
            return end
        rows = []
        before, *sources = _HTML_ROW.split(_HTML_STRUCTURE.sub("", "\n".join(self.lines[start : last + 1])))
        line = start + before.count("\n")
        self.add_aside(before, start, column, start)
        for source in sources:
            outside, *cells = _HTML_CELL.split(source)
            extras = [(0, Extra(OTHER_TEXT, text))] if (text := outside.partition(">")[2].strip()) else []
            for column_number, tag in enumerate(_HTML_CELL.findall(source)):
                spans = (f"{way.lower()} {size}" for way, size in _HTML_SPAN.findall(tag) if size != "1")
                extras += [(column_number, Extra(TABLES, span)) for span in sorted(spans) if cells[1:]]
            rows.append(SourceRow(cells, line, line + source.rstrip().count("\n"), (), extras))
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
        if directive == "eval-rst":
            inner = RstScanner(self.lines, self.ids)
            inner.definitions, inner.unread = self.definitions, self.unread
            inner.scan(start + 1, stop)
            self.blocks += inner.blocks
        elif directive:
            options, body = self._options(start + 1, stop)
            depth = self.indentation(start, column) - self.depth + 1
            self.add_directive(
                Directive(directive, argument, options, column, start, body, stop), stop, depth
            )
        else:
            # Only in a quotation is ">" no part of the code.
            is_quoted = ">" in self.lines[start][:column]
            lines = [self.content(line) if is_quoted else line for line in self.lines[start + 1 : stop]]
            if argument.startswith(_DIAGRAMS):
                self.add_verbatim(start, stop, column, [Extra(FIGURES, "\n".join(map(str.strip, lines)))])
            else:
                self.add_code(lines, self.indentation(start, column), self.span(start + 1, column, stop - 1))
        return stop + 1

    def _options(self, start: int, stop: int) -> tuple[dict[str, tuple[int, str]], int]:
        """Each option's line and value, and the number of the line after them."""
        is_yaml = start == 1 and self.lines[0].rstrip() == "---"
        if start < stop and self.lines[start].strip() == "---":
            is_yaml, start = True, start + 1
        options: dict[str, tuple[int, str]] = {}
        name, margin = "", None
        for number in range(start, stop):
            line = self.lines[number]
            if line.strip() == "---":
                return options, number + 1
            if not is_yaml and not re.match(r"\s*:[^:]", line):
                return options, number
            text, indent = line.strip(), len(line) - len(line.lstrip())
            if (option := _OPTION.match(line)) and (margin is None or indent <= margin):
                name, text, margin = option[1].lower(), option[2] or "", indent
            elif is_yaml and text.startswith("#"):
                continue
            elif text.startswith("- "):
                text = ("," if options.get(name, (0, ""))[1] else "") + text[1:]
            first, before = options.get(name, (number, ""))
            options[name] = (first, f"{before} {text}".replace(" ,", ",").strip(" \"'"))
        return options, stop

    def _add_front_matter(self, end: int) -> None:
        """In a file for each requirement, the id and title at the top name all that follows."""
        for written in self.lines[1:end]:
            if option := _OPTION.match(written):
                self.define(f"{{{{{option[1]}}}}}", [Extra(OTHER_TEXT, written.strip())])
        options = self._options(1, end)[0]
        line, id = options.pop("id" if "id" in options else "uid", (0, ""))
        if not self.ids.is_id(id):
            values = (
                (name, judged(name, value)[0])
                for name, (_, value) in options.items()
                if _OF_ALL.fullmatch(name)
            )
            if of_all := [Extra(f"{name} of the document", value) for name, value in values if value]:
                self.definitions.setdefault(EVERY_REQUIREMENT, []).extend(of_all)
            return
        title = options.pop("title", (0, ""))[1]
        below, self.blocks = self.blocks, []
        first = next((index for index, block in enumerate(below) if not block.is_aside), None)
        if first is not None and below[first].kind == "heading":
            heading = below[first]
            text = heading.text.removeprefix(id).lstrip(" :-–—")
            title = title or text
            below[first] = aside(0, heading.span, "" if text == title else text, heading.extras)
        self.add(Block("heading", 0, f"{id}: {title}", self.span(line, 0, line)))
        self.add_options(options, 0)
        self.blocks += below
