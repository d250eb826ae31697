"""Reading git's history. Nothing here writes to the repository, or runs a program that it configures."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import time

from eltor.cache import Cache
from eltor.core.progress import Progress, silent
from eltor.core.source import EltorError
from eltor.core.strings.identifiers import compound_names
from eltor.core.tracker.commit import Commit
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
    return read_range(root, "", head, progress)[0] if (head := head_commit(root)) else []


def read_range(root: Path, start: str, end: str, progress: Progress = silent) -> tuple[list[Commit], bool]:
    """Those that lead to `end` and not to `start`, which may be empty; and whether git had all their contents."""
    if start == end:
        return [], True
    return _log(root, ["--no-merges", "--reverse"], [end, *([f"^{start}"] if start else [])], progress)


def read_commits(root: Path, hashes: Sequence[str]) -> list[Commit]:
    """In the order of the hashes, which are distinct."""
    return _log(root, ["--no-walk=unsorted"], hashes, silent)[0] if hashes else []


def first_parents(root: Path, commit: str, count: int = -1) -> list[str]:
    """The commit, its first parent, and so on."""
    return run_git(root, "rev-list", "--first-parent", f"--max-count={count}", commit, "--").decode().split()


def history_overrides(root: Path) -> list[bytes]:
    """All that can give one hash different histories: the end of a shallow clone, grafts and replacements."""
    paths = "--git-path", "shallow", "--git-path", "info/grafts"
    answer = run_git(root, "rev-parse", *paths, "--glob=refs/replace", "--symbolic", "--glob=refs/replace")
    shallow, grafts, *replacements = answer.splitlines()
    files = root / os.fsdecode(shallow), root / os.fsdecode(grafts)
    return [*(file.read_bytes() if file.is_file() else b"" for file in files), *replacements]


def _log(
    root: Path, options: Sequence[str], revisions: Sequence[str], progress: Progress
) -> tuple[list[Commit], bool]:
    output = run_git(
        root, "log", "-z", "--no-show-signature", "--no-notes", "--encoding=UTF-8", *options,
        "--format=" + "%x00".join(_FIELDS), "--stdin", "--", feed="\n".join([*revisions, ""]).encode(),
    )  # fmt: skip
    fields = list(map(_text, output.split(b"\0")[:-1]))
    records = [fields[start : start + len(_FIELDS)] for start in range(0, len(fields), len(_FIELDS))]
    # Where a shallow clone ends, a commit seems to add every file.
    hashes = [hash for hash, parents, *_ in records if parents]
    if (
        len(hashes) < len(records)
        and run_git(root, "rev-parse", "--is-shallow-repository").strip() != b"true"
    ):
        hashes = [hash for hash, *_ in records]
    changes, is_whole = _cached_changes(root, hashes, progress)
    commits = [
        Commit(
            hash,
            message.replace("\r\n", "\n").strip(),
            (people[0], people[1]),
            (people[2], people[3]),
            int(authored or 0),
            int(committed or 0),
            *changes.get(hash, ((), ())),
            parent=parents.partition(" ")[0],
        )
        for hash, parents, *people, authored, committed, message in records
    ]
    return commits, is_whole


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


def _cached_changes(root: Path, hashes: Sequence[str], progress: Progress) -> tuple[dict[str, _Change], bool]:
    """A hash fixes its diff, so one store serves every repository."""
    stored, all_whole = _CHANGES.get_many(hashes), True
    missing = [hash for hash in hashes if hash not in stored]
    for start in range(0, len(missing), _COMMITS_PER_CALL):
        progress("Reading the history", start, len(missing))
        changes, is_whole = _changes(root, missing[start : start + _COMMITS_PER_CALL])
        fresh = {hash: json.dumps(change).encode() for hash, change in changes.items()}
        stored |= fresh
        all_whole &= is_whole
        if is_whole:
            _CHANGES.put_many(fresh)
    parsed = ((hash, json.loads(text)) for hash, text in stored.items())
    return {hash: (tuple(paths), tuple(identifiers)) for hash, (paths, identifiers) in parsed}, all_whole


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
