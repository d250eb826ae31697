"""Requirement-to-object-model rules (Spanoudakis et al. 2004), and their editable file."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from eltor.study.tlr.ontology import is_texts

PARTS_OF_SPEECH = {
    "noun": "n", "verb": "v", "be": "b", "modal": "m", "adjective": "j", "participle": "p", "adverb": "r",
    "article": "a", "preposition": "i", "number": "d", "other": "o",
}  # fmt: skip
RELATIONS = ("overlaps", "requires-execution-of")

_STEP = re.compile(r"(?:(name|owner):)?([a-z]+(?:\|[a-z]+)*)([?*+]?)")
_LONGEST_PHRASE = 8
_MAX_STEPS = 10


@dataclass(frozen=True)
class Rule:
    pattern: re.Pattern[str]
    """Over the letters of `PARTS_OF_SPEECH`, with a group for each step."""
    marks: tuple[str | None, ...]
    """Of each step: `name`, `owner` or none."""
    relation: str
    whole: bool = False
    kinds: frozenset[str] | None = None
    most: int = 3

    def matches(self, parts: str) -> Iterator[re.Match[str]]:
        """Overlapping ones too: "main circuit breaker" also names a circuit breaker."""
        for start in range(len(parts)):
            if self.pattern.match(parts, start, start + _LONGEST_PHRASE):
                ends = range(start + 1, min(start + _LONGEST_PHRASE, len(parts)) + 1)
                yield from filter(None, (self.pattern.fullmatch(parts, start, end) for end in ends))

    def places(self, match: re.Match[str], mark: str) -> list[int]:
        steps = (step for step, marked in enumerate(self.marks, 1) if marked == mark)
        return [place for step in steps for place in range(*match.span(step))]


def default_rules_text() -> str:
    return files("eltor.study.tlr").joinpath("rules.toml").read_text(encoding="utf-8")


def parse_rules(text: str) -> list[Rule]:
    """Raises `ValueError`."""
    table = tomllib.loads(text)
    entries = table.get("rule")
    if len(table) != 1 or not (entries and isinstance(entries, list)):
        raise ValueError("the file must hold one or more [[rule]] tables, and nothing else")
    rules = []
    for number, entry in enumerate(entries, 1):
        try:
            rules.append(_rule(entry if isinstance(entry, dict) else {}))
        except ValueError as error:
            raise ValueError(f"rule {number}: {error}") from error
    return rules


def _rule(entry: dict[str, Any]) -> Rule:
    for name in entry.keys() - {"pattern", "relation", "whole", "kinds", "most"}:
        raise ValueError(f'unknown entry "{name}"; the entries are pattern, relation, whole, kinds and most')
    pattern, kinds = entry.get("pattern"), entry.get("kinds")
    whole, most = entry.get("whole", Rule.whole), entry.get("most", Rule.most)
    if not isinstance(pattern, str) or len(pattern.split()) > _MAX_STEPS:
        raise ValueError(f"pattern must be a text in quotes, of at most {_MAX_STEPS} steps")
    if entry.get("relation") not in RELATIONS:
        raise ValueError('relation must be "{}" or "{}"'.format(*RELATIONS))
    if not isinstance(whole, bool):
        raise ValueError("whole must be true or false")
    if type(most) is not int or most < 1:
        raise ValueError("most must be a whole number above 0")
    if kinds is not None and not is_texts(kinds):
        raise ValueError('kinds must be a list of texts, such as ["EOperation"]')
    steps = [_step(written) for written in pattern.split()]
    marks = tuple(mark for mark, _ in steps)
    if "name" not in marks:
        raise ValueError("the pattern must mark a step with name:")
    compiled = re.compile("".join(group for _, group in steps))
    return Rule(compiled, marks, entry["relation"], whole, frozenset(kinds) if kinds else None, most)


def _step(written: str) -> tuple[str | None, str]:
    step = _STEP.fullmatch(written)
    if not step or not PARTS_OF_SPEECH.keys() >= set(step[2].split("|")):
        raise ValueError(f'"{written}" is no step; the parts of speech are {", ".join(PARTS_OF_SPEECH)}')
    letters = "".join(PARTS_OF_SPEECH[part] for part in step[2].split("|"))
    return step[1], f"([{letters}]{step[3]})"
