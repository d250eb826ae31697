"""What reStructuredText and MyST share: directives, the needs of sphinx-needs, and OpenFastTrace's switch."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eltor.formats import extras, limits
from eltor.formats.documents.common.ids import Ids
from eltor.formats.documents.common.relations import names_link
from eltor.formats.documents.common.strays import Stray
from eltor.formats.documents.markup.scanner import Scanner
from eltor.formats.documents.prose.blocks import Block, aside
from eltor.formats.documents.prose.definitions import EVERY_REQUIREMENT
from eltor.formats.extras import Extra
from eltor.formats.patterns import lazy_pattern
from eltor.formats.unreadable import UnreadableError

OFT_SWITCH = "oft:off"

_DEFAULT_PREFIXES = {"req": "R_", "spec": "S_"}
_PROSE = {
    "note", "warning", "important", "caution", "attention", "hint", "tip", "danger", "admonition", "only",
    "ifconfig", "container", "topic", "sidebar", "dropdown", "card", "tab", "tabs", "tab-set", "tab-item",
    "grid", "grid-item", "grid-item-card", "table", "glossary",
}  # fmt: skip
_VERBATIM = {
    **dict.fromkeys(("code", "code-block", "code-cell", "sourcecode", "literalinclude", "raw"), extras.CODE),
    **dict.fromkeys(
        ("uml", "plantuml", "mermaid", "graphviz", "needuml", "needarch", "drawio-image"), extras.FIGURES
    ),
    "image": extras.FIGURES,
    "math": extras.FORMULAS,
}
_NOT_NEEDS = {
    "code", "code-block", "code-cell", "sourcecode", "literalinclude", "raw", "image", "figure",
    "needextend", "needservice", "needimport", "needextract", "needtable", "needflow", "needlist",
}  # fmt: skip
_CONDITIONS = ("only", "ifconfig", "tab", "tab-item")
_MAKING_NEEDS = ("needimport", "needservice", "list2need")
_ONE_ID = lazy_pattern(r"[\w.-]+")
_OTHER_NEEDS = lazy_pattern(r"doc(?:ument)?|\w*(?:checklist|chklst)\w*")
_NAMES_FILE = lazy_pattern(r"\w*(?:image|figure|include)|drawio-\w+|uml|plantuml|mermaid|graphviz")
_LAYOUT_OPTIONS = {
    "id", "name", "class", "align", "width", "height", "scale", "figwidth", "figclass", "widths", "linenos",
    "header-rows", "stub-columns", "emphasize-lines", "layout", "style", "collapse", "hide", "delete",
}  # fmt: skip

Options = Mapping[str, tuple[int, str]]
"""The line and the value of each."""


class Directive(NamedTuple):
    """A directive, and the lines that it takes."""

    name: str
    argument: str
    options: Options
    column: int
    start: int
    body: int
    stop: int
    """The line after its content."""

    def option(self, name: str) -> str:
        return self.options.get(name, (0, ""))[1]


class DirectiveScanner(Scanner):
    """No directive is run. What is not known to be a need or running text is watched as it is written."""

    def __init__(self, lines: Sequence[str], ids: Ids) -> None:
        super().__init__(lines, ids)
        self._nesting = 0

    def add_directive(self, directive: Directive, last: int, content_depth: int = 0) -> None:
        """`last` is its last line. `content_depth` is added to the level of a need's content."""
        name, argument, options, column, start, body, stop = directive
        title, _, in_title = self.plain(argument)
        id = _need_id(name, title, directive.option("id"))
        level = self.indentation(start, column)
        if id and "delete" in options and directive.option("delete").lower() not in ("false", "no", "0"):
            return
        if id and not _OTHER_NEEDS.fullmatch(name):
            self.add(Block("need", level, title, self.span(start, column, last), id, "", in_title))
            self.add_options({"type": (start, name), **options}, level + 1)
            self._scan_content(body, stop, content_depth)
        elif id or name in _PROSE:
            self.add_caption(directive)
            self.close_paragraph()
            first = len(self.blocks)
            self._scan_content(body, stop, max(content_depth - 1, 0))
            if name in _CONDITIONS:
                condition = Extra(extras.CONDITION, argument)
                self.blocks[first:] = [_with(block, condition) for block in self.blocks[first:]]
        elif name == "needextend":
            changes = [
                Extra(option.lstrip("+-"), f"{option}: {value}") for option, (_, value) in options.items()
            ]
            target = argument.strip(" <>")
            if is_filter := not _ONE_ID.fullmatch(target):
                changes = [change._replace(text=f"{change.text} if {target}") for change in changes]
            self.definitions.setdefault(EVERY_REQUIREMENT if is_filter else target, []).extend(changes)
            if "this_doc()" not in target:
                self._note_unread(directive, "may change needs in other files, which is not watched", target)
        else:
            if name in _MAKING_NEEDS:
                self._note_unread(directive, "makes needs that are not read")
            self._add_unknown(directive)

    def add_caption(self, directive: Directive) -> None:
        self.add_aside(_written(directive), directive.start, directive.column, directive.start)

    def add_options(self, options: Options, level: int) -> None:
        for name, (line, value) in options.items():
            if name not in _LAYOUT_OPTIONS:
                self.add(
                    aside(
                        level,
                        self.span(line, 0, line),
                        value or ("" if names_link(name) else "yes"),
                        label=name,
                    )
                )

    def skip_switched_off(self, start: int, end: int, column: int) -> int:
        """Up to `oft:on`, text defines no requirement, but it is still displayed."""
        stop = next((number for number in range(start + 1, end) if "oft:on" in self.lines[number]), end)
        self.add_verbatim(
            start, stop, column, [Extra(extras.OTHER_TEXT, "\n".join(self.lines[start + 1 : stop]))]
        )
        return min(stop + 1, end)

    def _scan_content(self, start: int, stop: int, depth: int) -> None:
        self._nesting += 1
        if self._nesting > limits.MAX_DIRECTIVE_NESTING:
            raise UnreadableError(
                f"directives are nested more than {limits.MAX_DIRECTIVE_NESTING} deep", start
            )
        self.depth += depth
        self.scan(start, stop)
        self.depth -= depth
        self._nesting -= 1

    def _note_unread(self, directive: Directive, effect: str, target: str = "") -> None:
        name, _, _, column, start, _, stop = directive
        subject = " ".join(" ".join(self.lines[start : max(stop, start + 1)]).split())
        message = f"{name} {effect}; write that out, or dismiss this"
        self.unread.append((target, Stray(message, self.span(start, column, start), subject)))

    def _add_unknown(self, directive: Directive) -> None:
        name, argument, _, column, start, body, stop = directive
        part = _VERBATIM.get(name, extras.FIGURES if name == "figure" else extras.OTHER_TEXT)
        found = [Extra(part, "file", file=file)] if (file := directive.option("file")) else []
        if _NAMES_FILE.fullmatch(name) and re.search(r"\.[\w*]+$", argument):
            found.append(Extra(part, name, file=argument))
            directive = directive._replace(argument="")
        lines = [line for line in self.lines[body:stop] if line.strip()]
        text = "\n".join(filter(None, [_written(directive), *map(str.strip, lines)]))
        if part == extras.CODE:
            found += extras.indentation([len(line) - len(line.lstrip()) for line in lines])
        if part == extras.OTHER_TEXT and name[:4] != "need":
            span = self.span(start, column, max(stop - 1, start))
            self.add(aside(self.indentation(start, column), span, text, found))
        else:
            self.add_verbatim(
                start, max(stop, start + 1), column, [*found, *([Extra(part, text)] if text else ())]
            )


def _with(block: Block, extra: Extra) -> Block:
    """Each row of a table may be a requirement."""
    if block.rows:
        return block._replace(rows=[row._replace(extras=[*row.extras, (-1, extra)]) for row in block.rows])
    return block if block.is_aside else block._replace(extras=[*block.extras, extra])


def _written(directive: Directive) -> str:
    """Its argument, and the options that are not layout."""
    options = (
        f":{name}: {value}" for name, (_, value) in directive.options.items() if name not in _LAYOUT_OPTIONS
    )
    return " ".join([directive.argument, *options]).strip()


def _need_id(directive: str, title: str, id_option: str) -> str:
    """Empty unless the directive is a need. A project names its own types, so any with an id is one."""
    if directive in _NOT_NEEDS or directive in _PROSE:
        return ""
    if id_option or directive not in _DEFAULT_PREFIXES or not title:
        return id_option
    # The id that sphinx-needs makes up by default.
    return (
        _DEFAULT_PREFIXES[directive]
        + hashlib.sha1(title.encode(), usedforsecurity=False).hexdigest()[:5].upper()
    )


def holds_prose(directive: str) -> bool:
    return directive in _PROSE
