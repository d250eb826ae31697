"""The one place that starts git. No command runs a program that a repository configures."""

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
