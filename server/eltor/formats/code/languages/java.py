"""Java, with JUnit and TestNG."""

import re
from collections.abc import Iterator
from itertools import takewhile
from textwrap import dedent

import tree_sitter_java
from tree_sitter import Node

from eltor.formats.code import kinds
from eltor.formats.code.languages.definition import FIELD, IMPORT, VALUE, Definition, Language
from eltor.formats.code.languages.parameters import parameter_types, split_at_commas
from eltor.formats.code.languages.skeleton import Skeleton, extent
from eltor.formats.code.tokens import (
    BLOCK_COMMENT,
    CHARACTER,
    LINE_COMMENT,
    STRING,
    Tokens,
    is_word,
    lexicon,
    tokenize,
)

_TEXT_BLOCK = r'"""(?:[^"\\]++|\\(?s:.)|"(?!""))*+(?:"""|\Z)'
_LEXICON = lexicon(f"{LINE_COMMENT}|{BLOCK_COMMENT}", rf"{_TEXT_BLOCK}|{STRING}|{CHARACTER}|\.\.\.")
_TYPES = {f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")}
_METHODS = {"method_declaration", "constructor_declaration", "compact_constructor_declaration"}
_REPEATED_TESTS = {"ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"}
_TESTS = {"Test", "Theory", *_REPEATED_TESTS}


def _scan(text: str) -> Tokens:
    tokens = tokenize(text, _LEXICON)
    tokens.drop_trailing_commas("};")
    for index, value in enumerate(tokens.values) if '"""' in text else ():
        if value.startswith('"""'):
            tokens.keys[index] = '"""' + re.sub(r"[ \t]+\n", "\n", dedent(value[3:]))
    _join_literals(tokens)
    return tokens


def _join_literals(tokens: Tokens) -> None:
    """Formatters split a long one into a sum, in parentheses if need be."""
    values, keys = tokens.values, tokens.keys
    first = last = -3
    for index in [index for index, value in enumerate(values) if value[0] == '"' and value[:3] != '"""']:
        if index == last + 2 and values[index - 1] == "+" and tokens.value(index + 1) != ".":
            keys[first] = keys[first].removesuffix('"') + values[index][1:]
            keys[index - 1] = keys[index] = ""
        else:
            first = index
        last = index
        is_enclosed = (tokens.value(first - 1), tokens.value(last + 1)) == ("(", ")")
        before = tokens.value(first - 2)
        if is_enclosed and (before == "return" or not (is_word(before) or before == ">")):
            keys[first - 1] = keys[last + 1] = ""


class _JavaOutline:
    def __init__(self, tokens: Tokens) -> None:
        self._skeleton = Skeleton(tokens)
        self._skeleton.hide_bodies(self._is_body)
        self._package = ""

    def definitions(self) -> list[Definition]:
        return list(self._members(self._skeleton.parse(tree_sitter_java.language()), (), False))

    def _is_body(self, head: list[int]) -> bool:
        values = [self._skeleton.tokens.values[index] for index in head]
        if "throws" in values or "=" in values:
            return True
        return values[-2:] == ["(", "{"] and ("record" not in values or values[-3] == "record")

    def _members(self, body: Node, scope: tuple[str, ...], is_test_case: bool) -> Iterator[Definition]:
        text = self._skeleton.text
        for node in body.named_children:
            name = node.child_by_field_name("name")
            if node.type in _TYPES and name:
                path = (*scope, text(name))
                bases = " ".join(self._bases(node))
                attributes = kinds.attributes({kinds.PACKAGE: self._package, kinds.BASES: bases})
                yield Definition(kinds.TYPE, path, extent(node), extent(name), attributes=attributes)
                components = node.child_by_field_name("parameters")
                for component in components.named_children if components else ():
                    if own := component.child_by_field_name("name"):
                        yield Definition(FIELD, (*path, text(own)), extent(component), extent(own))
                if members := node.child_by_field_name("body"):
                    yield from self._members(members, path, "TestCase" in bases)
            elif node.type in _METHODS and name:
                yield self._method(node, name, scope, is_test_case)
            elif node.type == "import_declaration" and len(values := self._skeleton.values(node)) > 2:
                yield Definition(IMPORT, (values[-2],), extent(node), extent(node))
            elif node.type == "package_declaration":
                self._package = "".join(self._skeleton.values(node.named_children[-1]))
            elif node.type in ("field_declaration", "constant_declaration"):
                for declarator in node.children_by_field_name("declarator"):
                    kind, name = (
                        VALUE if declarator.child_by_field_name("value") else FIELD,
                        declarator.children[0],
                    )
                    yield Definition(kind, (*scope, text(name)), extent(node), extent(name))
            elif node.type in ("enum_body_declarations", "ERROR"):
                yield from self._members(node, scope, is_test_case)

    def _bases(self, node: Node) -> Iterator[str]:
        for child in node.named_children:
            if child.type in ("superclass", "super_interfaces", "extends_interfaces"):
                for written in split_at_commas(self._skeleton.values(child)[1:]):
                    yield from list(takewhile("<".__ne__, written))[-1:]

    def _method(self, node: Node, name: Node, scope: tuple[str, ...], is_test_case: bool) -> Definition:
        path = (*scope, self._skeleton.text(name))
        parameters = node.child_by_field_name("parameters")
        values = self._without_annotations(parameters)[1:-1] if parameters else []
        method = Definition(kinds.FUNCTION, path, extent(node), extent(name), parameter_types(values))
        annotations = {
            "".join(self._skeleton.values(called)[-1:]): self._skeleton.values(child)
            for child in node.children[0].named_children
            if child.type.endswith("annotation") and (called := child.child_by_field_name("name"))
        }
        if _TESTS.isdisjoint(annotations) and not (is_test_case and path[-1].startswith("test")):
            return method
        attributes = {
            kinds.FRAMEWORK: kinds.JUNIT,
            kinds.TITLE: "".join(v[1:-1] for v in annotations.get("DisplayName", ()) if v.startswith('"')),
            kinds.REPEATED: "" if _REPEATED_TESTS.isdisjoint(annotations) else "yes",
        }
        return method._replace(kind=kinds.TEST, attributes=kinds.attributes(attributes))

    def _without_annotations(self, node: Node) -> list[str]:
        tokens = self._skeleton.tokens
        within = tokens.within(extent(node))
        kept, index = [], within.start
        while index < within.stop:
            if tokens.values[index] == "@":
                index += 2
                while tokens.value(index) == "." and is_word(tokens.value(index + 1)):
                    index += 2
                index = self._skeleton.partners.get(index, index - 1) + 1
            else:
                kept.append(tokens.values[index])
                index += 1
        return kept


LANGUAGE = Language(_scan, lambda file, tokens: _JavaOutline(tokens).definitions())
