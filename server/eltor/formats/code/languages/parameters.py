"""The parameter types of a function in C++ or Java, which tell it from its overloads."""

from collections.abc import Iterator, Sequence

from eltor.formats.code.tokens import is_word, spelled

_TYPE_WORDS = frozenset(
    "bool char short int long float double signed unsigned void auto const".split()  # noqa: SIM905
)
_IDLE_WORDS = frozenset(["struct", "class", "enum", "union", "typename", "register", "final"])


def parameter_types(values: Sequence[str]) -> str:
    """`values` stand between the parentheses. Names, defaults and qualifiers are left out, as a
    declaration and its definition need not agree on them."""
    types = ",".join(map(_type, split_at_commas(values)))
    return "" if types == "void" else types


def split_at_commas(values: Sequence[str]) -> Iterator[list[str]]:
    item: list[str] = []
    depth = 0
    for value in values:
        if value == "," and depth <= 0:
            yield item
            item = []
        else:
            depth += (value in "<([{") - (value in ">)]}")
            item.append(value)
    yield item


def _type(parameter: list[str]) -> str:
    if "=" in parameter:
        parameter = parameter[: parameter.index("=")]
    is_indirect = not {"*", "&", "&&", "["}.isdisjoint(parameter)
    kept: list[str] = []
    for value in parameter:
        if value in ("::", ".") and kept and is_word(kept[-1]) and kept[-1] != "const":
            kept.pop()
        elif value not in _IDLE_WORDS and value != "::" and (value != "const" or is_indirect):
            kept.append(value)
    name = (kept.index("[") if "[" in kept else len(kept)) - 1
    if name > 0 and is_word(kept[name]) and kept[name] not in _TYPE_WORDS and kept[:name] != ["const"]:
        del kept[name]
    return spelled(kept)
