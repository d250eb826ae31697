"""Requirement-to-object-model rules (Spanoudakis et al. 2004), and their editable file."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import accumulate
from typing import Any, NamedTuple

from nltk.chunk.regexp import tag_pattern2re_pattern

from eltor.study.tlr.ontology import is_texts

PARTS_OF_SPEECH = (
    "noun", "verb", "be", "modal", "adjective", "participle", "adverb", "article", "preposition", "number", "other",
)  # fmt: skip
RELATIONS = ("overlaps", "requires-execution-of")

_STEP = re.compile(r"(?:(name|owner):)?([a-z]+(?:\|[a-z]+)*)([?*+]?)")
_LONGEST_PHRASE = 8
_MAX_STEPS = 10


class Chunk(NamedTuple):
    """A phrase that fits a rule, as places in the sentence."""

    words: range
    name: list[int]
    owner: list[int]


@dataclass(frozen=True)
class LinguisticRule:
    """A chunk rule, and what it asks of an element. `rules.toml` explains the fields."""

    pattern: re.Pattern[str]
    """One of nltk's tag patterns, over a string such as `<noun><modal><verb>`, with a named group for each step."""
    marks: tuple[str | None, ...]
    """Of each step: `name`, `owner` or none."""
    relation: str
    whole: bool = False
    kinds: frozenset[str] | None = None
    most: int = 3

    def chunks(self, tags: Sequence[str]) -> Iterator[Chunk]:
        """Overlapping ones too, unlike nltk's parser: "main circuit breaker" also names a circuit breaker."""
        written = [f"<{tag}>" for tag in tags]
        text, offsets = "".join(written), list(accumulate(map(len, written), initial=0))
        for start in range(len(tags)):
            last = min(start + _LONGEST_PHRASE, len(tags))
            if not self.pattern.match(text, offsets[start], offsets[last]):
                continue
            for end in range(start + 1, last + 1):
                if match := self.pattern.fullmatch(text, offsets[start], offsets[end]):
                    chunk = Chunk(range(start, end), [], [])
                    for step, mark in enumerate(self.marks):
                        places = range(*map(offsets.index, match.span(f"step{step}")))
                        if mark:
                            (chunk.name if mark == "name" else chunk.owner).extend(places)
                    yield chunk


def default_rules_text() -> str:
    return files("eltor.study.tlr.baselines").joinpath("rules.toml").read_text(encoding="utf-8")


def parse_rules(text: str) -> list[LinguisticRule]:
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


def _rule(entry: dict[str, Any]) -> LinguisticRule:
    for name in entry.keys() - {"pattern", "relation", "whole", "kinds", "most"}:
        raise ValueError(f'unknown entry "{name}"; the entries are pattern, relation, whole, kinds and most')
    pattern, kinds = entry.get("pattern"), entry.get("kinds")
    whole, most = entry.get("whole", LinguisticRule.whole), entry.get("most", LinguisticRule.most)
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
    compiled = re.compile("".join(f"(?P<step{number}>{tags})" for number, (_, tags) in enumerate(steps)))
    return LinguisticRule(
        compiled, marks, entry["relation"], whole, frozenset(kinds) if kinds else None, most
    )


def _step(written: str) -> tuple[str | None, str]:
    step = _STEP.fullmatch(written)
    if not step or not set(step[2].split("|")).issubset(PARTS_OF_SPEECH):
        raise ValueError(f'"{written}" is no step; the parts of speech are {", ".join(PARTS_OF_SPEECH)}')
    return step[1], tag_pattern2re_pattern(f"<{step[2]}>{step[3]}")
