"""Code as an end: by its own tag, and by a link that someone made."""

from tests.chain.conftest import BUZZER, CODE, LOCK, TEST_LOCKS


def test_editing_tagged_code_changes_nothing_and_rewording_its_requirement_does(chain):
    chain.edit("src/door.c", "speed > 3", "speed > 30")
    chain.run("check")
    chain.edit("software.md", "above 3", "above 30")
    assert chain.links()["SW-1", LOCK] == chain.links()["SW-1", TEST_LOCKS] == "suspect"
    assert "speed" not in chain.log.read_text()


def test_a_new_tag_needs_no_command_and_is_watched(chain):
    chain.edit("src/door.c", "Sounds for", "SW-2: Sounds for")
    chain.edit("tests/test_door.py", "def test_buzzer", "# SW-2\ndef test_buzzer")
    chain.run("check")
    chain.edit("software.md", "for 3 s", "for 5 s")
    chain.run("links", "adopt")
    assert [message.partition(": ")[2] for _, message in chain.findings()] == [
        'the requirement changed ("3" is now "5")'
    ] * 2
    assert chain.rows("links", "confirm", "SW-2", BUZZER)[0]["status"] == "model-owned"
    assert len(chain.findings()) == 1
    chain.run("links", "confirm", "--all")
    chain.write("src/more.c", "/* SW-2 */\nvoid beep(void) {}")
    chain.run("check")


def test_the_first_tag_of_a_new_requirement_asks_for_a_baseline(chain):
    chain.edit("software.md", "## SW-2", "## SW-3\n\nIt shall log.\n\n## SW-2")
    chain.edit("src/door.c", "Sounds for", "SW-3: Sounds for")
    assert [code for code, _ in chain.findings()] == ["unadopted"]
    chain.run("links", "adopt")
    chain.run("check")


def test_with_approvals_each_tag_needs_a_record_and_an_edit_of_its_code_lapses_none(chain, monkeypatch):
    chain.prepend("approvals = 1")
    chain.edit("src/door.c", "Sounds for", "SW-2: Sounds for")
    assert "unadopted" in dict(chain.findings())
    chain.run("links", "adopt")
    monkeypatch.setenv("ELTOR_USER", "second")
    workspace = chain.open()
    workspace.approve(workspace.snapshot.links)
    chain.edit("src/door.c", "lock_door(int speed)", "lock(long speed)")
    chain.run("check")


def test_a_tag_is_followed_through_a_rename_and_a_move(chain):
    chain.edit("src/door.c", "lock_door", "must_lock")
    chain.run("check")
    chain.write("src/locks/lock.c", (chain.root / "src/door.c").read_text())
    (chain.root / "src/door.c").unlink()
    chain.run("check")
    chain.edit("software.md", "above 3", "above 4")
    assert chain.links()["SW-1", "src/locks/lock.c#must_lock"] == "suspect"
    chain.run("links", "confirm", "SW-1")
    chain.run("check")


def test_a_tag_that_is_taken_out_is_a_broken_link_whatever_is_tagged_elsewhere(chain):
    chain.edit("src/door.c", "/* SW-1 */", "")
    chain.write("src/other.c", "/* SW-1 */\nvoid other(void) {}")
    assert chain.findings() == [
        ("broken", f"SW-1 -> {LOCK}: its file no longer holds the tag that was adopted")
    ]
    chain.run("links", "remove", "--broken")
    chain.run("check")


def test_a_plain_id_counts_only_if_it_exists_and_an_explicit_tag_must(chain):
    chain.write(
        "src/more.c",
        "/* UTF-8, SW-9 */\nvoid a(void) {}\n/* @relation(SW-22, scope=function) */\nvoid b(void) {}",
    )
    [row] = chain.rows("check", expect=1)
    assert (row["code"], row["file"], row["line"]) == ("dangling", "src/more.c", "3")
    assert row["message"] == "SW-22 -> src/more.c#b: no requirement has the id SW-22; the nearest is SW-2"
    chain.run("dismiss", "src/more.c:3", "--why", "The supplier's")
    notes = [line for line in chain.run("check").stderr.splitlines() if "no link" in line]
    assert notes == ["src/more.c:1: no requirement has the id SW-9, so this comment is no link"]


def test_a_deleted_requirement_breaks_its_tags_once(chain):
    chain.edit("src/door.c", "SW-1", "@relation(SW-1, scope=function)")
    chain.edit("software.md", "SW-1", "SW-7")
    assert "dangling" not in dict(chain.findings())
    assert chain.links()["SW-1", LOCK] == "broken"


def test_a_link_by_hand_outlasts_formatting_and_a_rename_and_notices_an_edit(chain):
    chain.run("links", "accept", "SW-2", BUZZER)
    chain.write("src/door.c", CODE.replace("{ ", "{\n    ").replace(" }", "\n}").replace("\n", "\r\n"))
    chain.run("check")
    chain.edit("src/door.c", "sound_buzzer", "buzz")
    assert "the likely successor is src/door.c#buzz" in chain.findings()[0][1]
    chain.run("links", "repair")
    chain.run("check")
    chain.edit("src/door.c", "seconds < 3", "seconds < 2")
    assert chain.links()["SW-2", "src/door.c#buzz"] == "suspect"


def test_a_linked_file_is_repaired_after_it_is_renamed(chain):
    chain.write("src/start.sh", "buzz --seconds 3\n")
    chain.run("links", "accept", "SW-2", "src/start.sh", BUZZER)
    (chain.root / "src/start.sh").rename(chain.root / "src/boot.sh")
    (chain.root / "src/door.c").rename(chain.root / "src/doors.c")
    chain.run("links", "repair")
    chain.run("check")
    assert {("SW-2", "src/boot.sh"), ("SW-2", "src/doors.c#sound_buzzer")} < chain.links().keys()


def test_a_tag_does_not_hide_an_edit_from_a_link_by_hand_once_it_is_gone(chain):
    chain.run("links", "accept", "SW-2", BUZZER)
    chain.edit("src/door.c", "Sounds for", "SW-2 Sounds for")
    chain.edit("src/door.c", "seconds < 3", "seconds < 2")
    chain.run("check")
    chain.edit("src/door.c", "SW-2 ", "")
    assert chain.links()["SW-2", BUZZER] == "suspect"


def test_unsaved_edits_give_what_the_disk_would(chain):
    workspace = chain.open()
    edits = [
        ("src/door.c", "Sounds for", "SW-2 Sounds for"),
        ("src/door.c", "lock_door", "lock"),
        ("software.md", "for 3 s", "for 4 s"),
        ("software.md", "above 3", "above 4"),
        ("software.md", "for 4 s.", "for 3 s.\n\nParent: SYS-2"),
        ("system.md", "shut", "closed"),
    ]
    for file, old, new in edits:
        assert workspace.snapshot.links
        chain.edit(file, old, new)
        edited, fresh = workspace.set_buffer(file, (chain.root / file).read_text()), chain.open().snapshot
        assert (edited.links, edited.chain.unmet_needs()) == (fresh.links, fresh.chain.unmet_needs())


def test_a_deleted_file_is_not_taken_for_a_twin_that_was_there_all_along(chain):
    for file in ("src/left.sh", "src/right.sh"):
        chain.write(file, "buzz --seconds 3\n")
    chain.run("links", "accept", "SW-2", "src/left.sh")
    (chain.root / "src/left.sh").unlink()
    chain.run("links", "repair")
    assert chain.links()["SW-2", "src/left.sh"] == "broken"
