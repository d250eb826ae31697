"""Python, with the tests that pytest and unittest collect by default."""

import re
from bisect import bisect_left
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Node

from eltor.formats.code import kinds
from eltor.formats.code.languages.definition import FIELD, IMPORT, NO_ARTIFACTS, VALUE, Definition, Language
from eltor.formats.code.languages.python_layout import PythonStatement, PythonTokens, scan
from eltor.formats.code.languages.skeleton import Skeleton, extent
from eltor.formats.code.tokens import Extent, Tokens

_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_tests?)\.py$")
_BASE = re.compile(r"[(,]\s*+(?:\w++\.)*+(\w++)(?!\s*=)")
_BRANCHES = ("_statement", "_clause", "block", "ERROR")


class _PythonOutline:
    def __init__(self, file: str, tokens: PythonTokens) -> None:
        self._is_test_file = _TEST_FILE.search(file) is not None
        self._tokens = tokens
        self._skeleton = Skeleton(tokens)
        self._hide_bodies()

    def definitions(self) -> list[Definition]:
        root = self._skeleton.parse(tree_sitter_python.language())
        return list(self._members(root, (), (), self._is_test_file))

    def _hide_bodies(self) -> None:
        tokens, statements = self._tokens, self._tokens.statements
        position = 0
        while position < len(statements):
            head = statements[position]
            opening = tokens.values[head.first : min(head.first + 2, head.stop)]
            is_broken = self._is_broken(head, "def" in opening or opening[0] == "class")
            position += 1
            if "def" in opening or is_broken:
                stop = position
                while stop < len(statements) and statements[stop].depth > head.depth:
                    stop += 1
                if is_broken or "def" not in tokens.values[head.stop : statements[stop - 1].stop]:
                    self._stand_in(head.first if is_broken else head.stop, statements[stop - 1].stop)
                    position = stop

    def _is_broken(self, statement: PythonStatement, is_definition: bool) -> bool:
        last = self._tokens.values[statement.stop - 1]
        if is_definition:
            return last != ":" or statement.stop - statement.first < 3
        return not statement.is_whole or last in ("=", "@", "import", "from", "if", "for", "while", "with")

    def _stand_in(self, first: int, stop: int) -> None:
        """An expression that starts and ends where these tokens do."""
        if first < stop:
            start, end = self._tokens.starts[first], self._tokens.end(stop - 1)
            self._skeleton.write(start, f"({' ' * (end - start - 2)})" if end > start + 1 else "0")

    def _members(
        self, body: Node, scope: tuple[str, ...], context: tuple[Extent, ...], holds_tests: bool
    ) -> Iterator[Definition]:
        text = self._skeleton.text
        for whole in body.named_children:
            node = whole.child_by_field_name("definition") or whole
            name = node.child_by_field_name("name")
            if node.type == "function_definition" and name:
                found = Definition(
                    kinds.FUNCTION, (*scope, text(name)), extent(whole), extent(name), "", context
                )
                decorators = self._tokens.bare[whole.start_byte : node.start_byte]
                if (
                    holds_tests
                    and text(name).startswith("test")
                    and not re.search(r"[@.]fixture\b", decorators)
                ):
                    found = found._replace(kind=kinds.TEST, attributes=((kinds.FRAMEWORK, kinds.PYTEST),))
                yield found
                if found.kind != kinds.TEST:
                    inside = self._members(node.children[-1], found.path, context, False)
                    yield from (one for one in inside if one.kind not in NO_ARTIFACTS)
                if scope and text(name) in ("__init__", "__post_init__"):
                    yield from self._fields(found)
            elif node.type == "class_definition" and name:
                path = (*scope, text(name))
                written = node.child_by_field_name("superclasses")
                bases = " ".join(
                    _BASE.findall(self._tokens.bare[written.start_byte : written.end_byte] if written else "")
                )
                attributes = kinds.attributes({kinds.BASES: bases})
                yield Definition(kinds.TYPE, path, extent(whole), extent(name), "", context, attributes)
                # A class of any name may be mixed into one that is collected.
                is_suite = self._is_test_file or "Test" in bases
                yield from self._members(node.children[-1], path, context, is_suite)
            elif node.type == "expression_statement":
                target = node.children[0].child_by_field_name("left")
                if node.children[0].type.endswith("assignment") and target:
                    kind = FIELD if scope and node.children[0].child_by_field_name("type") else VALUE
                    for name in target.named_children or [target]:
                        yield Definition(kind, (*scope, text(name)), extent(node), extent(name), "", context)
            elif node.type in ("import_statement", "import_from_statement"):
                yield from self._imports(node, scope, context)
            elif node.type.endswith(_BRANCHES):
                colon = next((child for child in node.children if child.type == ":"), None)
                inner = (*context, (node.start_byte, colon.end_byte)) if colon else context
                yield from self._members(node, scope, inner, holds_tests)

    def _fields(self, constructor: Definition) -> Iterator[Definition]:
        tokens, within = self._tokens, self._tokens.within(constructor.extent)
        start, stop = (
            bisect_left(tokens.statements, at, key=lambda one: one.first)
            for at in (within.start, within.stop)
        )
        for statement in tokens.statements[start:stop]:
            first = statement.first
            if tokens.values[first : first + 2] == ["self", "."] and tokens.value(first + 3) in ("=", ":"):
                whole = tokens.starts[first], tokens.end(statement.stop - 1)
                name = tokens.starts[first + 2], tokens.end(first + 2)
                yield Definition(FIELD, (*constructor.path[:-1], tokens.values[first + 2]), whole, name)

    def _imports(
        self, node: Node, scope: tuple[str, ...], context: tuple[Extent, ...]
    ) -> Iterator[Definition]:
        """Each name by itself, so that sorting and regrouping change nothing. `import a` can only mean `a`."""
        module = node.child_by_field_name("module_name")
        source = "".join(self._skeleton.values(module)) if module else ""
        for imported in node.children_by_field_name("name"):
            if name := imported.child_by_field_name("alias") or (imported if module else None):
                path = (*scope, self._skeleton.text(name))
                yield Definition(IMPORT, path, extent(imported), extent(name), source, context)


def _outline(file: str, tokens: Tokens) -> list[Definition]:
    assert isinstance(tokens, PythonTokens)
    return _PythonOutline(file, tokens).definitions()


LANGUAGE = Language(scan, _outline, is_indented=True)
