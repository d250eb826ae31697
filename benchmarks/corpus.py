"""The third-party corpus of workspaces with gold links. ELTOR_DATA names its folder."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from eltor.recovery.training.lessons import Lesson
from eltor.text.encoder import Encoder
from eltor.workspace import Workspace
from eltor.workspace.suggesting.encoders import DEFAULT, Choice, open_encoder
from eltor.workspace.suggesting.traces import read_gold

SMALL_SETS = ("architecture", "metamodel", "domain", "process")
_SETS_WITH_VARIANTS = ("metamodel", "domain")
"""Their workspaces describe the same things where their names begin alike."""


def workspaces(name: str) -> list[Path]:
    folder = (
        Path(os.environ.get("ELTOR_DATA", Path(__file__).parents[2] / "shared")) / "corpus" / "models" / name
    )
    if not folder.is_dir():
        sys.exit(f"Skipped: there is no corpus in {folder}; ELTOR_DATA names the folder that holds `corpus`.")
    return sorted(path for path in folder.iterdir() if path.is_dir())


def default_encoder() -> Encoder:
    return open_encoder(Choice(DEFAULT, False), Path.cwd(), print) or sys.exit(1)


def small_lessons(encoder: Encoder | None) -> Iterator[Lesson]:
    for name in SMALL_SETS:
        for folder in workspaces(name):
            snapshot = Workspace(folder).snapshot
            group = folder.name[:3] if name in _SETS_WITH_VARIANTS else folder.name
            yield Lesson(snapshot.project, read_gold(snapshot, folder / "gold.csv"), encoder, name, group)
