"""The fingerprints of code. Link files hold them, so a change here turns users' links suspect."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from posixpath import splitext

from eltor.core.grouping import grouped
from eltor.core.strings.identifiers import is_compound
from eltor.formats.code import kinds
from eltor.formats.code.comments import CODE
from eltor.formats.code.file import Constant, Watched
from eltor.formats.code.languages.definition import FIELD, NO_ARTIFACTS, VALUE, Definition, Language
from eltor.formats.code.tokens import Extent, Tokens, digest, is_string
from eltor.formats.code.units import FILE, Unit

_OWN_NAME, _OWNER_NAME = "\1", "\2"
_MAX_STEPS = 16
"""From one constant to the next that it names."""
_MAX_ASSIGNMENTS = 32
"""What is set more often is no constant."""
_CONSTANT_NAME = re.compile(r"_*[A-Z][A-Z0-9_]{2,}|k[A-Z]\w+")
_PRIVATE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".adb")
_COMPOSITE = frozenset({"{", "record", "task", "protected"})
_RULE = re.compile(r"(?<!\S)([-=*/#_~])\1++(?!\S)")
_YEARS = re.compile(r"(?i)(copyright\W{0,3}(?:\(c\)|©)?)(?:[\s,–-]*(?:19|20)\d\d\b)+")


class CodeWatcher:
    """Works out what is watched of each artifact of one file."""

    def __init__(
        self, tokens: Tokens, language: Language, remarks: str, definitions: Sequence[Definition]
    ) -> None:
        self._tokens = tokens
        self._language = language
        self._remarks = remarks
        self._spell = str.lower if language.ignores_case else str
        self._names = tokens.keys if language.ignores_case else tokens.values
        self._types = {one.path: one for one in definitions if one.kind == kinds.TYPE}
        self._records = _records(definitions)
        values = grouped(
            (one.path, one)
            for one in definitions
            if one.kind in NO_ARTIFACTS or one in self._records or self._is_plain_type(one)
        ).values()
        self._constants = grouped(
            (self._spell(one.path[-1]), one)
            for same in values
            if len(same) <= _MAX_ASSIGNMENTS
            for one in same
        )
        self._constant_digests: dict[Extent, str] = {}

    def parts(self, unit: Unit, extents: Sequence[Extent]) -> list[Watched]:
        """`extents` hold all of it, comments included."""
        main = unit.main
        if main.kind == kinds.FILE and not (self._language.is_known and self._tokens.unclosed is None):
            return [Watched("code", digest(_nested_lines(self._tokens.text)), extents)]
        parts = [Watched("code", digest([self._code(extent, main) for extent in extents]), extents)]
        if said := self._comments(extents, main):
            parts.append(Watched("comments", digest(said), extents))
        heads = {extent for one in unit.definitions for extent in (*one.context, *self._class_head(one))}
        if context := sorted(heads):
            parts.append(Watched("context", digest([self._code(one, main) for one in context]), context))
        if unit.parent >= FILE and (constants := self._used_constants(extents, main.path)):
            parts.append(
                Watched(
                    "constants",
                    digest(sorted(map(self._constant, constants))),
                    sorted({one.extent for one in constants}),
                )
            )
        return parts

    def shared_constants(self, file: str) -> list[Constant]:
        """Those of Ada's specifications. Elsewhere types and names like `MAX_SPEED`, as a local may have any name."""
        shared, owners = [], set()
        for name, same in (
            self._constants.items() if splitext(file)[1].lower() not in _PRIVATE_SUFFIXES else ()
        ):
            is_telling = self._language.ignores_case or _CONSTANT_NAME.fullmatch(name)
            for one in same:
                if one.kind == kinds.TYPE or (one.kind == VALUE and is_telling):
                    shared.append(Constant(name, self._constant(one), one.extent, one in self._records))
                elif self._is_member(one):
                    shared.append(Constant(f".{name}", self._constant(one), one.extent))
                    owners.add(self._spell(one.path[-2]))
        return shared + [Constant(f"{owner}.", "", (0, 0)) for owner in sorted(owners)]

    def _class_head(self, member: Definition) -> list[Extent]:
        """Of the class that it stands in, if that has a base or a decorator."""
        owner = self._types.get(member.path[:-1])
        # Rust's `impl` is context already, and Ada has no classes.
        if not owner or owner.is_declaration or self._language.ignores_case:
            return []
        if not owner.extent[0] <= member.extent[0] < owner.extent[1]:
            return []
        tokens, opener = self._tokens, ":" if self._language.is_indented else "{"
        name, stop = tokens.index_at(owner.name_extent[1]), tokens.index_at(member.extent[0])
        if (end := next(tokens.find(opener, name, stop), None)) is None:
            return []
        is_plain = not any(tokens.keys[name:end]) and tokens.text[owner.extent[0]] != "@"
        return [] if is_plain else [(owner.extent[0], tokens.end(end - 1))]

    def _is_member(self, definition: Definition) -> bool:
        return definition.kind in (FIELD, VALUE) and definition.path[:-1] in self._types

    def _is_plain_type(self, definition: Definition) -> bool:
        """An alias, a range or an enumeration."""
        if definition.kind != kinds.TYPE:
            return False
        keys = self._tokens.keys[self._tokens.within(definition.extent)]
        head = takewhile("{".__ne__, keys)
        return not self._language.is_indented and (_COMPOSITE.isdisjoint(keys) or "enum" in head)

    def _code(self, extent: Extent, definition: Definition | None = None) -> str:
        within = self._tokens.within(extent)
        keys = self._tokens.keys[within]
        if definition and definition.kind != kinds.FILE:
            self._hide_names(keys, within, definition)
        if keys and self._language.is_indented and keys[0].startswith("\n"):
            keys[0] = keys[0].partition("\0")[2]
        return "\0".join(filter(None, keys))

    def _hide_names(self, keys: list[str], within: slice, definition: Definition) -> None:
        """So that it has the same fingerprint after it or its class is renamed."""
        tokens = self._tokens
        own = tokens.within(definition.name_extent)
        owner = self._spell(definition.path[-2]) if len(definition.path) > 1 else None
        written = self._names[own]
        is_called = definition.kind in (kinds.FUNCTION, kinds.TEST) and not self._language.ignores_case
        name = written[-1] if written else None
        for index, value in enumerate(self._names[within], within.start):
            if value != name and value != owner:
                continue
            before = tokens.value(index - 1)
            is_other = before in (".", "->") and tokens.value(index - 2) not in ("self", "this")
            if value == owner and not is_other:
                stand_in = _OWNER_NAME
            elif own.start <= index < own.stop or (
                not is_other and (not is_called or tokens.value(index + 1) == "(")
            ):
                stand_in = _OWN_NAME
            else:
                continue
            key = keys[index - within.start]
            keys[index - within.start] = stand_in if is_string(value) else key.replace(value, stand_in)

    def _comments(self, extents: Sequence[Extent], definition: Definition) -> list[str]:
        said = " ".join(
            " ".join(self._remarks[start:end] for start, end in extents).replace(CODE, " ").split()
        )
        if not said:
            return []
        said = _YEARS.sub(r"\1 ", said) if definition.kind == kinds.FILE else said
        said = _RULE.sub("", said)
        name = definition.path[-1]
        # A plain word in a comment may not mean the name. In Ada, a box with the name heads a body.
        if name and name in said and (is_compound(name) or self._language.comments_follow):
            said = re.sub(rf"\b{re.escape(name)}\b", _OWN_NAME, said)
        return said.split()

    def _used_constants(self, extents: Sequence[Extent], path: tuple[str, ...]) -> set[Definition]:
        """Those of this file that it names, directly or through others, and does not hold."""
        used: set[Definition] = set()
        pending = list(extents) if self._constants else []
        for _ in range(_MAX_STEPS):
            stretches = [self._names[self._tokens.within(extent)] for extent in pending]
            named = {name for names in stretches for name in names}
            selected = {name for names in stretches for sign, name in pairwise(names) if sign in (".", "->")}
            found = {
                one
                for name in self._constants.keys() & named
                for one in self._constants[name]
                if one.path[:-1] == path[: len(one.path) - 1]
                or self._spell(one.path[-2]) in named
                or (name in selected and self._is_member(one))
                if one.path != path[: len(one.path)]
            }
            # Through the types of all its fields, nearly all code would depend on every record.
            pending = [one.extent for one in found - used if one not in self._records]
            used |= found
            if not pending:
                break
        return {one for one in used if not any(start <= one.extent[0] < end for start, end in extents)}

    def _constant(self, constant: Definition) -> str:
        if constant.extent not in self._constant_digests:
            self._constant_digests[constant.extent] = digest(
                [*map(self._code, (*constant.context, constant.extent)), *filter(None, [constant.signature])]
            )
        return self._constant_digests[constant.extent]


def _records(definitions: Sequence[Definition]) -> set[Definition]:
    """The types that have fields and no methods."""
    members = grouped((one.path[:-1], one) for one in definitions)
    found = set()
    for one in definitions:
        inside = members.get(one.path, ()) if one.kind == kinds.TYPE else ()
        held = {member.kind for member in inside if one.extent[0] <= member.extent[0] < one.extent[1]}
        if FIELD in held and held.isdisjoint((kinds.FUNCTION, kinds.TEST)):
            found.add(one)
    return found


def _nested_lines(text: str) -> Iterable[str]:
    """Each line with its depth, as both may have meaning."""
    levels = [0]
    for line in filter(str.strip, text.split("\n")):
        indent = len(line.expandtabs()) - len(line.expandtabs().lstrip())
        while levels[-1] > indent:
            levels.pop()
        if levels[-1] < indent:
            levels.append(indent)
        yield f"{len(levels)} {line.strip()}"
