"""From the bytes of a file to its statements. One that is half typed costs only itself."""

from eltor.core.source import Code, Problem
from eltor.formats import limits
from eltor.formats.code.brackets import pair_brackets
from eltor.formats.code.tokens import BLOCK_COMMENT, STRING, Tokens, lexicon, tokenize
from eltor.formats.positions import LineIndex
from eltor.formats.sysml.file import SysmlFile, SysmlStatement
from eltor.formats.sysml.heads import SYNONYMS, Head, comment_text, is_name, unquoted
from eltor.formats.sysml.keywords import ANNOTATIONS, CONTROL, PREFIXES, STRUCTURES
from eltor.formats.text import decode, refuse_merge_conflict, unify_line_ends
from eltor.formats.unreadable import UnreadableError

MAX_NESTING = 100
_MAX_PROBLEMS = 20
# A note is no part of the model, but a comment is.
_NOTE = r"//\*(?s:.*?)\*/|//.*"
_LEXICON = lexicon(_NOTE, rf"{BLOCK_COMMENT}|{STRING}|'(?:[^'\\\n]++|\\.)*+'?|::>|:>>|:>|[<>=]=+")
_STARTERS = (STRUCTURES | PREFIXES | {"import", "alias", "doc"}) - {"then", "not", "do"}
_CONTINUED = CONTROL | {"end", "transition", "do"}


def read_sysml(file: str, data: bytes) -> SysmlFile:
    """Never raises."""
    try:
        limits.check_size(len(data))
        text = unify_line_ends(decode(data))
        refuse_merge_conflict(text)
        parser = _Parser(_scan(text))
        parser.read_body(0, len(parser.tokens.values), -1, 0)
    except UnreadableError as error:
        return SysmlFile(file, problems=[error.problem(file)])
    tokens = parser.tokens
    faults = sorted((tokens.starts[index], tokens.end(index), why) for index, why in parser.faults.items())
    if tokens.unclosed is not None:
        faults.insert(0, (tokens.unclosed, tokens.unclosed + 1, "this comment is not closed"))
    positions = LineIndex(text if faults else "")
    problems = [
        Problem(Code.UNREADABLE, file, why, positions.span(start, end))
        for start, end, why in faults[:_MAX_PROBLEMS]
    ]
    return SysmlFile(file, text, parser.statements, problems)


def _scan(text: str) -> Tokens:
    tokens = tokenize(text, _LEXICON)
    for index, value in enumerate(tokens.values):
        if value.startswith("/*"):
            tokens.keys[index] = f"/*{' '.join(comment_text(value).split())}"
        elif value.startswith("'") and is_name(name := unquoted(value)) and value.endswith("'"):
            tokens.keys[index] = name
        elif value in SYNONYMS:
            tokens.keys[index] = SYNONYMS[value]
        elif value == "defined" and tokens.value(index + 1) == "by":
            tokens.keys[index : index + 2] = ":", ""
    return tokens


class _Parser:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.statements: list[SysmlStatement] = []
        self._partners, self._unclosed, self._strays = pair_brackets(tokens)
        self.faults = dict.fromkeys(self._unclosed, "this { is not closed")
        self.faults |= dict.fromkeys(self._strays.values(), "this } closes nothing")
        for index, value in enumerate(tokens.values):
            closer = "*/" if value.startswith("/*") else value[0] if value[0] in "'\"" else ""
            if not value.endswith(closer, len(closer)):
                self.faults[index] = f"the closing {closer} is missing"

    def read_body(self, index: int, stop: int, parent: int, depth: int) -> None:
        tokens = self.tokens
        if depth > MAX_NESTING:
            line = tokens.text.count("\n", 0, tokens.starts[index - 1])
            raise UnreadableError(f"elements are nested more than {MAX_NESTING} deep", line)
        while index < stop:
            if index in self._strays:
                index = self._strays[index] + 1
                continue
            end = self._head_stop(index, stop)
            terminator = tokens.values[end] if end < stop else ""
            is_comment = end > index and tokens.values[end - 1].startswith("/*")
            if end == index and terminator != "{":
                index += 1
                continue
            head = Head(tokens, self._partners, index, max(end, index + 1))
            statement = head.statement(parent, end == stop)
            position = len(self.statements)
            self.statements.append(statement)
            index = end
            if is_comment and statement.kind in ANNOTATIONS:
                continue
            if terminator == "{":
                last = self._partners[end]
                self.read_body(end + 1, min(stop, last + (end in self._unclosed)), position, depth + 1)
            elif terminator == ";":
                last = end
            else:
                last = end - 1
                if end < stop or parent < 0 or statement.kind.removesuffix(" def") in STRUCTURES:
                    self.faults.setdefault(last, "a ; or { is missing after this")
            self.statements[position] = statement._replace(end=tokens.end(last))
            index = last + 1

    def _head_stop(self, first: int, stop: int) -> int:
        values = self.tokens.values
        is_annotation = values[first] in ANNOTATIONS or values[first].startswith("/*")
        has_kind = is_continued = False
        index = first
        while index < stop:
            value = values[index]
            if value == ";" or (index in self._strays and index > first):
                break
            if value in "([" and index not in self._partners:
                self.faults[index] = f"this {value} is not closed"
            if value in "([" or (value == "{" and self._opens_expression(index)):
                index = self._partners.get(index, index)
            elif value == "{":
                break
            elif value.startswith("/*") and is_annotation:
                return index + 1
            elif value in _STARTERS and has_kind and not is_continued and index in self.tokens.indents:
                # The next statement begins although this one has no end.
                break
            is_annotation = is_annotation or value in ANNOTATIONS
            is_continued = is_continued or value in _CONTINUED
            has_kind = has_kind or not (
                value in PREFIXES or value in ("#", "::", "use") or values[index - 1] in ("#", "::")
            )
            index += 1
        return min(index, stop)

    def _opens_expression(self, index: int) -> bool:
        """As in `parts->select { in p; p.mass > 0 }`."""
        value = self.tokens.value
        return value(index - 2) == "->" or value(index - 1) in ("?", ".", "=", ":=", "default")
