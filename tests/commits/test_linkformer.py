"""These really fine-tune a transformer: a tiny one, built here."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from eltor.cache import cache_folder
from eltor.core.progress import CancelledError
from eltor.core.source import EltorError
from eltor.study.linkformer.methods import cross_encoder
from eltor.study.linkformer.recipe import Recipe
from tests.commits.project import FAULTS, PARTS, eltor, rows

torch = pytest.importorskip("torch", reason="the extra `linkformer` is not installed")
transformers = pytest.importorskip("transformers", reason="the extra `linkformer` is not installed")

TEXTS = [(f"{part} {fault}", word) for part in PARTS for fault in FAULTS[:2] for word in ("ensure", "bump")]
LABELS = np.array([commit == "ensure" for _, commit in TEXTS])


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "ensure", "bump", *PARTS, *FAULTS]
    transformers.BertTokenizer({word: place for place, word in enumerate(words)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    return str(folder)


def test_fine_tuning_learns_and_an_interrupted_one_ends_the_same(tiny, tmp_path):
    recipe, checkpoint = Recipe(tiny, epochs=10, learning_rate=0.01, batch_size=8), tmp_path / "checkpoint"
    whole = cross_encoder(recipe)
    whole.fit(TEXTS, LABELS)
    assert ((whole.logits(TEXTS) > 0) == LABELS).all()

    def interrupt(title, done, total):
        if done == 25:
            raise CancelledError

    with pytest.raises(CancelledError):
        cross_encoder(recipe).fit(TEXTS, LABELS, interrupt, checkpoint)
    resumed, steps = cross_encoder(recipe), []
    resumed.fit(TEXTS, LABELS, lambda title, done, total: steps.append(done), checkpoint)
    assert steps == list(range(25, 60))
    assert resumed.logits(TEXTS) == pytest.approx(whole.logits(TEXTS), abs=1e-5)

    steps.clear()
    cross_encoder(recipe).fit(
        TEXTS[:4], LABELS[:4], lambda title, done, total: steps.append(done), checkpoint
    )
    assert steps[0] == 0, "another training's checkpoint was used"

    steps.clear()
    flip_a_bit(checkpoint)
    cross_encoder(recipe).fit(TEXTS, LABELS, lambda title, done, total: steps.append(done), checkpoint)
    assert steps[0] == 0, "a damaged checkpoint was used"


def flip_a_bit(file):
    data = bytearray(file.read_bytes())
    data[-100] ^= 1
    file.write_bytes(data)


def test_pickled_weights_are_refused(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "pickled", ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save(transformers.BertModel.from_pretrained(tiny).state_dict(), folder / "pytorch_model.bin")
    with pytest.raises(EltorError, match="safetensors"):
        cross_encoder(Recipe(str(folder)))


def test_train_and_suggest(root, hashes, tiny):
    options = "--model", tiny, "--epochs", 20, "--learning-rate", 0.01, "--batch-size", 8, "--max-length", 64
    (trained,) = rows(root, "commits", "train", "--method", "linkformer", *options)
    assert trained["pairs"] == "40"
    found = rows(root, "commits", "suggest", "--method", "linkformer", "--top", 1)
    # So small a model learns to tell fixes from chores, and no more.
    assert [row["subject"].split()[0] for row in found] == ["Ensure"] * 5
    flip_a_bit(Path(trained["folder"], "model.safetensors"))
    assert (
        "is damaged; run: eltor commits train"
        in eltor(root, "commits", "suggest", "--method", "linkformer").stderr
    )


def test_the_models_unused_for_longest_make_room(root, hashes, tiny, monkeypatch):
    monkeypatch.setattr("eltor.workspace.commits.linkformer._MAX_BYTES", 1_500_000)
    for age, name in enumerate(("recent", "old")):
        (other := cache_folder() / "linkformer" / name).mkdir(parents=True)
        (other / "weights").write_bytes(bytes(1_000_000))
        os.utime(other, (0, 1e9 - age))
    (trained,) = rows(root, "commits", "train", "--method", "linkformer", "--model", tiny, "--epochs", 1)
    kept = {path.name for path in (cache_folder() / "linkformer").iterdir()}
    assert kept == {"recent", Path(trained["folder"]).parent.name}


@pytest.mark.parametrize("method", ["linkformer", "t-bert", "deeplink"])
def test_evaluate(root, hashes, tiny, method):
    options = "--method", method, "--model", tiny, "--setting", "temporal", "--author-rule", "--epochs", 1
    (result,) = rows(root, "commits", "evaluate", *options)
    assert (result["method"], result["test_pairs"]) == (method, "6")
    assert 0 < float(result["mrr"]) <= 1
