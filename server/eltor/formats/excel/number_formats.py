"""Excel's number formats, other than dates: `"REQ-"000` shows 7 as REQ-007."""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 37: "#,##0;(#,##0)",
    38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)", 48: "##0.0E+0",
}  # fmt: skip

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|e[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt, ">": operator.gt, "=": operator.eq, "<=": operator.le, ">=": operator.ge, "<>": operator.ne,
}  # fmt: skip
_DIGITS = ("0", "#", "?")
_LONGEST = 255
_ROUNDING = Context(prec=2000, rounding=ROUND_HALF_UP)


def general(value: float) -> str:
    return f"{value:.15g}"


@lru_cache(maxsize=256)
def changes_display(code: str) -> bool:
    """False for dates too: they are shown as ISO 8601, since Excel shows them by the reader's region."""
    tokens = [token.lower() for section in _sections(code) for token in section]
    return tokens not in ([], ["general"], ["@"]) and set(tokens).isdisjoint([*"dmyhs", "[h]", "[m]", "[s]"])


def format_text(text: str, code: str) -> str:
    section = next((section for section in _sections(code) if "@" in section), ["@"])
    return "".join(text if token == "@" else _literal(token) for token in section) if text else ""


def format_number(value: float, code: str) -> str:
    tokens, is_signed = _section_for(value, [section for section in _sections(code) if "@" not in section])
    digits = [index for index, token in enumerate(tokens) if token in _DIGITS]
    # A fraction is given as its decimal value.
    if not tokens or (digits and "/" in tokens) or value - value:
        return general(value)
    sign = "-" if is_signed and value < 0 else ""
    if not digits:
        shown = (general(abs(value)) if token.lower() == "general" else _literal(token) for token in tokens)
        return sign + "".join(shown)
    number = Decimal(general(abs(value))).scaleb(2 * tokens.count("%"))
    after = digits[-1] + 1
    while tokens[after : after + 1] == [","]:
        number, after = number.scaleb(-3), after + 1
    tokens = tokens[: digits[-1] + 1] + tokens[after:]
    mark = next((index for index, token in enumerate(tokens) if token.lower() in ("e+", "e-")), None)
    shown_number = _decimal(number, tokens) if mark is None else _scientific(number, tokens, mark)
    is_zero = mark is None and not _rounded(number, _places(tokens)[1])
    return shown_number if is_zero else sign + shown_number


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(value: float, sections: list[list[str]]) -> tuple[list[str], bool]:
    """And whether the minus sign is still to be shown."""
    conditions = [next(filter(None, map(_CONDITION.match, section)), None) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if not condition or _COMPARISONS[condition[1]](value, float(condition[2])):
                return section, "-" not in section and "[<0]" not in section
        return [], True
    index = 1 if value < 0 else 2 if value == 0 else 0
    return (sections[index], False) if 0 < index < len(sections) else (sections[0] if sections else [], True)


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    if len(token) > 1 and token[0] in "_*":
        return " " if token[0] == "_" else ""
    return token.strip('"') if token[0] == '"' else token.removeprefix("\\")


def _places(tokens: list[str]) -> tuple[list[str], list[str]]:
    """The tokens before the decimal point and after it."""
    point = tokens.index(".") if "." in tokens else len(tokens)
    return tokens[:point], tokens[point + 1 :]


def _rounded(number: Decimal, fraction: list[str]) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-sum(token in _DIGITS for token in fraction)), context=_ROUNDING)


def _decimal(number: Decimal, tokens: list[str]) -> str:
    whole_tokens, fraction_tokens = _places(tokens)
    whole, _, fraction = f"{_rounded(number, fraction_tokens):f}".partition(".")
    shown = _whole(whole.lstrip("0"), whole_tokens)
    if "." not in tokens:
        return shown
    digits = iter(fraction.rstrip("0"))
    filled = (
        next(digits, "0" * (token == "0")) if token in _DIGITS else _literal(token)
        for token in fraction_tokens
    )
    return f"{shown}.{''.join(filled)}"


def _whole(digits: str, tokens: list[str]) -> str:
    """Places are filled from the right, and the leftmost takes what is left."""
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    shown = [_literal(token) for token in tokens]
    if not places:
        return "".join(shown) + digits
    first, end = places[0], places[-1] + 1
    if "," in tokens[first:end]:
        digits = digits.zfill(tokens.count("0"))
        shown[first:end] = [re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", digits)]
        return "".join(shown)
    for index in reversed(places):
        digits, taken = ("", digits) if index == first else (digits[:-1], digits[-1:])
        shown[index] = taken or "0" * (tokens[index] == "0")
    return "".join(shown)


def _scientific(number: Decimal, tokens: list[str], mark: int) -> str:
    whole, fraction = _places(tokens[:mark])
    step = max(sum(token in _DIGITS for token in whole), 1)
    exponent = number.adjusted() // step * step if number else 0
    if _rounded(number.scaleb(-exponent), fraction) >= 10**step:
        exponent += step
    sign = "-" if exponent < 0 else tokens[mark][1].strip("-")
    mantissa = _decimal(number.scaleb(-exponent), tokens[:mark])
    return f"{mantissa}{tokens[mark][0]}{sign}{_whole(str(abs(exponent)), tokens[mark + 1 :])}"
