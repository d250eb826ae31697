"""What changed at an end of a link, in full and in a few words."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import takewhile
from operator import eq
from unicodedata import name as character_name

from eltor.core.artifact import Part
from eltor.core.end import REQUIREMENTS, STATEMENT, End
from eltor.core.link import Difference
from eltor.core.strings.wording import canonical
from eltor.formats.documents.common.relations import names_link
from eltor.links.ends.fingerprints import fingerprint, part_line, without
from eltor.links.ends.index import ArtifactIndex

_SHOWN_CHANGES = 3
_QUOTED_LENGTH = 60
_LEAD_IN = 10
_WEIGHTY = re.compile(
    r"(?i)\d|n't\b|\b(?:(?:can)?not?|never|without|unless|except|only|shall|should|may|must)\b"
)
_LINK_WORD = re.compile(r"[\w~](?:[\w~./#-]*\w)?")
_LINK_SYNTAX = re.compile(
    r"(?i)relations|references|type|value|id|role|path|parent|child|file|refines|implements|verifies"
)


def differences(end: End, index: ArtifactIndex, at: int) -> tuple[Difference, ...]:
    artifact = index.artifacts[at]
    old, new = [*end.parts], [*index.parts(at, end.version)]
    if end.version > 1 and fingerprint(end.parts) != end.fingerprint:
        old = new = []
    if end.group != REQUIREMENTS:
        old.append(Part("name", end.name))
        new = [*new, Part("name", artifact.name)]
        if end.version == 1:
            old.append(Part("kind", end.kind))
            new.append(Part("kind", artifact.kind))
    elif end.version > 1:
        old, new = [Part("its title", end.name), *old], [Part("its title", artifact.name), *new]
    return differing_parts(old, new, index.unwatched)


def differing_parts(
    old: Sequence[Part], new: Sequence[Part], unwatched: Collection[str]
) -> tuple[Difference, ...]:
    before, after = ({part.name: part for part in without(parts, unwatched)} for parts in (old, new))
    pairs = ((before.get(name, Part(name, "")), after.get(name, Part(name, ""))) for name in before | after)
    return tuple(
        Difference(was.name, was.text, now.text) for was, now in pairs if part_line(was) != part_line(now)
    )


def only_adds_links(changed: Sequence[Difference], ends: Sequence[str]) -> bool:
    """Whether nothing differs but that link fields gained some of these ends. Each is watched as a link."""
    known = {word for end in ends for word in _LINK_WORD.findall(end)}
    for part, before, after in changed:
        old, new = (Counter(_LINK_WORD.findall(text)) for text in (before, after))
        added = {word for word in new - old if not _LINK_SYNTAX.fullmatch(word)}
        if (
            old - new
            or not added
            or not added <= known
            or not (names_link(part) or _LINK_SYNTAX.fullmatch(part))
        ):
            return False
    return bool(changed)


# Every edit of a document asks again about all suspect links.
@lru_cache(maxsize=1 << 12)
def summary(changed: Sequence[Difference]) -> str:
    """Each part that changed is named, however many edits the first has. Numbers, negations and modals are cut last."""
    edits = [
        (part, _edits(before, after) or ["something inside it differs"]) for part, before, after in changed
    ]
    shown: list[str] = []
    hidden = 0
    for part, own in edits:
        room = max(_SHOWN_CHANGES - len(shown), 1)
        weightiest = sorted(range(len(own)), key=lambda at: not _WEIGHTY.search(own[at]))[:room]
        shown += [own[at] if part == STATEMENT else f"{part}: {own[at]}" for at in sorted(weightiest)]
        hidden += len(own[room:])
    return ", ".join(shown) + (f" and {hidden} more" if hidden else "") or "something inside it differs"


def _edits(before: str, after: str) -> list[str]:
    old, new = before.split(), after.split()
    matcher = SequenceMatcher(None, list(map(canonical, old)), list(map(canonical, new)))
    edits = []
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        was, now = " ".join(old[old_start:old_end]), " ".join(new[new_start:new_end])
        if canonical(was) != canonical(now):
            if was.rstrip(",}") != now.rstrip(",}"):
                was, now = was.rstrip(",}") or was, now.rstrip(",}") or now
            letters = _lookalikes(was, now)
            # Two long texts may differ only beyond what is quoted.
            start = sum(1 for _ in takewhile(bool, map(eq, was, now))) - _LEAD_IN
            is_late = start + _LEAD_IN > _QUOTED_LENGTH - _LEAD_IN
            was, now = (_quoted(f"...{text[start:]}" if is_late else text) for text in (was, now))
            edits.append(
                {
                    "replace": f"{was} is now {now}{letters}",
                    "delete": f"{was} removed",
                    "insert": f"{now} added",
                }[tag]
            )
    return edits


def _lookalikes(was: str, now: str) -> str:
    """The code points of the first letters that differ, if all that differ are of two alphabets."""
    pairs = (
        [pair for pair in zip(was, now, strict=False) if pair[0] != pair[1]] if len(was) == len(now) else []
    )
    alphabets = [
        {character_name(letter, "?").split()[0] for letter in pair if letter.isalpha()} for pair in pairs
    ]
    if not pairs or any(len(own) < 2 for own in alphabets):
        return ""
    return " (U+{:04X} is now U+{:04X})".format(*map(ord, pairs[0]))


def _quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _QUOTED_LENGTH else f'"{text[:_QUOTED_LENGTH]}..."'
