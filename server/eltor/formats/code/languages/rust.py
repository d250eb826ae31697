"""Rust, with `#[test]` and the attributes that stand in for it."""

import re
from collections.abc import Iterator

import tree_sitter_rust
from tree_sitter import Node

from eltor.formats.code import kinds
from eltor.formats.code.languages.definition import FIELD, IMPORT, VALUE, Definition, Language
from eltor.formats.code.languages.skeleton import Skeleton, extent
from eltor.formats.code.tokens import LINE_COMMENT, Extent, Tokens, is_word, lexicon, spelled, tokenize

_MAX_COMMENT_NESTING = 8
_RAW_STRING = r'[bc]?r(?P<fence>#*+)"(?s:.*?)(?:"(?P=fence)|\Z)'
_STRING = r'[bc]?"(?:[^"\\]++|\\(?s:.))*+"?'
_CHARACTER = r"b?'(?:[^'\\\n]|\\.[^'\n]{0,9})'"
_KINDS = {
    **dict.fromkeys(("function_item", "function_signature_item", "macro_definition"), kinds.FUNCTION),
    **dict.fromkeys(("struct_item", "enum_item", "union_item", "trait_item", "type_item"), kinds.TYPE),
    **dict.fromkeys(("const_item", "static_item"), VALUE),
    "field_declaration": FIELD,
    "mod_item": kinds.MODULE,
}
_TEST_ATTRIBUTE = re.compile(r"#\[(?:\w+::)*(?:test|rstest|test_case|proptest|quickcheck|\w+_test)[(\]]")
_BEFORE_TUPLES = frozenset({"return", "in", "let", "match", "mut", "break", "as", "for"})


def _block_comment(depth: int) -> str:
    inner = f"|{_block_comment(depth - 1)}" if depth else r"|/\*"
    return rf"/\*(?:[^*/]++|\*(?!/)|/(?!\*){inner})*+(?:\*/|\Z)"


_LEXICON = lexicon(
    f"{LINE_COMMENT}|{_block_comment(_MAX_COMMENT_NESTING)}", rf"{_RAW_STRING}|{_STRING}|{_CHARACTER}|r#\w+"
)


def _scan(text: str) -> Tokens:
    tokens = tokenize(text, _LEXICON)
    tokens.comments = [c._replace(is_inner=text[c.start + 2 : c.start + 3] == "!") for c in tokens.comments]
    tokens.add_inner_comments(
        index + 2
        for index in tokens.find("doc")
        if (tokens.value(index - 1), tokens.value(index + 1)) == ("[", "=") and '"' in tokens.value(index + 2)
    )
    _drop_what_rustfmt_adds(tokens)
    for index, value in enumerate(tokens.values) if "\\\n" in text else ():
        if value.startswith('"'):
            tokens.keys[index] = re.sub(r"(\\\\)|\\\n\s*", r"\1", tokens.keys[index])
    return tokens


def _drop_what_rustfmt_adds(tokens: Tokens) -> None:
    """Trailing commas, and braces around a closure or match arm of one expression."""
    values, keys = tokens.values, tokens.keys
    tokens.drop_trailing_commas("]}>{;")
    # Each opening bracket, and the commas and semicolons directly inside it.
    opened: list[tuple[int, list[str]]] = [(0, [])]
    for index in [index for index, value in enumerate(values) if value in "()[]{},;"]:
        value = values[index]
        if value in "([{":
            opened.append((index, []))
        elif value in ",;":
            opened[-1][1].append(value)
        elif len(opened) > 1:
            opener, inside = opened.pop()
            before = tokens.value(opener - 1)
            if value == ")" and values[index - 1] == ",":
                is_call = before in ">!)" or (is_word(before) and before not in _BEFORE_TUPLES)
                if is_call or len(inside) > 1:
                    keys[index - 1] = ""
            elif value == "}":
                if before in ("=>", "|", "||") and ";" not in inside and index > opener + 1:
                    keys[opener] = keys[index] = ""
                if before == "=>" and tokens.value(index + 1) not in ",}":
                    keys[index] += "\0," if keys[index] else ","


class _RustOutline:
    def __init__(self, tokens: Tokens) -> None:
        self._skeleton = Skeleton(tokens)
        self._skeleton.hide_bodies(self._is_body)

    def definitions(self) -> list[Definition]:
        return list(self._items(self._skeleton.parse(tree_sitter_rust.language()), (), (), ""))

    def _is_body(self, head: list[int]) -> bool:
        values = {self._skeleton.tokens.values[index] for index in head}
        return "fn" in values and values.isdisjoint({"struct", "enum", "trait", "mod"})

    def _items(
        self, body: Node, scope: tuple[str, ...], context: tuple[Extent, ...], trait: str
    ) -> Iterator[Definition]:
        attributes: list[Node] = []
        for node in body.named_children:
            if node.type == "attribute_item":
                attributes.append(node)
                continue
            whole = ((attributes[0] if attributes else node).start_byte, node.end_byte)
            is_impl = node.type == "impl_item"
            name = self._type_name(node) if is_impl else node.child_by_field_name("name")
            kind = kinds.TYPE if is_impl else _KINDS.get(node.type)
            members = node.child_by_field_name("body")
            if kind and name and (members or kind != kinds.MODULE):
                path = (*scope, spelled(self._skeleton.values(name)))
                item = Definition(kind, path, whole, extent(name), trait, context, is_declaration=is_impl)
                if any(_TEST_ATTRIBUTE.match("".join(self._skeleton.values(one))) for one in attributes):
                    item = item._replace(kind=kinds.TEST, attributes=((kinds.FRAMEWORK, kinds.RUST),))
                yield item
                if members and members.type == "declaration_list":
                    implemented = node.child_by_field_name("trait")
                    signature = spelled(self._skeleton.values(implemented)) if implemented else ""
                    yield from self._items(
                        members, path, (*context, (whole[0], members.start_byte)), signature
                    )
                elif members and members.type == "field_declaration_list":
                    yield from self._items(members, path, context, "")
            elif node.type == "use_declaration" and (used := node.child_by_field_name("argument")):
                for alias, written, origin in self._imports(used, ""):
                    yield Definition(IMPORT, (*scope, alias), written, written, origin, context)
            elif node.type in ("foreign_mod_item", "ERROR"):
                yield from self._items(members or node, scope, context, trait)
            attributes = []

    def _imports(self, node: Node, prefix: str) -> Iterator[tuple[str, Extent, str]]:
        """Each name, where it stands, and its whole path, so that sorting and regrouping change nothing."""
        values, tokens = self._skeleton.values(node), self._skeleton.tokens
        if node.type == "use_list":
            yield from (found for item in node.named_children for found in self._imports(item, prefix))
        elif items := node.child_by_field_name("list"):
            yield from self._imports(items, prefix + "".join(values[: values.index("{")]))
        elif values and values[-1] not in ("self", "*"):
            last = tokens.index_at(node.end_byte) - 1
            yield values[-1], (tokens.starts[last], tokens.end(last)), prefix + "".join(values)

    def _type_name(self, impl: Node) -> Node | None:
        """`Door` in `impl Open for &crate::Door<T>`."""
        node = impl.child_by_field_name("type")
        while node and (
            inner := next(filter(None, map(node.child_by_field_name, ("type", "name", "trait"))), None)
        ):
            node = inner
        return node


LANGUAGE = Language(_scan, lambda file, tokens: _RustOutline(tokens).definitions())
