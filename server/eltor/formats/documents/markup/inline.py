"""Markdown's inline markup, and HTML, to plain text."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from eltor.formats.extras import FIGURES, FORMULAS, LINK_TARGETS, Extra, code_spacing, scripted
from eltor.formats.patterns import lazy_pattern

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
_MARKUP_CHARACTER = lazy_pattern(r"[\\`*<&\[~_]")
_MARKUP = lazy_pattern(r"\\[^-]|[`<]|&#?\w+;|\]\(|!\[\[|~~|\*(?! )|(?<! )\*|(?<![^\W_])_|_(?![^\W_])")
_BOLD_START = lazy_pattern(r"\*\*([^\W_](?:[^\W_]|[ .:-]|(?<=[^\W_])_(?=[^\W_]))*)(?<! )\*\*(?=[\s:]|$)")
_TAG = lazy_pattern(r"<(/?)(\w+)")
_WELL_FORMED = lazy_pattern(
    r"""</?\w+(?:\s+(?:[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)|open|hidden|markdown|nowrap|download))*\s*/?>"""
)
_UNSHOWN = lazy_pattern(r"line-through|\shidden[\s=>]|display:\s*none")
_CLOSING_TAG = lazy_pattern(r"</(\w+)>")
_PRODUCT = lazy_pattern(r"\b\w++(?:\*\w++){2,}")
_MEDIA_TAGS = frozenset({"img", "object", "embed", "iframe", "source", "video"})
_TARGET = lazy_pattern(r"""\s(?:href|src|data)\s*=\s*["']?((?<=["'])[^"']*|[^\s>]*)""", re.IGNORECASE)
_ALTERNATIVE = lazy_pattern(r"""\salt\s*=\s*["']([^"']*)""", re.IGNORECASE)
_SCRIPT_ROLE = lazy_pattern(r"\{(su[bp])(?:erscript|script)?\}`([^`]*)`")
_ROLE = lazy_pattern(r"\{[\w:-]+\}(?=`)")
_EMBED = lazy_pattern(r"!\[\[([^\[\]|#\\]++)[^\[\]]*+\]\]")


class InlineText(NamedTuple):
    """A paragraph or cell without its markup."""

    text: str
    emphasised: str = ""
    """The start of the text that is bold, italic or code."""
    extras: Sequence[Extra] = ()


@lru_cache(maxsize=1 << 16)
def plain_markdown(source: str) -> InlineText:
    """Struck-out words are no longer part of the text."""
    # The parser takes a hundred times as long, so text with no markup, or only a bold start, goes around it.
    bold = _BOLD_START.match(source)
    rest = source[bold.end() :] if bold else source
    if _MARKUP_CHARACTER.search(rest):
        if _MARKUP.search(rest):
            return _parsed(source)
        rest = rest.replace("\\-", "-").removesuffix(" \\")
    start = " ".join(bold[1].split()) if bold else ""
    return tuple.__new__(InlineText, (" ".join((start + rest).split()), start, ()))


def _parsed(source: str) -> InlineText:
    pieces: list[str] = []
    # Markdown takes the asterisks of a product for emphasis.
    extras = [Extra(FORMULAS, product) for product in _PRODUCT.findall(source)] if "*" in source else []
    extras += [Extra(FIGURES, "", file=f"[[{name.strip()}]]") for name in _EMBED.findall(source)]
    scripts: list[int] = []
    """Where each open superscript or subscript starts among the pieces."""
    spans: list[bool] = []
    """Whether each open `span` strikes its text out or hides it."""
    emphasised = ""
    emphasis = struck = 0
    is_leading = True
    source = _ROLE.sub("", _SCRIPT_ROLE.sub(r"<\1>\2</\1>", source)).removesuffix("\\")
    closed = {tag.lower() for tag in _CLOSING_TAG.findall(source)}
    for token in _parser().parseInline(source)[0].children or ():
        tag, nesting, piece = token.tag, token.nesting, token.content
        target = token.attrs.get("href") or token.attrs.get("src")
        if token.type == "html_inline":
            match = _TAG.match(piece)
            tag, nesting = (match[2].lower(), -1 if match[1] else 1) if match else ("", 0)
            target = (found := _TARGET.search(piece)) and found[1]
            if match and not _is_html(piece, tag, closed):
                tag = tag if tag in _MEDIA_TAGS else ""
            else:
                if tag == "span":
                    spans += [bool(_UNSHOWN.search(piece))] * (nesting > 0)
                    struck += nesting * bool(spans and (spans[-1] if nesting > 0 else spans.pop()))
                piece = ""
        if tag in BLOCK_TAGS:
            piece = " "
        struck += nesting if tag in STRUCK_TAGS else 0
        emphasis += nesting if tag in _EMPHASIS_TAGS else 0
        if struck > 0:
            continue
        if token.type == "code_inline":
            extras += code_spacing(piece)
        if target:
            alternative = (
                piece
                if token.type == "image"
                else found[1]
                if (found := _ALTERNATIVE.search(token.content))
                else ""
            )
            is_figure = tag in _MEDIA_TAGS
            extras.append(
                Extra(FIGURES, alternative, file=str(target))
                if is_figure
                else Extra(LINK_TARGETS, str(target))
            )
        if tag in ("sup", "sub") and nesting > 0:
            scripts.append(len(pieces))
        elif tag in ("sup", "sub") and scripts:
            start = scripts.pop()
            pieces[start:] = [scripted("".join(pieces[start:]), tag == "sup")]
        elif piece and token.type != "image":
            pieces.append(piece)
            is_leading = is_leading and (emphasis > 0 or tag == "code" or not piece.strip())
            emphasised += piece if is_leading else ""
    return InlineText(" ".join("".join(pieces).split()), " ".join(emphasised.split()), tuple(extras))


def _is_html(markup: str, tag: str, closed: set[str]) -> bool:
    """Angle brackets also mark placeholders and comparisons, as in "within <s> seconds" or "x<a and y>3"."""
    if tag not in _TAGS or not _WELL_FORMED.fullmatch(markup):
        return False
    return tag == "p" or len(markup) > len("<s>") or tag in closed


@cache
def _parser() -> "MarkdownIt":
    """Imported on first need, which takes longer than reading most documents."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")
