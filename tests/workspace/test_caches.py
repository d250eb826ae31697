"""Caches are bounded, and a damaged one changes no result."""

import os
import shutil
from pathlib import Path

import pytest

from eltor.workspace.cache import cache_folder, read_cached, write_cached
from tests.links.bench import Bench

EXAMPLE = Path(__file__).parents[2] / "examples" / "train"

DAMAGES = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: b"\xff" * len(data),
    "one digit off": lambda data: b"2".join(data.rsplit(b"1", 1)),
}


def test_only_the_entries_last_used_are_kept():
    for number in range(100):
        write_cached(f"some/{number}", "text")
        os.utime(cache_folder() / f"some/{number}", (number, number))
        assert read_cached("some/0", str) == "text"
    kept = {int(path.name) for path in (cache_folder() / "some").iterdir()}
    assert kept == {0, *range(69, 100)}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_entry_is_missing(damage):
    write_cached("some/entry", "[1, 1]")
    path = cache_folder() / "some/entry"
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert read_cached("some/entry", str) is None


def test_a_damaged_ranker_is_trained_again(tmp_path, monkeypatch):
    monkeypatch.setenv("ELTOR_ENCODER", "none")
    bench = Bench(shutil.copytree(EXAMPLE, tmp_path / "train"))
    suggested = bench.rows("suggest")
    [entry] = (cache_folder() / "rankers").iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(DAMAGES["one digit off"](whole))
    assert bench.rows("suggest") == suggested
    assert entry.read_bytes() == whole
