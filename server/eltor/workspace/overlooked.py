"""What a snapshot cannot know that it lacks. Finding that out asks git, so only a check does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePosixPath

from eltor.core.end import REQUIREMENTS
from eltor.core.grouping import grouped
from eltor.core.record import LINK_FILE
from eltor.core.source import Code, EltorError, Problem
from eltor.formats import documents, models
from eltor.git.repository import deleting_commit, read_blobs, repository_of, tracked_files
from eltor.links.file.placement import LAST_WRITE
from eltor.links.file.store import WORK_FOLDER
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.paths import IgnoreRules, files_below, is_foreign, matching_files
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.loading.sorting import DOCUMENT, HEAD_BYTES, MODEL, sort_of

_MOST_FILES_BEHIND_A_LINK = 5000
_RECORD_ID = re.compile(rb'"link": ?"\w+", ?"id": ?"([\w-]+)"')


def overlooked(snapshot: Snapshot) -> list[Problem]:
    """Dismissed ones too."""
    found = [*_empty_documents(snapshot), *_behind_symbolic_links(snapshot), *_outside_the_levels(snapshot)]
    if repository_of(snapshot.root):
        # Git may be missing, or refuse a repository that another user owns.
        with suppress(EltorError):
            found += _lost_from_git(snapshot)
            found += _tracked_and_ignored(snapshot)
    elif not (snapshot.root / LINK_FILE).exists() and (snapshot.root / WORK_FOLDER / LAST_WRITE).exists():
        message = "decisions were stored here, and the link file is gone; bring it back"
        found.append(Problem(Code.UNREADABLE, LINK_FILE, message, subject="the link file is gone"))
    return found


def _empty_documents(snapshot: Snapshot) -> Iterator[Problem]:
    settings = snapshot.settings
    patterns = [
        *(settings.requirements or ()),
        *(pattern for level in settings.levels for pattern in level.files),
    ]
    named = {PurePosixPath(pattern).as_posix() for pattern in patterns}
    for document in snapshot.documents:
        if document.file in named and not (document.requirements or document.problems):
            message = f"the settings name this file, and it gives no requirements: {document.why_empty}"
            yield Problem(Code.SKIPPED, document.file, message, subject="no requirements")


def _outside_the_levels(snapshot: Snapshot) -> Iterator[Problem]:
    levels = snapshot.levels
    if not levels.are_declared:
        return
    files = [
        file
        for file in snapshot.sources.unlevelled
        if PurePosixPath(file).suffix.lower() in documents.SUFFIXES
    ]
    for file, what in _unread(snapshot, files):
        if what == "specification":
            message = "this specification is in no level; name it in one, or exclude it"
            yield Problem(Code.SKIPPED, file, message, subject="the specification is not read")
    outside = (snapshot.artifacts[ref] for ref in levels.members("", REQUIREMENTS))
    for file, lost in grouped((requirement.file, requirement) for requirement in outside).items():
        more = f" and {len(lost) - 1:,} more are" if lost[1:] else " is"
        message = (
            f"{lost[0].id}{more} in no level, so nothing is asked of that; mend the levels' files or ids"
        )
        yield Problem(Code.SKIPPED, file, message, lost[0].id_span, " ".join(r.id for r in lost))
    for name in levels.names:
        if levels[name].needs and not levels.subjects(name) and not snapshot.problems:
            message = f"the level {name} holds nothing, so its needs are not checked; `eltor init` shows what is read"
            yield Problem(Code.SKIPPED, SETTINGS_FILE, message, subject=f"the level {name} is empty")


def _lost_from_git(snapshot: Snapshot) -> Iterator[Problem]:
    """A revert may take single records out. Only the loss of them all is a finding."""
    log, revision = snapshot.log, "HEAD"
    [committed] = read_blobs(snapshot.root, [f"HEAD:./{LINK_FILE}"])
    if not (committed or log.lines) and (commit := deleting_commit(snapshot.root, LINK_FILE)):
        revision = f"{commit}^"
        [committed] = read_blobs(snapshot.root, [f"{revision}:./{LINK_FILE}"])
    if committed and committed != log.data and not log.problems:
        ids = (found[1].decode() for found in _RECORD_ID.finditer(committed))
        if (
            (first := next(ids, None))
            and first not in log.line_of
            and not any(id in log.line_of for id in ids)
        ):
            remedy = f"`git checkout {revision} -- {LINK_FILE}` brings them back"
            if log.lines:
                remedy = f"add the lines that `git show {revision}:./{LINK_FILE}` prints"
            message = f"its earlier decisions are gone; {remedy}"
            yield Problem(Code.UNREADABLE, LINK_FILE, message, subject=f"the link file that held {first}")


def _tracked_and_ignored(snapshot: Snapshot) -> Iterator[Problem]:
    settings = snapshot.settings
    if not settings.levels and (settings.requirements is None or settings.models is None):
        files = tracked_files(snapshot.root, documents.SUFFIXES | models.SUFFIXES)
        for file, what in _unread(snapshot, files):
            message = f"git tracks this {what}, but it is hidden or a .gitignore leaves it out; name it in the settings"
            yield Problem(Code.SKIPPED, file, message, subject=f"the {what} is not read")


def _behind_symbolic_links(snapshot: Snapshot) -> Iterator[Problem]:
    for folder in snapshot.sources.linked_folders:
        if not snapshot.root.is_relative_to(target := (snapshot.root / folder).resolve()) and not (
            target.is_relative_to(snapshot.root)
        ):
            files = list(islice(files_below(snapshot.root, folder), _MOST_FILES_BEHIND_A_LINK))
            for file, what in islice(_unread(snapshot, sorted(files)), 1):
                message = (
                    f"this {what} lies behind the symbolic link {folder}; name the folder in the settings"
                )
                yield Problem(Code.SKIPPED, file, message, subject=f"the {what} is not read")


def _unread(snapshot: Snapshot, files: list[str]) -> Iterator[tuple[str, str]]:
    """Those that discovery would have taken, with what they are."""
    root, settings = snapshot.root, snapshot.settings
    excluded = IgnoreRules(settings.exclude)
    issues = {file for pattern in settings.issues for file in matching_files(root, pattern)}
    for file in files:
        if file in snapshot.sources.files or file in issues or is_foreign(file) or excluded.verdict(file):
            continue
        with suppress(EltorError):
            sort = "" if (root / file).is_symlink() else sort_of(file, read_bytes(root / file, HEAD_BYTES))
            if sort == MODEL and settings.models is None:
                yield file, "model"
            elif sort == DOCUMENT and settings.requirements is None:
                document = documents.read_document(file, read_bytes(root / file), settings.read_options())
                yield from [(file, "specification")] if document.requirements else []
