"""What a requirement's id looks like, and how it stands at the start of a statement."""

import re
from functools import lru_cache
from typing import NamedTuple

from eltor.formats.patterns import lazy_pattern
from eltor.formats.unreadable import UnreadableError

_PREFIXES = (
    "req|reqs|rqt|rqmt|requirement|srs|ssr|sss|syrs|sysrs|swrs|sysreq|swreq|hwreq|swr|hwr|syr|sws|"
    "fr|nfr|nf|hlr|llr|fsr|tsr|urs|frs|anf|anforderung|exi|exg|exigence|rf|rnf"
)
_COLUMN_NAMES = "u?id|no|nr|number|text|title|name|description|type|status"
_TAIL = r"(?:[-_./]{1,2}[^\W_]{1,40}){0,16}"
_SHAPES = "|".join(
    (
        r"[A-Za-z]{1,20}~\w[\w.-]{0,200}~\d+",  # OpenFastTrace
        r"(?i:requirement|req|n?fr|anforderung|exigence|rn?f)(?:[ .#-]|\. | #| - )?\d+[a-z]?" + _TAIL,
        r"[^\W\d_a-z][^\W_]{0,40}(?:[-_./][^\W\d_][^\W_]{0,40}){0,8}[-_.#‐‑–/]{1,2}[A-Z]{0,4}\d[^\W_]{0,12}"
        + _TAIL,
        r"[a-z]?[A-Z][A-Za-z]{0,8}?[A-Z]?(?<=[A-Z])\d{1,9}[a-z]?" + _TAIL,
        rf"(?i:(?:[a-z0-9]{{1,12}}[-_])?(?:{_PREFIXES})[-_](?:[a-z]{{1,20}}[-_]){{0,4}})\d+" + _TAIL,
        rf"(?:{_PREFIXES.upper()})[-_](?!(?:[A-Z]{{1,3}}_)?(?i:{_COLUMN_NAMES})(?![\w-]|\.\w))[^\W_]{{1,40}}"
        + _TAIL,
    )
)
CLAUSE_NUMBER = r"(?:[A-Z]\.)?\d{1,4}(?:\.\d{1,4}){0,9}(?:\.?[a-z])?"

_REQUIREMENT_PREFIX = lazy_pattern(rf"(?:^|[-_.])(?:{_PREFIXES})(?![a-z])|^\w+~.+~\d+$", re.IGNORECASE)
# Standards, advisories, decisions, tests and versions are numbered like requirements.
_OTHER_SERIES = lazy_pattern(
    r"(?:iso|iec|ieee|din|mil-std|rfc|pep|cve|cwe|ghsa|adr|gh|bpo|issue|bug|arinc|gpl|lgpl|"
    r"apache|bsd|test|step|fig|figure|table|version|rev)[-_.#]?\d|v\d+\.\d"
    r"|en-?\d{5}|do-?(?:160|178|254)|rs-?(?:232|422|485)|md5|utf-?(?:8|16|32)|sha-?(?:[123]$|\d{3})"
    r"|crc-?(?:8|16|32|64)|aes-?(?:128|192|256)",
    re.IGNORECASE,
)
_ID_LABEL = r"(?i:(?:req(?:uirement|\.)?[ _-]?)?(?:u?id|identifier)) ?[:=]\s*"
_INTRODUCTION = (
    r"(?:\[[ xX]\] |[^\w\s\[(<{\"'“‘#$@/.-]{1,3} ?|\d+(?:\.\d+)*\.?\s+)??"
    r"(?:(?i:requirement|req\.?|anforderung|exigence):? )??"
)
_SEPARATOR = r"(?P<close>[\])>}]?)(?P<separator>\s*(?:[:：|—]|[-–]+(?=\s)|[.)](?=\s|$))|\t| {2})?"
_LABEL = lazy_pattern(_ID_LABEL)
_NO_ID = lazy_pattern(r"[A-Z]?[a-z]+ [a-z]+ [a-z]|(?:Rationale|Status|Parent|Priority|Needs|Covers):")
"""How most blocks without an id start, which spares them the long pattern."""
_LETTERS = lazy_pattern(r"(?<![\w.])[^\W\d_]+")
TAG = lazy_pattern(r"[(\[][^()\[\]]{1,20}[)\]] ?: ")
"""A priority or class between the id and its colon."""
_LOWER_CASE_SUBJECT = lazy_pattern(
    r"(?!(?:and|or|to|through|also|then|still|which|that|it)\b)[\w.()]+ shall "
)
_WORD = lazy_pattern(r"[^\s,;()\[\]<>\"]+")
_SENTENCE_START = lazy_pattern(r"(?:the|an?|when|if|while|where|each|every|all|upon|it)\b|[^a-zß-ÿ,;(=&+/]")


class Lead(NamedTuple):
    """An id at the start of a text."""

    id: str
    rest: str
    is_set_off: bool
    """Whether punctuation, brackets or emphasis part the id from what follows."""
    is_labelled: bool = False


class Ids:
    """Finds ids of the built-in shapes, or of one pattern."""

    def __init__(self, pattern: str | None) -> None:
        self.is_custom = pattern is not None
        shape = f"(?P<id>{_embeddable(pattern or _SHAPES)})"
        self._whole = re.compile(shape)
        self._lead = re.compile(
            rf"{_INTRODUCTION}[\[(<{{]?{shape}(?![\w'’]|[-./]\w){_SEPARATOR}\s*(?P<rest>(?s:.*))"
        )
        self._trail = re.compile(rf"(?:[\[(]|{{#)(?:{_ID_LABEL})?{shape}[\])}}]\.?$")
        # A document is read again on each edit, and nearly all of its blocks are as before.
        self.lead = lru_cache(maxsize=1 << 16)(self._find_lead)

    def is_id(self, text: str) -> bool:
        return self._whole.fullmatch(text) is not None

    def allows(self, id: str) -> bool:
        """For formats that say which value is the id: only a pattern that the user set can refuse it."""
        return not self.is_custom or self.is_id(id)

    def _find_lead(self, text: str, emphasised: str = "") -> Lead | None:
        """The id that opens `text`, unless it is only the subject of the sentence, as in "R2 applies"."""
        if not self.is_custom and _NO_ID.match(text):
            return None
        label = _LABEL.match(text)
        value = text[label.end() :] if label else text
        match = self._lead.match(value)
        if not match or not match["id"]:
            is_free_form = label and re.fullmatch(r"\S+", value) and self.allows(value)
            return Lead(value, "", True, True) if is_free_form else None
        id, rest = match["id"], match["rest"]
        if label or match["close"] or match["separator"] or not rest or id in emphasised:
            return Lead(id, rest, True, label is not None)
        is_statement = (
            self.is_custom
            or _SENTENCE_START.match(rest)
            or TAG.match(rest)
            or (_LOWER_CASE_SUBJECT.match(rest) and has_requirement_prefix(id))
        )
        return Lead(id, rest, False) if is_statement else None

    def opens(self, text: str) -> bool:
        """Whether `text` starts with an id. "ID: name" in a table's header does not."""
        lead = self.lead(text)
        return lead is not None and not lead.is_labelled

    def trail(self, text: str) -> Lead | None:
        """The id in brackets that closes `text`."""
        is_closed = text.endswith(("]", ")", "}", "].", ")."))
        match = self._trail.search(text, max(0, len(text) - 200)) if is_closed else None
        return Lead(match["id"], text[: match.start()].rstrip(), True) if match and match["id"] else None


@lru_cache(maxsize=16)
def ids_for(pattern: str | None) -> Ids:
    try:
        return Ids(pattern)
    except re.error as error:
        raise UnreadableError(f"the id pattern {pattern!r} cannot be used: {error.msg}") from error


def linked_ids(text: str, ids: Ids) -> list[str]:
    """The ids in a field such as "Parent: SYS-1 and SYS-2". They may have another document's shape."""
    if ids.is_id(text):
        return [] if is_other_series(text) else [text]
    usual = ids_for(None)

    def is_id(word: str) -> bool:
        return (ids.is_id(word) or usual.is_id(word)) and not is_other_series(word)

    pieces = (piece.strip() for piece in re.split("[,;\n]", text))
    words = (word for piece in pieces for word in ([piece] if is_id(piece) else _WORD.findall(piece)))
    return [id for word in words if is_id(id := word.rstrip(".:"))]


def series_of(id: str) -> str:
    """What the ids of one numbering share: `SRS` for `SRS-3.1.a` and `SRS_DOOR_1`."""
    return match[0] if (match := _LETTERS.search(id)) else ""


def has_requirement_prefix(id: str) -> bool:
    return _REQUIREMENT_PREFIX.search(id) is not None


def is_other_series(id: str) -> bool:
    return _OTHER_SERIES.match(id) is not None


def _embeddable(pattern: str) -> str:
    """Users write anchors and leading flags, which are only valid around a whole expression."""
    flags = re.match(r"\(\?([aimsux]+)\)", pattern)
    body = pattern[flags.end() :] if flags else pattern
    return f"(?{flags[1] if flags else ''}:{body.removeprefix('^').removesuffix('$')})"
