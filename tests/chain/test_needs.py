"""Needs, their coverage, and what has no requirement above it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import eltor
from eltor.core.level import Hop
from tests.chain.conftest import BUZZER, LOCK, TEST_BUZZER, TEST_LOCKS


def test_each_need_is_counted_one_level_down_and_all_the_way(chain):
    chain.run("links", "accept", "SYS-2", "SW-2")
    chain.run("links", "accept", "SW-2", "sound_buzzer")
    said = chain.run("check").stderr
    assert "Passed. 3 of 4 requirements traced (75%), 2 all the way down." in said
    assert "system -> software: 2 of 2 traced (100%), 1 all the way down" in said
    assert chain.needs() == [("SW-2", "tests")]
    assert eltor.open_workspace(chain.root).coverage("software", "tests").percent == 50
    assert [(row["level"], row["needs"], row["complete"]) for row in chain.rows("list", "levels")][:2] == [
        ("system", "software", "1"),
        ("software", "code", "2"),
    ]


def test_a_minimum_holds_for_each_hop_and_a_level_may_have_its_own(chain):
    chain.prepend("minimum_coverage = 50")
    chain.run("check")
    chain.edit("eltor.toml", 'needs = ["software"]', 'needs = ["software"]\nminimum_coverage = 100')
    assert chain.findings() == [
        ("untraced", "SYS-2 has no link to software; coverage is 50% and the minimum is 100%")
    ]


def test_the_level_gives_a_link_its_type_and_the_type_says_whether_it_counts(chain):
    assert chain.rows("links", "accept", "SYS-2", "SW-2")[0]["type"] == "derives"
    assert [row["type"] for row in chain.rows("links", "accept", "SW-2", BUZZER, TEST_BUZZER)] == [
        "realises",
        "verifies",
    ]
    chain.run("links", "accept", "SW-2", BUZZER, "--type", "verifies")
    assert chain.needs() == [("SW-2", "code")]
    chain.edit("eltor.toml", '["src/**"]', '["src/**"]\ntypes = ["verifies"]')
    assert chain.needs() == [("SW-1", "code")]


def test_a_link_may_skip_a_level_but_not_point_up(chain):
    chain.run("links", "accept", "SYS-2", BUZZER)
    assert ("SYS-2", "software") in chain.needs()
    assert (
        "the level system is above software" in chain.run("links", "accept", "SW-2", "SYS-2", expect=2).stderr
    )


def test_a_mark_excuses_single_needs_and_a_link_lifts_only_its_own(chain):
    chain.run("links", "needs-no-link", "SW-2", "--level", "tests")
    assert chain.needs() == [("SYS-2", "software"), ("SW-2", "code")]
    chain.run("links", "needs-no-link", "SW-2", "--level", "code")
    chain.run("links", "accept", "SW-2", BUZZER)
    assert chain.needs() == [("SYS-2", "software")]
    chain.run("links", "remove", "SW-2", BUZZER)
    assert chain.needs()[1:] == [("SW-2", "code")]
    chain.run("links", "needs-no-link", "SW-2")
    chain.run("links", "accept", "SW-2", BUZZER, TEST_BUZZER)
    assert ("SW-2", "") not in chain.links()
    assert (
        "does not need design"
        in chain.run("links", "needs-no-link", "SW-2", "--level", "design", expect=2).stderr
    )
    assert "has links" in chain.run("links", "needs-no-link", "SW-1", expect=2).stderr


def test_narrowing_a_suspect_mark_leaves_it_suspect(chain):
    chain.run("links", "needs-no-link", "SW-2")
    chain.edit("software.md", "for 3 s", "for 5 s")
    chain.run("links", "accept", "SW-2", BUZZER)
    assert chain.links()["SW-2", ""] == "suspect"


def test_orphans_are_listed_gated_on_and_justified(chain):
    chain.write("src/debug.c", "void dump(void) {}\nvoid trace(void) {}\n")
    assert chain.names("orphans") == ["SW-2", "src/debug.c", BUZZER, TEST_BUZZER]
    chain.run("check")
    chain.edit("eltor.toml", '["src/**"]', '["src/**"]\nallow_orphans = false')
    assert chain.findings() == [
        ("orphan", f"{name} has no requirement above it") for name in ("src/debug.c", BUZZER)
    ]
    assert "needs no justification" in chain.run("links", "justify", LOCK, "--why", "x", expect=2).stderr
    chain.run("links", "justify", "src/debug.c", "--why", "For the bench only")
    chain.edit("src/door.c", "Sounds for", "lobster-exclude: A driver\n Sounds for")
    chain.run("check")
    chain.edit("src/debug.c", "dump(void) {}", "dump(void) { open_door(); }")
    assert [code for code, _ in chain.findings()] == ["suspect"]
    chain.run("links", "remove", "src/debug.c")
    assert [code for code, _ in chain.findings()] == ["orphan"]


def test_elements_and_source_files_can_need_links_too(empty):
    empty.write("m.sysml", "package P { part def Door; part def Step; }")
    empty.write("src/door.c", "void open(void) {}")
    empty.write("checks/door.txt", "Open it.")
    levels = ("design", "m.sysml", '"code"'), ("code", "src", '"tests"'), ("tests", "checks", "")
    empty.write(
        "eltor.toml", "".join(f'[levels.{n}]\nfiles = "{f}"\nneeds = [{to}]\n' for n, f, to in levels)
    )
    empty.run("links", "accept", "P::Door", "open")
    assert "design -> code: 1 of 2 traced (50%), 0 all the way down" in empty.run("check").stderr
    empty.run("links", "accept", "open", "checks/door.txt")
    assert empty.needs() == [("m.sysml#P::Step", "code")]


def test_a_short_name_must_be_unique(chain):
    chain.write("src/other.c", "int sound_buzzer(void) { return 0; }")
    said = chain.run("links", "accept", "SW-2", "sound_buzzer", expect=2).stderr
    assert f"write {BUZZER} or src/other.c#sound_buzzer" in said


def test_the_links_of_a_name_are_those_above_and_below_it(chain):
    assert [row["element"] for row in chain.rows("links", "list", "SW-1")] == [LOCK, TEST_LOCKS, "SW-1"]
    chain.edit("software.md", "above 3", "above 4")
    assert len(chain.findings()) == 3
    chain.run("links", "confirm", "SW-1")
    chain.run("check")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            '["code", "tests"]',
            '["code", "test"]',
            '5: unknown level in levels.software.needs: "test"; the nearest is "tests"',
        ),
        ('["tests/**"]', '["tests/**"]\nneeds = ["system"]', "run in a circle"),
        ('files = ["src/**"]', "", "9: levels.code names no files"),
        ('["tests/**"]', '["tests/**"]\nresults = ["a.xml"]', "results is a setting; move it above"),
        ('["tests/**"]', '["tests/**"]\nminimum_coverage = 80', "move minimum_coverage above"),
        ('files = ["src/**"]', 'file = ["src/**"]', 'the nearest is "files"'),
    ],
)
def test_a_mistake_in_the_levels_is_named(chain, old, new, said):
    chain.edit("eltor.toml", old, new)
    assert said in chain.run("check", expect=2).stderr


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(st.tuples(st.sampled_from("BCD"), st.integers(0, 2), st.integers(0, 2))))
def test_coverage_is_what_following_the_links_gives(empty, links):
    above = dict(zip("BCD", "ABC", strict=True))
    for level in "ABCD":
        parents = [[f"R{above[v]}-{p}" for v, c, p in links if (v, c) == (level, n)] for n in range(3)]
        rows = (f"R{level}-{n},It shall {level} {n}.,{' '.join(own)}" for n, own in enumerate(parents))
        empty.write(f"{level}.csv", "\n".join(["id,text,parent", *rows]))
    needs = {upper: f'needs = "{lower}"' for lower, upper in above.items()}
    empty.write(
        "eltor.toml", "".join(f'[levels.{v}]\nfiles = "{v}.csv"\n{needs.get(v, "")}\n' for v in "DCBA")
    )

    def is_complete(level, number):
        children = [(v, child) for v, child, parent in links if (above[v], parent) == (level, number)]
        return level == "D" or (bool(children) and all(is_complete(*child) for child in children))

    found = empty.open().snapshot.chain.coverage(Hop("A", "B"))
    assert found.traced == len({parent for level, _, parent in links if level == "B"})
    assert found.complete == sum(is_complete("A", number) for number in range(3))


def test_a_minimum_without_any_need_does_not_pass(chain):
    chain.write("eltor.toml", '[levels.all]\nfiles = ["*.md", "src", "tests"]')
    assert "Passed. No requirement needs a link." in chain.run("check").stderr
    assert "no level needs another" in chain.run("check", "--minimum-coverage", "80", expect=1).stdout
