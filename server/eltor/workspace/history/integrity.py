"""Whether the link file still holds all that it held at a revision."""

import json
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from eltor.core.record import LINK_FILE, Record
from eltor.core.source import FILE_START, Code, EltorError, Problem, Span
from eltor.formats.text import decode, split_lines
from eltor.formats.unreadable import UnreadableError
from eltor.git.repository import commit_named, is_ancestor, lfs_content, read_blobs, reverts_since, tree_of
from eltor.links.file.log import Log
from eltor.workspace.history.revision import Revision, repository_around
from eltor.workspace.loading.paths import relative_name
from eltor.workspace.loading.snapshot import Snapshot

_REVERTED = re.compile(
    r"This reverts commit ([0-9a-f]{7,64})(?:.*?reversing\s+changes made to ([0-9a-f]{7,64}))?"
)

_Versions = dict[str, list[dict[str, object]]]
"""By record id, the fields of each line that has it."""


def altered_records(snapshot: Snapshot, revision: str, until: Revision | None = None) -> list[Problem]:
    """One finding for each record of that revision that was edited since, or deleted other than by a revert.

    `until` stands in for the working copy.
    """
    log, head = (until.snapshot.log, until.commit) if until else (snapshot.log, "HEAD")
    repository = repository_around(snapshot.root)
    commit = commit_named(repository, revision)
    path = relative_name(repository, snapshot.root / LINK_FILE)
    earlier_path = _earlier_path(repository, commit, path)
    earlier = _content(repository, commit, earlier_path)
    if earlier == log.data:
        return []
    try:
        before, now = _versions(earlier), _versions(log.data)
    except UnreadableError as error:
        raise EltorError(f"{LINK_FILE} cannot be compared with that of {revision}: {error}") from error
    deleted = before.keys() - now.keys()
    cause = "was deleted, and not by a git revert"
    if deleted:
        deleted -= _reverted(repository, commit, head, {path, earlier_path})
        if not is_ancestor(repository, commit, head):
            cause = f"is missing, and this branch does not contain {revision}; merge it, or name an earlier commit"
    causes = dict.fromkeys(deleted, cause)
    for id in before.keys() & now.keys():
        if edited := [fields for fields in now[id] if fields not in before[id]]:
            old, new = before[id][0], edited[0]
            causes[id] = f"was edited in {', '.join(k for k in old | new if old.get(k) != new.get(k))}"
    problems = []
    for record in Log().reread(earlier).records if causes else ():
        if record.id in causes:
            line = log.line_of.get(record.id)
            message = f"record {record.id} of {revision} ({_gist(record)}) {causes[record.id]}"
            span = FILE_START if line is None else Span(line, 0, line + 1, 0)
            problems.append(Problem(Code.ALTERED, LINK_FILE, message, span))
    return problems


def _earlier_path(repository: Path, commit: str, path: str) -> str:
    """Moving the workspace to another folder must not start its record afresh."""
    link_files = [name for name, _ in tree_of(repository, commit) if PurePosixPath(name).name == LINK_FILE]
    gone = [name for name in link_files if not (repository / name).exists()]
    return gone[0] if path not in link_files and len(gone) == 1 else path


def _reverted(repository: Path, commit: str, head: str, paths: set[str]) -> set[str]:
    """A message proves nothing by itself: the commit must take out all that the reverted ones brought."""

    def ids(at: str) -> set[str]:
        return {id for path in paths for id in _versions(_content(repository, at, path))}

    found: set[str] = set()
    for revert, message in reverts_since(repository, commit, head, paths):
        had, has = ids(f"{revert}^"), ids(revert)
        found -= has - had
        for target, mainline in _REVERTED.findall(message):
            with suppress(EltorError):  # A rebase may have left the reverted commit behind.
                brought = ids(commit_named(repository, target)) - ids(mainline or f"{target}^")
                found |= brought & had if brought.isdisjoint(has) else set()
    return found - ids(head) if found else found


def _content(repository: Path, commit: str, path: str) -> bytes:
    [data] = read_blobs(repository, [f"{commit}:{path}"])
    return lfs_content(repository, data or b"")


def _versions(data: bytes) -> _Versions:
    """Unknown fields count, and line ends and spacing do not. A line that is no record is a finding already."""
    found: _Versions = {}
    for line in split_lines(decode(data)):
        with suppress(ValueError, RecursionError):
            if isinstance(fields := json.loads(line.strip(" \t\ufeff")), dict):
                found.setdefault(str(fields.get("id")), []).append(fields)
    return found


def _gist(record: Record) -> str:
    about = record.finding.file if record.finding else " -> ".join(end.listed_name for end in record.ends)
    return f"{record.decision} {about} by {record.who} on {record.when[:10]}"
