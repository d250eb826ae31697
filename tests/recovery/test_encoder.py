import sys

import huggingface_hub
import numpy as np
import pytest

from eltor.cache import cache_folder
from eltor.core.progress import CancelledError
from eltor.core.project import Evidence
from eltor.core.source import EltorError
from eltor.text import default_encoder
from eltor.workspace.suggesting.encoders import DEFAULT, Choice, open_encoder
from tests.links.bench import PANTOGRAPH
from tests.recovery.projects import BYSTANDERS, best_names, project, recoverer

pytest.importorskip("onnxruntime", reason="onnxruntime has no wheel for this Python")

TEXTS = ["open the door", "shut the gate", "a much longer text about the pantograph " * 40, ""]


def store():
    return cache_folder() / "embeddings.sqlite"


def test_a_vector_depends_on_neither_its_batch_nor_the_cache(encoder):
    together = encoder.embed(TEXTS)
    assert np.array_equal(encoder.embed(TEXTS[::-1])[::-1], together)
    store().unlink()
    assert np.array_equal([encoder.embed([text])[0] for text in TEXTS], together)
    assert np.allclose(np.linalg.norm(together, axis=1), 1, atol=0.01)


def test_a_damaged_cache_is_rebuilt(encoder):
    vectors = encoder.embed(TEXTS)
    store().write_bytes(b"not a database" * 100)
    assert np.array_equal(encoder.embed(TEXTS), vectors)


def test_damage_inside_a_cached_vector_is_noticed(encoder):
    vectors = encoder.embed(TEXTS)
    stored = np.rint(vectors[0, 100:120] * 1024).astype("<i2").tobytes()
    assert stored in store().read_bytes()
    store().write_bytes(store().read_bytes().replace(stored, b"\x7f" * len(stored)))
    assert np.array_equal(encoder.embed(TEXTS), vectors)


def test_cancelled_work_is_not_done_again(encoder, monkeypatch):
    def cancel(title, done, total):
        raise CancelledError

    monkeypatch.setattr("eltor.text.encoder._TEXTS_PER_STEP", 1)
    with pytest.raises(CancelledError):
        encoder.embed(TEXTS, cancel)
    totals = []
    encoder.embed(TEXTS, lambda title, done, total: totals.append(total))
    assert totals[0] == len(TEXTS) - 1


def test_the_encoder_knows_a_short_form_that_spelling_leaves_in_doubt(encoder):
    case = project(["The database shall keep every event.", "The horn shall sound."], [*BYSTANDERS, "DB"])
    lexical, semantic = (recoverer(case, own).suggest(0).candidates[0] for own in (None, encoder))
    assert best_names(case, encoder=encoder) == {"DB"}
    assert semantic.confidence > lexical.confidence + 0.1


def test_embedding_in_advance_teaches_the_same_weights(encoder, monkeypatch):
    texts = [f"The {name} shall {verb}." for verb in ("start", "stop", "report") for name in BYSTANDERS]
    links = {row: frozenset({row % len(BYSTANDERS) + 1}) for row in range(len(texts))}
    case = project(texts, BYSTANDERS, evidence=Evidence(links))
    in_turn = recoverer(case, encoder).team.scores.mean
    monkeypatch.setattr("eltor.recovery.team._FEW", 0)
    store().unlink()
    assert in_turn.any()
    assert np.allclose(recoverer(case, encoder).team.scores.mean, in_turn, atol=1e-6)


def test_a_folder_serves_without_the_hub(encoder, tmp_path, monkeypatch):
    (tmp_path / "minilm").mkdir()
    for name in ("onnx/model.onnx", "tokenizer.json"):
        (tmp_path / "minilm" / name.removeprefix("onnx/")).symlink_to(
            encoder.files[name != "onnx/model.onnx"]
        )
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: pytest.fail("asked the hub"))
    assert open_encoder(Choice("minilm", False), tmp_path, print).identity == encoder.identity


def test_the_encoder_of_an_offline_bundle_serves_without_the_hub(encoder, tmp_path, monkeypatch):
    (tmp_path / "bundled" / "onnx").mkdir(parents=True)
    for name, file in zip(default_encoder.FILES, encoder.files, strict=True):
        (tmp_path / "bundled" / name).symlink_to(file)
    monkeypatch.setattr("eltor.workspace.suggesting.encoders._BUNDLED", tmp_path / "bundled")
    bundled = open_encoder(Choice(DEFAULT, False), tmp_path, pytest.fail)
    assert (bundled.identity, bundled.files[1].parent) == (encoder.identity, tmp_path / "bundled")


@pytest.mark.parametrize("library", ["onnxruntime", "tokenizers"])
@pytest.mark.parametrize(
    ("source", "notice"),
    [
        ("raise ModuleNotFoundError(name=__name__)", "is not installed"),
        ("raise ImportError('DLL load failed')", "does not load: DLL load failed"),
        ("raise OSError('wrong architecture')", "does not load: wrong architecture"),
    ],
)
def test_a_library_that_does_not_load_leaves_the_lexical_ranker(
    bench, tmp_path, monkeypatch, library, source, notice
):
    (tmp_path / f"{library}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, library, raising=False)
    monkeypatch.delenv("ELTOR_ENCODER", raising=False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: pytest.fail("asked the hub"))
    result = bench.run("suggest", "HV-1")
    assert PANTOGRAPH in result.stdout
    assert "lexical ranker" in result.stderr
    assert f"{library} {notice}" in result.stderr


def test_offline_the_user_is_told_and_the_hub_is_not_asked_again(tmp_path, monkeypatch):
    online, notices = [], []

    def unreachable(*_, local_files_only, **__):
        online.extend([] if local_files_only else [True])
        raise OSError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    assert [open_encoder(Choice(DEFAULT, False), tmp_path, notices.append) for _ in range(2)] == [None, None]
    assert len(online) == 1
    assert [notice.split()[0] for notice in notices] == ["Downloading", "Suggestions", "Suggestions"]


def test_a_download_with_another_hash_is_not_used(tmp_path, monkeypatch):
    (tmp_path / "other").write_text("other bytes")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: tmp_path / "other")
    notices = []
    assert open_encoder(Choice(DEFAULT, False), tmp_path, notices.append) is None
    assert "are not those of" in notices[0]


def test_a_workspace_cannot_choose_what_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: pytest.fail("asked the hub"))
    with pytest.raises(EltorError, match=r"eltor\.toml.*not a folder"):
        open_encoder(Choice("someone/model", False), tmp_path, print)


@pytest.mark.parametrize("name", ["minilm", "./minilm", "../minilm", "models/minilm", "a/b/c"])
def test_a_mistyped_folder_is_not_sent_to_the_hub(tmp_path, monkeypatch, name):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: pytest.fail("asked the hub"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    with pytest.raises(EltorError, match=r"ELTOR_ENCODER.*not a folder"):
        open_encoder(Choice(name, True), tmp_path, print)


def test_a_damaged_model_is_a_clear_error(tmp_path):
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("{")
    with pytest.raises(EltorError, match="cannot be loaded"):
        open_encoder(Choice(".", False), tmp_path, print).embed(["door"])
