"""Documentation as plain text. Capella, MagicDraw and Enterprise Architect store it as HTML."""

import html
import re
from hashlib import sha256

_HTML = re.compile(
    r"</(p|b|i|u|a|li|ul|ol|div|span|font|strong|em|td|html)>|<br\s*/?>|&(nbsp|lt|gt|amp);", re.I
)
_UNSEEN = re.compile(r"<(head|style|script)\b[^<>]*>(?:(?!<\1).)*?</\1>", re.IGNORECASE | re.DOTALL)
_BREAK = re.compile(r"</?(?:p|br|li|tr|div|h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[/!]?[A-Za-z-][^<>]*>")
_KNOWN_TAG = re.compile(
    r"<(/?)(html|body|p|br|hr|div|span|font|[abisu]|em|strong|strike|del|ins|su[bp]|[uod]l|li|d[td]|h\d|pre|code"
    r"|tt|big|small|center|blockquote|table|tbody|thead|t[rdh]|col|colgroup|img|object|embed|o:p)(?=[\s/>])[^<>]*>",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"""\b(?:src|href|data)\s*=\s*(["'])(.*?)\1""", re.IGNORECASE | re.DOTALL)


def plain_text(text: str) -> str:
    if ("<" not in text and "&" not in text) or not _HTML.search(text):
        return text.replace("\r\n", "\n").replace("\N{NO-BREAK SPACE}", " ").strip()
    text = _UNSEEN.sub("", text).replace("</td>", " ")
    # Enterprise Architect's notes have inline markup only, and their line breaks count.
    blocks = _BREAK.split(text) if _BREAK.search(text) else text.splitlines()
    lines = (" ".join(html.unescape(_TAG.sub("", block)).split()) for block in blocks)
    return "\n".join(filter(None, lines))


def marked_text(text: str, *, is_prose: bool) -> str:
    """Unlike `plain_text`, it keeps all markup that changes the meaning, and whatever may not be markup."""
    if not (_HTML.search(text) and (is_prose or text.lstrip()[:3].lower() in ("<ht", "<p>", "<p "))):
        return text
    struck: list[str] = []

    def mark(tag: re.Match[str]) -> str:
        is_end, name = tag[1], tag[2].lower()
        if name in ("img", "object", "embed", "a"):
            address = _ADDRESS.search(tag[0])
            return f" [{_shortened(address[2])}] " if address else ""
        if is_end and struck and struck[-1] == name:
            struck.pop()
            return "~~"
        if not is_end and (name in ("s", "strike", "del") or "line-through" in tag[0]):
            struck.append(name)
            return "~~"
        if name in ("sup", "sub"):
            return "}" if is_end else "^{" if name == "sup" else "_{"
        return " | " if is_end and name in ("td", "th") else " " if _BREAK.match(tag[0]) else ""

    return html.unescape(_KNOWN_TAG.sub(mark, _UNSEEN.sub("", text)))


def _shortened(address: str) -> str:
    return f"embedded {sha256(address.encode()).hexdigest()[:16]}" if address.startswith("data:") else address
