"""Merges, reverts and cherry-picks lose no decision and bring none back, with the driver and without."""

import random
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.links.file import placement
from eltor.links.file.merging import merged
from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH, Bench, instance

WITHOUT_DRIVER = ("-c", "merge.eltor.driver=git merge-file %A %O %B")


@pytest.fixture
def repository(bench):
    bench.commit()
    bench.run("init")
    bench.commit()
    return bench


def decide(bench, *arguments):
    bench.run("links", *arguments)
    bench.commit()
    return bench.git("rev-parse", "HEAD").strip()


def on_two_branches(bench, ours, theirs):
    bench.commit()
    bench.git("branch", "side")
    for branch, commands in (("side", theirs), ("main", ours)):
        bench.git("checkout", branch)
        for command in commands:
            decide(bench, *command)


def run_git(bench, driver, *arguments):
    """Settles a conflict as the finding says."""
    try:
        bench.git(*(() if driver else WITHOUT_DRIVER), *arguments)
    except subprocess.CalledProcessError:
        assert not driver
        assert "run `eltor links merge`" in bench.run("check", expect=1).stdout
        bench.run("links", "merge")
        bench.commit()


@pytest.mark.parametrize("driver", [True, False])
def test_a_revert_and_a_cherry_pick_take_only_their_own_decision(repository, driver):
    decide(repository, "accept", "DR-1", DOOR)
    repository.git("branch", "release")
    wrong, right = decide(repository, "accept", "DR-2", DOOR), decide(repository, "accept", "DR-2", LOCKED)
    run_git(repository, driver, "revert", "--no-edit", wrong)
    assert set(repository.links()) == {("DR-1", DOOR), ("DR-2", LOCKED)}
    repository.git("checkout", "release")
    run_git(repository, driver, "cherry-pick", right)
    assert set(repository.links()) == {("DR-1", DOOR), ("DR-2", LOCKED)}
    repository.run("check")


def test_reverting_a_repair_takes_the_link_back_although_it_was_confirmed_since(repository):
    decide(repository, "accept", "DR-1", DOOR)
    repository.edit("spec.md", "shall open", "may open")
    repository.commit()
    repair = decide(repository, "repair", "DR-1", DOOR, "--to", PANTOGRAPH)
    decide(repository, "confirm", "DR-1")
    repository.git("revert", "--no-edit", repair)
    assert repository.links() == {("DR-1", DOOR): "suspect"}


def test_a_confirmation_on_one_branch_does_not_take_back_a_repair_on_another(repository):
    decide(repository, "accept", "DR-1", DOOR)
    repository.edit("spec.md", "shall open", "may open")
    moving = [("repair", "DR-1", DOOR, "--to", PANTOGRAPH), ("confirm", "DR-1")]
    on_two_branches(repository, [("confirm", "DR-1")], moving)
    repository.git("merge", "side", "-m", "Merge")
    assert repository.links() == {("DR-1", PANTOGRAPH): "accepted"}


@pytest.mark.parametrize(
    ("earlier", "later", "status", "cause"),
    [
        (
            ["reject", "--why", "unsafe"],
            ["accept"],
            "suspect",
            'tester rejected it on another branch ("unsafe")',
        ),
        (["accept"], ["reject"], "rejected", "tester accepted it on another branch"),
    ],
)
def test_branches_that_disagree_fail_the_check_until_someone_decides(
    repository, earlier, later, status, cause
):
    ours, theirs = ([(verb, "DR-1", DOOR, *rest)] for verb, *rest in (later, earlier))
    on_two_branches(repository, ours, theirs)
    repository.git("merge", "side", "-m", "Merge")
    assert cause in repository.rows("check", expect=1)[0]["message"]
    assert repository.link().status == status
    repository.run("links", "confirm", "DR-1")
    repository.run("check")
    assert repository.link().status == f"{later[0]}ed"


def test_two_repairs_to_different_elements_are_disputed_and_equal_decisions_are_not(repository):
    decide(repository, "accept", "DR-1", f"{DOOR}/width")
    repository.edit("train.ecore", '"width"', '"span"')
    both = [("accept", "HV-1", PANTOGRAPH), ("reject", "DR-2", DOOR)]
    ours, theirs = ([*both, ("repair", "DR-1", f"{DOOR}/width", "--to", to)] for to in (f"{DOOR}/span", OPEN))
    on_two_branches(repository, ours, theirs)
    repository.git("merge", "side", "-m", "Merge")
    [finding] = repository.rows("check", expect=1)
    assert "moved it elsewhere on another branch" in finding["message"]


def test_the_driver_runs_no_code_of_the_workspace_and_falls_back_where_eltor_is_gone(repository):
    for file in ("eltor/__init__.py", "eltor/__main__.py", "click.py", "sitecustomize.py"):
        repository.write(file, "open('ran', 'w')")
    on_two_branches(repository, [("accept", "DR-1", DOOR)], [("accept", "DR-2", LOCKED)])
    repository.git("merge", "side", "-m", "Merge")
    assert len(repository.links()) == 2
    assert not (repository.root / "ran").exists()
    repository.git("reset", "--hard", "HEAD~1")
    driver = repository.git("config", "merge.eltor.driver")
    repository.git("config", "merge.eltor.driver", f"no-such-python -P{driver.partition(' -P')[2]}")
    with pytest.raises(subprocess.CalledProcessError):
        repository.git("merge", "side", "-m", "Merge")
    repository.run("links", "merge")
    assert len(repository.links()) == 2


def test_a_fresh_clone_gets_the_driver_with_its_first_decision(repository, tmp_path):
    repository.git("clone", ".", tmp_path / "clone")
    clone = Bench(tmp_path / "clone")
    assert "merge.eltor" not in clone.git("config", "--list", "--local")
    clone.run("links", "accept", "DR-1", DOOR)
    assert "links merge" in clone.git("config", "merge.eltor.driver")


def test_branches_merge_without_the_driver_however_much_they_decide(bench, monkeypatch):
    chance = random.Random(0)
    monkeypatch.setattr(placement.secrets, "randbelow", chance.randrange)
    bench.write("spec.md", "".join(f"## R-{n}\n\nPart {n} shall work.\n\n" for n in range(300)))
    bench.write("m.xmi", instance(*(f'<parts xmi:id="p{n}"/>' for n in range(50))))
    bench.open().accept([(f"R-{n // 2}", f"m.xmi#p{n % 50}") for n in range(500)])
    bench.commit()
    base, workspace, clean = bench.log.read_bytes(), bench.open(), 0
    for _ in range(20):
        names = iter(chance.sample(range(300), 8))
        for side in ("ours", "theirs"):
            bench.log.write_bytes(base)
            for _ in range(4):
                workspace.accept([(f"R-{next(names)}", DOOR)])
            bench.write(f".git/{side}", bench.log.read_bytes())
        bench.write(".git/base", base)
        merge = subprocess.run(["git", "merge-file", "ours", "base", "theirs"], cwd=bench.root / ".git")
        clean += merge.returncode == 0
    assert clean >= 19


LINES = st.lists(st.sampled_from([b"a", b"b", b"c", b"d", b"e"]), unique=True)


@given(LINES, LINES, LINES, st.sampled_from([b"\n", b"\r\n"]))
def test_the_merge_keeps_what_either_side_added_and_drops_what_either_dropped(base, ours, theirs, line_end):
    result = merged(b"\n".join(base), b"".join(line + line_end for line in ours), b"\n".join(theirs)).split()
    kept = set(ours) & set(theirs) | (set(ours) | set(theirs)) - set(base)
    assert sorted(result) == sorted(kept)
