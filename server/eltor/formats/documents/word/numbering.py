"""Word's automatic numbers, which the text of a paragraph does not hold."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

_ROMAN = ((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))
_LEVELS = 9


def value_of(element: Element | None, path: str, default: str = "", unset: str | None = None) -> str:
    """`unset` is for a property that is there without a value."""
    found = element.find(path) if element is not None else None
    return default if found is None else found.get("w:val", unset or default)


def number_of(element: Element | None, path: str, default: int) -> int:
    return _number(value_of(element, path), default)


def _number(value: str, default: int) -> int:
    return int(value) if value and re.fullmatch(r"[0-9]{1,9}", value) else default


class _Level(NamedTuple):
    start: int
    format: str
    template: str
    restart: int
    """It starts again after a paragraph of this many levels at the top."""
    is_legal: bool
    """Its label shows all levels in digits."""


class Numbering:
    """Counts the paragraphs of each list."""

    def __init__(self, root: Element) -> None:
        self._definitions = {
            element.get("w:abstractNumId"): element for element in root.findall("abstractNum")
        }
        self._lists = {element.get("w:numId"): element for element in root.findall("num")}
        self._levels: dict[str, dict[int, _Level]] = {}
        self._counts: dict[Element, dict[int, int]] = {}

    def advance(self, list_id: str, depth: int) -> str:
        """The label of the list's next paragraph; empty for a bullet."""
        instance = self._lists.get(list_id)
        definition = self._definition(instance)
        if instance is None or definition is None:
            return ""
        # Lists of one definition count on from each other, unless one says where it starts.
        counts = self._counts.setdefault(definition, {})
        if list_id not in self._levels:
            elements = (*definition.findall("lvl"), *instance.findall("lvlOverride/lvl"))
            self._levels[list_id] = {_depth(level): _level(level) for level in elements}
            for override in instance.findall("lvlOverride[startOverride]"):
                start = number_of(override, "startOverride", 1)
                if level := self._levels[list_id].get(_depth(override)):
                    self._levels[list_id][_depth(override)] = level._replace(start=start)
                if _depth(override) == depth:
                    counts[depth] = start - 1
        levels = self._levels[list_id]
        if depth not in levels:
            return ""
        counts[depth] = counts.get(depth, levels[depth].start - 1) + 1
        for other, level in levels.items():
            if other < depth:
                # A level that is skipped uses up its first number.
                counts.setdefault(other, level.start)
            elif other > depth and depth < level.restart:
                counts.pop(other, None)
        if levels[depth].format == "bullet":
            return ""

        def placeholder(match: re.Match[str]) -> str:
            index = int(match[1]) - 1
            level = levels.get(index, levels[depth])
            is_digits = levels[depth].is_legal and not level.format.startswith("decimal")
            return _formatted(counts.get(index, level.start), "decimal" if is_digits else level.format)

        return re.sub(r"%([1-9])", placeholder, levels[depth].template)

    def _definition(self, instance: Element | None) -> Element | None:
        definition = self._definitions.get(value_of(instance, "abstractNumId"))
        if style := value_of(definition, "numStyleLink"):
            return next(
                (other for other in self._definitions.values() if value_of(other, "styleLink") == style), None
            )
        return definition


def _depth(element: Element) -> int:
    return _number(element.get("w:ilvl", ""), 0)


def _level(element: Element) -> _Level:
    # A custom format comes first, as an alternative to the one for older versions of Word.
    format = next((found.get("w:format") or found.get("w:val", "") for found in element.iter("numFmt")), "")
    return _Level(
        number_of(element, "start", 1),
        format,
        value_of(element, "lvlText"),
        number_of(element, "lvlRestart", _LEVELS),
        value_of(element, "isLgl", "0", unset="1") in ("1", "true", "on"),
    )


def _formatted(count: int, format: str) -> str:
    if format == "none":
        return ""
    if format.endswith("Letter") and 0 < count < 100:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif format.endswith("Roman") and 0 < count < 90:
        text = ""
        for worth, letters in _ROMAN:
            times, count = divmod(count, worth)
            text += letters * times
    else:
        # A custom format is given by its first numbers, as in "001, 002, 003".
        padded = re.match(r"0+1", format)
        text = str(count).zfill(2 if format == "decimalZero" else len(padded[0]) if padded else 1)
    return text.upper() if format.startswith("upper") else text
