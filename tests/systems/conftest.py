import os
import subprocess
import sys

import pytest

from tests.links.conftest import bench

__all__ = ["bench"]

windows_only = pytest.mark.skipif(os.name != "nt", reason="only Windows behaves so")


def eltor(*arguments, cwd, expect=0, env=None):
    """Runs a command in a process of its own, as a shell would. Gives its output and its messages."""
    command = [sys.executable, "-P", "-m", "eltor", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, timeout=300)
    assert done.returncode == expect, done.stderr
    return done.stdout.decode(), done.stderr.decode()
