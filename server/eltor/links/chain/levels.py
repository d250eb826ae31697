"""Which level each artifact is in, and which levels it needs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import repeat

from eltor.core.artifact import Artifact
from eltor.core.end import CODE, REQUIREMENTS, End, Ref
from eltor.core.grouping import grouped
from eltor.core.level import USUAL_LEVELS, Hop, Level
from eltor.core.link import DERIVES, REFINES, VERIFIES, realises
from eltor.core.record import DEFAULT_TYPE
from eltor.core.source import EltorError
from eltor.formats.code import kinds
from eltor.formats.code.origin import is_test_path
from eltor.links.ends.catalogue import Catalogue
from eltor.links.ends.naming import item_type

LevelsByFile = Mapping[str, Mapping[str, int]]
"""For each file, the levels that name it, each with the number of files that its narrowest glob matches."""
Asked = Mapping[str, frozenset[str]]
"""The levels that an artifact needs, each with the types of OpenFastTrace item that it needs there."""

_OF_TESTS = re.compile(r"(?i)test|verif|valid|prüf")


class Levels:
    """For one snapshot."""

    def __init__(self, declared: Sequence[Level], by_file: LevelsByFile, artifacts: Catalogue) -> None:
        """`declared` has each level before those that it needs."""
        self.are_declared = bool(declared)
        self._levels = {level.name: level for level in declared or USUAL_LEVELS}
        self.names: Sequence[str] = tuple(self._levels)
        """From the top down."""
        self._by_file, self._artifacts = by_file, artifacts
        self._usual: dict[str, Asked] = {
            name: dict.fromkeys(level.needs, frozenset()) for name, level in self._levels.items()
        }
        self._of_files: dict[tuple[str, bool], str] = {}
        self._members: dict[str, dict[str, list[Ref]]] = {}

    def __getitem__(self, name: str) -> Level:
        return self._levels[name]

    @cached_property
    def hops(self) -> Sequence[Hop]:
        """Those of the settings, then those that only single requirements ask for."""
        hops = [Hop(level.name, need) for level in self._levels.values() for need in level.needs]
        hops += [Hop(self.of(ref), need) for ref, asked in self.own_needs.items() for need in asked]
        return sorted(dict.fromkeys(hops), key=lambda hop: self.names.index(hop.upper))

    def named(self, names: Sequence[str]) -> Sequence[str]:
        """These names, or all if there are none. Raises `EltorError` for one that is no level."""
        if unknown := [name for name in names if name not in self._levels]:
            raise EltorError(f"there is no level {unknown[0]}; the levels are {', '.join(self.names)}")
        return names or self.names

    def of(self, ref: Ref) -> str:
        """Empty if it is in none."""
        if not self.are_declared:
            return self.names[ref.group != REQUIREMENTS]
        if ref.group == REQUIREMENTS:
            return self._of_requirements[ref.number]
        artifact = self._artifacts[ref]
        return self._of_file(ref.group, artifact.file, ref.group == CODE and is_test(artifact))

    def of_end(self, end: End) -> str:
        """The level that a stored end would be in, if it were still there."""
        if not self.are_declared:
            return self.names[end.group != REQUIREMENTS]
        file = (
            self._artifacts.index(end.group).names.on_disk(end.file)
            if end.group in self._artifacts.groups
            else ""
        )
        if end.group == REQUIREMENTS:
            return self._of_requirement(end.id, self._narrowest_first(file))
        return self._of_file(end.group, file, end.kind == kinds.TEST)

    def members(self, level: str, group: str = "") -> Sequence[Ref]:
        """Its requirements that are not retired, its linkable elements, and its files, types, functions and tests."""
        if not group:
            return [ref for group in self._artifacts.groups for ref in self.members(level, group)]
        if group not in self._members:
            # A group of elements outlasts each decision, and each keystroke in a document.
            holder, rules = self._artifacts.groups[group], (self._levels, self._by_file)
            if (known := holder.members) is None or known[0] != rules:
                known = holder.members = rules, self._by_level(group)
            self._members[group] = known[1]
        return self._members[group].get(level, ())

    def subjects(self, level: str) -> Sequence[Ref]:
        """The members that have its needs: its requirements, or if it has none, its elements and source files."""
        return self.members(level, REQUIREMENTS) or [
            ref for ref in self.members(level) if ref.group != CODE or not self._artifacts[ref].id
        ]

    def subject_of(self, ref: Ref) -> Ref:
        """Whose needs a link below this artifact meets."""
        outer = self._artifacts.index(CODE).graph.ancestors(ref.number) if ref.group == CODE else ()
        return Ref(CODE, outer[-1]) if outer else ref

    def needs(self, ref: Ref) -> tuple[str, ...]:
        return tuple(self.asked(ref))

    def asked(self, ref: Ref) -> Asked:
        if ref.group != REQUIREMENTS:
            return self._usual[self.of(ref)] if ref in self._other_subjects else {}
        if self._artifacts[ref].retired:
            return {}
        return self.own_needs.get(ref, self._usual.get(self.of(ref), {}))

    @cached_property
    def own_needs(self) -> Mapping[Ref, Asked]:
        """OpenFastTrace's items say what they need. In a level that has such, one without `Needs` needs nothing."""
        requirements = self._artifacts.requirements.artifacts if self.are_declared else ()
        items = {
            Ref(REQUIREMENTS, at): re.findall(r"\w+", dict(item.attributes).get("Needs", ""))
            for at, item in enumerate(requirements)
            if item_type(item.id) and self._of_requirements[at] and not item.retired
        }
        asking = {self.of(ref) for ref, words in items.items() if words}
        holders = {item_type(self._artifacts[ref].id): self.of(ref) for ref in reversed(items)}
        return {
            ref: {
                level: frozenset(types)
                for level, types in grouped(
                    (holders.get(word) or self._level_named(word, self.of(ref)), word) for word in words
                ).items()
            }
            for ref, words in items.items()
            if self.of(ref) in asking
        }

    def is_of_tests(self, level: str) -> bool:
        return level in self._of_tests

    def is_above(self, upper: str, lower: str) -> bool:
        """Whether one level needs the other, directly or through more."""
        return lower in self._below.get(upper, ())

    def may_link(self, upper: Ref, lower: Ref) -> bool:
        """A link may skip levels or stay within one, but not point up."""
        if not self.are_declared:
            return upper.group == REQUIREMENTS != lower.group
        return upper != lower and not self.is_above(self.of(lower), self.of(upper))

    def usual_type(self, lower: Ref) -> str:
        level = self._levels.get(self.of(lower))
        if level and level.types:
            return level.types[0]
        if level and self.is_of_tests(level.name):
            return VERIFIES
        return DERIVES if lower.group == REQUIREMENTS else DEFAULT_TYPE

    def counts(self, lower: Ref, type: str) -> bool:
        """Whether a link of this type to this artifact is what a need for its level asks for."""
        if not self.are_declared:
            return realises(type)
        level = self._levels.get(self.of(lower))
        if level and level.types:
            return type in level.types
        if level and self.is_of_tests(level.name):
            return True
        return realises(type) or (lower.group == REQUIREMENTS and type in (DERIVES, REFINES))

    def _by_level(self, group: str) -> dict[str, list[Ref]]:
        index = self._artifacts.index(group)
        numbers: Iterable[int] = index.graph.linkable
        if group == REQUIREMENTS:
            numbers = (at for at, requirement in enumerate(index.artifacts) if not requirement.retired)
        refs = list(map(tuple.__new__, repeat(Ref), zip(repeat(group), numbers)))
        if not self.are_declared:
            return {self.names[group != REQUIREMENTS]: refs}
        return grouped(zip(map(self.of, refs), refs, strict=True))

    def _level_named(self, word: str, upper: str) -> str:
        """Where an item of this type would be. The word itself, if there is no such level."""
        if word in self._levels:
            return word
        fitting = (
            name
            for name in (*self[upper].needs, *self.names)
            if name in self._of_code_files and self.is_of_tests(name) == word.endswith("test")
        )
        return next(fitting, word)

    def _narrowest_first(self, file: str) -> list[str]:
        named = self._by_file.get(file, {})
        return sorted(named, key=lambda name: (not self[name].ids, named[name], self.names.index(name)))

    def _ties(self, file: str, names: Sequence[str]) -> list[str]:
        """Those of the levels whose glob is the narrowest."""
        return [name for name in names if self._by_file[file][name] == self._by_file[file][names[0]]]

    def _of_requirement(self, id: str, names: Sequence[str]) -> str:
        for name in names:
            ids = self._levels[name].ids
            if not ids or any(fnmatchcase(id, pattern) for pattern in ids):
                return name
        return ""

    def _of_file(self, group: str, file: str, is_test: bool) -> str:
        if (file, is_test) not in self._of_files:
            self._of_files[file, is_test] = (
                self._of_code(file, is_test) if group == CODE else self._of_model(file)
            )
        return self._of_files[file, is_test]

    def _of_model(self, file: str) -> str:
        """Where two levels name a model, its requirements are in one and its elements in the other."""
        names = [name for name in self._narrowest_first(file) if not self[name].ids]
        numbers = self._artifacts.requirements.names.with_file.get(file, ())
        taken = {self._of_requirements[at] for at in numbers}
        names = [name for name in names if name not in taken] or names
        return self._ties(file, names)[-1] if names else ""

    def _of_code(self, file: str, is_test: bool) -> str:
        """A test among other code, as in Rust, is in the level of tests."""
        names = self._narrowest_first(file)
        others = [name for name in self.names if name in self._of_code_files] if is_test else []
        fitting = [name for name in (*names, *others) if self.is_of_tests(name)]
        if fitting and (is_test or is_test_path(file)):
            return fitting[0]
        return min(self._ties(file, names), key=self.is_of_tests, default="")

    @cached_property
    def _of_requirements(self) -> list[str]:
        names = {file: self._narrowest_first(file) for file in self._artifacts.requirements.names.with_file}
        return [self._of_requirement(r.id, names[r.file]) for r in self._artifacts.requirements.artifacts]

    @cached_property
    def _other_subjects(self) -> set[Ref]:
        needing = (name for name in self.names if self[name].needs and self.are_declared)
        return {
            ref for name in needing if not self.members(name, REQUIREMENTS) for ref in self.subjects(name)
        }

    @cached_property
    def _of_code_files(self) -> set[str]:
        code = self._artifacts.index(CODE)
        return {
            name for file, names in self._by_file.items() if code.names.in_file(file, "") for name in names
        }

    @cached_property
    def _of_tests(self) -> set[str]:
        files = grouped((name, file) for file, names in self._by_file.items() for name in names)
        return {
            name
            for name, level in self._levels.items()
            if (
                VERIFIES in level.types
                if level.types
                else _OF_TESTS.search(name) or (name in files and all(map(is_test_path, files[name])))
            )
        }

    @cached_property
    def _below(self) -> Mapping[str, set[str]]:
        below: dict[str, set[str]] = {}
        for level in reversed(self._levels.values()):
            below[level.name] = {lower for need in level.needs for lower in (need, *below[need])}
        return below


def is_test(code: Artifact) -> bool:
    """Whether it is a test, or in Rust's module of tests."""
    return code.kind == kinds.TEST or (code.file.endswith(".rs") and code.id.partition(".")[0] == "tests")
