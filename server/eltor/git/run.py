"""The little that a workspace asks of git. No command here runs a program that a repository configures."""

import getpass
import os
import subprocess
from pathlib import Path

from eltor.core.source import EltorError


def run_git(root: Path, *arguments: str, feed: bytes = b"") -> bytes:
    # A partial clone would fetch missing objects through a transport that the repository names.
    environment = os.environ | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(root), *arguments]
    try:
        done = subprocess.run(command, input=feed, capture_output=True, env=environment, check=False)
    except OSError as error:
        raise EltorError(f"git cannot be run: {error.strerror}") from error
    if done.returncode:
        raise EltorError(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def repository_of(folder: Path) -> Path | None:
    return next((outer for outer in (folder, *folder.parents) if (outer / ".git").exists()), None)


def head_commit(root: Path) -> str:
    """Empty where there is none."""
    return _answer(root, "rev-parse", "--verify", "HEAD")


def user_name(root: Path) -> str:
    """Who a decision is recorded for."""
    try:
        return os.environ.get("ELTOR_USER") or _answer(root, "config", "user.name") or getpass.getuser()
    except (KeyError, OSError):  # A container can run as a user who has no name.
        return "unknown"


def _answer(root: Path, *arguments: str) -> str:
    try:
        return run_git(root, *arguments).decode(errors="replace").strip()
    except EltorError:
        return ""
