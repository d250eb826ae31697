"""Which attributes are book-keeping, and which status withdraws a requirement."""

import re
from functools import lru_cache
from typing import Literal

from eltor.formats.documents.common.relations import names_link
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import column_key

_Purpose = Literal["status", "state", "progress", "date", "person", "position", "internal", "set"]

_EVENT = (
    "(?:last)?(?:created?|creation|modified|modification|changed?|updated?|edited|reviewed|review|approved|"
    "approval|exported|imported|erstellt|geändert|zuletztgeändert)"
)
_PURPOSES: dict[_Purpose, str] = {
    "status": "(?:req|requirement|object|workflow|lifecycle)?(?:status|statut)|(?:workflow|lifecycle)state",
    "state": "state|zustand|état|estado|lifecycle",
    "progress": r"\w+status|status\w+|implemented|completed",
    "date": f"date|datum|timestamp|(?:erstell|änderungs)datum|(?:date)?{_EVENT}(?:on|at|am|date|time)?",
    "person": "authors?|autor|auteur|creator|editor|bearbeiter|ersteller|reviewers?|approvers?|reporter|"
    f"assignees?|assignedto|{_EVENT}(?:by|von)",
    "position": "#|n[or]?|num|number|row|lfdnr|pos|(?:object|section|chapter|outline|paragraph)(?:number|level)"
    "|section|chapter|kapitel",
    "internal": "mid|revision|paragraphstyle",
    "set": "tags|needs|labels|keywords",
}
_NAMES = {purpose: lazy_pattern(pattern) for purpose, pattern in _PURPOSES.items()}
_TOOL_PREFIX = lazy_pattern(r"^(?:customfield|reqif(?:foreign)?)")

_WORKFLOW = (
    r"draft|new|proposed|submitted|(?:in|under|for|to|readyfor|pending)?(?:review|approval|progress|work|analysis|test)"
    r"|wip|todo|backlog|planned|reviewed|approved|accepted|agreed|confirmed|released|baselined|final|implemented|"
    r"(?:partially|partly|not)(?:implemented|started|tested|verified|reviewed)|tested|verified|validated|"
    r"entwurf|neu|inarbeit|inbearbeitung|inprüfung|geprüft|abgestimmt|akzeptiert|freigegeben|umgesetzt|"
    r"brouillon|encours|approuvée?|validée?"
)
# These may also be the state of a door or a pump, so they count only under the name "status".
_PLAIN_WORKFLOW = (
    "open|closed|active|valid|stable|ready|pending|done|completed?|resolved|passed|changed|offen"
)
_WITHDRAWN = (
    "obsoleted?|deleted|withdrawn|retired|rejected|cancell?ed|superseded|deprecated|discarded|obsolet|gelöscht|"
    "entfällt|entfallen|verworfen|abgelehnt|zurückgezogen|obsolète|supprimée?|annulée?|rejetée?|obsoleto|eliminado"
)
_PLAIN_WITHDRAWN = "removed|dropped|inactive|void|archived|abandoned|replaced|won'?t ?(?:do|fix)|ungültig"
_RETIRING: dict[_Purpose, re.Pattern[str]] = {
    "status": lazy_pattern(rf"\W*(?:{_WITHDRAWN}|{_PLAIN_WITHDRAWN})\b", re.IGNORECASE),
    "state": lazy_pattern(rf"\W*(?:{_WITHDRAWN})\b", re.IGNORECASE),
}
_WITHDRAWING_HEADING = lazy_pattern(
    rf"[\W\d]*(?:{_WITHDRAWN}|{_PLAIN_WITHDRAWN}|out of scope)\w{{0,2}}(?: (?:requirements?|anforderungen|items))?\W*",
    re.IGNORECASE,
)
_PLACEHOLDER = lazy_pattern(r"\W*(deleted|withdrawn|obsolete|removed|gelöscht|entfällt)\W*", re.IGNORECASE)
_STATES: dict[_Purpose, re.Pattern[str]] = {
    "status": lazy_pattern(f"{_WORKFLOW}|{_PLAIN_WORKFLOW}"),
    "state": lazy_pattern(_WORKFLOW),
    "progress": lazy_pattern(f"{_WORKFLOW}|{_PLAIN_WORKFLOW}|yes|no|true|false|partial"),
}
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_NAME = r"(?:[^\W\d_a-z][\w.'’-]*+|\S+@[\w.-]++|(?:v[ao]n|de[nr]?|d[aiu]|l[ae]|and)\b)"
_VALUES: dict[_Purpose, re.Pattern[str]] = {
    "date": lazy_pattern(
        rf"(?=.*(?:\d\d?[-./]\d\d?[-./]\d\d|{_MONTH}))(?:[\d\s.,:/+-]|{_MONTH}|[tz]|[ap]m|utc|gmt|ces?t){{6,45}}",
        re.IGNORECASE,
    ),
    "person": lazy_pattern(rf"\S+|[^\W\d][\w.]* [^\W\d]+|(?:{_NAME}[\s,;()<>]*+){{1,8}}"),
    "position": lazy_pattern(r"[\d.-]+"),
    "internal": lazy_pattern(r"\S+(?: \S+){0,2}"),
}
_DOORSTOP_KEYS = ("active", "normative", "level", "reviewed", "doc")
_SEPARATORS = lazy_pattern(r"[,;\n]")


def judged(name: str, value: str) -> tuple[str, bool]:
    """What is watched of the value, which is nothing for book-keeping, and whether it retires its requirement.

    The value decides too, as "Date: 4 bytes" describes a record.
    """
    if name.startswith(("ReqIF.ForeignCreated", "ReqIF.ForeignModified")):
        return "", False
    purpose = _purpose(name)
    return (value, False) if purpose is None else _judged(purpose, value)


def is_watched_in_doorstop(key: str, value: str) -> bool:
    """Doorstop writes its own keys into each item that it saves, `derived: false` among them."""
    return key not in _DOORSTOP_KEYS and (key, value.lower()) != ("derived", "false")


def is_unordered(name: str) -> bool:
    """Whether the attribute is a list, such as of links or tags, whose order says nothing."""
    return _purpose(name) == "set"


def placeholder_status(text: str) -> str:
    """The word that stands in place of a withdrawn statement, as in "REQ-5: Deleted"."""
    return match[1] if (match := _PLACEHOLDER.fullmatch(text)) else ""


@lru_cache(maxsize=1024)
def withdrawing_section(headings: tuple[str, ...]) -> str:
    """A heading such as "Deleted requirements". It retires nothing, as "Rejected" may be about messages."""
    return next(
        (heading.lstrip("0123456789. ") for heading in headings if _WITHDRAWING_HEADING.fullmatch(heading)),
        "",
    )


@lru_cache(maxsize=4096)
def _purpose(name: str) -> _Purpose | None:
    key = _TOOL_PREFIX.sub("", column_key(name))
    found = next((purpose for purpose, pattern in _NAMES.items() if pattern.fullmatch(key)), None)
    return found or ("set" if names_link(name) else None)


@lru_cache(maxsize=4096)
def _judged(purpose: _Purpose, value: str) -> tuple[str, bool]:
    if purpose == "set":
        return ", ".join(sorted(filter(None, map(str.strip, _SEPARATORS.split(value))))), False
    is_bookkeeping = (
        _STATES[purpose].fullmatch(column_key(value))
        if purpose in _STATES
        else _VALUES[purpose].fullmatch(value)
    )
    return "" if is_bookkeeping else value, purpose in _RETIRING and _RETIRING[purpose].match(
        value
    ) is not None
