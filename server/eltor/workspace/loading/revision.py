"""The workspace as it was at a git revision."""

import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from eltor.core.record import LINK_FILE
from eltor.core.source import EltorError
from eltor.formats import documents as requirements
from eltor.formats import models
from eltor.formats.registry import READERS
from eltor.git.repository import commit_named, read_blobs, repository_of, tree_of
from eltor.workspace.loading.paths import relative_name
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.workspace import Workspace


class Revision(NamedTuple):
    """A workspace of the past."""

    snapshot: Snapshot
    """Its root no longer exists."""
    unversioned: list[str]
    """Files outside the repository, in a submodule or behind a symbolic link. They are as they are now."""


def read_revision(now: Snapshot, revision: str) -> Revision:
    repository = repository_of(now.root)
    if repository is None:
        raise EltorError(f"{now.root} is not in a git repository")
    tree = dict(_tree(repository, revision))
    paths = {file: _plain(now.root / file) for file in now.sources.files}
    others = {path for path, blob in tree.items() if blob is None}
    unversioned = [
        file
        for file, path in paths.items()
        if not path.is_relative_to(repository) or others.intersection((path, *path.parents))
    ]
    suffixes = {
        *models.SUFFIXES,
        *requirements.SUFFIXES,
        ".xml",
        *(suffix for reader in READERS if reader.is_discovered for suffix in reader.suffixes),
        *(path.suffix.lower() for path in paths.values()),
    }
    used = set(paths.values())
    wanted = {
        path: blob
        for path, blob in tree.items()
        if blob
        and (path in used or path.is_relative_to(now.root))
        and (path.suffix.lower() in suffixes or path.name in (SETTINGS_FILE, LINK_FILE))
    }
    with TemporaryDirectory() as scratch:
        # The whole path is mirrored, so that settings that climb out of the root still find their files.
        def mirrored(path: Path) -> Path:
            copy = Path(scratch, *path.parts[1:])
            copy.parent.mkdir(parents=True, exist_ok=True)
            return copy

        def copy(blobs: Mapping[Path, str]) -> None:
            for path, data in zip(blobs, read_blobs(repository, list(blobs.values())), strict=True):
                if data is None:
                    raise EltorError(
                        f"this clone lacks the earlier content of {relative_name(repository, path)}"
                    )
                mirrored(path).write_bytes(data)

        copy(wanted)
        current = [paths[file] for file in unversioned]
        current += [] if now.root / SETTINGS_FILE in wanted else [now.root / SETTINGS_FILE]
        for path in filter(Path.is_file, current):
            shutil.copyfile(path, mirrored(path))
        workspace = Workspace(mirrored(now.root / SETTINGS_FILE).parent)
        # Only reading a document tells which pictures and other files it includes.
        while True:
            snapshot = workspace.refresh()
            included = (_plain(now.root / file) for file in snapshot.included)
            if not (
                more := {path: blob for path in included if path not in wanted and (blob := tree.get(path))}
            ):
                break
            copy(more)
            wanted |= more
    if snapshot.settings_problem:
        raise EltorError(f"at {revision}, {snapshot.settings_problem}")
    return Revision(snapshot, unversioned)


def _plain(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _tree(repository: Path, revision: str) -> Iterator[tuple[Path, str | None]]:
    for name, blob in tree_of(repository, commit_named(repository, revision)):
        path = _plain(repository / name)
        if path.is_relative_to(repository):
            yield path, blob
