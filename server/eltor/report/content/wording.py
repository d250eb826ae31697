"""Two wordings side by side, and decisions in words."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from eltor.core.link import Link, Status
from eltor.core.record import Origin, Record
from eltor.report.rows import old_ends
from eltor.workspace import Snapshot

Pieces = list[tuple[str, bool]]
"""A text in pieces, each with whether the other text differs there."""

_WORD = re.compile(r"\s*(?:\w+|\S)|\s+")
_ABRIDGED = re.compile(r'changed \(.*?(?: and \d+ more\)|\.\.\.".*?\)(?=;|$))')
_MOST_PAIRS = 10**6
"""Of words. Beyond it, the commonest words are not aligned, which would take minutes."""
_HOW = {
    Origin.HAND: "",
    Origin.SUGGESTION: ", from a reviewed suggestion",
    Origin.BULK: ", in bulk",
    Origin.IMPORT: ", by import",
    Origin.MODEL: "",
}


@lru_cache(maxsize=64)
def marked(before: str, after: str) -> tuple[Pieces, Pieces]:
    texts = [_WORD.findall(text) for text in (before, after)]
    old, new = ([word.strip() for word in words] for words in texts)
    sides: tuple[Pieces, Pieces] = [], []
    for tag, *bounds in SequenceMatcher(None, old, new, len(old) * len(new) > _MOST_PAIRS).get_opcodes():
        for side, words, start, end in zip(sides, texts, bounds[::2], bounds[1::2], strict=True):
            text = "".join(words[start:end])
            space = text[: len(text) - len(text.lstrip())]
            pieces = [(text, False)] if tag == "equal" else [(space, False), (text[len(space) :], True)]
            side += [piece for piece in pieces if piece[0]]
    return sides


def unseen_change(before: str, after: str) -> str:
    """A sentence for two texts that look alike. Else empty."""
    if before == after:
        return "What changed is not in this text: it is in a figure, a formula or something that this holds."
    pairs = dict.fromkeys((a, b) for a, b in zip(before, after, strict=False) if a != b)
    if len(before) == len(after) and all(not (a + b).isascii() for a, b in pairs) and len(pairs) <= 3:
        return "; ".join(f"U+{ord(a):04X} is now U+{ord(b):04X}" for a, b in pairs)
    return ""


def unabridged(message: str) -> str:
    """A summary of changes that leaves some out could be taken for all of them, so it gives way to a pointer."""
    return _ABRIDGED.sub("changed (see “Changed since acceptance”)", message)


def date(when: str) -> str:
    return re.sub(r"T(\d\d:\d\d):\d\dZ", r" \1 UTC", when)


def stamp(verb: str, record: Record, with_reason: bool = True) -> str:
    reason = f": “{record.why}”" if record.why and with_reason else ""
    return f"{verb} by {record.who}, {date(record.when)}{_HOW[record.origin]}{reason}"


def decisions(snapshot: Snapshot, link: Link, with_reason: bool = True) -> list[str]:
    """All that stands of a link's history. `with_reason` is about the reason of its last acceptance."""
    is_own = link.lower_name.partition("#")[0] == link.stated_in
    file = "the element’s file" if is_own else link.stated_in
    lines = [f"Stated in {file}"] if link.stated_in else []
    if (standing := link.standing) is None:
        return lines
    if standing.author.origin is Origin.MODEL:
        verb = "Adopted"
    else:
        verb = "Rejected" if link.status is Status.REJECTED else "Marked" if link.is_mark else "Accepted"
    lines.append(stamp(verb, standing.author, with_reason or bool(standing.accepted)))
    later = [(standing.decided, stamp("Amended", standing.decided, with_reason))] if standing.accepted else []
    if standing.repaired:
        moved = f"Moved from {' and '.join(old)}" if (old := old_ends(link)) else "Repaired"
        later.append((standing.repaired[1], stamp(moved, standing.repaired[1])))
    later += [(standing.confirmed, stamp("Confirmed", standing.confirmed))] if standing.confirmed else []
    holding = snapshot.link_state.approvals(link)
    for record in {record.who: record for record in standing.approvals}.values():
        later.append((record, stamp("Approved" if record in holding else "Lapsed approval", record)))
    return lines + [line for _, line in sorted(later, key=lambda item: item[0].clock)]
