"""Nothing that was acknowledged is lost: kills, a full disk, and writers at the same moment."""

import os
import random
import select
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from eltor.core.end import Ref
from eltor.core.source import EltorError
from tests.links.bench import DOOR, OPEN, instance

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals and resource limits")
ELTOR = [sys.executable, "-m", "eltor"]

# Forks a writer for each line of input, which saves starting Python 200 times.
WRITERS = """
import itertools, os, sys
from pathlib import Path
import filelock
from eltor.core.end import End, commit_end
from eltor.core.record import Decision
from eltor.core.end import End, issue_end
from eltor.workspace import Workspace

workspace = Workspace(Path.cwd())
for line in sys.stdin:
    workspace.refresh().log.standing
    if os.fork() == 0:
        os.write(1, f"{os.getpid()}\\n".encode())
        for number in itertools.count():
            name = f"{line.strip()}-{number}"
            workspace.decide_commits(Decision.ACCEPT, [(issue_end(name), commit_end(end)) for end in "ab"])
            os.write(1, f"{name}\\n".encode())
    os.wait()
    os.write(1, b"dead\\n")
"""


@posix_only
def test_two_hundred_kills_during_writes(bench):
    chance = random.Random(0)
    acknowledged, interrupted = set(), 0
    workspace = bench.open()
    with subprocess.Popen(
        [sys.executable, "-c", WRITERS],
        cwd=bench.root,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    ) as writers:
        draft = bench.root / ".eltor" / "links.new"
        for kill in range(200):
            draft.unlink(missing_ok=True)
            writers.stdin.write(f"{kill}\n".encode())
            writer = int(writers.stdout.readline())
            try:
                if kill % 2:
                    select.select([writers.stdout], [], [], 60)
                    time.sleep(chance.uniform(0, 0.005))
                else:
                    # Aim at the moment when the file is half written.
                    deadline = time.monotonic() + 60
                    while not draft.exists() and time.monotonic() < deadline:
                        time.sleep(0.0001)
            finally:
                os.kill(writer, signal.SIGKILL)
            acknowledged.update(line.decode().strip() for line in iter(writers.stdout.readline, b"dead\n"))
            interrupted += draft.exists()
            snapshot = workspace.refresh()
            stored = [standing.decided.upper.id for standing in snapshot.commit_links]
            assert not snapshot.problems
            assert acknowledged <= set(stored)
            assert len(stored) == 2 * len(set(stored)), "half of a decision was stored"
        writers.stdin.close()
    assert len(acknowledged) >= 100
    assert interrupted, "no kill fell between opening and renaming the new file"
    bench.run("links", "accept", "DR-1", DOOR)


@posix_only
@pytest.mark.parametrize("room", [0, 100])
def test_a_write_that_is_cut_short_changes_nothing(bench, room):
    import resource

    bench.run("links", "accept", "DR-1", DOOR)
    before = bench.log.read_bytes()
    limit = room and len(before) + room
    done = subprocess.run(
        [*ELTOR, "links", "accept", "DR-1", OPEN],
        cwd=bench.root,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "nothing was changed" in done.stderr
    assert bench.log.read_bytes() == before
    bench.run("links", "accept", "DR-1", OPEN)


def test_a_full_disk_changes_nothing(bench, tmp_path):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = 'mount -t tmpfs -o size=128k none "$0"'
    if not shutil.which("unshare") or subprocess.run([*private, mount, disk], capture_output=True).returncode:
        pytest.skip("this system lets no process mount a small disk of its own")
    bench.run("links", "accept", "DR-1", DOOR)
    script = f"""{mount} && cp -r . "$0" && cd "$0" || exit
        cat /dev/zero > filler
        "$@" links accept DR-1 '{OPEN}'; echo "status $?"; cat trace-links.jsonl
        rm filler; "$@" links accept DR-1 '{OPEN}'; "$@" check; echo "status $?"
    """
    done = subprocess.run([*private, script, disk, *ELTOR], cwd=bench.root, capture_output=True, text=True)
    assert "No space left on device; nothing was changed" in done.stderr
    assert done.stdout.startswith(f"status 2\n{bench.log.read_text()}")
    assert done.stdout.endswith("status 0\n")


def test_threads_and_commands_accept_at_once(bench):
    bench.write("m.xmi", instance(*(f'<parts xmi:id="p{number}"/>' for number in range(40))))
    uris = [f"m.xmi#p{number}" for number in range(40)]

    def keep_accepting(name):
        workspace = bench.open()
        for uri in uris:
            workspace.accept([(name, uri)])
            time.sleep(0.01)

    def run_command(uri):
        subprocess.run(
            [*ELTOR, "links", "accept", "HV-1", uri], cwd=bench.root, check=True, capture_output=True
        )

    with ThreadPoolExecutor(5) as pool:
        jobs = [
            *(pool.submit(keep_accepting, name) for name in ("DR-1", "DR-2")),
            *(pool.submit(run_command, uri) for uri in uris[:3]),
        ]
    assert [job.exception() for job in jobs] == [None] * 5
    assert len(bench.links()) == 83


@posix_only
def test_a_symbolic_link_and_the_file_mode_survive(bench, tmp_path):
    target = tmp_path / "kept.jsonl"
    target.touch(0o600)
    bench.log.symlink_to(target)
    bench.run("links", "accept", "DR-1", DOOR)
    assert bench.log.is_symlink()
    assert target.stat().st_size
    assert target.stat().st_mode & 0o777 == 0o600


def test_what_git_wrote_during_a_decision_is_not_overwritten(bench):
    bench.run("links", "accept", "DR-1", DOOR)
    pulled = bench.log.read_bytes()
    bench.log.unlink()

    def plan(draft):
        draft.needs_no_link(Ref("requirements", 1))
        bench.log.write_bytes(pulled)

    with pytest.raises(EltorError, match="try again"):
        bench.open().decide(plan)
    assert bench.log.read_bytes() == pulled
