"""Caches are bounded, and a damaged one changes no result."""

import shutil
from pathlib import Path

import pytest

from eltor.cache import Cache, cache_folder
from eltor.formats.models import ModelSet
from tests.links.bench import Bench, instance

EXAMPLE = Path(__file__).parents[2] / "examples" / "train"

DAMAGES = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: b"\xff" * len(data),
    "one digit off": lambda data: data.replace(b"[1, 1]", b"[1, 2]"),
}


def test_only_the_entries_last_used_are_kept():
    cache = Cache("some", 1, max_bytes=300_000)
    for number in range(100):
        cache.put(str(number), bytes(10_000))
        assert cache.get("0") == bytes(10_000)
    kept = set(map(int, cache.get_many([str(number) for number in range(100)])))
    assert {0, *range(85, 100)} <= kept <= {0, *range(70, 100)}
    assert cache.path.stat().st_size < 350_000


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_entry_is_missing_and_can_be_stored_again(damage):
    cache = Cache("some", 1)
    cache.put("entry", b"[1, 1]")
    cache.path.write_bytes(DAMAGES[damage](cache.path.read_bytes()))
    assert cache.get("entry") is None
    cache.put("entry", b"[1, 1]")
    assert cache.get("entry") == b"[1, 1]"


def test_another_version_misses():
    Cache("some", 1).put("entry", b"old")
    assert Cache("some", 2).get_or_make("entry", lambda: b"new") == b"new"


def test_a_failure_while_a_value_is_made_keeps_the_cache():
    cache = Cache("some", 1)
    cache.put("entry", b"kept")
    with pytest.raises(OSError, match="No such file"):
        cache.get_or_make("other", Path("missing").read_bytes)
    assert cache.get("entry") == b"kept"


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ELTOR_CACHE", str(tmp_path / "file" / "cache"))
    assert Cache("some", 1).get_or_make("entry", lambda: b"made") == b"made"


def test_a_damaged_ranker_is_trained_again(tmp_path, monkeypatch):
    monkeypatch.setenv("ELTOR_ENCODER", "none")
    bench = Bench(shutil.copytree(EXAMPLE, tmp_path / "train"))
    suggested = bench.rows("suggest")
    entry = cache_folder() / "team-weights.sqlite"
    whole = entry.read_bytes()
    entry.write_bytes(whole[:-50_000] + b"\x40" * 2000 + whole[-48_000:])
    assert entry.read_bytes() != whole
    assert bench.rows("suggest") == suggested


def test_fingerprints_are_kept_only_while_the_models_stay_the_same(tmp_path, monkeypatch):
    bench = Bench(tmp_path / "many")
    bench.write("m.xmi", instance(*(f'<parts xmi:id="p{n}" size="{n}"/>' for n in range(300))))
    bench.open().accept([("DR-1", f"m.xmi#p{n}") for n in range(300)])
    with monkeypatch.context() as patched:
        patched.setattr(ModelSet, "parts", None)
        bench.run("check")
    bench.edit("m.xmi", 'size="7"', 'size="8"')
    for _ in range(2):
        assert [row["code"] for row in bench.rows("check", expect=1)] == ["suspect"]
