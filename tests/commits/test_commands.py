import pytest

from tests.commits.project import commit, eltor, empty_repository, git, made_up, open_issue, repository, rows


def pairs(found):
    return [(row["issue"], row["commit"]) for row in found]


def forgotten(hashes):
    return [(f"TR-{number + 1}", hashes[2 * number]) for number in range(25, 30)]


def test_forgotten_links_are_found_in_both_directions(root, hashes):
    assert pairs(rows(root, "commits", "suggest", "--top", 1)) == forgotten(hashes)
    # The chores have no issue, and get none.
    assert pairs(rows(root, "commits", "suggest", "--by", "commit", "--top", 1)) == forgotten(hashes)[::-1]


def test_one_issue_or_commit_can_be_asked_for(root, hashes):
    found = rows(root, "commits", "suggest", "tr-27")
    assert [row["issue"] for row in found] == ["TR-27"] * 3
    assert found == sorted(found, key=lambda row: -float(row["confidence"]))
    assert rows(root, "commits", "suggest", "--by", "commit", "HEAD~1")[0]["issue"] == "TR-30"
    assert hashes[52][:10] in eltor(root, "commits", "suggest", "TR-27").stdout


def test_a_commit_newer_than_the_export(root, hashes):
    open_issue(root, "TR-31", "The toilet pump is too loud")
    new = commit(root, "Make the toilet pump less loud", {"src/pump.c": ""})
    assert pairs(rows(root, "commits", "suggest", "--by", "commit", "--top", 1))[0] == ("TR-31", new)


def test_decisions_are_stored_and_obeyed_and_leave_history_alone(root, hashes):
    assert eltor(root, "commits", "accept", "TR-26", hashes[50][:8], "--why", "Read it").exit_code == 0
    assert eltor(root, "commits", "reject", "TR-27", hashes[52]).exit_code == 0
    assert eltor(root, "commits", "reject", "TR-1", hashes[0]).exit_code == 0
    listed = {row["issue"]: (row["status"], row["why"]) for row in rows(root, "commits", "list")}
    assert [listed[key] for key in ("TR-1", "TR-2", "TR-26")] == [
        ("rejected", ""),
        ("named", ""),
        ("accepted", "Read it"),
    ]
    assert [row["why"] for row in rows(root, "links", "history", "TR-26")] == ["Read it"]
    suggested = pairs(rows(root, "commits", "suggest"))
    assert {issue for issue, _ in suggested} == {"TR-1", "TR-27", "TR-28", "TR-29", "TR-30"}
    assert not {("TR-27", hashes[52]), ("TR-1", hashes[0])} & set(suggested)
    assert eltor(root, "commits", "remove", "TR-27", hashes[52]).exit_code == 0
    assert pairs(rows(root, "commits", "suggest", "TR-27"))[0] == ("TR-27", hashes[52])
    assert git(root, "rev-parse", "HEAD") == hashes[-1]


def test_a_link_outlives_its_commit(root, hashes):
    eltor(root, "commits", "accept", "TR-30", hashes[58])
    git(root, "reset", "-q", "--hard", "HEAD~2")
    assert [row["status"] for row in rows(root, "commits", "list", "TR-30")] == ["missing"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["accept", "TR-99", "HEAD"], "do not include TR-99"),
        (["accept", "TR-26", "HEAD", "nothing"], "no commit nothing"),
        (["accept", "TR-26", "--", "--all"], "no commit --all"),
        (["remove", "TR-1", "HEAD"], "no decision"),
        (["suggest", "HEAD"], "--by commit"),
        (["suggest", "--method", "linkformer"], "commits train --method linkformer"),
        (["train", "--epochs", "2"], "--method linkformer"),
        (["evaluate", "--setting", "cross-project"], "--with"),
    ],
)
def test_mistakes_are_explained_and_store_nothing(root, hashes, arguments, message):
    result = eltor(root, "commits", *arguments)
    assert result.exit_code == 2 and message in result.stderr
    assert not (root / "trace-links.jsonl").exists()


def test_a_bare_project(root):
    empty_repository(root)
    assert "issues = " in eltor(root, "commits", "suggest").stderr
    (root / "eltor.toml").write_text('issues = ["tracker"]')
    (root / "tracker").mkdir()
    (root / "tracker" / "a.json").write_text('[{"number": 4, "title": "Horn is silent"}]')
    assert rows(root, "commits", "suggest") == rows(root, "commits", "suggest", "--by", "commit") == []
    only = commit(root, "Sound the horn", {"horn.c": ""})
    assert pairs(rows(root, "commits", "suggest")) == [("4", only)]
    assert "general ranker stays" in eltor(root, "commits", "train").stderr


def test_overlapping_exports_give_each_issue_once(root):
    root.mkdir()
    (root / "a.csv").write_text("Key,Summary,Resolved\nA-1,Closed,2024-01-02\nA-2,Old,\n")
    (root / "b.csv").write_text("Key,Summary\nA-1,Stale\nA-2,New\n")
    assert [row["title"] for row in rows(root, "list", "issues", "a.csv", "b.csv")] == ["Closed", "New"]


def test_training_adapts_the_ranker(root):
    repository(root, *made_up(80))
    before = rows(root, "commits", "suggest", "--top", 1)
    trained = rows(root, "commits", "train")
    assert [row["ranker"] for row in trained if row["in_use"] == "yes"] == ["project", "project"]
    after = rows(root, "commits", "suggest", "--top", 1)
    assert pairs(after) == pairs(before) and after != before
