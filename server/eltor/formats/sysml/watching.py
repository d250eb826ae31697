"""The fingerprints of elements and requirements. Link files hold them, so a change here turns links suspect."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from eltor.core.artifact import Part
from eltor.core.grouping import grouped
from eltor.formats.code.tokens import digest
from eltor.formats.positions import excerpt
from eltor.formats.sysml.file import ABOUT, REFERENCES, SOURCE, TARGET, USES, Name
from eltor.formats.sysml.keywords import CONTROL, POSITIONAL
from eltor.formats.sysml.naming import Naming
from eltor.formats.sysml.resolving import Resolver, SysmlNode

_PART_NAMES = ("declaration", "documentation", "contents", "inherited", "constants", "relations")
# Their usages are made with arguments in the order of the members, or are compared by it.
_ORDERED_KINDS = frozenset({"attribute def", "item def", "enum def"})
_NO_SOURCES = frozenset({"doc", "comment", "metadata", "transition", "accept", "if", "else"})


class SysmlWatcher:
    """Works out the parts of an artifact when they are asked for."""

    def __init__(self, resolver: Resolver, naming: Naming) -> None:
        self._resolver = resolver
        self._naming = naming
        self._digests: dict[SysmlNode, str] = {}

    def parts(self, node: SysmlNode) -> tuple[Part, ...]:
        statement = node.statement
        head = excerpt(node.file.text, statement.start, statement.head_end)
        docs = [child for child in node.children if child.kind == "doc"]
        values = valued_attributes(node)
        rest = [
            child for child in node.children if child.kind != "doc" and values.get(child.name) is not child
        ]
        order = [child.name for child in node.children] if node.kind in _ORDERED_KINDS else []
        alias = "" if self._naming.requirements.get(node) == statement.short_name else statement.short_name
        parts = [Part("declaration", head, digest([alias, self._head(node)]), is_source=True)]
        parts += self._part("documentation", docs, map(self._digest, docs))
        for name, attribute in values.items():
            parts += self._part(name, [attribute], [self._digest(attribute)])
        parts += self._part("contents", rest, [*self._members(node, rest), *order])
        generals = [one for one in self._resolver.ancestry(node)[1:] if one not in node.upwards()]
        parts += self._part("inherited", generals, sorted(map(self._digest, generals)))
        constants = self._constants([node, *generals])
        parts += self._part("constants", constants, sorted(map(self._digest, constants)))
        relations = self._annotations.get(node, [])
        if node not in self._naming.requirements:
            relations = relations + self._connections.get(node, [])
        outside = [
            (one, source) for one, source in dict.fromkeys(relations) if node not in one.upwards() or source
        ]
        facts = sorted(f"{source} {self._relation(one)}" for one, source in outside)
        return (*parts, *self._part("relations", [one for one, _ in outside], facts))

    def _constants(self, nodes: Sequence[SysmlNode]) -> list[SysmlNode]:
        """The values outside these nodes that their expressions name, directly or through others."""
        pending = [inner for node in nodes for inner in node.downwards()]
        seen, found = set(pending), []
        for user in pending:
            for name in user.statement.named(USES):
                used = self._resolver.resolve(user, name)
                if isinstance(used, SysmlNode) and used.statement.value and used not in seen:
                    seen.add(used)
                    found.append(used)
                    pending.append(used)
        return found

    def _part(self, name: str, nodes: Sequence[SysmlNode], facts: Iterable[str]) -> list[Part]:
        if not nodes:
            return []
        text = "\n".join(excerpt(node.file.text, node.statement.start, node.statement.end) for node in nodes)
        return [Part(name, text, digest(facts), is_source=True)]

    def _digest(self, node: SysmlNode) -> str:
        if node not in self._digests:
            names = node.statement.name, node.statement.short_name
            self._digests[node] = digest([*names, self._head(node), *self._members(node, node.children)])
        return self._digests[node]

    def _relation(self, node: SysmlNode) -> str:
        """Of `then action next { ... }`, only the succession is a relation."""
        return node.name if node.name and "then" in node.statement.prefixes else self._digest(node)

    def _head(self, node: SysmlNode) -> str:
        """With what its names mean, which an import elsewhere can change."""
        return digest(
            [node.statement.head_digest, *(self._meaning(node, name) for name in node.statement.names)]
        )

    def _meaning(self, node: SysmlNode, name: Name) -> str:
        """The way to it from the container that both share, so that renaming that container changes nothing."""
        target = self._resolver.resolve(node, name)
        if not isinstance(target, SysmlNode):
            return ""
        shared = set(node.upwards())
        return "::".join(one.name for one in target.upwards() if one not in shared and one.owner)

    def _members(self, node: SysmlNode, members: Sequence[SysmlNode]) -> list[str]:
        """In their order where that has meaning."""
        if node.kind in _ORDERED_KINDS or any(_follows(member) for member in members):
            return list(map(self._digest, members))
        ordered = [self._digest(member) for member in members if _is_positional(member)]
        return ordered + sorted(self._digest(member) for member in members if not _is_positional(member))

    @cached_property
    def _annotations(self) -> dict[SysmlNode, list[tuple[SysmlNode, str]]]:
        """The comments and metadata about each node."""
        return grouped(
            (target, (node, ""))
            for node in self._resolver.nodes
            for name in node.statement.named(ABOUT)
            if isinstance(target := self._resolver.resolve(node, name), SysmlNode)
        )

    @cached_property
    def _connections(self) -> dict[SysmlNode, list[tuple[SysmlNode, str]]]:
        """What each node is an end of, with the name of the source where only the order gives it."""
        return grouped(pair for node in self._resolver.nodes for pair in self._ends(node))

    def _ends(self, node: SysmlNode) -> Iterator[tuple[SysmlNode, tuple[SysmlNode, str]]]:
        statement = node.statement
        is_end = "end" in statement.prefixes and node.owner is not None
        relation = node.owner if is_end and node.owner else node
        for name in statement.named(REFERENCES) if is_end else statement.named(SOURCE, TARGET):
            yield from (
                (end, (relation, "")) for end in self._resolver.path(node, name) if isinstance(end, SysmlNode)
            )
        source = None
        for before, member in pairwise(node.children):
            if before.kind not in _NO_SOURCES and (before.kind or "then" not in before.statement.prefixes):
                source = before
            if source and _follows(member):
                targets = (self._resolver.resolve(member, name) for name in member.statement.named(TARGET))
                yield source, (member, "")
                yield from (
                    (end, (member, source.name)) for end in (member, *targets) if isinstance(end, SysmlNode)
                )


def valued_attributes(node: SysmlNode) -> dict[str, SysmlNode]:
    """Each is a part of its own, so that `unwatched` can name it."""
    names = Counter(child.name for child in node.children)
    return {
        child.name: child
        for child in node.children
        if child.kind in ("attribute", "") and child.statement.value and not _is_positional(child)
        if child.name and names[child.name] == 1 and child.name not in _PART_NAMES
    }


def _follows(node: SysmlNode) -> bool:
    """Whether it starts from the statement before it, as `then next;` does."""
    statement = node.statement
    is_transition = node.kind in CONTROL or node.kind == "transition"
    return "then" in statement.prefixes or (
        is_transition and bool(statement.named(TARGET)) and not statement.named(SOURCE)
    )


def _is_positional(node: SysmlNode) -> bool:
    statement = node.statement
    is_step = node.kind in CONTROL or node.kind in ("doc", "comment", "first")
    return is_step or not POSITIONAL.isdisjoint(statement.prefixes)
