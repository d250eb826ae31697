import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from eltor.commits.index.people import NOBODY, People
from eltor.commits.keys import Keys
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue
from tests.commits.project import DAY, START, moment

KEYS = Keys(
    [
        Issue("DOOR-12", ""),
        Issue("7", "", created=moment(START), url="https://github.com/rail/doors/issues/7"),
    ]
)


@pytest.mark.parametrize(
    ("message", "ids", "rest"),
    [
        ("[DOOR-12] Lock", ["DOOR-12"], "Lock"),
        ("door-12: Lock", ["DOOR-12"], "Lock"),
        ("Lock, fix for: https://jira.example.org/browse/DOOR-12", ["DOOR-12"], "Lock,"),
        ("DOOR-999 Lock", ["DOOR-999"], "Lock"),
        ("Lock\n\nFixes #7.", ["7"], "Lock"),
        ("Lock (GH-7)", ["7"], "Lock"),
        ("Lock https://github.com/rail/doors/issues/7", ["7"], "Lock"),
        ("Lock other/place#7", [], "Lock"),
        ("Lock (#8)", [], "Lock"),
        ("INDOOR-12 in UTF-8, door-1.2 and &#7;", [], "INDOOR-12 in UTF-8, door-1.2 and &#7;"),
        ("Lock door 12", [], "Lock"),
    ],
)
def test_keys_are_found_and_removed(message, ids, rest):
    assert (KEYS.ids_in(message), KEYS.remove(message).strip()) == (ids, rest)


@pytest.mark.parametrize(
    "message",
    [
        "Close the door 100 ms earlier",
        "Close door 12 first",
        "DOOR 120 V supply: add a fuse",
        "Rename door_12 to door_left",
        "Debounce DOOR100 and Door120Test",
        "Do not issue 7 requests at once",
        "Issue 7 warnings at most",
        "Follow Subset-026 issue 7",
        "Use the limits of issue 7.2",
    ],
)
def test_prose_and_identifiers_state_no_link(message):
    assert KEYS.stated_by(Commit("", message, (), (), START, START)) == []


@pytest.mark.parametrize(
    "message",
    ["Fix issue 7 by locking", "Issue 7: lock", "Lock (issue 7)", "Lock\n\nissue 7", "Test for issue 7"],
)
def test_the_word_issue_states_a_link_where_it_refers_to_one(message):
    assert KEYS.ids_in(message) == ["7"]


@given(
    st.lists(st.sampled_from(["DOOR-12", "#7", " ", "\n", "(", ")", "fixes ", "lock", ":", ", "])).map(
        "".join
    )
)
@example("#7DOOR-12")
def test_no_link_can_be_read_from_what_a_model_sees(message):
    assert KEYS.ids_in(KEYS.remove(message)) == []


def test_a_number_is_no_link_before_its_issue_exists():
    early, late = (Commit("", "Step #7", (), (), when, when) for when in (START - 9 * DAY, START))
    assert (KEYS.stated_by(early), KEYS.stated_by(late)) == ([], ["7"])


def test_branches_name_issues():
    branches = "feature/door-12-lock", "7-lock", "release/7", "main"
    assert list(map(KEYS.mentions_in_branch, branches)) == [["DOOR-12"], ["7"], [], []]


def test_a_person_is_one_under_the_trackers_names_and_gits():
    anna, bo = ("Anna Müller", "1+amu@users.noreply.github.com"), ("Bo", "bo@example.org")
    people = People([anna, bo])
    assert {people.number((name,)) for name in ("Muller, Anna", "anna.muller", "amu")} == {
        people.number(anna)
    }
    assert len({people.number(anna), people.number(bo), people.number(("Cy",)), NOBODY}) == 4


def test_a_shared_mailbox_name_does_not_join_people():
    people = People([])
    assert people.number(("Ann", "mail@ann.example")) != people.number(("Bo", "mail@bo.example"))
