"""The workspace as it was at a git revision, without a checkout."""

import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from eltor.core.record import LINK_FILE
from eltor.core.source import EltorError
from eltor.formats import documents, models
from eltor.formats.registry import READERS
from eltor.formats.unreadable import UnreadableError
from eltor.git.repository import commit_named, lfs_content, read_blobs, repository_of, tree_of
from eltor.workspace.loading.paths import relative_name
from eltor.workspace.loading.settings import SETTINGS_FILE, Settings, parse_settings
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.loading.sorting import FOREIGN, sort_of
from eltor.workspace.workspace import Workspace

_STEERING = (SETTINGS_FILE, LINK_FILE, ".gitignore", ".doorstop.yml")
_BLOBS_AT_ONCE = 2000
_SAME_TIME = 10**9


class Revision(NamedTuple):
    """A workspace of the past."""

    name: str
    """As the user wrote it."""
    commit: str
    snapshot: Snapshot
    """Its root is a temporary folder."""
    unversioned: list[str]
    """Files outside the repository, in a submodule or behind a symbolic link, and settings that the commit lacks.
    They are as they are now."""


def repository_around(root: Path) -> Path:
    if (repository := repository_of(root)) is None:
        raise EltorError(f"{root} is not in a git repository")
    return repository


def files_at(repository: Path, commit: str) -> dict[Path, str | None]:
    """Each with its blob; None for a submodule or a symbolic link."""
    entries = ((plain(repository / name), blob) for name, blob in tree_of(repository, commit))
    # A checkout refuses these paths too.
    return {
        path: blob
        for path, blob in entries
        if path.is_relative_to(repository)
        and ".git" not in map(str.lower, path.parts[len(repository.parts) :])
    }


def plain(path: Path) -> Path:
    return Path(os.path.normpath(path))


def may_be_read(root: Path, settings: Settings) -> Callable[[Path], bool]:
    """Whether loading could look at a file, judging by its path. It errs towards yes."""
    discovered = {".xml", *models.SUFFIXES, *documents.SUFFIXES}
    discovered.update(suffix for reader in READERS if reader.is_discovered for suffix in reader.suffixes)
    named = []
    for pattern in settings.globs:
        fixed = re.sub(r"[^/]*[*?[].*", "", pattern)
        suffix = PurePosixPath(pattern).suffix.lower() if fixed != pattern else ""
        named.append((plain(root / fixed), "" if re.search(r"[*?[\]]", suffix) else suffix))

    def test(path: Path) -> bool:
        suffix = path.suffix.lower()
        is_known = suffix in discovered or path.name in _STEERING or sort_of(path.name, b"") == FOREIGN
        return (is_known and path.is_relative_to(root)) or any(
            wanted in ("", suffix) and path.is_relative_to(folder) for folder, wanted in named
        )

    return test


@contextmanager
def open_revision(now: Snapshot, revision: str) -> Iterator[Revision]:
    repository = repository_around(now.root)
    commit = commit_named(repository, revision)
    tree, settings_file = files_at(repository, commit), now.root / SETTINGS_FILE
    others = {path for path, blob in tree.items() if blob is None}
    paths = {file: plain(now.root / file) for file in now.sources.files}
    unversioned = [
        file
        for file, path in paths.items()
        if not path.is_relative_to(repository) or (others and others.intersection((path, *path.parents)))
    ]
    unversioned += [SETTINGS_FILE] if settings_file.is_file() and not tree.get(settings_file) else []
    with TemporaryDirectory() as scratch:
        # The whole path is mirrored, so that settings that climb out of the root still find their files.
        def mirrored(path: Path) -> Path:
            copy = Path(scratch, *path.parts[1:])
            copy.parent.mkdir(parents=True, exist_ok=True)
            return copy

        def copy(wanted: Callable[[Path], bool]) -> bool:
            blobs = {path: blob for path, blob in tree.items() if blob and wanted(path)}
            for path, data in _contents(repository, blobs):
                mirrored(path).write_bytes(data)
                del tree[path]
            return bool(blobs)

        for path in filter(Path.is_file, (plain(now.root / file) for file in unversioned)):
            shutil.copyfile(path, mirrored(path))
        copy(lambda path: path == settings_file)
        own = mirrored(settings_file)
        try:
            settings = parse_settings(own.read_bytes() if own.exists() else b"")
        except UnreadableError as error:
            raise EltorError(f"at {revision}, {error.problem(SETTINGS_FILE)}") from error
        copy(may_be_read(now.root, settings))
        # The order of copying must not make code look newer than its results.
        for path in filter(Path.is_file, Path(scratch).rglob("*")):
            os.utime(path, (_SAME_TIME, _SAME_TIME))
        workspace = Workspace(own.parent)
        # Only reading a document tells which pictures and other files it includes.
        while copy({plain(now.root / file) for file in workspace.refresh().included}.__contains__):
            pass
        yield Revision(revision, commit, workspace.snapshot, unversioned)


def _contents(repository: Path, blobs: Mapping[Path, str]) -> Iterator[tuple[Path, bytes]]:
    paths = list(blobs)
    for start in range(0, len(paths), _BLOBS_AT_ONCE):
        some = paths[start : start + _BLOBS_AT_ONCE]
        for path, data in zip(some, read_blobs(repository, [blobs[path] for path in some]), strict=True):
            if data is None:
                raise EltorError(f"this clone lacks the earlier content of {relative_name(repository, path)}")
            yield path, lfs_content(repository, data)
