"""The statements of all files as one tree, and what each name in them means."""

from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import chain
from posixpath import commonpath

from eltor.core.grouping import grouped
from eltor.formats.sysml.file import GENERALS, REDEFINES, REFERENCES, Name, SysmlFile, SysmlStatement
from eltor.formats.sysml.keywords import IMPLICIT_MEMBERS, is_library_name

_IMPORTS = ("import", "expose")
_MAX_IMPORT_ROUNDS = 20
_MAX_DEPTH = 60


class Unresolved(Enum):
    """Why a name gives no node."""

    MISSING = "missing"
    IN_LIBRARY = "in the standard library"


class SysmlNode:
    """A statement with its place in the tree. Each file has a root of no kind."""

    __slots__ = ("children", "file", "imports", "members", "name", "owner", "statement")

    def __init__(self, file: SysmlFile, statement: SysmlStatement, owner: "SysmlNode | None") -> None:
        self.file = file
        self.statement = statement
        self.owner = owner
        self.children: list[SysmlNode] = []
        self.imports: list[SysmlNode] = []
        self.members: dict[str, SysmlNode] = {}
        self.name = statement.name or statement.short_name
        """Without one of its own, that of what it redefines or refers to."""
        if not self.name and statement.kind not in _IMPORTS and "satisfy" not in statement.prefixes:
            borrowed = statement.named(REFERENCES) or statement.named(REDEFINES)
            self.name = borrowed[0].segments[-1] if borrowed else ""

    @property
    def kind(self) -> str:
        return self.statement.kind

    @property
    def has_own_name(self) -> bool:
        return bool(self.statement.name or self.statement.short_name)

    def upwards(self) -> Iterator["SysmlNode"]:
        """Itself first, and its file's root last."""
        node: SysmlNode | None = self
        while node:
            yield node
            node = node.owner

    def downwards(self) -> list["SysmlNode"]:
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return nodes


class Resolver:
    """Follows the scoping of KerML: own members, inherited ones, imports, then the owner's."""

    def __init__(self, files: Sequence[SysmlFile]) -> None:
        self.nodes: list[SysmlNode] = []
        """In the order of the files and of their text, without the roots."""
        roots = list(map(self._plant, files))
        self._tops = grouped(member for root in roots for member in root.members.items())
        self._imported: dict[SysmlNode, SysmlNode | Unresolved] = {}
        self._generals: dict[SysmlNode, list[SysmlNode | Unresolved]] = {}
        self._below: dict[SysmlNode, dict[str, SysmlNode]] = {}
        self._depth = 0
        self._holders = grouped((name, node) for node in self.nodes for name in node.members)
        self._wildcards: dict[SysmlNode, dict[SysmlNode | Unresolved | None, SysmlNode]] = {}
        # An import may name what another one brings in.
        imports = [node for node in self.nodes if node.kind in _IMPORTS and node.statement.names]
        self._imported_names = {
            node.statement.names[0].segments[-1] for node in imports if node.statement.value != "::*"
        }
        for _ in range(_MAX_IMPORT_ROUNDS):
            before = self._imported.copy()
            for node in imports:
                self._imported[node] = self.resolve(node, node.statement.names[0])
            self._generals.clear()
            self._wildcards.clear()
            if before == self._imported:
                break

    def resolve(self, node: SysmlNode, name: Name) -> SysmlNode | Unresolved:
        """What a name in `node`'s head means."""
        return self.path(node, name)[-1]

    def path(self, node: SysmlNode, name: Name) -> list[SysmlNode | Unresolved]:
        """What each segment means, up to the first that is not found."""
        path = [self._first_segment(node, name)]
        for segment in name.segments[1:]:
            if isinstance(last := path[-1], Unresolved):
                break
            found = self._member(last, segment, set(), is_inside=True)
            is_inherited = segment in IMPLICIT_MEMBERS or (not found and self._extends_library(last))
            path.append(found or (Unresolved.IN_LIBRARY if is_inherited else Unresolved.MISSING))
        return path

    def generals(self, node: SysmlNode) -> list[SysmlNode]:
        """Its types and what it specialises, redefines or refers to."""
        return [general for general in self._all_generals(node) if isinstance(general, SysmlNode)]

    def ancestry(self, node: SysmlNode) -> list[SysmlNode]:
        """Itself and its generals, transitively, nearest first."""
        found = {node}
        pending = [node]
        for one in pending:
            for general in self.generals(one):
                if general not in found:
                    found.add(general)
                    pending.append(general)
        return pending

    def _plant(self, file: SysmlFile) -> SysmlNode:
        root = SysmlNode(file, SysmlStatement(-1, ""), None)
        offset = len(self.nodes)
        for statement in file.statements:
            owner = self.nodes[offset + statement.parent] if statement.parent >= 0 else root
            node = SysmlNode(file, statement, owner)
            self.nodes.append(node)
            owner.children.append(node)
            if statement.kind in _IMPORTS:
                owner.imports.append(node)
            for name in filter(None, (node.name, statement.short_name)):
                if name not in owner.members or (node.has_own_name and not owner.members[name].has_own_name):
                    owner.members[name] = node
        return root

    def _all_generals(self, node: SysmlNode) -> list[SysmlNode | Unresolved]:
        if node not in self._generals:
            if self._depth > _MAX_DEPTH:
                return []
            # A cycle finds the list as far as it is known.
            generals = self._generals[node] = []
            self._depth += 1
            generals += (self.resolve(node, name) for name in node.statement.named(*GENERALS))
            # Parameters and ends redefine their namesakes without saying so.
            is_implicit = not generals or "end" in node.statement.prefixes
            if is_implicit and node.owner and node.name and not node.kind.endswith(("def", "package")):
                generals += filter(None, [self._inherited(node.owner, node.name, {node.owner})])
            self._depth -= 1
        return self._generals[node]

    def _extends_library(self, node: SysmlNode) -> bool:
        """Whether it may have members that only the library knows."""
        for one in self.ancestry(node):
            generals = self._all_generals(one)
            imported = (
                self._imported.get(statement) for scope in one.upwards() for statement in scope.imports
            )
            if Unresolved.IN_LIBRARY in generals or (
                Unresolved.MISSING in generals and Unresolved.IN_LIBRARY in imported
            ):
                return True
        return False

    def _first_segment(self, node: SysmlNode, name: Name) -> SysmlNode | Unresolved:
        first = name.segments[0]
        for scope in node.owner.upwards() if node.owner else ():
            own = scope.members.get(first)
            # `part :>> engine` and `perform drive` mean something else of that name than themselves.
            is_borrowed = own is node or (own is not None and not own.has_own_name and not node.has_own_name)
            skips_own = is_borrowed and scope is node.owner and name.role in GENERALS
            if (
                name.role == REDEFINES
                and scope is node.owner
                and (found := self._inherited(scope, first, {scope}))
            ):
                return found
            if found := self._member(scope, first, set(), is_inside=True, skips_own=skips_own):
                return found
        if tops := [top for top in self._tops.get(first, ()) if top.file is not node.file]:
            nearest = max(tops, key=lambda top: len(commonpath([top.file.file, node.file.file])))
            return self._unaliased(nearest)
        return Unresolved.IN_LIBRARY if is_library_name(name.segments) else Unresolved.MISSING

    def _member(
        self,
        scope: SysmlNode,
        name: str,
        seen: set[SysmlNode],
        is_inside: bool = False,
        skips_own: bool = False,
    ) -> SysmlNode | Unresolved | None:
        if scope in seen or self._depth > _MAX_DEPTH:
            return None
        seen.add(scope)
        own = None if skips_own else scope.members.get(name)
        if own and (is_inside or "private" not in own.statement.prefixes):
            return self._unaliased(own)
        self._depth += 1
        found = self._inherited(scope, name, seen) or self._from_imports(scope, name, seen, is_inside)
        self._depth -= 1
        return found

    def _inherited(self, scope: SysmlNode, name: str, seen: set[SysmlNode]) -> SysmlNode | Unresolved | None:
        for general in self.generals(scope):
            if found := self._member(general, name, seen):
                return found
        return None

    def _from_imports(
        self, scope: SysmlNode, name: str, seen: set[SysmlNode], is_inside: bool
    ) -> SysmlNode | Unresolved | None:
        if not scope.imports or (name not in self._holders and name not in self._imported_names):
            return None
        for node in chain(self._direct_imports(scope, name), scope.imports):
            target = self._imported.get(node, Unresolved.MISSING)
            if target is Unresolved.MISSING or not (is_inside or "private" not in node.statement.prefixes):
                continue
            wildcard = node.statement.value
            is_named = name == node.statement.names[0].segments[-1] or (
                isinstance(target, SysmlNode) and name in (target.name, target.statement.short_name)
            )
            if is_named and wildcard in ("", "::**"):
                return target
            if wildcard and isinstance(target, SysmlNode):
                if found := self._member(target, name, seen):
                    return found
                if wildcard.endswith("**") and (deep := self._all_below(target).get(name)):
                    return self._unaliased(deep)
        return None

    def _direct_imports(self, scope: SysmlNode, name: str) -> list[SysmlNode]:
        """Those of a namespace that holds the name. Trying them first spares a search through all others."""
        holders = self._holders.get(name, ())
        if len(holders) >= len(scope.imports):
            return []
        if scope not in self._wildcards:
            self._wildcards[scope] = {
                self._imported.get(node): node for node in scope.imports if node.statement.value
            }
        return [self._wildcards[scope][holder] for holder in holders if holder in self._wildcards[scope]]

    def _all_below(self, node: SysmlNode) -> dict[str, SysmlNode]:
        if node not in self._below:
            members = (member for one in reversed(node.downwards()) for member in one.members.items())
            self._below[node] = {
                name: member
                for name, member in members
                if member.has_own_name and "private" not in member.statement.prefixes
            }
        return self._below[node]

    def _unaliased(self, node: SysmlNode) -> SysmlNode | Unresolved:
        if node.kind != "alias":
            return node
        return next(iter(self._all_generals(node)), Unresolved.MISSING)
