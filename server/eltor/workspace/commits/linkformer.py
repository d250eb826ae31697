"""A workspace's own LinkFormer: fine-tuned on its links, kept in the cache folder."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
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


class FineTuned(NamedTuple):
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

    encoder, checkpoint = cross_encoder(recipe), folder.with_suffix(".safetensors")
    encoder.fit(texts(training), training.labels, progress, checkpoint)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        encoder.save(Path(scratch, "model"))
        shutil.rmtree(folder, ignore_errors=True)
        Path(scratch, "model").rename(folder)
    checkpoint.unlink(missing_ok=True)
    threshold, _ = best_threshold(encoder.logits(texts(validation), progress), validation.labels)
    _, _, f1 = precision_recall_f1(encoder.logits(texts(test), progress) >= threshold, test.labels)
    return FineTuned(len(training), f1, str(folder))


def rerank(root: Path, index: HistoryIndex, ranking: RankedPairs, progress: Progress) -> RankedPairs:
    """The same pairs, with LinkFormer's scores alone."""
    folder = _folder(root)
    if not folder.is_dir():
        raise EltorError("LinkFormer is not trained here yet; run: eltor commits train --method linkformer")
    texts = read(with_metadata, index, ranking.issues, ranking.commits)
    logits = cross_encoder(Recipe(str(folder))).logits(texts, progress)
    return ranking._replace(logits=logits)


def _folder(root: Path) -> Path:
    return cache_folder() / "linkformer" / cache_key(root.as_uri())
