"""A record as one line of JSON. docs/links.md specifies the formats, which every later release must read."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from eltor.core.artifact import REQUIREMENT, Part
from eltor.core.end import ELEMENTS, REQUIREMENTS, STATEMENT, End, Place, commit_end, issue_end
from eltor.core.record import DEFAULT_TYPE, Decision, Finding, Origin, Record
from eltor.core.strings.wording import digest

VERSION = 2
IMPORTED_SUSPECT = "it was suspect when it was imported"

Fields = dict[str, Any]
PartsByFingerprint = dict[str, tuple[Part, ...]]

_Value = TypeVar("_Value")
_USUAL_GROUPS = {"upper": REQUIREMENTS, "lower": ELEMENTS}
_DESCRIBING = (
    Decision.ACCEPT,
    Decision.NEEDS_NO_LINK,
    Decision.CONFIRM,
    Decision.REPAIR,
    Decision.UPGRADE,
    Decision.WATCH,
)
"""Their ends are compared with later. The other records only name theirs."""
_OF_NO_PARTS = digest([])
_DECISIONS = {decision.value: decision for decision in Decision}
_ORIGINS = {origin.value: origin for origin in Origin}


def to_lines(records: Iterable[Record]) -> Iterator[str]:
    """For records that are written together, and so stay together in git: each content is spelt out once."""
    spelt_out: set[str] = set()
    for record in records:
        # What a reviewer of a diff looks for comes first.
        fields = {"version": VERSION, "decision": record.decision, "who": record.who, "when": record.when}
        rest: Fields = {"why": record.why, "finding": record.finding and record.finding._asdict()}
        for side, end in (("upper", record.upper), ("lower", record.lower)):
            if end:
                is_due = record.decision in _DESCRIBING and (
                    end.version == 1 or end.fingerprint not in spelt_out
                )
                spelt_out.update([end.fingerprint] if is_due else [])
                rest[side] = _end_fields(end, side, is_due)
        if record.decision in (*_DESCRIBING, Decision.APPROVE):
            rest["relation"] = {part.name: _part_value(part) for part in record.relation}
        rest["type"] = record.type != DEFAULT_TYPE and record.type
        rest |= {
            name: getattr(record, name)
            for name in ("levels", "doubt", "origin", "link", "id", "clock", "seen", "undoes")
        }
        line = json.dumps(fields | _sparse(rest), ensure_ascii=False, separators=(",", ":"))
        # Editors and other programs take these for line ends.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        yield line


def from_line(line: str, known: PartsByFingerprint) -> Record:
    """Raises `ValueError`, whose message gives the cause. Unknown fields are ignored.

    `known` gains the parts that the line spells out, and supplies those that it does not.
    """
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError("the line is cut short or is not JSON; mend or delete it") from error
    if not isinstance(fields, dict):
        raise ValueError("the line is not a record; mend or delete it")
    if (version := _field(fields, "version", int)) not in (1, VERSION):
        raise ValueError(f"the record has version {version} and this eltor reads {VERSION}; upgrade eltor")
    decision, finding = _word(fields, "decision", _DECISIONS), None
    upper: End | None
    if version == 1:
        upper, lower = _ends_of_version1(fields)
        doubt = IMPORTED_SUSPECT if upper.fingerprint == "unknown" else ""
    else:
        upper, lower, doubt = (
            _end(fields, "upper", known),
            _end(fields, "lower", known),
            _text(fields, "doubt"),
        )
        if "finding" in fields or decision is Decision.DISMISS:
            finding = Finding(
                *(_field(_field(fields, "finding", dict), name, str) for name in Finding._fields)
            )
    if not (upper and lower) and (
        decision in (Decision.ACCEPT, Decision.REJECT) or not (upper or lower or finding)
    ):
        raise ValueError("the record lacks an end; mend or delete the line")
    return Record(
        _field(fields, "id", str),
        _field(fields, "link", str),
        decision,
        upper,
        lower,
        _field(fields, "who", str),
        _field(fields, "when", str),
        _field(fields, "clock", int),
        _word(fields, "origin", _ORIGINS),
        _field(fields, "type", str, DEFAULT_TYPE),
        _text(fields, "why"),
        _text(fields, "undoes"),
        _texts(fields, "seen"),
        doubt,
        finding,
        version,
        _texts(fields, "levels"),
        tuple([_part(*entry) for entry in _field(fields, "relation", dict, {}).items()]),
    )


def lacks_parts(record: Record) -> bool:
    for end in (record.upper, record.lower):
        if end and not end.parts and end.version == VERSION and end.fingerprint not in ("", _OF_NO_PARTS):
            return record.decision in _DESCRIBING
    return False


def with_known_parts(record: Record, known: PartsByFingerprint) -> Record:
    """For a record that came before the line that spells its parts out."""
    upper, lower = (
        end._replace(parts=known[end.fingerprint])
        if end and not end.parts and end.fingerprint in known
        else end
        for end in (record.upper, record.lower)
    )
    return record._replace(upper=upper, lower=lower)


def _end_fields(end: End, side: str, with_parts: bool) -> Fields:
    fields = end._asdict() | {
        "group": end.group != _USUAL_GROUPS[side] and end.group,
        "kind": (end.group, end.kind) != (REQUIREMENTS, REQUIREMENT) and end.kind,
        "parts": {part.name: _part_value(part) for part in end.parts if with_parts},
        "place": end.place and _sparse(end.place._asdict()),
        "version": end.version != VERSION and end.version,
    }
    return _sparse(fields)


def _part_value(part: Part) -> object:
    if part.is_source:
        return part.text, part.digest, True
    return (part.text, part.digest) if part.digest else part.text


def _end(record: Fields, side: str, known: PartsByFingerprint) -> End | None:
    if side not in record:
        return None
    fields = _field(record, side, dict)
    group, fingerprint = _field(fields, "group", str, _USUAL_GROUPS[side]), _text(fields, "fingerprint")
    version = _field(fields, "version", int, VERSION)
    if record["decision"] not in _DESCRIBING:
        parts: tuple[Part, ...] = ()
    elif "parts" in fields:
        parts = tuple([_part(*entry) for entry in _field(fields, "parts", dict).items()])
        if version == VERSION:
            known[fingerprint] = parts
    else:
        parts = known.get(fingerprint, ())
    return End(
        group,
        _text(fields, "file"),
        _text(fields, "id"),
        _text(fields, "name"),
        _field(fields, "kind", str, REQUIREMENT if group == REQUIREMENTS else ""),
        fingerprint,
        parts,
        _texts(fields, "equivalents"),
        _text(fields, "role"),
        _texts(fields, "path"),
        _texts(fields, "neighbours"),
        _text(fields, "container"),
        _place(fields),
        fields.get("shared") is True,
        fields.get("repeated") is True,
        version,
    )


def _part(name: str, value: object) -> Part:
    match value:
        case str():
            return Part(name, value)
        case [str(text), str(digest), *flags]:
            return Part(name, text, digest, flags[:1] == [True])
    raise _wrong("parts")


def _ends_of_version1(record: Fields) -> tuple[End, End | None]:
    if "issue" in record:
        issue, commit = _field(record, "issue", dict), _field(record, "commit", dict)
        return (
            issue_end(_field(issue, "id", str), _text(issue, "title")),
            commit_end(_field(commit, "hash", str), _text(commit, "subject")),
        )
    fields = _field(record, "requirement", dict)
    upper = End(
        REQUIREMENTS,
        _field(fields, "file", str),
        _field(fields, "id", str),
        kind=REQUIREMENT,
        fingerprint=_field(fields, "fingerprint", str),
        parts=(Part(STATEMENT, _text(fields, "text")),),
        shared=_field(fields, "shared", bool, False),
        repeated=_field(fields, "repeated", bool, False),
        version=1,
    )
    if "element" not in record:
        return upper, None
    fields = _field(record, "element", dict)
    file, _, id = _field(fields, "uri", str).rpartition("#")
    return upper, End(
        ELEMENTS,
        file,
        id,
        _text(fields, "name"),
        _text(fields, "kind"),
        _field(fields, "fingerprint", str),
        tuple([Part(name, str(value)) for name, value in _field(fields, "features", dict, {}).items()]),
        role=_text(fields, "role"),
        path=_texts(fields, "path"),
        neighbours=_texts(fields, "neighbours"),
        place=_place(fields),
        version=1,
    )


def _place(end: Fields) -> Place | None:
    if "place" not in end:
        return None
    fields = _field(end, "place", dict)
    return Place(*(_field(fields, name, type(usual), usual) for name, usual in Place._field_defaults.items()))


def _word(fields: Fields, name: str, words: Mapping[str, _Value]) -> _Value:
    if (word := words.get(_field(fields, name, str))) is None:
        raise ValueError(
            f'this eltor does not know the {name} "{fields[name]}"; upgrade eltor, or mend the line'
        )
    return word


def _text(fields: Fields, name: str) -> str:
    if type(value := fields.get(name, "")) is not str:
        raise _wrong(name)
    return value


def _texts(fields: Fields, name: str) -> tuple[str, ...]:
    return tuple(map(str, _field(fields, name, list))) if name in fields else ()


def _field(fields: Fields, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
    if type(value := fields.get(name, default)) is not kind:
        raise _wrong(name)
    return value


def _wrong(name: str) -> ValueError:
    return ValueError(f'the record\'s "{name}" is missing or has the wrong type; mend or delete the line')


def _sparse(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if value}
