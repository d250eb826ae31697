"""The directives of sphinx-needs, in reStructuredText and in MyST, and OpenFastTrace's switch."""

import hashlib
from collections.abc import Sequence

OFT_SWITCH = "oft:off"

_DEFAULT_PREFIXES = {"req": "R_", "spec": "S_"}
_PROSE = {
    "note", "warning", "important", "caution", "attention", "hint", "tip", "danger", "admonition", "only",
    "ifconfig", "container", "topic", "sidebar", "dropdown", "card", "tab", "tabs", "tab-set", "tab-item",
    "grid", "grid-item", "grid-item-card", "table", "glossary",
}  # fmt: skip
_NOT_NEEDS = {
    "code", "code-block", "code-cell", "sourcecode", "literalinclude", "raw", "image", "figure",
    "needextend", "needservice", "needimport", "needextract", "needtable", "needflow", "needlist",
}  # fmt: skip


def need_id(directive: str, title: str, id_option: str) -> str:
    """Empty unless the directive is a need. A project names its own types, so any with an id is one."""
    if directive in _NOT_NEEDS or holds_prose(directive):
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


def skip_oft_off(lines: Sequence[str], start: int, end: int) -> int:
    return next((number + 1 for number in range(start + 1, end) if "oft:on" in lines[number]), end)
