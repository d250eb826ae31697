"""Which statements are artifacts, and their ids."""

from collections import Counter
from collections.abc import Sequence

from eltor.formats.sysml.file import REFERENCES, SOURCE, TARGET
from eltor.formats.sysml.keywords import ANNOTATIONS
from eltor.formats.sysml.resolving import SysmlNode

_NO_ELEMENTS = ANNOTATIONS | {"import", "expose", "alias", "metadata", "filter"}
_CONNECTIONS = frozenset({"connect", "connection", "interface", "flow", "message", "transition", "accept"})
_CLAIMS = frozenset({"satisfy", "verify"})


class Naming:
    """What a requirement holds, besides other requirements, is part of it and no element."""

    def __init__(self, nodes: Sequence[SysmlNode]) -> None:
        self.elements: dict[SysmlNode, str] = {}
        self.requirements: dict[SysmlNode, str] = {}
        self.qualified: dict[SysmlNode, str] = {}
        self.repeated: list[SysmlNode] = []
        """The requirements whose short name another in their file has too."""
        closed: set[SysmlNode] = set()
        taken: Counter[tuple[str, str]] = Counter()
        for node in nodes:
            owner = node.owner
            is_inside = owner in closed
            if is_inside or node.kind in _NO_ELEMENTS or node.kind in ("requirement", "requirement def"):
                closed.add(node)
            is_requirement = _is_requirement(node)
            name = _quoted(node.name) if node.name else f"({caption(node)})"
            if is_requirement or node.children or (node not in closed and _is_element(node)):
                id = f"{self.qualified[owner]}::{name}" if owner in self.qualified else name
                if is_requirement or (node not in closed and _is_element(node)):
                    taken[node.file.file, id] += 1
                    id += f"[{count}]" if (count := taken[node.file.file, id]) > 1 else ""
                    (self.requirements if is_requirement else self.elements)[node] = id
                self.qualified[node] = id
        short_names = Counter((node.file, node.statement.short_name) for node in self.requirements)
        for node in self.requirements:
            if short_name := node.statement.short_name:
                if short_names[node.file, short_name] == 1:
                    self.requirements[node] = short_name
                else:
                    self.repeated.append(node)

    def artifact(self, node: SysmlNode) -> SysmlNode | None:
        """The innermost that it is or lies in."""
        return next((one for one in node.upwards() if one in self.elements or one in self.requirements), None)

    def id(self, artifact: SysmlNode) -> str:
        return self.requirements.get(artifact) or self.elements[artifact]


def caption(node: SysmlNode) -> str:
    """For a statement without a name: its kind and ends, which an edit of its guard or body leaves alone."""
    statement = node.statement
    ends = [
        name
        for child in node.children
        if "end" in child.statement.prefixes
        for name in child.statement.named(REFERENCES)
    ]
    written = " to ".join(".".join(name.segments) for name in statement.named(SOURCE, TARGET) or ends)
    return f"{statement.kind or ' '.join(statement.prefixes[-1:])} {written}".strip()


def _is_requirement(node: SysmlNode) -> bool:
    """Not `requirement references other`, which only lists one."""
    if node.kind not in ("requirement", "requirement def") or not node.name:
        return False
    is_stated = any(child.kind == "doc" for child in node.children)
    return node.has_own_name or is_stated or not node.statement.named(REFERENCES)


def _is_element(node: SysmlNode) -> bool:
    if not _CLAIMS.isdisjoint(node.statement.prefixes):
        return False
    return bool(node.name) or (node.kind in _CONNECTIONS and caption(node) != node.kind)


def _quoted(name: str) -> str:
    return f"'{name}'" if "::" in name or name.startswith(("/", "(")) else name
