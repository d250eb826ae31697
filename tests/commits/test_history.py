import pytest

from eltor.cache import cache_folder
from eltor.core.source import EltorError
from eltor.git import history as commits_history
from eltor.git.history import read_history, staged_commit
from tests.commits.project import commit, empty_repository, git


@pytest.fixture
def repo(root):
    empty_repository(root)
    commit(root, "First", {"a.c": "int plain;\n"})
    commit(root, "Second\n\nWhy.", {"src/tür 1.c": "openDoor(MAX_SPEED); openDoor();\n"})
    return root


def test_messages_people_paths_and_identifiers(repo):
    first, second = read_history(repo)
    assert (first.paths, first.identifiers) == (("a.c",), ())
    assert (second.message, second.author) == ("Second\n\nWhy.", ("Ann Lee", "ann@example.org"))
    assert (second.paths, second.identifiers) == (("src/tür 1.c",), ("openDoor", "MAX_SPEED"))


def test_only_new_commits_have_their_diffs_read(repo, monkeypatch):
    before, read, changes = read_history(repo), [], commits_history._changes
    monkeypatch.setattr(
        commits_history, "_changes", lambda r, hashes: read.extend(hashes) or changes(r, hashes)
    )
    third = commit(repo, "Third", {"b.c": ""})
    assert read_history(repo)[:2] == before
    assert read == [third]


def test_a_damaged_cache_costs_only_time(repo):
    before = read_history(repo)
    (cache_folder() / "commit-changes.sqlite").write_bytes(b"junk" * 100)
    assert read_history(repo) == before


def test_the_end_of_a_shallow_clone_changes_no_file_and_spoils_no_cache(repo, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", repo.as_uri(), "shallow")
    assert [commit.paths for commit in read_history(tmp_path / "shallow")] == [()]
    assert read_history(repo)[1].paths == ("src/tür 1.c",)


def test_a_clone_without_contents_gives_paths_and_fetches_nothing(repo, tmp_path):
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", "--no-checkout", repo.as_uri(), "partial")
    last = read_history(tmp_path / "partial")[1]
    assert (last.paths, last.identifiers) == (("src/tür 1.c",), ())
    assert read_history(repo)[1].identifiers


@pytest.mark.parametrize(("header", "letter"), [(b"", "\ufffd"), (b"encoding ISO-8859-1\n", "ü")])
def test_old_encodings(root, header, letter):
    feed = b"commit refs/heads/main\ncommitter J\xfcrg <> 1 +0000\n" + header + b"data 3\nT\xfcr\n"
    git(empty_repository(root), "fast-import", "--quiet", feed=feed)
    (only,) = read_history(root)
    assert (only.message, only.author[0]) == (f"T{letter}r", f"J{letter}rg")


def test_no_program_that_the_repository_names_is_run(repo, tmp_path):
    program, trace = tmp_path / "program", tmp_path / "ran"
    program.write_text(f"#!/bin/sh\ntouch {trace}\n")
    program.chmod(0o755)
    (repo / ".gitattributes").write_text("* diff=own filter=own\n")
    (repo / "a.c").write_text("int closeDoor;\n")
    git(repo, "add", "a.c")
    for name in ("diff.external", "diff.own.textconv", "filter.own.clean", "core.fsmonitor", "core.pager"):
        git(repo, "config", name, str(program))
    assert len(read_history(repo)) == 2
    staged = staged_commit(repo)
    assert (staged.paths, staged.identifiers, staged.author[0]) == (("a.c",), ("closeDoor",), "Ann Lee")
    assert not trace.exists()


def test_no_commits_and_no_repository(root, tmp_path):
    assert read_history(empty_repository(root)) == []
    assert staged_commit(root).paths == ()
    with pytest.raises(EltorError, match="not a git repository"):
        read_history(tmp_path)
