"""The tags in comments that name requirements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eltor.formats.code.comments import CODE, blanks
from eltor.formats.code.tokens import Extent, Tokens, blanked, is_string

_OPENFASTTRACE = re.compile(
    r"\[\s*+(?P<kind>[A-Za-z]++)(?P<name>~[\w.-]*+~\d++)?\s*+->\s*+"
    r"(?P<ids>[A-Za-z]++~[\w.~-]++(?:\s*+,\s*+[A-Za-z]++~[\w.~-]++)*+)\s*+(?:>>[\w\s,]*+)?\]"
)
_SWITCHED_OFF = re.compile(r"oft:off\b(?s:.*?)(?:oft:on\b|\Z)")
_RELATION = re.compile(r"@relation[({](?:(?P<arguments>[^(){}@\0]*+)[)}])?")
_LOBSTER = re.compile(r"lobster-trace:(?P<ids>[ \t]*+[^\s,\0]++(?:[ \t]*+,\s*+(?!lobster-)[^\s,\0]++)*+)")
_CODEBEAMER = re.compile(r"[@\\]requirement(?P<ids>(?:[\s,]++CB-#\d++)++)")
_EXCLUSION = re.compile(r"lobster-exclude:[ \t]*+([^\n\0]*+)")
_ITEM = re.compile(r"[^\s,]+")
_ARGUMENT = re.compile(r"(?:(\w++)\s*+=\s*+)?([^\s,]++)")
# A word with a digit, with a hyphen after capitals, or that says that it is a requirement.
_PLAIN_ID = re.compile(
    r"(?<![\w~-])(?=[^\W\d])(?=[\w.#~-]{0,80}?(?:\d|[A-Z]-\w)|(?i:\w{0,12}?req|s[a-z]?[rs]s?)_)"
    r"\w++(?:(?:[-.#~]|-#|--)\w++)*+"
)
_ID_SIGN = re.compile(r"[0-9_-]")
_UNDONE = re.compile(r"(?:TODO|FIXME)\b[^\n\0]*")
_VERIFYING = re.compile(r"(?i).*test|verif")
_IMPLEMENTING = re.compile(r"(?i)impl|reali[sz]|satisf")


class Tag(NamedTuple):
    """One requirement that a comment names."""

    id: str
    extent: Extent
    is_explicit: bool = True
    """False for a word that is a tag only if a requirement has it as its id."""
    scope: str = ""
    """As in StrictDoc's `@relation`."""
    verifies: bool | None = None
    """None where the tag leaves it to the kind of artifact."""
    role: str = ""
    """The type that an OpenFastTrace tag gives its code."""


class Tags:
    """All that the comments of one file say about tracing."""

    def __init__(self, prose: str, tokens: Tokens, is_language_known: bool) -> None:
        self.found: list[Tag] = []
        self.unfinished: list[Extent] = []
        self.names: list[tuple[str, int]] = []
        """The id that an OpenFastTrace tag gives the code at an offset."""
        self.exclusions = [(match.start(), match[1].strip()) for match in _EXCLUSION.finditer(prose)]
        """LOBSTER's reasons why the code at an offset needs no requirement."""
        self.remarks = prose
        """The prose with its explicit tags blanked."""
        self._read_explicit(tokens, is_language_known)
        plain = _UNDONE.sub(blanks, _SWITCHED_OFF.sub(blanks, self.remarks))
        for comment in tokens.comments:
            if _ID_SIGN.search(plain, comment.start, comment.end):
                ids = _PLAIN_ID.finditer(plain, comment.start, comment.end)
                self.found += (Tag(match[0], match.span(), False) for match in ids)
        self.found.sort(key=lambda tag: tag.extent)

    def _read_explicit(self, tokens: Tokens, is_language_known: bool) -> None:
        prose = self.remarks
        searched = prose if is_language_known else _with_code(prose, tokens)
        taken: list[Extent] = []
        for match in _OPENFASTTRACE.finditer(_SWITCHED_OFF.sub(blanks, searched)):
            self._add(match, match["kind"])
            taken.append(match.span())
            if match["name"] and "~~" not in match["name"]:
                self.names.append((match["kind"] + match["name"], match.start()))
        for match in (*_LOBSTER.finditer(searched), *_CODEBEAMER.finditer(searched)):
            self._add(match)
            taken.append(match.span())
        for match in _RELATION.finditer(searched):
            # Elsewhere in a line, it is a sentence about a tag.
            before = (
                searched[max(0, match.start() - 200) : match.start()].rpartition("\n")[2].rpartition(CODE)[2]
            )
            if not any(map(str.isalnum, _RELATION.sub("", before))):
                self._add_relation(match)
                taken.append(match.span())
        for index in tokens.find("LOBSTER_TRACE") if "LOBSTER_TRACE" in tokens.text else ():
            if tokens.value(index + 2).startswith('"'):
                taken.append((tokens.starts[index + 2], tokens.end(index + 2)))
                self.found += (Tag(item[0], item.span()) for item in _ITEM.finditer(prose, *taken[-1]))
        self.remarks = blanked(prose, sorted(taken))

    def _add(self, match: re.Match[str], role: str = "") -> None:
        items = _ITEM.finditer(match.string, *match.span("ids"))
        self.found += (
            Tag(item[0].rstrip(".;"), item.span(), verifies=_verifies(role), role=role) for item in items
        )

    def _add_relation(self, match: re.Match[str]) -> None:
        arguments = (
            list(_ARGUMENT.finditer(match.string, *match.span("arguments"))) if match["arguments"] else []
        )
        options = {argument[1]: argument[2] for argument in arguments}
        if None not in options:
            self.unfinished.append(match.span())
        scope, verifies = options.get("scope", ""), _verifies(options.get("role", ""))
        ids = (argument for argument in arguments if not argument[1] and argument[2] != "skip")
        self.found += (Tag(id[2], id.span(), True, scope, verifies) for id in ids)


def _verifies(role: str) -> bool | None:
    return True if _VERIFYING.match(role) else False if _IMPLEMENTING.match(role) else None


def _with_code(prose: str, tokens: Tokens) -> str:
    """Where comments are guessed, an explicit tag counts anywhere but in a string."""
    strings = ((tokens.starts[i], tokens.end(i)) for i, value in enumerate(tokens.values) if is_string(value))
    return "".join(_merged(blanked(tokens.text, strings), prose, tokens))


def _merged(code: str, prose: str, tokens: Tokens) -> Iterator[str]:
    last = 0
    for start, end, _ in tokens.comments:
        yield from (code[last:start], CODE if code[last:start].strip() else " ", prose[start + 1 : end])
        last = end
    yield code[last:]
