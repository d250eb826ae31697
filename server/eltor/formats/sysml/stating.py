"""The links that SysML v2 states: satisfy, verify, allocate, refinement and derivation."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from eltor.core.artifact import Part
from eltor.core.source import Span
from eltor.core.stated import Mention, StatedLink
from eltor.core.strings.wording import digest
from eltor.formats.positions import excerpt
from eltor.formats.sysml.file import BY, REDEFINES, REFERENCES, SOURCE, SPECIALISES, TARGET, TYPE, Name
from eltor.formats.sysml.naming import Naming
from eltor.formats.sysml.resolving import Resolver, SysmlNode, Unresolved

_ORIGINAL = frozenset({"#original", "originalRequirement", "originalRequirements"})
_DERIVED = frozenset({"#derive", "derivedRequirement", "derivedRequirements"})


class WrittenEnd(NamedTuple):
    """A name in the head of a node, or without a name the node itself."""

    node: SysmlNode
    name: Name | None = None


class SysmlLinks:
    """A link with an end in the standard library is left out. One with a missing end names it as written."""

    def __init__(
        self, resolver: Resolver, naming: Naming, span: Callable[[SysmlNode, int, int], Span]
    ) -> None:
        self._resolver = resolver
        self._naming = naming
        self._span = span

    def links(self) -> list[StatedLink]:
        links: dict[tuple[Mention, Mention, str], StatedLink] = {}
        for node in self._resolver.nodes:
            for upper, lower, type in self.relations(node):
                for link in self._links(upper, lower, type):
                    links.setdefault((link.upper, link.lower, type), link._replace(values=self._values(node)))
        return list(links.values())

    def _values(self, relation: SysmlNode) -> tuple[Part, ...]:
        """Its body without its ends. That of a requirement is watched with the requirement."""
        body = [] if relation in self._naming.requirements else relation.children
        members = [one for one in body if "end" not in one.statement.prefixes]
        texts = (excerpt(one.file.text, one.statement.start, one.statement.end) for one in members)
        inside = (inner.statement for one in members for inner in one.downwards())
        whole = digest(sorted(f"{one.name} {one.head_digest}" for one in inside))
        return (Part("contents", "\n".join(texts), whole, is_source=True),) if members else ()

    def relations(self, node: SysmlNode) -> Iterator[tuple[WrittenEnd, WrittenEnd, str]]:
        """The upper end, the lower end and the type of each that it states."""
        statement = node.statement
        if "satisfy" in statement.prefixes and "not" not in statement.prefixes:
            subjects = [WrittenEnd(node, name) for name in statement.named(BY)] or [
                WrittenEnd(node.owner or node)
            ]
            yield from ((upper, subjects[0], "satisfy") for upper in self._claimed(node))
        elif "verify" in statement.prefixes:
            owners = (
                one for one in node.upwards() if one is not node and "objective" not in one.statement.prefixes
            )
            case = WrittenEnd(next(owners))
            yield from ((upper, case, "verifies") for upper in self._claimed(node))
        elif node.kind in ("allocate", "allocation"):
            ends = [end for end, _ in self._ends(node)]
            yield from ((ends[0], end, "allocate") for end in ends[1:])
        elif node.kind == "dependency" and self._is_marked(node, "refinement"):
            for supplier in statement.named(TARGET):
                yield from (
                    (WrittenEnd(node, supplier), WrittenEnd(node, one), "refines")
                    for one in statement.named(SOURCE)
                )
        elif node.kind in ("connect", "connection", "connection def"):
            yield from self._derivations(node)

    def _claimed(self, node: SysmlNode) -> list[WrittenEnd]:
        """The requirement after `satisfy` or `verify`, which may be declared on the spot."""
        statement = node.statement
        if node in self._naming.requirements:
            return [WrittenEnd(node)]
        names = statement.named(REFERENCES) or statement.named(TYPE, SPECIALISES, REDEFINES)
        return [WrittenEnd(node, name) for name in names]

    def _is_marked(self, node: SysmlNode, keyword: str) -> bool:
        """With `#keyword`, or with the library's type or metadata of that name."""
        marks = [node, *(child for child in node.children if child.kind == "metadata")]
        types = {
            name.segments[-1].lower() for one in marks for name in one.statement.named(TYPE, SPECIALISES)
        }
        return f"#{keyword}" in node.statement.prefixes or not types.isdisjoint(
            {keyword, f"{keyword}s", f"{keyword}metadata"}
        )

    def _ends(self, node: SysmlNode) -> list[tuple[WrittenEnd, SysmlNode | None]]:
        """Each, with the `end` statement that declares it."""
        declared = next(filter(None, map(_end_statements, self._resolver.ancestry(node))), [])
        if names := node.statement.named(SOURCE, TARGET):
            by_name = {end.name: end for end in declared}
            by_place = dict(enumerate(declared))
            return [
                (WrittenEnd(node, name), by_name.get(name.label) or by_place.get(at))
                for at, name in enumerate(names)
            ]
        role = TYPE if node.kind.endswith("def") else REFERENCES
        return [
            (WrittenEnd(end, name), end)
            for end in _end_statements(node)
            for name in end.statement.named(role)
        ]

    def _derivations(self, node: SysmlNode) -> Iterator[tuple[WrittenEnd, WrittenEnd, str]]:
        is_derivation = any(self._is_marked(one, "derivation") for one in self._resolver.ancestry(node))
        ends = self._ends(node) if is_derivation else []
        marked = [
            (end, self._marks(declared) | {end.name.label if end.name else ""}) for end, declared in ends
        ]
        originals = [end for end, marks in marked if marks & _ORIGINAL]
        originals = originals or [end for end, marks in marked if not marks & _DERIVED][:1]
        for original in originals:
            yield from ((original, end, "derives") for end, _ in ends if end not in originals)

    def _marks(self, end: SysmlNode | None) -> set[str]:
        statements = [one.statement for one in self._resolver.ancestry(end)] if end else []
        ends = [one for one in statements if "end" in one.prefixes]
        redefined = (name.segments[-1] for one in ends for name in one.named(REDEFINES, SPECIALISES))
        return {*redefined, *(word for one in ends for word in (*one.prefixes, one.name))}

    def _links(self, upper: WrittenEnd, lower: WrittenEnd, type: str) -> Iterator[StatedLink]:
        above, below = self._target(upper), self._target(lower)
        if (
            above is Unresolved.IN_LIBRARY
            or below is Unresolved.IN_LIBRARY
            or (above is below and isinstance(above, SysmlNode))
        ):
            return
        shown = lower if below is Unresolved.MISSING and lower.name else upper
        statement = shown.node.statement
        start, end = shown.name[2:4] if shown.name else (statement.name_start, statement.name_end)
        file, span = shown.node.file.file, self._span(shown.node, start, end)
        yield StatedLink(self._mention(upper, above), self._mention(lower, below), type, file, span)
        if isinstance(above, SysmlNode) and type in ("satisfy", "allocate", "verifies"):
            for definition in self._stood_for(above):
                yield StatedLink(
                    self._mention(upper, definition), self._mention(lower, below), type, file, span
                )

    def _stood_for(self, usage: SysmlNode) -> Iterator[SysmlNode]:
        """A requirement usage with neither an id nor a text stands for the nearest general that has one."""
        if usage.kind != "requirement" or _has_identity(usage):
            return
        for general in self._resolver.ancestry(usage)[1:]:
            if general in self._naming.requirements:
                yield general
                if _has_identity(general) or general.kind != "requirement":
                    return

    def _target(self, end: WrittenEnd) -> SysmlNode | Unresolved:
        found = self._resolver.resolve(end.node, end.name) if end.name else end.node
        if isinstance(found, Unresolved):
            return found
        # `require other;` in a group is only a mention of the other.
        for one in self._resolver.ancestry(found):
            if one in self._naming.elements or one in self._naming.requirements:
                return one
            if one.has_own_name:
                break
        return self._naming.artifact(found) or Unresolved.MISSING

    def _mention(self, end: WrittenEnd, target: SysmlNode | Unresolved) -> Mention:
        if isinstance(target, SysmlNode):
            return Mention(self._naming.id(target), target.file.file)
        # It may be the id of a requirement in a document.
        return Mention("::".join(end.name.segments)) if end.name else Mention("", end.node.file.file)


def _end_statements(node: SysmlNode) -> list[SysmlNode]:
    return [child for child in node.children if "end" in child.statement.prefixes]


def _has_identity(requirement: SysmlNode) -> bool:
    return bool(requirement.statement.short_name) or any(
        child.kind == "doc" for child in requirement.children
    )
