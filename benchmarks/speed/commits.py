"""The commands on issues and commits, on generated histories."""

import csv
import random
from collections.abc import Iterator
from datetime import UTC, datetime

from benchmarks.speed.generated import words
from benchmarks.speed.measuring import Cost, in_new_process
from benchmarks.speed.stage import Site, Stage, git
from benchmarks.speed.tables import print_costs

_SIZES = (10_000, 100_000)
_COMMITS_PER_ISSUE = 5
_NEW_COMMITS = 50
_START, _SECONDS_APART = 1_000_000_000, 3600
_COLUMNS = ("Issue key", "Summary", "Description", "Reporter", "Assignee", "Created", "Resolved")


def measure(stage: Stage) -> None:
    costs = {}
    for size in _SIZES:
        site = history(stage, size)
        costs[site.name] = dict(_commands(site.with_empty_cache(), size))
    usual, large = costs
    print_costs("Issues and commits", costs, (large, usual))


def history(stage: Stage, size: int) -> Site:
    return stage.site(f"{size:,} commits", lambda site: in_new_process(write_history, site, size))


def _commands(site: Site, size: int) -> Iterator[tuple[str, Cost]]:
    by_commit = ("commits", "suggest", "--by", "commit", "HEAD")
    yield "`commits suggest --by commit HEAD`, empty cache", site.run(*by_commit)
    yield "The same again", site.run(*by_commit)
    yield "`commits suggest ISSUE`", site.run("commits", "suggest", f"CAR-{size // _COMMITS_PER_ISSUE}")
    yield "`commits list`", site.run("commits", "list")
    yield "`commits train`", site.run("commits", "train")
    message, subject = site.root / ".git" / "COMMIT_EDITMSG", git(site.root, "log", "-1", "--format=%s")
    message.write_text(subject)
    yield "The hook, at a commit", site.run("commits", "hook", message)
    head = git(site.root, "rev-parse", "HEAD").strip()
    for number in range(_NEW_COMMITS):
        git(site.root, "commit", "--allow-empty", "--only", "--message", f"CAR-{number + 1} {subject}")
    message.write_text(subject)
    yield f"The hook, after {_NEW_COMMITS} new commits", site.run("commits", "hook", message)
    git(site.root, "reset", "--soft", head)


def write_history(site: Site, size: int) -> None:
    """Each commit changes a few lines. Nineteen in twenty name their issue, but not the last."""
    draw = random.Random(0)
    files = [f"src/{'/'.join(words(draw, 2))}{number}.c" for number in range(500)]
    issues, stream = [], []
    for first in range(0, size, _COMMITS_PER_ISSUE):
        key, title, who = f"CAR-{len(issues) + 1}", words(draw, 6), f"dev{draw.randrange(30)}"
        moments = [_START + (first + step) * _SECONDS_APART for step in range(-20, _COMMITS_PER_ISSUE + 1)]
        created, resolved = (datetime.fromtimestamp(moments[at], UTC).isoformat() for at in (0, -1))
        issues.append((key, " ".join(title), " ".join(words(draw, 40)), "tester", who, created, resolved))
        for number, moment in enumerate(moments[20:-1], first):
            message = " ".join([*[key] * (number % 20 != 19), *draw.sample(title, 3), *words(draw, 5)])
            code = "".join(f"int {'_'.join(words(draw, 2))} = {number};\n" for _ in range(3))
            stream.append(
                f"commit refs/heads/main\ncommitter {who} <{who}@example.org> {moment} +0000\n"
                f"data {len(message)}\n{message}\nM 644 inline {draw.choice(files)}\ndata {len(code)}\n{code}\n"
            )
    git(site.root, "init", "--initial-branch", "main")
    git(site.root, "fast-import", "--quiet", feed="".join(stream))
    git(site.root, "reset", "--hard")
    (site.root / files[0]).write_text("int changed_value = 0;\n")
    git(site.root, "add", files[0])
    (site.root / "eltor.toml").write_text('issues = ["issues.csv"]\n')
    with (site.root / "issues.csv").open("w", newline="") as file:
        csv.writer(file).writerows([_COLUMNS, *issues])
