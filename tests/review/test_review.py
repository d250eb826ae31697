"""The review's logic, with suggestions that the tests choose."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eltor.core.end import Side
from eltor.core.record import Origin
from eltor.core.source import EltorError
from eltor.core.state import State
from eltor.core.suggestion import Fragment, Member, Suggestion
from eltor.workspace import History, Review, Scope, find_sections
from eltor.workspace.reviewing.marking import Marker, differing
from tests.lsp.conftest import EXAMPLE, copy_without_encoder
from tests.review.tram import LONG, write_specification

SUGGESTED, FURTHER = ("controller", "door"), ("buzzer", "step", "horn")


class Sitting:
    """Each card is offered the same elements, less those that are decided."""

    def __init__(self, workspace, scope=None, start="", offered=None):
        self.workspace = workspace
        self.review = Review(workspace, scope or Scope(), History(), start)
        self.offered = offered or [f"tram.xmi#{id}" for id in (*SUGGESTED, *FURTHER)]

    @property
    def screen(self):
        card = self.review.card
        if card and card.is_searching:
            decided = {link.lower for link in card.snapshot.link_state.below(card.ref)}
            members = []
            for rank, name in enumerate(self.offered):
                with suppress(EltorError):
                    ref = card.snapshot.artifacts.find(name, Side.LOWER)
                    if ref not in decided and card.snapshot.levels.of(ref) == card.item.level:
                        members.append((rank, Member(ref.number, 0.9 - rank / 10, ("a reason",), ref.group)))
            best = tuple(member for rank, member in members if rank < len(SUGGESTED))
            self.review.offer(
                card, Suggestion(Fragment(best) if best else None, (), tuple(m for _, m in members))
            )
        return self.review.screen()

    def press(self, *keys):
        for key in keys:
            self.review.press(self.screen.serial, key)
        return self.screen

    def type(self, key, text):
        self.press(key)
        self.review.type(text)
        return self.screen

    @property
    def name(self):
        return self.screen.subject and self.screen.subject.name

    @property
    def rows(self):
        return [("".join(row.label), row.ticked) for row in self.screen.rows]

    @property
    def here(self):
        return self.rows[self.screen.cursor][0]


def statuses(bench, name):
    return {
        lower.partition("#")[2]: status for (upper, lower), status in bench.links().items() if upper == name
    }


def test_a_card_has_the_whole_requirement_and_says_what_its_key_will_do(tram):
    sitting = Sitting(tram.open(), start="DOOR-2")
    screen = sitting.press("3")
    assert "".join(screen.subject.text) == LONG
    assert screen.subject.text[1::2][:2] == ("warning buzzer", "sound")
    assert (screen.subject.place, screen.subject.attributes) == ("tram.xlsx › Doors", (("ASIL", "B"),))
    assert [(role, text.split()[0]) for role, text in screen.subject.around] == [
        ("Before", "DOOR-1"),
        ("After", "DOOR-3"),
    ]
    row = screen.rows[2]
    assert (row.label, row.kind, row.owners, row.note) == (
        ("", "WarningBuzzer", ""),
        "part",
        ("Tram › Access",),
        "a reason",
    )
    assert row.documentation[1::2] == ("Sounds", "tone", "saloon")
    assert sitting.press("1").keys[0] == ("a", "Link (2), reject (1)")


def test_one_key_accepts_and_three_take_another_candidate(tram):
    sitting = Sitting(tram.open())
    assert sitting.press("a").message == "DOOR-1: linked DoorController, PassengerDoor."
    screen = sitting.press("3", "o", "a")
    assert (sitting.name, screen.position, screen.decided, screen.total) == ("DOOR-3", 3, 2, 8)
    assert statuses(tram, "DOOR-1") == {"controller": "accepted", "door": "accepted"}
    assert statuses(tram, "DOOR-2") == {"buzzer": "accepted", "controller": "rejected", "door": "rejected"}
    assert {link.standing.decided.origin for link in tram.open().snapshot.links} == {Origin.SUGGESTION}


def test_a_key_decides_nothing_on_a_screen_that_was_not_seen(tram):
    sitting = Sitting(tram.open())
    seen = sitting.screen.serial
    for key in ("a", "a", "r", "n"):
        sitting.review.press(seen, key)
        assert sitting.name == "DOOR-2"
    assert {upper for upper, _ in tram.links()} == {"DOOR-1"}

    before_the_suggestion = sitting.review.press(0, "s") or sitting.review.screen().serial
    assert sitting.rows[0] == ("DoorController", True)
    sitting.review.press(before_the_suggestion, "a")
    assert statuses(tram, "DOOR-3") == {}


@pytest.mark.parametrize("what", ["requirement", "element", "links"])
def test_a_decision_is_refused_once_what_it_showed_has_changed(tram, what):
    sitting = Sitting(tram.open())
    assert sitting.type("w", "Agreed") and sitting.press("enter").reason == "Agreed"
    if what == "requirement":
        write_specification(tram.root, "5 km/h", "50 km/h")
    elif what == "element":
        tram.edit("tram.xmi", "1300 mm", "900 mm")
    else:
        tram.open().reject([("DOOR-1", "tram.xmi#door")])
    screen = sitting.press("a")
    assert screen.is_refusal and "has changed" in screen.message and screen.reason == "Agreed"
    assert "accepted" not in tram.links().values()
    sitting.press("a")
    assert statuses(tram, "DOOR-1")["controller"] == "accepted"


def test_a_change_elsewhere_leaves_the_ticks_alone(tram):
    sitting = Sitting(tram.open())
    sitting.press("4", "o")
    write_specification(tram.root, "Welsh", "Basque")
    tram.edit("tram.xmi", '<system xmi:id="access"', '<part xmi:id="new" name="New"/><system xmi:id="access"')
    assert not sitting.review.follow(sitting.workspace.refresh())
    sitting.press("a")
    assert statuses(tram, "DOOR-1")["step"] == "accepted"


def test_reject_stays_and_nothing_ticked_accepts_nothing(tram):
    sitting = Sitting(tram.open())
    screen = sitting.press("r")
    assert (sitting.name, screen.decided, sitting.rows[0]) == ("DOOR-1", 0, ("WarningBuzzer", False))
    assert sitting.press("a").is_refusal
    sitting.type("w", "It is\na process")
    sitting.press("enter", "n")
    assert statuses(tram, "DOOR-1") == {"controller": "rejected", "door": "rejected", "": "needs-no-link"}
    assert sitting.workspace.last_change()[0].why == "It is a process"
    assert sitting.screen.reason == ""


def test_skipped_ones_come_again_and_undo_returns_to_its_card(tram):
    sitting = Sitting(tram.open(), Scope(sections=find_sections(tram.open().snapshot, [], ["cab"])))
    tram.open().needs_no_link(["CAB-4"])
    screen = sitting.press("s", "a", "a")
    assert (screen.subject, screen.total, screen.decided) == (None, 4, 2) and "skipped 1" in screen.notice
    assert sitting.press("s").subject.name == "CAB-1"
    assert sitting.press("u").subject.name == "CAB-3"
    assert (sitting.press("u").subject.name, sitting.screen.decided) == ("CAB-2", 0)
    assert sitting.press("u").is_refusal
    assert tram.links() == {("CAB-4", ""): "needs-no-link"}


def test_undo_passes_over_no_decision_in_silence(tram):
    sitting = Sitting(tram.open())
    sitting.press("a")
    first = tram.log.read_bytes()
    sitting.press("a", "a")
    tram.run("links", "undo")
    assert "undone already" in sitting.press("u").message
    tram.log.write_bytes(first)
    assert "not in the link file" in sitting.press("u").message
    assert statuses(tram, "DOOR-1")
    assert sitting.press("u").message.startswith("Undone") and tram.links() == {}


def test_search_and_tree_reach_any_element(tram):
    sitting = Sitting(tram.open())
    assert sitting.type("/", "no such").notice and sitting.press("enter").is_refusal
    sitting.type("/", "saloon")
    assert sitting.rows == [("WarningBuzzer", False)]
    sitting.review.type("front mirror")
    sitting.press("enter", "o", "t")
    assert sitting.here == "RearViewMirror"
    sitting.press("left", "left", "down")
    assert [name for name, _ in sitting.rows] == ["Tram", "Access", "Front", "Traction"]
    sitting.press("enter", "a")
    links = {
        link.lower_name: link.standing.decided.origin for link in tram.open().snapshot.links if link.traces
    }
    assert links == {"tram.xmi#mirror": Origin.HAND, "tram.xmi#traction": Origin.HAND}


def test_a_suspect_link_has_both_versions_in_full(tram):
    tram.open().accept([("DOOR-2", "tram.xmi#buzzer"), ("DOOR-2", "tram.xmi#door")])
    write_specification(tram.root, "shall end with", "shall not end with")
    tram.edit("tram.xmi", "1300 mm", "900 mm")
    sitting = Sitting(tram.open(), Scope((State.SUSPECT,)))
    statement, width = sitting.screen.comparisons
    assert ("".join(statement.accepted), statement.present[1::2]) == (LONG, ("not",))
    assert (width.title, width.accepted[1], width.present[1]) == ("PassengerDoor: width", "1300", "900")
    assert (
        sitting.press("1", "3", "o", "a").message
        == "DOOR-2: linked DoorController; confirmed WarningBuzzer; unlinked PassengerDoor."
    )
    assert statuses(tram, "DOOR-2") == {"buzzer": "accepted", "controller": "accepted"}


def test_a_broken_link_is_only_moved_or_removed_by_a_tick(tram):
    tram.open().accept([("CAB-3", "tram.xmi#pantograph"), ("CAB-4", "tram.xmi#sander")])
    tram.edit("tram.xmi", 'id="pantograph" name="Pantograph"', 'id="p2" name="RearPantograph"')
    tram.edit("tram.xmi", '<part xmi:id="sander" name="Sander" capacity="20 l"/>', "")
    sitting = Sitting(tram.open(), Scope((State.BROKEN,)))
    assert sitting.rows[:2] == [("Pantograph", None), ("RearPantograph", True)]
    sitting.press("a")
    assert statuses(tram, "CAB-3") == {"p2": "accepted"}
    assert sitting.press("a").is_refusal and statuses(tram, "CAB-4") == {"sander": "broken"}
    sitting.type("/", "compressor")
    screen = sitting.press("enter", "a")
    assert (sitting.name, screen.subject.state) == ("CAB-4", "Suspect")
    sitting.press("a")
    assert statuses(tram, "CAB-4") == {"compressor": "accepted"}


def test_all_links_of_a_renumbered_requirement_move_at_once(tram):
    tram.open().accept([("DOOR-1", "tram.xmi#door"), ("DOOR-1", "tram.xmi#controller")])
    write_specification(tram.root, "DOOR-1", "DOOR-10")
    sitting = Sitting(tram.open())
    assert (sitting.screen.subject.place, sitting.rows[2]) == ("no longer in tram.xlsx", ("DOOR-10", True))
    sitting.press("a")
    assert sitting.name == "DOOR-2" and statuses(tram, "DOOR-10") == {
        "controller": "accepted",
        "door": "accepted",
    }


def test_links_in_bulk_are_confirmed_and_those_of_others_approved(tram, monkeypatch):
    tram.edit("eltor.toml", "kinds", "approvals = 1\nkinds")
    tram.open().accept([("DOOR-1", "tram.xmi#door")], Origin.BULK)
    assert (
        Sitting(tram.open(), Scope((State.UNREVIEWED,))).press("a").message
        == "DOOR-1: confirmed PassengerDoor."
    )
    assert Sitting(tram.open(), Scope((State.UNAPPROVED,))).screen.keys[0] == ("a", "Next")
    monkeypatch.setenv("ELTOR_USER", "another")
    assert (
        Sitting(tram.open(), Scope((State.UNAPPROVED,))).press("a").message
        == "DOOR-1: approved PassengerDoor."
    )


def test_the_queue_is_limited_on_the_screen(tram):
    sitting = Sitting(tram.open())
    assert [(row.label[0], row.tag) for row in sitting.press("a", "f").rows] == [
        *[("All that is due", "7"), ("Not linked", "7"), ("Linked", "1"), ("Every state", "8")],
        *[("Every document", "7"), ("tram.xlsx", "7"), ("Doors", "3"), ("Cab", "4")],
    ]
    sitting.review.type("cab")
    screen = sitting.press("enter")
    assert (screen.scope, screen.total, sitting.name) == ("All that is due · tram.xlsx › Cab", 4, "CAB-1")


def test_each_level_that_is_needed_has_its_own_card(tmp_path):
    from eltor.workspace import Workspace

    workspace = Workspace(copy_without_encoder(EXAMPLE, tmp_path / "train"))
    sitting = Sitting(workspace, Scope(names=("HV-7", "SW-5")), offered=["src/doors.py#has_closing_fault"])
    assert sitting.screen.subject.wants == "to design"
    sitting.press("n")
    sitting.type("/", "SW-2")
    subject = sitting.press("enter", "a").subject
    assert (subject.name, subject.wants) == ("SW-5", "to code") and ("Tests", "1 passed") in subject.around
    sitting.press("a")
    made = [
        link
        for link in workspace.snapshot.links
        if link.upper_name in ("HV-7", "SW-5") and not link.stated_in
    ]
    assert {(link.lower_name, link.excused) for link in made} == {
        ("", ("design",)),
        ("SW-2", ()),
        ("src/doors.py#has_closing_fault", ()),
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"part"', '"prat"', 'eltor.toml:2: no element has the kind "prat"; the nearest is "part"'),
        (
            'kinds = ["part"]',
            "models = []",
            'eltor.toml:2: no model was found; name its files under "models"',
        ),
    ],
)
def test_without_candidates_the_cause_is_named(tram, old, new, cause):
    tram.edit("eltor.toml", old, new)
    assert Sitting(tram.open()).screen.notice == cause


KEYS = [*"arnsbuo123t?f/w", "enter", "escape", "space", "up", "down", "left", "right", "tab"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(KEYS), min_size=10, max_size=40))
def test_whatever_was_pressed_undo_takes_it_all_back(tram, keys):
    tram.log.unlink(missing_ok=True)
    sitting = Sitting(tram.open())
    sitting.press(*keys, "escape")
    while not sitting.press("u").is_refusal:
        pass
    assert tram.links() == {}


@given(st.text(), st.text())
def test_marks_lose_no_character(one, other):
    assert tuple(map("".join, differing(one, other))) == (one, other)
    marker = Marker("english")
    assert "".join(marker.mark(one, marker.terms(one, other))) == one
