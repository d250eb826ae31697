"""Questions to a repository. Paths are from its top, unless a function says otherwise."""

import getpass
import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from eltor.core.source import EltorError
from eltor.git.run import run_git

_FILE_MODES = ("100644", "100755")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:%b\nsize %d\n"


def repository_of(folder: Path) -> Path | None:
    return next((outer for outer in (folder, *folder.parents) if (outer / ".git").exists()), None)


def head_commit(root: Path) -> str:
    """Empty where there is none."""
    return _answer_if_any(root, "rev-parse", "--verify", "HEAD")


def commit_named(root: Path, revision: str) -> str:
    """Its full hash. Raises `EltorError` where there is none."""
    try:
        return _answer(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except EltorError as error:
        raise EltorError(f"git finds no commit {revision}; a shallow clone may lack it ({error})") from error


def subject_of(root: Path, commit: str) -> str:
    output = run_git(
        root, "log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%s", commit, "--"
    )
    return output.decode(errors="replace").strip()


def user_name(root: Path) -> str:
    """Who a decision is recorded for."""
    try:
        return (
            os.environ.get("ELTOR_USER") or _answer_if_any(root, "config", "user.name") or getpass.getuser()
        )
    except (KeyError, OSError):  # A container can run as a user who has no name.
        return "unknown"


def setting(root: Path, name: str) -> str:
    """Empty where it is not set."""
    return _answer(root, "config", "--default", "", name)


def top_folder(root: Path) -> Path:
    return Path(_answer(root, "rev-parse", "--show-toplevel"))


def git_folder(root: Path) -> Path:
    return Path(_answer(root, "rev-parse", "--absolute-git-dir"))


def hook_path(root: Path, name: str) -> Path:
    return root / _answer(root, "rev-parse", "--git-path", f"hooks/{name}")


def tree_of(repository: Path, commit: str) -> Iterator[tuple[str, str | None]]:
    """Each path with its blob; None for a submodule or a symbolic link."""
    for entry in run_git(repository, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
        details, _, path = os.fsdecode(entry).partition("\t")
        mode, _, blob = details.split()
        yield path, blob if mode in _FILE_MODES else None


def read_blobs(root: Path, names: Sequence[str]) -> Iterator[bytes | None]:
    """As they are stored, since a checkout would run the repository's filters. None for one that is missing.

    A name is a hash or `COMMIT:PATH`.
    """
    answers = io.BytesIO(run_git(root, "cat-file", "--batch", feed=_lines(names)))
    for _ in names:
        size = answers.readline().split()[-1]
        yield answers.read(int(size) + 1)[:-1] if size.isdigit() else None


def blob_sizes(root: Path, names: Iterable[str]) -> Iterator[tuple[str, int]]:
    """The hash and the size of each `COMMIT:PATH`; an empty hash where there is no such file."""
    for line in run_git(root, "cat-file", "--batch-check", feed=_lines(names)).splitlines():
        match line.decode(errors="replace").split():
            case [blob, "blob", size]:
                yield blob, int(size)
            case _:
                yield "", 0


def set_setting(root: Path, name: str, value: str) -> None:
    """In the clone's own configuration."""
    run_git(root, "config", "--local", name, value)


def tracked_files(root: Path, suffixes: Iterable[str]) -> list[str]:
    """Those below `root`, named from there."""
    patterns = (f":(icase)*{suffix}" for suffix in suffixes)
    return list(map(os.fsdecode, run_git(root, "ls-files", "-z", "--", *patterns).split(b"\0")[:-1]))


def deleting_commit(root: Path, file: str) -> str:
    """The last commit that changed a file which is empty or missing now. Empty if that was a revert, or none."""
    answer = _answer_if_any(root, "log", "-1", "--no-show-signature", "--format=%h %B", "--", file)
    return "" if "This reverts commit" in answer else answer.partition(" ")[0]


def is_ancestor(root: Path, commit: str, other: str) -> bool:
    return _answer_if_any(root, "merge-base", commit, other) == commit


def reverts_since(root: Path, commit: str, head: str, files: Iterable[str]) -> list[tuple[str, str]]:
    """The hash and the message of each commit up to `head` that changed one of the files and says that it reverts.

    Oldest first.
    """
    order = ("--reverse", "--topo-order", "--full-history", "--no-merges", "--grep=This reverts commit")
    literal = (f":(literal){file}" for file in files)
    output = _answer(
        root,
        "log",
        "-z",
        "--no-show-signature",
        "--format=%H %B",
        *order,
        f"{commit}..{head}",
        "--",
        *literal,
    )
    return [
        (hash, message) for hash, _, message in (entry.partition(" ") for entry in output.split("\0")[:-1])
    ]


def is_content_of(blob: str, data: bytes) -> bool:
    """Whether git would store the data as that blob, with line ends or Git LFS allowed for.

    Asking git would run the repository's filters.
    """
    algorithm = hashlib.sha1 if len(blob) == 40 else hashlib.sha256

    def stored() -> Iterator[bytes]:
        yield data
        yield data.replace(b"\r\n", b"\n")
        yield _LFS_POINTER % (hashlib.sha256(data).hexdigest().encode(), len(data))

    return any(algorithm(b"blob %d\0%b" % (len(form), form)).hexdigest() == blob for form in stored())


def lfs_content(root: Path, data: bytes) -> bytes:
    """What a Git LFS pointer stands for, if the clone has it. Else the data itself."""
    if not (pointer := re.match(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n", data)):
        return data
    name = pointer[1].decode()
    path = root / _answer(root, "rev-parse", "--git-common-dir") / "lfs/objects" / name[:2] / name[2:4] / name
    return path.read_bytes() if path.is_file() else data


def _lines(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode(errors="surrogateescape")


def _answer(root: Path, *arguments: str) -> str:
    return os.fsdecode(run_git(root, *arguments)).rstrip("\r\n")


def _answer_if_any(root: Path, *arguments: str) -> str:
    try:
        return run_git(root, *arguments).decode(errors="replace").strip()
    except EltorError:
        return ""
