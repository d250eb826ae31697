"""Writing a file that a command was asked for."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import tell
from eltor.core.source import EltorError

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

force_option = click.option("--force", is_flag=True, help="Replace FILE even if eltor did not write it.")


def refuse_foreign(path: Path, force: bool) -> None:
    """A slip in a file's name must not cost the user a file."""
    from eltor.report.exports import is_own_output

    if not force and path.is_file() and not is_own_output(path):
        raise EltorError(f"{path} exists, and is not as eltor wrote it; choose another name, or add --force")


def save(snapshot: "Snapshot", path: Path, data: bytes) -> None:
    """Whole or not at all, and never over one of the workspace's own files."""
    from eltor.workspace import export_files

    target = path.resolve()
    if target.exists() and not target.is_file():
        path.write_bytes(data)
        return
    own = [
        *snapshot.own_paths(),
        *(snapshot.root / file for file in export_files(snapshot.root, snapshot.settings.issues)),
    ]
    if target.exists() and any(file.exists() and file.samefile(target) for file in own):
        raise EltorError(f"{path} is one of the workspace's own files; choose another name")
    # A file made in a temporary folder would keep that folder's owner-only permissions on Windows.
    draft = target.with_name(f".eltor-{os.urandom(4).hex()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
        draft.replace(target)
    except OSError as error:
        # Excel and PDF readers lock what they show.
        is_held = os.name == "nt" and isinstance(error, PermissionError) and draft.exists()
        cause = "it is open in another program, or read-only" if is_held else error.strerror
        raise EltorError(f"{path}: cannot be written: {cause}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
    tell(f"Wrote {path}.")
