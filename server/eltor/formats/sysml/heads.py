"""What stands before a statement's semicolon or body.

Only what gives names their meaning is understood. All the rest is still watched, as tokens.
"""

import re
from unicodedata import normalize

from eltor.formats.code.tokens import Tokens, digest
from eltor.formats.sysml import file as roles
from eltor.formats.sysml.file import Name, SysmlStatement
from eltor.formats.sysml.keywords import (
    ANNOTATIONS,
    CONNECTORS,
    CONTROL,
    KINDS,
    PREFIXES,
    REFERRING,
    RESERVED,
)

SYNONYMS = {"specializes": ":>", "subsets": ":>", "redefines": ":>>", "references": "::>", "crosses": "=>"}
_ROLES = {
    ":": roles.TYPE,
    "defined": roles.TYPE,
    ":>": roles.SPECIALISES,
    ":>>": roles.REDEFINES,
    "::>": roles.REFERENCES,
    "about": roles.ABOUT,
    "by": roles.BY,
    **dict.fromkeys(("connect", "allocate", "bind", "from", "first"), roles.SOURCE),
    **dict.fromkeys(("to", "then", "else"), roles.TARGET),
}
_AFTER_NAMES = frozenset({"", "[", "=", ":=", "default", "=>", ":", "defined", ":>", ":>>", "::>", "ordered"})
_ENDS = (roles.SOURCE, roles.TARGET)
_COMMENT_MARGIN = re.compile(r"^[ \t]*+\*?", re.MULTILINE)


def comment_text(token: str) -> str:
    lines = _COMMENT_MARGIN.sub("", token[2:].removesuffix("*/"))
    return "\n\n".join(filter(None, (" ".join(block.split()) for block in re.split(r"\n\s*\n", lines))))


def unquoted(token: str) -> str:
    return normalize("NFC", re.sub(r"\\(.)", r"\1", token[1:-1])) if token.startswith("'") else token


def is_name(token: str) -> bool:
    return (token.isidentifier() and token not in RESERVED) or (token.startswith("'") and len(token) > 1)


class Head:
    """Reads the tokens from `first` to `stop`."""

    def __init__(self, tokens: Tokens, partners: dict[int, int], first: int, stop: int) -> None:
        self._tokens = tokens
        self._partners = partners
        self._first = self._at = first
        self._stop = stop
        self._names: list[Name] = []
        self._value = ""

    def statement(self, parent: int, is_expression: bool) -> SysmlStatement:
        """`is_expression` where nothing ends it but its container's brace."""
        tokens = self._tokens
        prefixes = self._prefixes()
        kind = self._kind()
        short_name = name = None
        if not kind and prefixes and prefixes[-1] in REFERRING and not self._declares_variant(prefixes):
            self._name(roles.REFERENCES)
        elif kind in ("import", "expose"):
            self._at += self._peek() == "all"
            self._name(roles.REFERENCES)
            self._value = "".join(tokens.values[self._at : self._stop]).partition("[")[0]
            self._at = self._stop
        elif kind or prefixes or not is_expression:
            if self._peek() == "<" and self._peek(2) == ">":
                short_name, self._at = self._at + 1, self._at + 3
            if is_name(self._peek()) and self._is_own_name(kind, prefixes):
                name, self._at = self._at, self._at + 1
        self._rest(kind, prefixes)
        if is_expression and not kind:
            self._value = " ".join(tokens.values[self._first : self._stop]).replace(" . ", ".")
        if kind in ANNOTATIONS and tokens.values[self._stop - 1].startswith("/*"):
            self._value = comment_text(tokens.values[self._stop - 1])
        shown = short_name or name or self._first
        own = [name] if short_name is None else [name, short_name - 1, short_name, short_name + 1]
        keys = (tokens.keys[index] for index in range(self._first, self._stop) if index not in own)
        return SysmlStatement(
            parent,
            kind,
            prefixes,
            "" if name is None else unquoted(tokens.values[name]),
            "" if short_name is None else unquoted(tokens.values[short_name]),
            self._names,
            self._value,
            tokens.starts[self._first],
            tokens.end(self._stop - 1),
            tokens.end(self._stop - 1),
            tokens.starts[shown],
            tokens.end(shown),
            digest(filter(None, keys)),
        )

    def _peek(self, ahead: int = 0) -> str:
        index = self._at + ahead
        if index >= self._stop:
            return ""
        return SYNONYMS.get(self._tokens.values[index], self._tokens.values[index])

    def _prefixes(self) -> list[str]:
        prefixes = []
        while True:
            word = self._peek()
            if word in PREFIXES:
                prefixes.append(word)
            elif word == "#" and is_name(self._peek(1)):
                self._at += 1
                while self._peek(1) == "::":
                    self._at += 2
                prefixes.append(f"#{unquoted(self._peek())}")
            elif word == "[" and self._at in self._partners:
                self._at = self._partners[self._at]
            else:
                return prefixes
            self._at += 1

    def _kind(self) -> str:
        word = self._peek()
        if word.startswith("/*"):
            return "comment"
        if word in CONTROL or word in ("connect", "allocate", "bind", "first"):
            return word
        if word not in KINDS and word not in ("@", "def"):
            return ""
        self._at += 1
        if (word, self._peek()) in (("use", "case"), ("succession", "flow")):
            word = "use case" if word == "use" else "flow"
            self._at += 1
        if self._peek() == "def":
            self._at += 1
            return f"{word} def"
        return "metadata" if word == "@" else word

    def _declares_variant(self, prefixes: list[str]) -> bool:
        return prefixes[-1] == "variant" and self._peek(1) in (":", "=")

    def _is_own_name(self, kind: str, prefixes: list[str]) -> bool:
        following = self._peek(1)
        if kind == "metadata":
            return following in (":", "defined")
        if kind == "dependency":
            return following == "from"
        if kind in CONNECTORS or kind == "interface":
            return following not in (".", "::", "to", "then", "::>")
        if not kind:
            return prefixes[-1:] != ["then"] and (following in _AFTER_NAMES or following in RESERVED)
        return kind != "filter"

    def _rest(self, kind: str, prefixes: list[str]) -> None:
        role = roles.USES
        if kind == "metadata" or kind in CONNECTORS or kind == "interface":
            role = roles.TYPE if kind == "metadata" else roles.SOURCE
        elif not kind and prefixes[-1:] == ["then"]:
            role = roles.TARGET
        while word := self._peek():
            if is_name(word):
                self._name(role)
                continue
            self._at += 1
            if word == "[":
                self._at = self._partners.get(self._at - 1, self._at - 1) + 1
            elif word == "=" and role == roles.SOURCE:
                role = roles.TARGET
            elif word in ("=", ":=", "default"):
                start = self._tokens.end(self._at - 1)
                written = self._tokens.bare[start : self._tokens.end(self._stop - 1)]
                self._value = " ".join(written.split())
                role = roles.USES
            elif word == "for" and kind == "alias":
                role = roles.REFERENCES
            elif word == "," and role == roles.SOURCE and kind != "dependency":
                role = roles.TARGET
            elif word == "by" and role == roles.TYPE and "satisfy" not in prefixes:
                continue
            elif word in _ROLES and not (self._value and word != "by"):
                role = _ROLES[word]
            elif word not in ",(~$::":
                role = roles.USES

    def _name(self, role: str) -> None:
        tokens = self._tokens
        label = ""
        if role in _ENDS and self._peek(1) == "::>":
            label = unquoted(self._peek())
            self._at += 2
        if self._peek() == "$":
            self._at += 2
        if not is_name(self._peek()):
            return
        first = self._at
        while self._peek(1) in ("::", ".") and is_name(self._peek(2)):
            self._at += 2
        self._at += 1
        segments = list(map(unquoted, tokens.values[first : self._at : 2]))
        self._names.append(Name(role, segments, tokens.starts[first], tokens.end(self._at - 1), label))
