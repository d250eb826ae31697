"""How often two branches that decide on different requirements merge with plain git, which has no driver."""

import random
import subprocess

from benchmarks.speed.stage import Site, Stage, git
from benchmarks.speed.tables import print_table
from eltor.workspace import Workspace

_LINKS = 500
_TRIALS = 100
_WORK = ((1, 1), (1, 20), (5, 1))
"""Of each branch: its commits, and the requirements that it decides on, one at a time, in each."""


def measure(stage: Stage) -> None:
    site, draw, rows = stage.site("Merges", _write_workspace).duplicate(), random.Random(0), []
    root, workspace = site.root, Workspace(site.root)
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "--message", "Start")
    start = git(root, "rev-parse", "HEAD").strip()
    for commits, each in _WORK:
        clean = 0
        for _ in range(_TRIALS):
            numbers = iter(draw.sample(range(_LINKS), 2 * commits * each))
            for branch in ("ours", "theirs"):
                git(root, "checkout", "--force", "-B", branch, start)
                for _ in range(commits):
                    for _ in range(each):
                        workspace.accept([(f"R-{next(numbers)}", "m.xmi#new")])
                    git(root, "commit", "--all", "--message", "Decide")
            try:
                git(root, "merge", "--no-edit", "ours")
                clean += 1
            except subprocess.CalledProcessError:
                git(root, "merge", "--abort")
        rows.append((str(commits), str(each), f"{clean} of {_TRIALS}"))
    print_table(f"Merging into {_LINKS} links", ("Commits", "Decisions in each", "Without a conflict"), rows)


def _write_workspace(site: Site) -> None:
    parts = "".join(f'<part xmi:id="{id}"/>\n' for id in ("new", *(f"p{n}" for n in range(_LINKS))))
    (site.root / "m.xmi").write_text(f'<model xmlns:xmi="http://www.omg.org/XMI">\n{parts}</model>\n')
    (site.root / "spec.md").write_text(
        "".join(f"## R-{n}\n\nPart {n} shall work.\n\n" for n in range(_LINKS))
    )
    Workspace(site.root).accept((f"R-{n}", f"m.xmi#p{n}") for n in range(_LINKS))
