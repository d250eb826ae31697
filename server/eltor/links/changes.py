"""What changed at an end of a link, in words."""

from difflib import SequenceMatcher
from functools import lru_cache

from eltor.core.link import ElementEnd

_SHOWN_CHANGES = 3
_QUOTED_LENGTH = 60


# Every edit of a document asks again about all suspect links.
@lru_cache(maxsize=1 << 12)
def wording_change(before: str, after: str) -> str:
    return _listed(_edits(before, after))


def element_change(before: ElementEnd, after: ElementEnd) -> str:
    old, new = ({"name": end.name, "kind": end.kind, **dict(end.features)} for end in (before, after))
    changes = [
        f"{feature}: {edit}"
        for feature in old | new
        for edit in _edits(old.get(feature, ""), new.get(feature, ""))
    ]
    return _listed(changes) or "something inside it differs"


def _edits(before: str, after: str) -> list[str]:
    old, new = before.split(), after.split()
    edits = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        was, now = _quoted(old[old_start:old_end]), _quoted(new[new_start:new_end])
        if tag != "equal":
            edits.append(
                {"replace": f"{was} is now {now}", "delete": f"{was} removed", "insert": f"{now} added"}[tag]
            )
    return edits


def _quoted(words: list[str]) -> str:
    text = " ".join(words).rstrip(",")
    return f'"{text}"' if len(text) <= _QUOTED_LENGTH else f'"{text[:_QUOTED_LENGTH]}..."'


def _listed(changes: list[str]) -> str:
    more = len(changes) - _SHOWN_CHANGES
    return ", ".join(changes[:_SHOWN_CHANGES]) + (f" and {more} more" if more > 0 else "")
