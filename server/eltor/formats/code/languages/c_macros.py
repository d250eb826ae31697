"""The macros in declarations of C and C++, which no grammar can know."""

import re

from eltor.formats.code.languages.skeleton import Skeleton
from eltor.formats.code.tokens import Tokens, is_word

_MACRO = re.compile(r"_*[A-Z][A-Z0-9_]+|__(?:attribute|declspec|asm)\w*|_Pragma|asm|alignas")
_PLAIN_FUNCTION = "v f()"
_HEADS = frozenset({"class", "struct", "union", "enum", "namespace"})
_NO_FUNCTIONS = frozenset({"decltype", "noexcept", "sizeof", "explicit", "requires", "typeof", "__typeof__"})
_SPECIFIERS = frozenset({"static", "extern", "inline", "const", "virtual", "constexpr", "typedef", "friend"})
_BEFORE_BODIES = frozenset({"(", "=", "const", "noexcept", "override", "try", "&", "&&"})


class MacroSkeleton(Skeleton):
    """Without the macros that decorate declarations. A word in capitals is taken for one."""

    def __init__(self, tokens: Tokens) -> None:
        super().__init__(tokens)
        self.calls: dict[int, int] = {}
        """The macro of each function that one defines, as in `TEST(Door, Opens) {`, by its offset."""
        self.hidden: set[int] = set()
        self.hide_bodies(self._clean)

    def _clean(self, head: list[int]) -> bool:
        values = self.tokens.values
        words = [values[index] for index in head]
        opener = self._parameters(words)
        if opener is None:
            keyword = next((at for at in reversed(range(len(words))) if words[at] in _HEADS), None)
            if keyword is not None and words[-1] == "{" and "=" not in words[keyword:]:
                stop = next(at for at in range(keyword, len(words)) if words[at] in ("{", ":", "<", "final"))
                names = [at for at in range(keyword + 1, stop) if is_word(words[at]) and words[at + 1] != "("]
                self._hide_macros(head[:stop], {head[at] for at in names[-1:]})
                return False
            if "typedef" in words:
                self._hide_macros(head[: words.index("typedef")], set())
            return words[-2:] == ["=", "{"]
        name, parameters = head[opener - 1], head[opener]
        closer = self.partners[parameters]
        is_macro = _MACRO.fullmatch(values[name]) and words[opener + 1] == "{"
        if is_macro and (opener == 1 or (words[opener - 2] in "(:" and name in self.tokens.indents)):
            return self._stand_in(head[: opener - 1], name, closer)
        if (
            words[opener - 1] == "("
            and words[-1] == "{"
            and opener > 1
            and _MACRO.fullmatch(words[opener - 2])
        ):
            # The macro makes the name, as in `void PREFIXED(open)(int door) {`.
            self.blank(head[0], head[opener - 2])
            self.hidden.update(range(head[0], head[opener - 2]))
            return self._stand_in([], head[opener - 2], closer)
        before = head[: opener - 1]
        while len(before) > 1 and values[before[-1]] in ("::", "~"):
            before = before[: -2 if values[before[-1]] == "::" else -1]
        types = [index for index in before if is_word(values[index]) and values[index] not in _SPECIFIERS]
        is_typed = values[name - 1] == "~" or not all(_MACRO.fullmatch(values[index]) for index in types)
        self._hide_macros(before, set() if is_typed else set(types[-1:]))
        initialisers = words.index(":", opener) if ":" in words[opener:] else len(words)
        if "->" not in words:
            self._hide_macros(head[opener + 1 : initialisers], set())
        inside = values[parameters + 1 : closer]
        is_old_style = is_word(values[head[opener + 1]]) and set(inside[1::2]) <= {","}
        if inside and inside[0] not in "*&^" and not is_old_style and values[closer + 1] != "(":
            self.blank(parameters + 1, closer)
        return words[-2] in _BEFORE_BODIES or (words[-1] == "{" and initialisers == len(words))

    def _stand_in(self, before: list[int], macro: int, closer: int) -> bool:
        """Show the parser a plain function in place of a macro that defines one."""
        start = self.tokens.starts[macro]
        if self.tokens.end(closer) - start >= len(_PLAIN_FUNCTION):
            self._hide_macros(before, set())
            self.blank(macro, closer + 1)
            self.write(start, _PLAIN_FUNCTION)
            self.calls[start] = macro
        return True

    def _parameters(self, words: list[str]) -> int | None:
        """Where a function's parameters open among `words`."""
        calls = []
        depth = 0
        for at, word in enumerate(words):
            if word == "operator":
                start = at + 2
                return words.index("(", start) if "(" in words[start:] else None
            depth += (word == "<") - (word == ">")
            if word == "=" and depth <= 0:
                return None
            if word == "(" and at and depth <= 0 and words[at - 1] not in _NO_FUNCTIONS:
                if not _MACRO.fullmatch(words[at - 1]):
                    return at
                calls.append(at)
        is_type = words[-1] == "{" and calls and not _HEADS.isdisjoint(words) and "*" not in words
        return calls[-1] if calls and not is_type else None

    def _hide_macros(self, indexes: list[int], kept: set[int]) -> None:
        """Those outside template arguments. Of `kept`, only the arguments go."""
        values = self.tokens.values
        depth = 0
        for index in indexes:
            depth += (values[index] == "<") - (values[index] == ">")
            is_scope = "::" in (self.tokens.value(index - 1), self.tokens.value(index + 1))
            if depth <= 0 and _MACRO.fullmatch(values[index]) and not is_scope:
                stop = (
                    self.partners.get(index + 1, index) + 1
                    if self.tokens.value(index + 1) == "("
                    else index + 1
                )
                self.blank(index + (index in kept), stop)
                self.hidden.update(range(index + (index in kept), stop))
