"""The cached index changes no result, whatever happens to the history, the export or the cache."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256

import numpy as np
import pytest

from eltor.cache import cache_folder
from eltor.commits.index import storage
from eltor.commits.index.columns import Categorical
from eltor.commits.index.history import HistoryIndex
from eltor.commits.index.tables import COMMIT_COLUMNS, ISSUE_COLUMNS
from eltor.commits.index.texts import ModelTexts
from eltor.formats.issues import read_export
from eltor.git.history import read_history
from eltor.workspace import CommitSuggester, Workspace
from tests.commits.project import DAY, START, commit, git, made_up, open_issue


@pytest.fixture(autouse=True)
def short_distances(monkeypatch):
    for name, value in {"_MAX_UNCACHED": 3, "_CHECKPOINT_LAG": 2, "_NEAR": 8}.items():
        monkeypatch.setattr(f"eltor.workspace.commits.indexing.{name}", value)
    monkeypatch.setattr("eltor.commits.index.texts._MEAN_BLOCK", 4)


@pytest.fixture
def indexed(root, hashes):
    assert_as_fresh(root)
    return root


@pytest.fixture
def texts_read(monkeypatch):
    read = []
    for name in ("of_issue", "of_commit"):
        text = getattr(ModelTexts, name)
        monkeypatch.setattr(
            ModelTexts, name, lambda self, item, text=text: read.append(item) or text(self, item)
        )
    return read


def suggester(root):
    return CommitSuggester(Workspace(root, only=()), print)


def contents(index):
    def plain(column):
        if isinstance(column, Categorical):
            return column.tolist()
        if isinstance(column, np.ndarray):
            return np.nan_to_num(column, nan=-1).tolist()
        return [array.tolist() for array in (column.indptr, column.indices, column.data)]

    tables = (index.issue_table, ISSUE_COLUMNS), (index.commit_table, COMMIT_COLUMNS)
    return {name: plain(table[name]) for table, names in tables for name in names}


def assert_as_fresh(root):
    issues = read_export("issues.csv", (root / "issues.csv").read_bytes()).issues
    assert contents(suggester(root).known_links().index) == contents(
        HistoryIndex.of(issues, read_history(root))
    )


def commit_at(root, seconds, message):
    date = f"{seconds} +0000"
    git(root, "commit", "-q", "--allow-empty", "-m", message, GIT_COMMITTER_DATE=date, GIT_AUTHOR_DATE=date)


def test_hints_need_neither_the_export_nor_old_commits_read_again(indexed, texts_read, monkeypatch):
    open_issue(indexed, "TR-31", "The toilet pump is too loud")
    new = commit(indexed, "TR-30 Follow up", {"a.c": ""})
    shutil.rmtree(cache_folder())
    first = suggester(indexed).for_draft("Quieten the toilet pump")
    texts_read.clear()
    monkeypatch.setattr("eltor.workspace.commits.tracker.read_export", lambda *_: pytest.fail("read again"))
    assert suggester(indexed).for_draft("Quieten the toilet pump") == first
    assert first[0].issue.id == "TR-31"
    assert len(texts_read) == 3 and [item.hash for item in texts_read[1:]] == [new, ""]


def test_the_history_may_grow_shrink_and_be_rewritten(indexed):
    for count in (1, 5, 9):
        for number in range(count):
            commit_at(indexed, START + 100 * DAY, f"TR-{count} Step {number} within one second")
        assert_as_fresh(indexed)
    newest = suggester(indexed).known_links().index.commit_table["hash"].tolist()[-15:]
    assert newest == git(indexed, "rev-list", "--reverse", "-15", "HEAD").split()
    git(indexed, "commit", "-q", "--amend", "--allow-empty", "-m", "TR-2 Other words")
    assert_as_fresh(indexed)
    git(indexed, "reset", "-q", "--hard", "HEAD~30")
    assert_as_fresh(indexed)


@pytest.mark.parametrize("count", [1, 7])
def test_a_merged_branch_may_be_older_than_the_checkpoint(indexed, count):
    git(indexed, "switch", "-q", "-c", "old", "HEAD~40")
    for number in range(count):
        commit_at(indexed, START + 1000 * number, f"TR-3 Old step {number}")
    git(indexed, "switch", "-q", "main")
    git(indexed, "merge", "-q", "--no-edit", "old")
    assert_as_fresh(indexed)
    assert_as_fresh(indexed)


def test_one_hash_may_have_another_history(indexed, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=20", indexed.as_uri(), "shallow")
    for name in ("eltor.toml", "issues.csv"):
        shutil.copy(indexed / name, tmp_path / "shallow")
    assert_as_fresh(tmp_path / "shallow")
    git(tmp_path / "shallow", "fetch", "-q", "--deepen=10")
    assert_as_fresh(tmp_path / "shallow")
    git(indexed, "replace", "--graft", "HEAD~20", "HEAD~30")
    assert_as_fresh(indexed)


def test_only_the_block_of_an_edited_issue_is_read_again(indexed, texts_read):
    export = indexed / "issues.csv"
    export.write_text(export.read_text().replace(made_up()[0][7].title, "The mirror fogs"))
    suggester(indexed).known_links()
    titles = [item.title for item in texts_read if hasattr(item, "title")]
    assert "The mirror fogs" in titles and len(titles) < 15
    assert_as_fresh(indexed)
    open_issue(indexed, "BUMP-1", "Another project")
    assert_as_fresh(indexed)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET value = zeroblob(length(value)) WHERE key LIKE '% subject' OR key LIKE '% text'",
        "DELETE FROM entries WHERE rowid % 3 = 0",
    ],
)
def test_damaged_or_evicted_columns_are_made_again(indexed, damage):
    with closing(sqlite3.connect(cache_folder() / "commit-index.sqlite")) as database, database:
        assert database.execute(damage).rowcount
    assert_as_fresh(indexed)


def test_the_exports_problems_are_told_from_the_cache_too(indexed, capsys):
    open_issue(indexed, "no key", "Left out")
    for _ in range(2):
        suggester(indexed).known_links()
        assert "is not a key" in capsys.readouterr().out


def test_the_caches_version_rises_with_any_change_to_the_columns(indexed):
    digest = sha256(repr(contents(suggester(indexed).known_links().index)).encode()).hexdigest()[:12]
    assert (storage._COLUMNS.version, digest) == (2, "26656db494f0")


def test_the_hook_imports_no_learning_library(indexed):
    (message := indexed / "message").write_text("Quieten the pump")
    command = [sys.executable, "-X", "importtime", "-m", "eltor", "-C", indexed, "commits", "hook", message]
    imported = {
        line.split()[-1]
        for line in subprocess.run(command, capture_output=True, check=True).stderr.splitlines()
    }
    assert b"numpy" in imported and not {b"sklearn", b"nltk", b"torch"} & imported
