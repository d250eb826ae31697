"""What a snapshot cannot know that it lacks. Finding that out asks git, so only a check does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from posixpath import splitext
from typing import NamedTuple

from eltor.core.record import LINK_FILE
from eltor.core.source import Code, EltorError, Problem
from eltor.formats import documents, models
from eltor.git.repository import deleting_commit, read_blobs, repository_of, tracked_files
from eltor.links.file.placement import LAST_WRITE
from eltor.links.file.store import WORK_FOLDER
from eltor.workspace.loading.discovery import Sources
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.paths import IgnoreRules, files_below, is_foreign, matching_files
from eltor.workspace.loading.settings import Settings
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.loading.sorting import DOCUMENT, HEAD_BYTES, MODEL, sort_of

_MOST_FILES_BEHIND_A_LINK = 5000
_RECORD_ID = re.compile(rb'"link": ?"\w+", ?"id": ?"([\w-]+)"')


class Surroundings(NamedTuple):
    """As much of a workspace as is known before any of its documents, models or code is parsed."""

    root: Path
    settings: Settings
    sources: Sources
    link_file: bytes

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Surroundings":
        return cls(snapshot.root, snapshot.settings, snapshot.sources, snapshot.log.data)


def overlooked(workspace: Surroundings) -> list[Problem]:
    """Dismissed ones too."""
    found = [*_behind_symbolic_links(workspace), *_outside_the_levels(workspace)]
    if repository_of(workspace.root):
        # Git may be missing, or refuse a repository that another user owns.
        with suppress(EltorError):
            found += _lost_from_git(workspace)
            found += _tracked_and_ignored(workspace)
    elif not workspace.link_file.strip() and (workspace.root / WORK_FOLDER / LAST_WRITE).exists():
        message = "decisions were stored here, and the link file is gone or empty; bring it back"
        found.append(Problem(Code.UNREADABLE, LINK_FILE, message, subject="the link file is gone"))
    return found


def _outside_the_levels(workspace: Surroundings) -> Iterator[Problem]:
    files = [file for file in workspace.sources.unlevelled if splitext(file)[1].lower() in documents.SUFFIXES]
    for file, what in _unread(workspace, files):
        if what == "specification":
            message = "this specification is in no level; name it in one, or exclude it"
            yield Problem(Code.SKIPPED, file, message, subject="the specification is not read")


def _lost_from_git(workspace: Surroundings) -> Iterator[Problem]:
    """A revert may take single records out. Only the loss of them all is a finding."""
    data, revision = workspace.link_file, "HEAD"
    [committed] = read_blobs(workspace.root, [f"HEAD:./{LINK_FILE}"])
    if not (committed or data.strip()) and (commit := deleting_commit(workspace.root, LINK_FILE)):
        revision = f"{commit}^"
        [committed] = read_blobs(workspace.root, [f"{revision}:./{LINK_FILE}"])
    first = _RECORD_ID.search(committed or b"")
    if committed and first and b'"%s"' % first[1] not in data:
        present = set(_RECORD_ID.findall(data.replace(b"\0", b"")))
        if present.isdisjoint(_RECORD_ID.findall(committed)):
            remedy = f"`git checkout {revision} -- {LINK_FILE}` brings them back"
            if data.strip():
                remedy = f"add the lines that `git show {revision}:./{LINK_FILE}` prints"
            message = f"its earlier decisions are gone; {remedy}"
            subject = f"the link file that held {first[1].decode()}"
            yield Problem(Code.UNREADABLE, LINK_FILE, message, subject=subject)


def _tracked_and_ignored(workspace: Surroundings) -> Iterator[Problem]:
    settings = workspace.settings
    if not settings.levels and (settings.requirements is None or settings.models is None):
        files = tracked_files(workspace.root, documents.SUFFIXES | models.SUFFIXES)
        for file, what in _unread(workspace, files):
            message = f"git tracks this {what}, but it is hidden or a .gitignore leaves it out; name it in the settings"
            yield Problem(Code.SKIPPED, file, message, subject=f"the {what} is not read")


def _behind_symbolic_links(workspace: Surroundings) -> Iterator[Problem]:
    for folder in workspace.sources.linked_folders:
        if not workspace.root.is_relative_to(target := (workspace.root / folder).resolve()) and not (
            target.is_relative_to(workspace.root)
        ):
            files = list(islice(files_below(workspace.root, folder), _MOST_FILES_BEHIND_A_LINK))
            for file, what in islice(_unread(workspace, sorted(files)), 1):
                message = (
                    f"this {what} lies behind the symbolic link {folder}; name the folder in the settings"
                )
                yield Problem(Code.SKIPPED, file, message, subject=f"the {what} is not read")


def _unread(workspace: Surroundings, files: list[str]) -> Iterator[tuple[str, str]]:
    """Those that discovery would have taken, with what they are."""
    root, settings = workspace.root, workspace.settings
    excluded = IgnoreRules(settings.exclude)
    issues = {file for pattern in settings.issues for file in matching_files(root, pattern)}
    for file in files:
        if file in workspace.sources.files or file in issues or is_foreign(file) or excluded.verdict(file):
            continue
        with suppress(EltorError):
            sort = "" if (root / file).is_symlink() else sort_of(file, read_bytes(root / file, HEAD_BYTES))
            if sort == MODEL and settings.models is None:
                yield file, "model"
            elif sort == DOCUMENT and settings.requirements is None:
                document = documents.read_document(file, read_bytes(root / file), settings.read_options())
                yield from [(file, "specification")] if document.requirements else []
