"""C and C++, with GoogleTest, Catch2, Unity and the frameworks that copy their macros."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Node

from eltor.core.grouping import grouped
from eltor.formats.code import kinds
from eltor.formats.code.languages.c_macros import MacroSkeleton
from eltor.formats.code.languages.c_preprocessor import Branches, directives, scan
from eltor.formats.code.languages.definition import FIELD, VALUE, Definition, Language
from eltor.formats.code.languages.parameters import parameter_types, split_at_commas
from eltor.formats.code.languages.skeleton import extent
from eltor.formats.code.tokens import Extent, Tokens, is_string, is_word, spelled

_TYPES = frozenset({"class_specifier", "struct_specifier", "union_specifier", "enum_specifier"})
_DECLARATIONS = frozenset({"function_definition", "declaration", "field_declaration", "type_definition"})
_WRAPPERS = frozenset({"template_declaration", "linkage_specification", "friend_declaration"})
_LISTS = frozenset({"declaration_list", "ERROR"})
_PAIRED_TEST = re.compile(r"(?:GTEST_|TYPED_|IGNORE_)?TEST(?:_[FP])?")
_TITLED_TEST = re.compile(r"(?:CATCH_|DOCTEST_)?(?:TEMPLATE_\w*)?(?:TEST_CASE|SCENARIO)\w*")
_UNITY = re.compile(r"""#\s*include\s*["<][\w./]*unity\w*\.h|\bTEST_ASSERT""")


class _Scope(NamedTuple):
    path: tuple[str, ...] = ()
    namespace: tuple[str, ...] = ()
    context: tuple[Extent, ...] = ()


class _COutline:
    def __init__(self, file: str, tokens: Tokens) -> None:
        self._all_tokens = tokens
        self._is_c = file.endswith(".c")
        self._uses_unity = _UNITY.search(tokens.bare) is not None
        self._branches = Branches(tokens)
        self._tokens = self._branches.code()
        self._skeleton = MacroSkeleton(self._tokens)

    def definitions(self) -> list[Definition]:
        root = self._skeleton.parse((tree_sitter_c if self._is_c else tree_sitter_cpp).language())
        found = [pair for node in root.named_children for pair in self._node(node, _Scope(), node)]
        # A namespace is part of a name only where it is needed.
        homes = grouped((one.path[0], scope.namespace) for one, scope in found)
        shared = {name for name, namespaces in homes.items() if len(set(namespaces)) > 1}
        named = [d._replace(path=(*s.namespace, *d.path)) if d.path[0] in shared else d for d, s in found]
        return [
            one._replace(context=one.context + self._conditions(one)) for one in (*named, *self._macros())
        ]

    def _conditions(self, definition: Definition) -> tuple[Extent, ...]:
        return self._branches.conditions[bisect_right(self._branches.starts, definition.name_extent[0]) - 1]

    def _macros(self) -> Iterator[Definition]:
        tokens = self._all_tokens
        for first, stop in directives(tokens):
            if stop > first + 2 and tokens.values[first + 1] == "define":
                name = (tokens.starts[first + 2], tokens.end(first + 2))
                yield Definition(
                    VALUE, (tokens.values[first + 2],), (tokens.starts[first], tokens.end(stop - 1)), name
                )

    def _node(self, node: Node, scope: _Scope, whole: Node) -> Iterator[tuple[Definition, _Scope]]:
        """`whole` is `node` with what wraps it, such as a template's parameters."""
        if node.type in _WRAPPERS and node.named_children:
            yield from self._node(node.named_children[-1], scope, whole)
        elif node.type in _LISTS:
            for child in node.named_children:
                yield from self._node(child, scope, child)
        elif node.type == "namespace_definition" and (body := node.child_by_field_name("body")):
            namespace = (*scope.namespace, *self._path(node.child_by_field_name("name")))
            inner = _Scope(scope.path, namespace, (*scope.context, (node.start_byte, body.start_byte)))
            yield from self._node(body, inner, body)
        elif node.type in _TYPES:
            yield from self._type(node, node.child_by_field_name("name"), scope, whole)
        elif node.type in ("alias_declaration", "concept_definition"):
            yield from self._named(kinds.TYPE, node.child_by_field_name("name"), scope, whole)
        elif node.start_byte in self._skeleton.calls:
            yield self._macro_function(self._skeleton.calls[node.start_byte], scope, whole), scope
        elif node.type in _DECLARATIONS:
            yield from self._declaration(node, scope, whole)

    def _declaration(self, node: Node, scope: _Scope, whole: Node) -> Iterator[tuple[Definition, _Scope]]:
        declarators = node.children_by_field_name("declarator")
        is_typedef = node.type == "type_definition"
        type_ = node.child_by_field_name("type")
        if type_ and type_.type in _TYPES and type_.child_by_field_name("body"):
            name = _declared(declarators.pop(0))[0] if is_typedef and declarators else None
            yield from self._type(type_, name or type_.child_by_field_name("name"), scope, whole)
        for declarator in declarators:
            name, parameters = _declared(declarator)
            if is_typedef:
                yield from self._named(kinds.TYPE, name, scope, whole)
            elif parameters and self._are_parameters(parameters):
                yield from self._function(node, name, parameters, scope, whole)
            elif (
                parameters
                or declarator.type == "init_declarator"
                or node.child_by_field_name("default_value")
            ):
                yield from self._named(VALUE, name, scope, whole)
            else:
                yield from self._named(FIELD, name, scope, whole)

    def _named(
        self, kind: str, name: Node | None, scope: _Scope, whole: Node
    ) -> list[tuple[Definition, _Scope]]:
        if name is None or not (path := self._path(name)):
            return []
        return [
            (Definition(kind, scope.path + path, self._extent(whole), extent(name), "", scope.context), scope)
        ]

    def _type(
        self, node: Node, name: Node | None, scope: _Scope, whole: Node
    ) -> Iterator[tuple[Definition, _Scope]]:
        if not (body := node.child_by_field_name("body")):
            return
        yield from self._named(kinds.TYPE, name, scope, whole)
        inner = scope._replace(path=scope.path + self._path(name))
        valued, steps = None, 0
        for member in body.named_children:
            if member.type != "enumerator":
                yield from self._node(member, inner, member)
                continue
            valued, steps = (member, 0) if member.child_by_field_name("value") else (valued, steps + 1)
            # One without a value counts on from the last that has one.
            for one, within in self._named(VALUE, member.children[0], scope, member):
                yield one._replace(signature=str(steps or "")), within
                if valued and steps:
                    yield one._replace(extent=self._extent(valued)), within

    def _function(
        self, node: Node, name: Node, parameters: Node, scope: _Scope, whole: Node
    ) -> Iterator[tuple[Definition, _Scope]]:
        is_declaration = node.type != "function_definition"
        if is_declaration and whole.type == "friend_declaration":
            return
        for function, _ in self._named(kinds.FUNCTION, name, scope, whole):
            *owners, own = function.path
            is_special = own.startswith(("~", "operator")) or [own] == owners[-1:]
            if not is_special and ("*" in own or (is_declaration and not node.child_by_field_name("type"))):
                continue
            signature = self._signature(self._tokens.index_at(parameters.start_byte))
            if self._uses_unity and not is_declaration and not owners and own.startswith(("test", "spec")):
                function = function._replace(kind=kinds.TEST, attributes=((kinds.FRAMEWORK, kinds.UNITY),))
            yield function._replace(signature=signature, is_declaration=is_declaration), scope

    def _macro_function(self, macro: int, scope: _Scope, whole: Node) -> Definition:
        tokens = self._tokens
        closer = self._skeleton.partners[macro + 1]
        name, inside = tokens.values[macro], tokens.values[macro + 2 : closer]
        arguments = list(split_at_commas(inside))
        titles = [argument for argument in arguments if argument and is_string(argument[0])]
        path: tuple[str, ...] = (spelled(tokens.values[macro : closer + 1]),)
        named, framework = inside[:1], ""
        fixture: list[str] = []
        if _PAIRED_TEST.fullmatch(name) and len(arguments) == 2:
            path, named = tuple(map(spelled, arguments)), arguments[1]
            framework = kinds.UNITY if self._uses_unity else kinds.GTEST
        elif _TITLED_TEST.fullmatch(name) and titles:
            title = re.sub(r"\\(.)", r"\1", "".join(value[1:-1] for value in titles[0]))
            path, named = (f"Scenario: {title}" if "SCENARIO" in name else title,), titles[0]
            framework = kinds.CATCH2
            fixture = arguments[0][-1:] if arguments[0] is not titles[0] else []
        elif scope.path[-1:] == (name,):
            path, named = (name,), []
        at = max(tokens.find(named[0], macro, closer)) if named else macro
        return Definition(
            kinds.TEST if framework else kinds.FUNCTION,
            scope.path + (path if all(path) else (name,)),
            self._extent(whole),
            (tokens.starts[at], tokens.end(at)),
            "" if named else self._signature(macro + 1),
            scope.context,
            ((kinds.FRAMEWORK, framework), *((kinds.FIXTURE, one) for one in fixture)) if framework else (),
        )

    def _signature(self, opener: int) -> str:
        if self._is_c:
            return ""
        closer = self._skeleton.partners.get(opener, opener)
        types = parameter_types(self._tokens.values[opener + 1 : closer])
        while (qualifier := self._tokens.value(closer := closer + 1)) in ("const", "volatile", "&", "&&"):
            types = f"{types};{qualifier}"
        return types

    def _are_parameters(self, node: Node) -> bool:
        """Not the arguments in `Timer timer(30);`."""
        parameters = split_at_commas(self._skeleton.values(node)[1:-1])
        return all(not one or is_word(one[0]) or one[0] in ("::", ".", "[") for one in parameters)

    def _path(self, name: Node | None) -> tuple[str, ...]:
        """`Door<T>::open` gives two names."""
        values = self._skeleton.values(name) if name else []
        names: list[list[str]] = [[]]
        depth = 0
        for position, value in enumerate(values):
            if value == "operator":
                rest = values[position:]
                names[-1] = rest[: rest.index("(", 2)] if "(" in rest[2:] else rest
                break
            depth += value == "<"
            if not depth and value == "::":
                names.append([])
            elif not depth:
                names[-1].append(value)
            depth -= value == ">"
        return tuple(spelled(one) for one in names if one)

    def _extent(self, node: Node) -> Extent:
        """With the macros before it, and an `#if` that holds nothing else."""
        tokens, everything = self._tokens, self._all_tokens
        first = tokens.index_at(node.start_byte)
        while first - 1 in self._skeleton.hidden and first < len(tokens.values):
            gap = tokens.text[tokens.end(first - 1) : tokens.starts[first]]
            if gap.strip() or (tokens.value(first - 1) == ")" and gap.count("\n") > 1):
                break
            first -= 1
        start = min([node.start_byte, *tokens.starts[first : first + 1]])
        conditions = self._branches.conditions[bisect_right(self._branches.starts, start) - 1]
        after = everything.index_at(node.end_byte)
        if conditions and everything.values[after : after + 2] in (["#", "endif"], ["#", "else"]):
            opening = conditions[-1]
            if everything.index_at(opening[1]) == everything.index_at(start):
                start = opening[0]
        return start, node.end_byte


def _declared(declarator: Node) -> tuple[Node, Node | None]:
    """The name, and the parameters if it is a function's and not a pointer's."""
    parameters = None
    while declarator.type.endswith("declarator") and declarator.named_children:
        if declarator.type == "function_declarator":
            parameters = declarator.child_by_field_name("parameters")
        elif declarator.type not in ("parenthesized_declarator", "attributed_declarator"):
            parameters = None
        declarator = declarator.child_by_field_name("declarator") or declarator.named_children[0]
    last = declarator
    while last.type == "qualified_identifier" and (inner := last.child_by_field_name("name")):
        last = inner
    if last.type == "operator_cast" and (cast := last.child_by_field_name("declarator")):
        while not (parameters := cast.child_by_field_name("parameters")) and cast.named_children:
            cast = cast.named_children[-1]
    return declarator, parameters


LANGUAGE = Language(scan, lambda file, tokens: _COutline(file, tokens).definitions())
