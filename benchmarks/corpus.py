"""The third-party corpus of workspaces with gold links. ELTOR_DATA names its folder."""

import csv
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from eltor.core.end import Side
from eltor.core.project import ElementsByRequirement, Project
from eltor.recovery.index.embeddings import Embeddings
from eltor.recovery.index.requirements import StatementIndex
from eltor.recovery.index.targets import TargetIndex
from eltor.recovery.training.reviews import TrainingProject
from eltor.text.encoder import Encoder
from eltor.workspace import Workspace
from eltor.workspace.suggesting.encoders import DEFAULT, Choice, open_encoder
from eltor.workspace.suggesting.hops import HopProjects

SMALL_SETS = ("architecture", "metamodel", "domain", "process")
FOLDS = 5

_WEIGHTS = {
    "systems": 0.55,
    "derivation": 0.12,
    "code": 0.12,
    "architecture": 0.03,
    "metamodel": 0.05,
    "domain": 0.05,
    "process": 0.07,
}
"""The share of each set in training. Systems models are what users bring."""
_REVIEWS = {"systems": 5, "derivation": 2, "code": 2}
_SHARED_TEXT = {"etcs-location": "etcs", "etcs-radio": "etcs", "moving-block": "etcs"}
_SETS_WITH_VARIANTS = ("metamodel", "domain")
"""Their workspaces describe the same things where their names begin alike."""


def workspaces(name: str) -> list[Path]:
    folder = Path(
        os.environ.get("ELTOR_DATA", Path(__file__).parents[2] / "shared"), "corpus", "models", name
    )
    if not folder.is_dir():
        sys.exit(f"Skipped: there is no corpus in {folder}; ELTOR_DATA names the folder that holds `corpus`.")
    return sorted(path for path in folder.iterdir() if path.is_dir())


def default_encoder() -> Encoder:
    return open_encoder(Choice(DEFAULT, False), Path.cwd(), print) or sys.exit(1)


def indexed(
    project: Project, links: ElementsByRequirement, encoder: Encoder | None, name: str = "", group: str = ""
) -> TrainingProject:
    targets = TargetIndex(project)
    embeddings = Embeddings(targets, encoder) if encoder else None
    return TrainingProject(name, group, StatementIndex(project, targets), embeddings, links)


def load(folder: Path, encoder: Encoder | None, links: str = "gold.csv") -> TrainingProject:
    """It is named `set/workspace`."""
    snapshot, corpus = Workspace(folder).snapshot, folder.parent.name
    hop = HopProjects().of(snapshot, snapshot.levels.hops[0])
    group = folder.name[:3] if corpus in _SETS_WITH_VARIANTS else _SHARED_TEXT.get(folder.name, folder.name)
    gold: dict[int, frozenset[int]] = {}
    for row in csv.DictReader((folder / links).read_text(encoding="utf-8").splitlines()):
        upper = hop.upper_number(snapshot.artifacts.find(row["requirement"], Side.UPPER))
        lower = (
            [hop.lower_number(snapshot.artifacts.find(row["element"], Side.LOWER))] if row["element"] else []
        )
        gold[upper] = gold.get(upper, frozenset()).union(lower)
    project = indexed(
        hop.project, dict(sorted(gold.items())), encoder, f"{corpus}/{folder.name}", f"{corpus}/{group}"
    )
    return replace(project, reviews=_REVIEWS.get(corpus, 1))


def training_projects(encoder: Encoder | None) -> Iterator[TrainingProject]:
    """All but `railway`, which stays a true test."""
    for corpus, weight in _WEIGHTS.items():
        projects = [load(folder, encoder) for folder in workspaces(corpus)]
        # Of the many small workspaces, some have three sentences and some a hundred.
        sizes = [len(project.links) if len(projects) > 7 else 1 for project in projects]
        for project, size in zip(projects, sizes, strict=True):
            yield replace(project, weight=weight * size / sum(sizes))


def set_of(project: TrainingProject) -> str:
    return project.name.partition("/")[0]


def folds_of(projects: Sequence[TrainingProject]) -> dict[str, int]:
    """By group. Each set is spread evenly over the folds."""
    sizes: Counter[tuple[str, str]] = Counter()
    for project in projects:
        sizes[set_of(project), project.group] += len(project.links)
    load: Counter[tuple[str, int]] = Counter()
    folds = {}
    for (corpus, group), size in sizes.most_common():
        folds[group] = fold = min(range(FOLDS), key=lambda fold: (load[corpus, fold], load["", fold]))
        load.update({(corpus, fold): size, ("", fold): size})
    return folds
