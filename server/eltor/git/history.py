"""Reading git's history. Nothing here writes to the repository, or runs a program that it configures."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import time

from eltor.cache import Cache
from eltor.core.commit import Commit
from eltor.core.identifiers import compound_names
from eltor.core.progress import Progress, silent
from eltor.core.source import EltorError
from eltor.git.repository import head_commit
from eltor.git.run import run_git

_Change = tuple[tuple[str, ...], tuple[str, ...]]
"""Paths and identifiers."""

_FIELDS = ("%H", "%P", "%an", "%ae", "%cn", "%ce", "%at", "%ct", "%B")
_COMMITS_PER_CALL = 500
_MAX_IDENTIFIERS = 20
_MAX_DIFF_BYTES = 20_000
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-renames", "--no-color", "--ignore-submodules")
_PATCH = (*_PLAIN_DIFF, "--patch", "--unified=0")
_CHANGED_LINE = re.compile(rb"^(?:[-+](?![-+]{2} )|@@[^@\n]*@@)(.*)", re.MULTILINE)
_HASH_LINE = re.compile(rb"^([0-9a-f]{40,64})\n", re.MULTILINE)
_RAW_ENTRY = re.compile(rb"([0-9a-f]{40,64})\0|:[^\0]*\0([^\0]*)\0")
_CHANGES = Cache("commit-changes", 1, 512 << 20)


def read_history(root: Path, progress: Progress = silent) -> list[Commit]:
    """The commits that lead to HEAD, oldest first and without merges. Only new ones have their diffs read."""
    run_git(root, "rev-parse", "--git-dir")
    if not head_commit(root):
        return []
    output = run_git(
        root, "log", "-z", "--no-merges", "--no-show-signature", "--no-notes", "--encoding=UTF-8",
        "--reverse", "--format=" + "%x00".join(_FIELDS), "HEAD", "--",
    )  # fmt: skip
    fields = list(map(_text, output.split(b"\0")[:-1]))
    records = [fields[start : start + len(_FIELDS)] for start in range(0, len(fields), len(_FIELDS))]
    # Where a shallow clone ends, a commit seems to add every file.
    is_shallow = run_git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
    changes = _cached_changes(
        root, [hash for hash, parents, *_ in records if parents or not is_shallow], progress
    )
    return [
        Commit(
            hash,
            message.replace("\r\n", "\n").strip(),
            (people[0], people[1]),
            (people[2], people[3]),
            int(authored or 0),
            int(committed or 0),
            *changes.get(hash, ((), ())),
        )
        for hash, _, *people, authored, committed, message in records
    ]


def staged_commit(root: Path) -> Commit:
    """The commit that would be made now, still without a message."""
    base = head_commit(root) or run_git(root, "hash-object", "-t", "tree", "--stdin").decode().strip()
    names = run_git(root, "diff-index", "--cached", "--name-only", "-z", *_PLAIN_DIFF, base, "--")
    identifiers: tuple[str, ...] = ()
    who: tuple[str, ...] = ()
    with suppress(EltorError):
        identifiers = _identifiers(run_git(root, "diff-index", "--cached", *_PATCH, base, "--"))
    with suppress(EltorError):
        who = tuple(
            part.strip() for part in re.split("[<>]", _text(run_git(root, "var", "GIT_AUTHOR_IDENT")))[:2]
        )
    # Rounded up, or an issue opened within this second would not exist yet.
    now = int(time()) + 1
    return Commit("", "", who, who, now, now, tuple(map(_text, names.split(b"\0")[:-1])), identifiers)


def branch_name(root: Path) -> str:
    return _text(run_git(root, "branch", "--show-current")).strip()


def _cached_changes(root: Path, hashes: Sequence[str], progress: Progress) -> dict[str, _Change]:
    """A hash fixes its diff, so one store serves every repository."""
    stored = _CHANGES.get_many(hashes)
    missing = [hash for hash in hashes if hash not in stored]
    for start in range(0, len(missing), _COMMITS_PER_CALL):
        progress("Reading the history", start, len(missing))
        changes, is_whole = _changes(root, missing[start : start + _COMMITS_PER_CALL])
        fresh = {hash: json.dumps(change).encode() for hash, change in changes.items()}
        stored |= fresh
        if is_whole:
            _CHANGES.put_many(fresh)
    parsed = ((hash, json.loads(text)) for hash, text in stored.items())
    return {hash: (tuple(paths), tuple(identifiers)) for hash, (paths, identifiers) in parsed}


def _changes(root: Path, hashes: Sequence[str]) -> tuple[dict[str, _Change], bool]:
    """A partial clone lacks contents, or even trees. What it has is used, and is not whole."""

    def diff(*options: str) -> bytes:
        # Above the threshold, git takes a file for binary and spares itself the diff.
        command = ("-c", "core.bigFileThreshold=512k", "diff-tree", "--stdin", "--root", "-r", *options)
        return run_git(root, *command, feed="\n".join([*hashes, ""]).encode())

    paths: dict[str, list[str]] = {hash: [] for hash in hashes}
    patches, is_whole = {}, False
    with suppress(EltorError):
        current: list[str] = []
        for hash, path in _RAW_ENTRY.findall(diff("-z", "--raw", *_PLAIN_DIFF)):
            if hash:
                current = paths[hash.decode()]
            else:
                current.append(_text(path))
        _, *parts = _HASH_LINE.split(diff(*_PATCH))
        patches, is_whole = dict(zip(parts[::2], parts[1::2], strict=True)), True
    return {h: (tuple(paths[h]), _identifiers(patches.get(h.encode(), b""))) for h in hashes}, is_whole


def _identifiers(patch: bytes) -> tuple[str, ...]:
    changed = b"\n".join(_CHANGED_LINE.findall(patch[:_MAX_DIFF_BYTES])).decode(errors="replace")
    return tuple(name for name, _ in Counter(compound_names(changed)).most_common(_MAX_IDENTIFIERS))


def _text(output: bytes) -> str:
    """Git converts a message that declares its encoding to UTF-8."""
    return output.decode(errors="replace")
