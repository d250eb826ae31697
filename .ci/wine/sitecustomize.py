"""Makes up for what Wine lacks, in every Python process that .ci/windows starts.

There is no git for Windows, so git commands go to Linux's git, which runs the merge driver on Windows' Python again.
Wine's `subst` does nothing, so drives are made in Wine's own way.
"""

import _winapi
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

_run = subprocess.run
_PYTHON = Path(sys.executable).as_posix()


def _on_linux(argument):
    """Drive Z: is Linux's root."""
    text = str(argument).replace(_PYTHON, f"wine {_PYTHON[2:]}")
    return text[2:].replace("\\", "/") if re.match(r"[Zz]:[/\\]", text) else text


def _linux_shell(line, feed=b"", environment=None):
    """The status, output and messages. Wine can neither pipe to a Linux process nor wait for one."""
    with TemporaryDirectory(dir=sys.prefix, ignore_cleanup_errors=True) as name:
        files = Path(name)
        (files / "in").write_bytes(feed)
        # Python under Wine needs pipes, not files.
        script = f"""cd {shlex.quote(_on_linux(files))}
            {{ cat in | {{ ({line}); echo $? >status; }} 2>&1 >&3 | cat >err; }} 3>&1 | cat >out
            touch done"""
        (files / "script").write_bytes(script.encode())
        shell = subprocess.list2cmdline(["sh", _on_linux(files / "script")])
        _winapi.CreateProcess(
            r"Z:\bin\sh", shell, None, None, False, 0, dict(environment or os.environ), None, None
        )
        while not (files / "done").exists():
            time.sleep(0.003)
        status, out, err = ((files / part).read_bytes() for part in ("status", "out", "err"))
    return int(status), out, err


def _git(command, cwd=".", input=b"", env=None, **options):
    folder = shlex.quote(_on_linux(Path(cwd or ".").absolute()))
    git = shlex.join(["git", *map(_on_linux, command[1:])])
    feed = input.encode() if isinstance(input, str) else input or b""
    status, out, err = _linux_shell(f"cd {folder} && {git}", feed, env)
    if "rev-parse" in command:
        out = re.sub(rb"(?m)^/", b"Z:/", out)
    out = out.replace(_on_linux(_PYTHON).encode(), _PYTHON.encode())
    is_text = options.get("text") or options.get("encoding")
    return subprocess.CompletedProcess(command, status, *(s.decode() if is_text else s for s in (out, err)))


def _subst(command, **_):
    """Wine resolves a path to the first drive that holds it. So with a D: beside it, the drive resolves away."""
    _, drive, folder = command
    make = "rm" if folder == "/d" else f"ln -s {shlex.quote(_on_linux(folder))}"
    done = _linux_shell(f'cd "$WINEPREFIX/dosdevices" && {make} d: && {make} {drive.lower()}')
    # Each process keeps its list of drives for a second.
    time.sleep(1.1)
    return subprocess.CompletedProcess(command, *done)


def _run_with_stand_ins(command, **options):
    program = "" if isinstance(command, str) else Path(command[0]).stem
    done = {"git": _git, "subst": _subst}.get(program, _run)(command, **options)
    if options.get("check"):
        done.check_returncode()
    return done


def _skip_links(event, details):
    # pytest links to its newest folder, and does not mind that nothing comes of it.
    if event == "os.symlink" and not str(details[1]).endswith("current"):
        sys.modules["pytest"].skip("Wine makes no symbolic links")


subprocess.run = _run_with_stand_ins
if "pytest" in sys.orig_argv:
    sys.addaudithook(_skip_links)
    # eltor looks for the file before it starts git.
    (Path(sys.prefix) / "git.exe").touch()
    os.environ["PATH"] += os.pathsep + sys.prefix
