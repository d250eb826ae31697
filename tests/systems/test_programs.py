"""No program or module that lies in a workspace is run."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from eltor.core.source import EltorError
from eltor.git.run import run_git

GIT = "git.exe" if os.name == "nt" else "git"


def plant(file):
    """A file that passes for a program, and fails when it is started."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("not a program")
    file.chmod(0o755)
    return file


@pytest.fixture
def started(monkeypatch):
    programs = []

    def run(command, **_):
        programs.append(Path(command[0]))
        return subprocess.CompletedProcess(command, 0, b"", b"")

    monkeypatch.setattr(subprocess, "run", run)
    return programs


def test_git_is_started_by_a_full_path_outside_the_workspace(tmp_path, monkeypatch, started):
    root = tmp_path / "workspace"
    inside = ["", ".", "tools", str(plant(root / GIT).parent), str(plant(root / "tools" / GIT).parent)]
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", os.pathsep.join(inside))
    with pytest.raises(EltorError, match="none on PATH, outside the workspace"):
        run_git(root, "status")
    installed = plant(tmp_path / "Program Files" / GIT)
    monkeypatch.setenv("PATH", os.pathsep.join([*inside, str(installed.parent)]))
    run_git(root, "status")
    assert started == [installed]


def test_a_git_installed_for_one_user_serves_when_the_home_folder_is_the_workspace(
    tmp_path, monkeypatch, started
):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    installed = plant(tmp_path / "AppData" / GIT)
    monkeypatch.setenv("PATH", os.pathsep.join([str(plant(tmp_path / GIT).parent), str(installed.parent)]))
    run_git(tmp_path, "status")
    assert started == [installed]


def test_what_a_library_starts_does_not_come_from_the_workspace(bench):
    bench.write("pickle.py", "open('ran', 'w').close()")
    plant(bench.root / "hostname.exe")
    script = """
import subprocess, sys, joblib, eltor.cli
eltor.cli.main(["list", "requirements"], standalone_mode=False)
assert joblib.Parallel(2)([joblib.delayed(abs)(-1)]) == [1]
if sys.platform == "win32":
    subprocess.run("hostname", check=True)
"""
    ours = {"PYTHONSAFEPATH", "NODEFAULTCURRENTDIRECTORYINEXEPATH"}
    fresh = {name: value for name, value in os.environ.items() if name.upper() not in ours}
    # The launcher `eltor` does not put the current folder on Python's path either.
    script = f"import sys; sys.path.remove('')\n{script}"
    done = subprocess.run([sys.executable, "-c", script], cwd=bench.root, env=fresh, capture_output=True)
    assert not (bench.root / "ran").exists()
    assert done.returncode == 0, done.stderr
