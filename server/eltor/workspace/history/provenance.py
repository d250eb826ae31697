"""Exactly which bytes a snapshot was read from, and how they stand to git."""

from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from eltor.core.record import LINK_FILE
from eltor.core.source import EltorError
from eltor.git.repository import head_commit, is_content_of, repository_of
from eltor.workspace.history.revision import Revision, files_at, may_be_read, plain
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.paths import IgnoreRules, relative_name
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot


class InputState(StrEnum):
    """Of a file, set against the commit."""

    COMMITTED = "committed"
    CHANGED = "changed"
    UNVERSIONED = "not in the commit"
    DELETED = "deleted"


class InputFile(NamedTuple):
    """A file that was read, or one of the commit that could have been and is gone."""

    file: str
    sha256: str
    """Empty where it cannot be read."""
    state: InputState


class Provenance(NamedTuple):
    """What a report is about."""

    commit: str
    """Empty outside a git repository."""
    revision: str
    """Empty for the working copy."""
    inputs: list[InputFile]

    @property
    def uncommitted(self) -> list[InputFile]:
        return [input for input in self.inputs if input.state is not InputState.COMMITTED]

    @property
    def sha256(self) -> str:
        """Of what `sha256sum` prints for the inputs."""
        lines = (f"{input.sha256}  {input.file}\n" for input in self.inputs if input.sha256)
        return sha256("".join(lines).encode(errors="surrogateescape")).hexdigest()


def provenance_of(snapshot: Snapshot, revision: Revision | None = None) -> Provenance:
    repository = None if revision else repository_of(snapshot.root)
    commit = revision.commit if revision else head_commit(snapshot.root) if repository else ""
    tree = files_at(repository, commit) if repository and commit else {}
    inputs = []
    for file, data in _contents(snapshot):
        if revision:
            state = InputState.UNVERSIONED if file in revision.unversioned else InputState.COMMITTED
        elif blob := tree.pop(plain(snapshot.root / file), None):
            state = InputState.COMMITTED if is_content_of(blob, data or b"") else InputState.CHANGED
        else:
            state = InputState.UNVERSIONED
        inputs.append(InputFile(file, "" if data is None else sha256(data).hexdigest(), state))
    is_input, excluded = may_be_read(snapshot.root, snapshot.settings), IgnoreRules(snapshot.settings.exclude)
    gone = (relative_name(snapshot.root, path) for path in tree if is_input(path) and not path.exists())
    inputs += [InputFile(file, "", InputState.DELETED) for file in gone if not excluded.verdict(file)]
    return Provenance(commit, revision.name if revision else "", sorted(inputs))


def _contents(snapshot: Snapshot) -> Iterator[tuple[str, bytes | None]]:
    # Discovery looks into many files that turn out to be no specification.
    idle = {d.file for d in snapshot.documents if not (d.requirements or d.problems or d.links)}
    read = {SETTINGS_FILE, LINK_FILE, *snapshot.sources.files, *snapshot.sources.results, *snapshot.included}
    for file in read - idle:
        if (snapshot.root / file).is_file():
            data = None
            with suppress(EltorError):
                data = snapshot.log.data if file == LINK_FILE else read_bytes(snapshot.root / file)
            yield file, data
