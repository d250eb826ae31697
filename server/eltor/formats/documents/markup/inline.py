"""Markdown's inline markup, and HTML, to plain text."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BLOCK_TAGS = {
    "br", "p", "div", "li", "ul", "ol", "table", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6", "dl",
    "dt", "dd", "pre", "blockquote", "hr",
}  # fmt: skip
STRUCK_TAGS = frozenset({"s", "del", "strike"})
_EMPHASIS_TAGS = frozenset({"b", "strong", "i", "em", "code"})
_TAGS = {
    *BLOCK_TAGS, *STRUCK_TAGS, *_EMPHASIS_TAGS, "a", "span", "u", "sub", "sup", "img", "font", "kbd", "mark",
    "small", "details", "summary", "center", "ins", "tt",
}  # fmt: skip
_MARKUP_CHARACTER = re.compile(r"[\\`*<&\[~_]")
_MARKUP = re.compile(r"\\[^-]|[`<]|&#?\w+;|\]\(|~~|\*(?! )|(?<! )\*|(?<![^\W_])_|_(?![^\W_])")
_BOLD_START = re.compile(r"\*\*([^\W_](?:[^\W_]|[ .:-]|(?<=[^\W_])_(?=[^\W_]))*)(?<! )\*\*(?=[\s:]|$)")
_TAG = re.compile(r"<(/?)(\w+)")
_ROLE = re.compile(r"\{[\w:-]+\}(?=`)")


@lru_cache(maxsize=1 << 16)
def plain_markdown(source: str) -> tuple[str, str]:
    """The text, and the start of it that is emphasised. Struck-out words are no longer part of it."""
    # The parser takes a hundred times as long, so text with no markup, or only a bold start, goes around it.
    bold = _BOLD_START.match(source)
    rest = source[bold.end() :] if bold else source
    if _MARKUP_CHARACTER.search(rest):
        if _MARKUP.search(rest):
            return _parsed(source)
        rest = rest.replace("\\-", "-")
    start = " ".join(bold[1].split()) if bold else ""
    return " ".join((start + rest).split()), start


def _parsed(source: str) -> tuple[str, str]:
    pieces: list[str] = []
    emphasised = ""
    emphasis = struck = 0
    is_leading = True
    for token in _parser().parseInline(_ROLE.sub("", source).removesuffix("\\"))[0].children or ():
        tag, nesting, piece = token.tag, token.nesting, token.content
        if token.type == "html_inline":
            match = _TAG.match(piece)
            tag, nesting = (match[2].lower(), -1 if match[1] else 1) if match else ("", 0)
            # Angle brackets also mark placeholders, as in "within <TIMEOUT>".
            if not match or tag in _TAGS:
                piece = ""
        if tag in BLOCK_TAGS:
            piece = " "
        struck += nesting if tag in STRUCK_TAGS else 0
        emphasis += nesting if tag in _EMPHASIS_TAGS else 0
        if piece and struck <= 0 and token.type != "image":
            pieces.append(piece)
            is_leading = is_leading and (emphasis > 0 or tag == "code" or not piece.strip())
            emphasised += piece if is_leading else ""
    return " ".join("".join(pieces).split()), " ".join(emphasised.split())


@cache
def _parser() -> "MarkdownIt":
    """Imported on first need, which takes longer than reading most documents."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")
