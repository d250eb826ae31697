"""A workspace's own LinkFormer: fine-tuned on its links, kept in the cache folder."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from eltor.cache import cache_folder, cache_key
from eltor.commits.index.history import HistoryIndex
from eltor.commits.known_links import KnownLinks
from eltor.commits.ranking.ranker import RankedPairs
from eltor.core.progress import Progress
from eltor.core.source import EltorError
from eltor.study.linkformer.inputs import read, with_metadata
from eltor.study.linkformer.methods import cross_encoder
from eltor.study.linkformer.recipe import Recipe
from eltor.study.linkformer.sampling import PairSample, split
from eltor.study.metrics import best_threshold, precision_recall_f1

_MAX_BYTES = 4 << 30
"""Of all workspaces together. RoBERTa takes 0.5 GB, and 1.5 GB more while it is trained."""
_CHECKSUM = "checksum"
_TRAIN = "run: eltor commits train --method linkformer"


class FineTuned(NamedTuple):
    """The pairs trained on, the F1 on the test pairs, and where the model is."""

    pairs: int
    f1: float
    folder: str


def fine_tune(root: Path, known: KnownLinks, recipe: Recipe, progress: Progress) -> FineTuned:
    """On the older pairs. The model that was there stays until the new one is whole."""
    parts, folder = split(known, author_rule=True, seed=recipe.seed, temporal=True), _folder(root)
    training, validation, test = (
        pairs.at_most(recipe.max_pairs, recipe.seed)
        for pairs in (parts.training, parts.validation, parts.test)
    )

    def texts(pairs: PairSample) -> list[tuple[str, str]]:
        return read(with_metadata, known.index, pairs.issues, pairs.commits)

    encoder, checkpoint = cross_encoder(recipe), folder.with_name("checkpoint.safetensors")
    _make_room(folder.parent)
    encoder.fit(texts(training), training.labels, progress, checkpoint)
    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    encoder.save(draft)
    (draft / _CHECKSUM).write_bytes(_checksum(draft))
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
    checkpoint.unlink(missing_ok=True)
    _make_room(folder.parent)
    threshold, _ = best_threshold(encoder.logits(texts(validation), progress), validation.labels)
    _, _, f1 = precision_recall_f1(encoder.logits(texts(test), progress) >= threshold, test.labels)
    return FineTuned(len(training), f1, str(folder))


def rerank(root: Path, index: HistoryIndex, ranking: RankedPairs, progress: Progress) -> RankedPairs:
    """The same pairs, with LinkFormer's scores alone."""
    folder = _folder(root)
    if not folder.is_dir():
        raise EltorError(f"the cache holds no LinkFormer for this workspace; {_TRAIN}")
    if not (folder / _CHECKSUM).is_file() or (folder / _CHECKSUM).read_bytes() != _checksum(folder):
        raise EltorError(f"the LinkFormer in {folder} is damaged; {_TRAIN}")
    with suppress(OSError):
        folder.parent.touch()
    texts = read(with_metadata, index, ranking.issues, ranking.commits)
    logits = cross_encoder(Recipe(str(folder))).logits(texts, progress)
    return ranking._replace(logits=logits)


def _folder(root: Path) -> Path:
    return cache_folder() / "linkformer" / cache_key(root.as_uri()) / "model"


def _checksum(folder: Path) -> bytes:
    """Safetensors has none, and a changed weight would only change the scores."""
    total = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.is_file() and path.name != _CHECKSUM):
        with path.open("rb") as file:
            total.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest().encode()


def _make_room(own: Path) -> None:
    """Deletes what other workspaces have left unused for longest, until all fits."""
    own.mkdir(parents=True, exist_ok=True)
    used = 0
    # Another process may delete a file meanwhile.
    with suppress(OSError):
        for entry in sorted(own.parent.iterdir(), key=lambda entry: (entry != own, -entry.stat().st_mtime)):
            used += sum(path.stat().st_size for path in (entry, *entry.rglob("*")))
            if used > _MAX_BYTES and entry != own:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
