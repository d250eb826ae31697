"""The third-party corpus of issues and commits. ELTOR_DATA names its folder."""

import csv
import gzip
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from eltor.commits.index.history import HistoryIndex
from eltor.commits.known_links import KnownLinks
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue
from eltor.formats.issues import read_export
from eltor.git.history import read_history
from eltor.git.run import run_git


@dataclass(frozen=True)
class CorpusProject:
    issues: tuple[Issue, ...]
    commits: list[Commit]
    gold: list[tuple[str, str]]
    """The links of the scored period, whose keys the messages have lost."""

    @property
    def cutoff(self) -> float:
        scored = {key for key, _ in self.gold}
        return min(issue.created.timestamp() for issue in self.issues if issue.id in scored)

    def past(self) -> KnownLinks:
        """Nothing from the scored period: no issue, no commit and no link."""
        cutoff = self.cutoff
        issues = [issue for issue in self.issues if issue.created.timestamp() < cutoff]
        return KnownLinks.of(
            HistoryIndex.of(issues, [commit for commit in self.commits if commit.committed < cutoff])
        )

    def whole(self) -> tuple[KnownLinks, KnownLinks]:
        """What the messages say, and that with the gold links."""
        index = HistoryIndex.of(self.issues, self.commits)
        return KnownLinks.of(index), KnownLinks.of(index, self.gold)

    def scored(self, index: HistoryIndex) -> np.ndarray:
        return np.unique([index.keys.places[key] for key, _ in self.gold])


def projects(names: list[str] | None = None) -> dict[str, CorpusProject]:
    corpus = Path(os.environ.get("ELTOR_DATA", Path(__file__).parents[2] / "shared")) / "corpus" / "commits"
    if not corpus.is_dir():
        sys.exit(f"Skipped: there is no corpus in {corpus}; ELTOR_DATA names the folder that holds `corpus`.")
    return {name: _read(corpus / name) for name in names or sorted(path.name for path in corpus.iterdir())}


def _read(folder: Path) -> CorpusProject:
    with TemporaryDirectory() as scratch:
        run_git(Path(scratch), "init", "--quiet", "--initial-branch=main")
        stream = gzip.decompress((folder / "history.fast-import.gz").read_bytes())
        run_git(Path(scratch), "fast-import", "--quiet", "--depth=0", feed=stream)
        commits = read_history(Path(scratch))
    with (folder / "gold.csv").open(newline="", encoding="utf-8") as rows:
        gold = [(row["issue"], row["commit"]) for row in csv.DictReader(rows)]
    return CorpusProject(
        read_export("issues.csv", (folder / "issues.csv").read_bytes()).issues, commits, gold
    )
