"""The one place that starts git. No command runs a program that a repository configures."""

import os
import subprocess
from pathlib import Path

from eltor.core.source import EltorError


def run_git(root: Path, *arguments: str, feed: bytes = b"") -> bytes:
    # A partial clone would fetch missing objects through a transport that the repository names.
    environment = os.environ | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    command = [_git_outside(root), "-c", "core.fsmonitor=false", "-C", str(root), *arguments]
    try:
        done = subprocess.run(command, input=feed, capture_output=True, env=environment, check=False)
    except OSError as error:
        raise EltorError(f"git cannot be run: {error.strerror}") from error
    if done.returncode:
        raise EltorError(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def _git_outside(root: Path) -> str:
    """The full path of the first git on PATH that the workspace cannot have brought along.

    Given a bare name, Windows looks in the current folder first. So does `shutil.which` there.
    """
    workspace = root.resolve()
    # Programs are installed below the home folder, so a workspace that holds all of it excludes only its top.
    # Unlike Path.home, expanduser does not fail for a user who has no home.
    holds_home = Path(os.path.expanduser("~")).is_relative_to(workspace)  # noqa: PTH111
    for entry in os.get_exec_path():
        git = Path(entry.strip('"'), "git.exe" if os.name == "nt" else "git")
        if git.is_absolute() and os.access(git, os.X_OK) and git.is_file():
            folder = git.parent.resolve()
            if folder != workspace and (holds_home or not folder.is_relative_to(workspace)):
                return str(git)
    raise EltorError("git cannot be run: there is none on PATH, outside the workspace")
