"""Ada and SPARK, with AUnit."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

import tree_sitter_ada
from tree_sitter import Node

from eltor.formats.code import kinds
from eltor.formats.code.languages.definition import FIELD, VALUE, Definition, Language
from eltor.formats.code.languages.skeleton import Skeleton, extent, parse
from eltor.formats.code.tokens import Tokens, is_string, is_word, lexicon, spelled, tokenize

_LEXICON = lexicon(r"--.*", r""""(?:[^"\n]++|"")*+"?|(?<![\w)])'.\'""")
_KINDS = {
    "procedure": kinds.FUNCTION,
    "function": kinds.FUNCTION,
    "entry": kinds.FUNCTION,
    "package": kinds.MODULE,
    "type": kinds.TYPE,
    "subtype": kinds.TYPE,
    "task": kinds.TYPE,
    "protected": kinds.TYPE,
}
_UNITS = re.compile(r"(?!formal_|incomplete_)\w+_(?:declaration|body|instantiation|stub)")
_WRAPPERS = frozenset(
    {
        "compilation_unit",
        "subunit",
        "non_empty_declarative_part",
        "task_definition",
        "protected_definition",
        "ERROR",
    }
)
_MODES = frozenset({"in", "out", "aliased", "not", "null"})
_TEST_PARAMETER = re.compile(r"[\w.]*test\w*(?:'class)?", re.IGNORECASE)
_TEST_NAME = re.compile(r"test_\w+|\w+_test", re.IGNORECASE)


def _scan(text: str) -> Tokens:
    tokens = tokenize(text, _LEXICON)
    tokens.keys = [value if is_string(value) else value.lower() for value in tokens.values]
    return tokens


class _AdaOutline:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._skeleton = Skeleton(tokens)
        self._titles = dict(self._registered_tests())

    def definitions(self) -> list[Definition]:
        """Where the text does not parse, more and more of it is hidden, and the best reading is taken."""
        readings = []
        for hide in (None, self._hide_statements, self._hide_broken_declarations):
            if hide:
                hide()
            root = self._skeleton.parse(tree_sitter_ada.language())
            readings.append(list(self._units(root, ())))
            if not root.has_error:
                break
        return max(reversed(readings), key=lambda found: sum(len(one.path) > 1 for one in found))

    def _hide_broken_declarations(self) -> None:
        """Those directly in the file's package, as told by indentation, that do not parse alone."""
        tokens = self._tokens
        package = next((index for index in tokens.indents if tokens.keys[index] == "package"), None)
        if package is None:
            return
        lines = {index: indent for index, indent in tokens.indents.items() if index > package}
        margin = min((indent for indent in lines.values() if indent > tokens.indents[package]), default=0)
        starts = [
            index
            for index, indent in lines.items()
            if indent < margin or (indent == margin and self._starts_declaration(index))
        ]
        for index in tokens.indents:
            if index < package and tokens.keys[index] in ("with", "use"):
                self._skeleton.blank(index, tokens.line_stop(index))
        head = b"package body P is " if tokens.value(package + 1).lower() == "body" else b"package P is "
        for first, stop in pairwise(starts):
            text = head + self._skeleton.data[tokens.starts[first] : tokens.starts[stop]] + b" end P;"
            if lines[first] == margin and parse(tree_sitter_ada.language(), text).has_error:
                self._skeleton.blank(first, stop)

    def _starts_declaration(self, index: int) -> bool:
        key, before = self._tokens.keys[index], self._tokens.keys[index - 1]
        if key in _KINDS or key in ("overriding", "generic"):
            return before not in ("overriding", "generic")
        return before in (";", "is", "private") and key not in ("begin", "end", "exception")

    def _hide_statements(self) -> None:
        """Those from a `begin` to the `end` below it, so that an unfinished one costs no subprogram."""
        tokens = self._tokens
        begin = None
        for index, indent in tokens.indents.items():
            if begin is None:
                begin = index if tokens.keys[index] == "begin" else None
            elif indent <= tokens.indents[begin] and tokens.keys[index] not in ("exception", "<", "#"):
                if tokens.keys[index] == "end" and tokens.starts[index] - tokens.end(begin) > len(" null;"):
                    self._skeleton.blank(begin + 1, index)
                    self._skeleton.write(tokens.end(begin), " null;")
                begin = None

    def _units(self, body: Node, scope: tuple[str, ...]) -> Iterator[Definition]:
        tokens = self._tokens
        for node in body.named_children:
            if node.type in _WRAPPERS:
                yield from self._units(node, scope)
                continue
            if scope and node.type.endswith(("_representation_clause", "attribute_definition_clause")):
                name = tokens.index_at(node.start_byte) + 1
                yield Definition(FIELD, (*scope, tokens.value(name)), extent(node), extent(node))
            if not _UNITS.fullmatch(node.type):
                continue
            # The formal parameters of a generic unit come before the word that says what it is.
            start = node.children[1] if node.children[0].type == "generic_formal_part" else node
            within = tokens.within((start.start_byte, node.end_byte))
            index = self._after(within.start, {"not", "overriding"})
            if kind := _KINDS.get(tokens.keys[index] if index < within.stop else ""):
                first = last = self._after(index + 1, {"body", "type"})
                while tokens.value(last + 1) == ".":
                    last += 2
                if last < within.stop:
                    unit = self._unit(kind, node, scope, first, last)
                    yield unit
                    if kind == kinds.TYPE:
                        yield from self._components(node, unit.path)
                    inner = start if start.type.endswith("declaration") else node
                    yield from self._units(_unwrapped(inner), unit.path)
            elif scope and (":=" in tokens.values[within] or node.type == "object_declaration"):
                for name in range(within.start, within.stop - 1, 2):
                    at = (tokens.starts[name], tokens.end(name))
                    yield Definition(VALUE, (*scope, tokens.values[name]), extent(node), at)
                    if tokens.values[name + 1] != ",":
                        break

    def _components(self, node: Node, path: tuple[str, ...]) -> Iterator[Definition]:
        for child in node.named_children:
            if child.type in ("component_declaration", "discriminant_specification"):
                for name in takewhile(lambda one: one.type != ":", child.children):
                    if name.type == "identifier":
                        yield Definition(
                            FIELD, (*path, self._skeleton.text(name)), extent(child), extent(name)
                        )
            else:
                yield from self._components(child, path)

    def _after(self, index: int, words: set[str]) -> int:
        while self._tokens.value(index).lower() in words:
            index += 1
        return index

    def _unit(self, kind: str, node: Node, scope: tuple[str, ...], first: int, last: int) -> Definition:
        tokens = self._tokens
        name = "".join(tokens.values[first : last + 1])
        unit = Definition(
            kind,
            (*scope, name),
            extent(node),
            (tokens.starts[first], tokens.end(last)),
            self._profile(last + 1) if kind == kinds.FUNCTION else "",
            is_declaration=not node.type.endswith("_body"),
        )
        is_fixture_test = _TEST_NAME.fullmatch(name) and _TEST_PARAMETER.fullmatch(unit.signature)
        if kind != kinds.FUNCTION or not (is_fixture_test or name.lower() in self._titles):
            return unit
        title = self._titles.get(name.lower())
        attributes = ((kinds.FRAMEWORK, kinds.AUNIT), *([(kinds.TITLE, title)] if title else []))
        return unit._replace(kind=kinds.TEST, attributes=attributes)

    def _profile(self, index: int) -> str:
        """The types of the parameters and of the result, which may all be what an overload differs in."""
        tokens = self._tokens
        closer = self._skeleton.partners.get(index, index - 1)
        types = []
        for group in " ".join(tokens.values[index + 1 : closer]).split(" ; "):
            names, _, written = group.partition(" := ")[0].partition(" : ")
            words = [word for word in written.split() if word.lower() not in _MODES]
            types += [spelled(words)] * (names.count(",") + 1) if written else []
        profile = ",".join(types)
        if tokens.value(closer + 1).lower() != "return":
            return profile
        stop = first = self._after(closer + 2, {*_MODES, "access", "constant"})
        while tokens.value(stop + 1) in (".", "'") and is_word(tokens.value(stop + 2)):
            stop += 2
        return f"{profile} return {''.join(tokens.values[first : stop + 1])}".lstrip()

    def _registered_tests(self) -> Iterator[tuple[str, str]]:
        """The routine and title in `Register_Routine (T, Opens'Access, "title")` and `Caller.Create`."""
        tokens = self._tokens
        is_caller = "test_caller" in tokens.keys
        for index, key in enumerate(tokens.keys):
            if key == "register_routine" or (is_caller and key == "create"):
                arguments = range(index + 2, self._skeleton.partners.get(index + 1, 0))
                title = "".join(v[1:-1] for at in arguments if (v := tokens.values[at]).startswith('"'))
                for at in arguments:
                    if tokens.values[at] == "'" and tokens.keys[at + 1].endswith("access"):
                        yield tokens.keys[at - 1], title.replace('""', '"')


def _unwrapped(node: Node) -> Node:
    """The grammar wraps a task or protected type in a declaration of its own."""
    first = node.children[0]
    return first if first.start_byte == node.start_byte and first.type.endswith("_declaration") else node


LANGUAGE = Language(
    _scan, lambda file, tokens: _AdaOutline(tokens).definitions(), ignores_case=True, comments_follow=True
)
