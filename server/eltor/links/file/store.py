"""Adding to the link file so that no crash, full disk or second writer loses a decision."""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from eltor.core.record import LINK_FILE, Record
from eltor.core.source import Code, EltorError, Problem
from eltor.links.file.log import Log
from eltor.links.file.placement import Placement
from eltor.links.file.records import to_lines

WORK_FOLDER = ".eltor"
_LOCK_SECONDS = 60
_RENAME_TRIES = 40


def read_log(root: Path, previous: Log) -> Log:
    try:
        return previous.reread((root / LINK_FILE).read_bytes())
    except FileNotFoundError:
        return previous.reread(b"")
    except OSError as error:
        return Log(problems=[Problem(Code.UNREADABLE, LINK_FILE, f"cannot be read: {error.strerror}")])


def append(
    root: Path, previous: Log, plan: Callable[[Log], Sequence[Record]]
) -> tuple[tuple[Record, ...], Log]:
    """Store all the records that `plan` makes of the newest log, or none. They are on disk at the return."""
    with _locked(root) as (path, folder):
        log = read_log(root, previous)
        _refuse_unwritable(path, log)
        records = tuple(plan(log))
        if records:
            placement = Placement(folder)
            data = _extended(log.data, placement.line(log), records)
            # Git and editors take no lock, and a large plan takes seconds.
            if read_log(root, log).data != log.data:
                raise EltorError(f"{LINK_FILE}: another program changed the file just now; try again")
            _replace(path, folder / "links.new", data)
            placement.remember(records[-1].id)
            log = log.reread(data)
        return records, log


def rewrite(root: Path, change: Callable[[bytes], bytes]) -> None:
    """Only for settling a merge."""
    with _locked(root) as (path, folder):
        _replace(path, folder / "links.new", change(path.read_bytes() if path.exists() else b""))


@contextmanager
def _locked(root: Path) -> Iterator[tuple[Path, Path]]:
    """The link file and the work folder."""
    from filelock import FileLock, Timeout

    path = (root / LINK_FILE).resolve()
    try:
        folder = _work_folder(path.parent)
        with FileLock(folder / "links.lock", timeout=_LOCK_SECONDS):
            yield path, folder
    except Timeout as error:
        raise EltorError(f"{LINK_FILE}: another program holds its lock; nothing was changed") from error
    except OSError as error:
        raise EltorError(f"{LINK_FILE}: cannot be written: {error.strerror}; nothing was changed") from error


def _work_folder(parent: Path) -> Path:
    """Beside the file, so that all users share the lock and a rename stays on one file system."""
    folder = parent / WORK_FOLDER
    folder.mkdir(exist_ok=True)
    ignore = folder / ".gitignore"
    if not ignore.exists() or not ignore.stat().st_size:
        ignore.write_text("*\n")
    return folder


def _refuse_unwritable(path: Path, log: Log) -> None:
    if log.problems:
        raise EltorError(f"{log.problems[0]}. Nothing is written until the file can be read")
    if path.exists() and not os.access(path, os.W_OK):
        raise EltorError(f"{LINK_FILE}: the file is read-only; nothing was changed")
    if b"\0" in log.data or log.data.decode(errors="ignore").encode() != log.data:
        raise EltorError(f"{LINK_FILE}: the file is not in UTF-8; save it as UTF-8. Nothing was changed")


def _extended(data: bytes, line: int, records: Sequence[Record]) -> bytes:
    line_end = b"\r\n" if data.endswith(b"\r\n") else b"\n"
    *_, rest = data.split(b"\n", line) if line else [b""]
    # The last line may lack its end.
    is_inside = data.count(b"\n") >= line and rest.strip()
    before, after = (data[: -len(rest)], rest) if is_inside else (data, b"")
    # Half a surrogate pair, as in an undecodable file name, becomes the JSON escape that stands for it.
    new = [text.encode(errors="backslashreplace") + line_end for text in to_lines(records)]
    return b"".join([before, line_end if before and not before.endswith(b"\n") else b"", *new, after])


def _replace(path: Path, draft: Path, data: bytes) -> None:
    """An append in place could be cut short; a rename happens whole or not at all."""
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        _rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    # Windows and some network file systems cannot flush a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _rename(draft: Path, path: Path) -> None:
    """Windows refuses while any program is reading the file."""
    for _ in range(_RENAME_TRIES - 1):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)
