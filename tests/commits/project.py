"""Made-up projects: in memory, and as git repositories with a tracker's export."""

import csv
import io
import os
import random
import subprocess
from datetime import UTC, datetime
from itertools import product

from click.testing import CliRunner

from eltor.cli import main
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue

START, DAY = 1_600_000_000, 86_400
PARTS = [
    "door",
    "brake",
    "horn",
    "wiper",
    "pantograph",
    "buzzer",
    "step",
    "heater",
    "lamp",
    "radio",
    "coupler",
    "sander",
]
FAULTS = [
    "jams",
    "overheats",
    "flickers",
    "rattles",
    "leaks",
    "stalls",
    "drifts",
    "freezes",
    "sparks",
    "sticks",
]
PEOPLE = [("Ann Lee",), ("Bo Chen",), ("Cy Diaz",), ("Di Novak",)]


def moment(seconds):
    return datetime.fromtimestamp(seconds, UTC)


def made_up(count=30, forgotten=5, seed=0):
    """Issue n is fixed by commit 2n, and a chore follows. The last few fixes name no key."""
    chance, issues, commits = random.Random(seed), [], []
    for number, (part, fault) in enumerate(chance.sample(list(product(PARTS, FAULTS)), count)):
        created, (reporter, fixer) = START + number * 2 * DAY, chance.sample(PEOPLE, 2)
        fixed, title = created + chance.randrange(3600, DAY), f"The {part} {fault} in cold weather"
        issues.append(
            Issue(
                f"TR-{number + 1}",
                title,
                "",
                "Bug",
                "Done",
                reporter,
                fixer,
                moment(created),
                moment(fixed + 60),
            )
        )
        key = f"TR-{number + 1} " if number < count - forgotten else ""
        for message, who, when, path in (
            (f"{key}Ensure that the {part} never {fault}", fixer, fixed, f"src/{part}.c"),
            ("Bump version", chance.choice(PEOPLE), created + DAY + 30_000, "version.txt"),
        ):
            commits.append(Commit(f"{len(commits):040x}", message, who, who, when, when, (path,)))
    return issues, commits


def git(root, *arguments, feed=None, **environment):
    command = ["git", "-C", str(root), *arguments]
    done = subprocess.run(command, input=feed, capture_output=True, env=os.environ | environment, check=True)
    return done.stdout.decode(errors="replace").strip()


def empty_repository(root):
    root.mkdir(exist_ok=True)
    git(root, "init", "-q", "-b", "main")
    git(root, "config", "user.name", "Ann Lee")
    git(root, "config", "user.email", "ann@example.org")
    return root


def commit(root, message, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "add", "--", *files)
    git(root, "commit", "-q", "-m", message)
    return git(root, "rev-parse", "HEAD")


def repository(root, issues, commits):
    """Gives the real hashes of the commits."""
    stream = "".join(
        f"commit refs/heads/main\ncommitter {c.author[0]} <> {c.committed} +0000\ndata <<END\n{c.message}\nEND\n"
        f"M 644 inline {c.paths[0]}\ndata <<END\n{c.hash}\nEND\n"
        for c in commits
    )
    git(empty_repository(root), "fast-import", "--quiet", feed=stream.encode())
    git(root, "reset", "-q", "--hard")
    (root / "eltor.toml").write_text('issues = ["issues.csv"]\nencoder = "none"\n')
    with (root / "issues.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Issue key", "Summary", "Issue Type", "Reporter", "Assignee", "Created", "Resolved"])
        rows.writerows(
            (i.id, i.title, i.kind, *i.reporter, *i.assignee, i.created, i.resolved) for i in issues
        )
    return git(root, "rev-list", "--reverse", "HEAD").split()


def open_issue(root, key, title):
    with (root / "issues.csv").open("a", newline="") as file:
        csv.writer(file).writerow([key, title, "Bug", "Ann Lee", "Ann Lee", datetime.now(UTC), ""])


def eltor(root, *arguments):
    return CliRunner().invoke(main, ["-C", str(root), *map(str, arguments)])


def rows(root, *arguments):
    result = eltor(root, *arguments, "--format", "csv")
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))
