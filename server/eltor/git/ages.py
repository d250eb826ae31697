"""When files were last committed. Paths are from the folder that is asked about."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from eltor.git.repository import blob_sizes
from eltor.git.run import run_git


def last_commits(root: Path, files: Sequence[str]) -> dict[str, tuple[str, str]]:
    """For each file that `HEAD` has, the commit that last changed it, and its blob."""
    inside = [file for file in files if not file.startswith("../")]
    sizes = blob_sizes(root, (f"HEAD:./{file}" for file in inside))
    blobs = {file: blob for file, (blob, _) in zip(inside, sizes, strict=True) if blob}
    found: dict[str, tuple[str, str]] = {}
    paths = os.fsencode("".join(f":(literal){file}\n" for file in blobs))
    for commit, file in _changes(root, "%H", "-c", "--stdin", feed=b"HEAD\n--\n" + paths) if blobs else ():
        if file in blobs:
            found.setdefault(file, (commit, blobs[file]))
    return found


def changes_since(root: Path, time: int) -> dict[str, int]:
    """The time of each file's last commit, if that is later. Not a merge: each job of CI may make its own."""
    changes = _changes(root, "%ct", "--no-merges", f"--max-age={time}")
    return {file: int(when) for when, file in reversed(list(changes))}


def _changes(root: Path, field: str, *options: str, feed: bytes = b"") -> Iterator[tuple[str, str]]:
    """Each changed file with a field of its commit, newest first."""
    listing = ("-z", "--name-only", "--relative", "--no-renames", "--root", "--no-show-signature")
    output = os.fsdecode(run_git(root, "log", *listing, f"--format=%x01{field}", *options, feed=feed))
    for entry in output.split("\1")[1:]:
        value, *files = entry.replace("\n", "\0").split("\0")
        yield from ((value, file) for file in files if file)
