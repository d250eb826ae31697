"""The three-way merge of link files. A record never changes, so a branch can only add or drop whole lines."""

from collections.abc import Iterable

from eltor.core.source import EltorError
from eltor.links.file.log import CONFLICT_MARKS

_BOM = "\ufeff".encode()
_MARKS = tuple(mark.encode() for mark in CONFLICT_MARKS)


def merged(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Our lines, without those that they dropped, and with those that they added where they had them."""
    if b"\0" in base + ours + theirs:
        raise EltorError("a version of the link file is not in UTF-8; save it as UTF-8 and merge again")
    common, own, other = map(_lines, (base, ours, theirs))
    added: dict[bytes, list[bytes]] = {}
    anchor = b""
    for line in other:
        if line in own:
            anchor = line
        elif line not in common:
            added.setdefault(anchor, []).append(line)
    lines = [*added.get(b"", ())]
    for line in own:
        lines += [line] if line in other or line not in common else []
        lines += added.get(line, ())
    return _joined(lines, ours)


def without_conflict_marks(data: bytes) -> bytes:
    """The records of both sides."""
    return _joined(_lines(data), data)


def _lines(data: bytes) -> dict[bytes, None]:
    stripped = (line.removeprefix(_BOM).strip() for line in data.splitlines())
    return dict.fromkeys(line for line in stripped if line and not line.startswith(_MARKS))


def _joined(lines: Iterable[bytes], like: bytes) -> bytes:
    line_end = b"\r\n" if like.endswith(b"\r\n") else b"\n"
    return b"".join(line + line_end for line in lines)
