"""Files of SysML v2 joined into one graph, with their requirements and stated links."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from eltor.core.artifact import REQUIREMENT, Artifact, Part
from eltor.core.model import NO_PARENT, ModelGraph, Reference
from eltor.core.source import Code, Problem, Span
from eltor.formats.code.references import LazyReferences
from eltor.formats.documents import says_shall
from eltor.formats.documents.common.attributes import judged
from eltor.formats.positions import LineIndex
from eltor.formats.reader import Contents
from eltor.formats.sysml.file import ABOUT, SysmlFile
from eltor.formats.sysml.keywords import POSITIONAL
from eltor.formats.sysml.naming import Naming, caption
from eltor.formats.sysml.resolving import Resolver, SysmlNode
from eltor.formats.sysml.stating import SysmlLinks
from eltor.formats.sysml.watching import SysmlWatcher, valued_attributes

_COMMENTS = ("doc", "comment")


@dataclass(frozen=True, eq=False, kw_only=True)
class SysmlContents(Contents):
    """The elements, requirements and stated links of some files."""

    nodes: Sequence[SysmlNode]
    """Of each element of the graph."""
    watcher: SysmlWatcher

    def parts(self, index: int, unwatched: Collection[str] = ()) -> tuple[Part, ...]:
        return self.watcher.parts(self.nodes[index])


class Joining:
    """One pass over all the files."""

    def __init__(self, files: Sequence[SysmlFile]) -> None:
        self._files = files
        self._resolver = Resolver(files)
        self._naming = Naming(self._resolver.nodes)
        self._watcher = SysmlWatcher(self._resolver, self._naming)
        self._index_of = {node: index for index, node in enumerate(self._naming.elements)}
        self._positions = cache(lambda file: LineIndex(file.text))

    def contents(self) -> SysmlContents:
        nodes = list(self._index_of)
        graph = ModelGraph(
            list(map(self._element, nodes)),
            [self._element_above(node.owner) for node in nodes],
            LazyReferences(self._references),
            [index for index, node in enumerate(nodes) if _is_linkable(node)],
        )
        return SysmlContents(
            graph,
            [*(problem for file in self._files for problem in file.problems), *self._findings()],
            list(map(self._requirement, self._naming.requirements)),
            SysmlLinks(self._resolver, self._naming, self._span).links(),
            nodes=nodes,
            watcher=self._watcher,
        )

    def _span(self, node: SysmlNode, start: int, end: int) -> Span:
        return self._positions(node.file).span(start, end)

    def _element_above(self, node: SysmlNode | None) -> int:
        while node and node not in self._index_of:
            node = node.owner
        return self._index_of[node] if node else NO_PARENT

    def _element(self, node: SysmlNode) -> Artifact:
        statement = node.statement
        keywords = [
            word for word in statement.prefixes if word not in ("then", "public", "private", "protected")
        ]
        attributes = {
            "short name": statement.short_name,
            "keywords": " ".join(keywords),
            "value": statement.value,
        }
        return Artifact(
            node.file.file,
            self._naming.id(node),
            statement.kind or (keywords[-1].lstrip("#") if keywords else "ref"),
            node.name,
            _documentation(node),
            tuple(item for item in attributes.items() if item[1]),
            span=self._span(node, statement.start, statement.end),
            id_span=self._span(node, statement.name_start, statement.name_end),
            caption="" if node.name else caption(node),
        )

    def _requirement(self, node: SysmlNode) -> Artifact:
        requirements = self._naming.requirements
        owners = [owner for owner in node.upwards() if owner is not node and owner.name]
        ancestry = self._resolver.ancestry(node)
        holders = (node, *(child for child in node.children if child.kind == "metadata"))
        attributes = tuple(
            (name, attribute.statement.value.strip('"'))
            for holder in holders
            for name, attribute in valued_attributes(holder).items()
        )
        values = ((name, value.rpartition("::")[2].strip("' ")) for name, value in attributes)
        return self._element(node)._replace(
            kind=REQUIREMENT,
            text=next(filter(None, map(_documentation, ancestry)), "") or _constraints(ancestry),
            attributes=attributes,
            headings=tuple(owner.name for owner in reversed(owners) if owner not in requirements),
            parent=next((requirements[owner] for owner in owners if owner in requirements), None),
            parts=self._watcher.parts(node),
            retired=next((value for name, value in values if judged(name, value)[1]), ""),
        )

    def _references(self) -> Iterator[Reference]:
        for node in self._resolver.nodes:
            source = self._element_above(node)
            for name in node.statement.names if source != NO_PARENT and node.kind != "import" else ():
                target = self._resolver.resolve(node, name)
                if isinstance(target, SysmlNode) and self._index_of.get(target, source) != source:
                    yield Reference(source, name.role, self._index_of[target])

    def _findings(self) -> Iterator[Problem]:
        for node in self._naming.repeated:
            statement = node.statement
            message = f"another requirement in this file has the id {statement.short_name} too"
            span = self._span(node, statement.name_start, statement.name_end)
            yield Problem(Code.DUPLICATE_ID, node.file.file, message, span, self._naming.qualified[node])
        for node in self._resolver.nodes:
            statement = node.statement
            if node.kind in _COMMENTS and says_shall(statement.value):
                about = (self._resolver.resolve(node, name) for name in statement.named(ABOUT))
                if not any(one in self._naming.requirements for one in (*node.upwards(), *about)):
                    span = self._span(node, statement.start, statement.end)
                    message = 'this comment says "shall" but is in no named requirement'
                    yield Problem(Code.STRAY, node.file.file, message, span, statement.value)


def _documentation(node: SysmlNode) -> str:
    """Without a `doc`, the comments in its body."""
    comments = [child.statement for child in node.children if child.kind in _COMMENTS]
    said = [one for one in comments if one.kind == "doc"] or [one for one in comments if not one.names]
    return "\n\n".join(one.value for one in said).strip()


def _constraints(ancestry: Sequence[SysmlNode]) -> str:
    required = (
        child for node in ancestry for child in node.children if "require" in child.statement.prefixes
    )
    expressions = (inner.statement for one in required for inner in one.children if not inner.kind)
    return "\n".join(one.value for one in expressions)


def _is_linkable(node: SysmlNode) -> bool:
    is_minor = not POSITIONAL.isdisjoint(node.statement.prefixes) or "objective" in node.statement.prefixes
    return not is_minor and node.kind not in ("package", "metadata def", "allocation", "dependency")
