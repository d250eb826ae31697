import pytest

from eltor.workspace import Workspace
from eltor.workspace.commits.suggester import CommitSuggester
from tests.commits.project import eltor, git, open_issue


@pytest.fixture
def staged(root, hashes):
    open_issue(root, "TR-31", "The toilet pump is too loud")
    (root / "src" / "toilet_pump.c").write_text("")
    git(root, "add", "src")
    return root


def test_git_shows_the_likely_issue_and_commits_none_of_it(staged, tmp_path):
    assert eltor(staged, "commits", "install-hook").exit_code == 0
    git(staged, "config", "core.commentChar", ";")
    (staged / "eltor.py").write_text("raise SystemExit('the repository was imported')")
    shown = tmp_path / "shown"
    git(staged, "commit", "-q", "-e", "-m", "Quieten the toilet pump", GIT_EDITOR=f"cat >{shown} <")
    assert "; Likely issues:\n;   TR-31" in shown.read_text()
    assert git(staged, "log", "-1", "--format=%B") == "Quieten the toilet pump"


def test_a_message_that_goes_to_no_editor_is_left_alone(staged):
    eltor(staged, "commits", "install-hook")
    git(staged, "commit", "-q", "-m", "Quieten the toilet pump")
    assert git(staged, "log", "-1", "--format=%B") == "Quieten the toilet pump"


def test_another_hook_is_not_overwritten(staged):
    hook = staged / ".git" / "hooks" / "prepare-commit-msg"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("mine")
    assert "add this line" in eltor(staged, "commits", "install-hook").stderr
    assert hook.read_text() == "mine"


def test_a_shared_folder_of_hooks_is_not_written_to(staged, tmp_path):
    git(staged, "config", "core.hooksPath", str(tmp_path / "hooks"))
    assert "core.hooksPath" in eltor(staged, "commits", "install-hook").stderr
    assert not (tmp_path / "hooks").exists()


def test_hints_follow_the_message_and_the_branch(staged):
    suggester = CommitSuggester(Workspace(staged), print)
    assert [(hint.issue.id, hint.leads) for hint in suggester.for_draft("Quieten the pump")] == [
        ("TR-31", True)
    ]
    assert suggester.for_draft("TR-31 Quieten the pump") == []
    git(staged, "switch", "-q", "-c", "fix/TR-3-again")
    assert suggester.for_draft("Quieten the pump")[0].issue.id == "TR-3"
