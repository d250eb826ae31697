"""Text without a grammar, which is one artifact."""

from eltor.formats.code.languages.definition import Language
from eltor.formats.code.tokens import BLOCK_COMMENT, LINE_COMMENT, STRING, lexicon, tokenize

_QUOTED = r"(?<!\w)'(?:[^'\\\n]++|\\.){0,200}+'"
_BRACED = lexicon(f"{LINE_COMMENT}|{BLOCK_COMMENT}", rf'"""(?s:.*?)(?:"""|\Z)|{STRING}|{_QUOTED}|`[^`]*+`?')
_ANY_COMMENT = (
    r"(?<!\S)(?:(?:#|//|--+(?![a-z])|%|;|!(?=[ \t!])|(?i:rem)\s|' ).*|/\*(?=[\s*])(?s:.*?)(?:\*/|\Z))"
)
_ANY = lexicon(
    rf"{_ANY_COMMENT}|<!--(?s:.*?)(?:-->|\Z)|\(\*(?=[\s*])(?s:.*?)(?:\*\)|\Z)", rf'"[^"\n]*+"|{_QUOTED}'
)


BRACED = Language(lambda text: tokenize(text, _BRACED))
UNKNOWN = Language(lambda text: tokenize(text, _ANY), is_known=False)
