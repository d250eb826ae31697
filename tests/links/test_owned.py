"""Links that a model holds."""

import pytest

from eltor.workspace.checking import coverage

RELATION = '<packagedElement xmi:type="uml:Abstraction" xmi:id="a" client="door" supplier="r"/>'
STEREOTYPE = '<Requirements:Satisfy xmi:id="s" base_Abstraction="a"/>'
SYSML = f"""\
<xmi:XMI xmi:version="20131001" xmlns:xmi="http://www.omg.org/spec/XMI/20131001"
    xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML"
    xmlns:Requirements="http://www.eclipse.org/papyrus/sysml/1.6/SysML/Requirements">
  <uml:Model xmi:id="m" name="Train">
    <packagedElement xmi:type="uml:Class" xmi:id="r" name="Interlock"/>
    <packagedElement xmi:type="uml:Class" xmi:id="door" name="Door"/>
    {RELATION}
  </uml:Model>
  <Requirements:Requirement xmi:id="q" base_NamedElement="r" id="SYS-1" text="Doors stay shut."/>
  {STEREOTYPE}
</xmi:XMI>
"""
DOOR = "system.uml#door"


@pytest.fixture(autouse=True)
def model(bench):
    bench.write("system.uml", SYSML)


def test_they_count_as_coverage_and_evidence_without_a_link_file(bench):
    snapshot = bench.open().snapshot
    assert bench.links() == {("SYS-1", DOOR): "model-owned"}
    assert coverage(snapshot).traced == 1
    assert snapshot.project.evidence.accepted == {
        snapshot.find_requirement("SYS-1"): {snapshot.find_element(DOOR)}
    }
    bench.run("links", "accept", "SYS-1", DOOR)
    assert not bench.log.exists()


@pytest.mark.parametrize("verb", ["remove", "reject"])
def test_only_the_model_can_drop_them(bench, verb):
    assert "is stated in system.uml" in bench.run("links", verb, "SYS-1", DOOR, expect=2).stderr


def test_they_become_suspect_once_adopted(bench):
    bench.edit("system.uml", "shut", "closed")
    assert "run `eltor links adopt`" in bench.rows("check", expect=1)[0]["message"]
    assert [row["status"] for row in bench.rows("links", "adopt")] == ["model-owned"]
    bench.edit("system.uml", "closed", "locked")
    bench.run("links", "adopt")
    assert bench.link().status == "suspect"
    bench.run("links", "confirm", "SYS-1")
    assert bench.link().status == "model-owned"


def test_an_adopted_link_that_the_model_dropped_is_broken_until_removed(bench):
    bench.run("links", "adopt")
    bench.write("system.uml", SYSML.replace(RELATION, "").replace(STEREOTYPE, ""))
    assert "no longer holds the relation" in bench.rows("check", expect=1)[0]["message"]
    assert coverage(bench.open().snapshot).traced == 0
    bench.run("links", "remove", "SYS-1", DOOR)
    bench.run("check")


def test_an_adopted_link_follows_a_renumbered_requirement(bench):
    bench.run("links", "adopt")
    bench.edit("system.uml", "SYS-1", "SYS-2")
    bench.run("links", "repair")
    assert (bench.link().upper_name, bench.link().status) == ("SYS-2", "model-owned")
    bench.edit("system.uml", "shut", "closed")
    assert bench.link().status == "suspect"


def test_init_starts_watching_them_and_a_new_relation_fails_the_check_until_it_is_watched(bench):
    assert "Now watching 1 link" in bench.run("init").stdout
    bench.run("check")
    bench.edit("system.uml", 'client="door"', 'client="door m"')
    assert [row["code"] for row in bench.rows("check", expect=1)] == ["unadopted"]
    bench.edit("system.uml", "shut", "closed")
    bench.run("init")
    assert bench.links() == {("SYS-1", DOOR): "suspect", ("SYS-1", "system.uml#m"): "model-owned"}


def test_a_relation_that_was_rejected_before_the_model_stated_it_can_be_adopted(bench):
    bench.write("system.uml", SYSML.replace(RELATION, "").replace(STEREOTYPE, ""))
    bench.run("links", "reject", "SYS-1", DOOR)
    bench.write("system.uml", SYSML)
    bench.run("links", "adopt")
    bench.run("check")


def test_a_relation_to_a_repeated_id_is_unchecked_and_never_passes(bench):
    twin = '<Requirements:Requirement xmi:id="q2" base_NamedElement="r2" id="SYS-1" text="Doors open."/>'
    bench.edit("system.uml", STEREOTYPE, STEREOTYPE + twin)
    bench.edit(
        "system.uml", RELATION, f'{RELATION}<packagedElement xmi:type="uml:Class" xmi:id="r2" name="B"/>'
    )
    assert bench.links() == {("SYS-1", DOOR): "unchecked"}
    bench.run("dismiss", "SYS-1", "--why", "The customer's model")
    assert "is repeated" in bench.rows("check", expect=1)[0]["message"]


def test_an_adopted_link_has_no_successor_that_the_model_does_not_state(bench):
    bench.run("links", "adopt")
    bench.write("system.uml", SYSML.replace(RELATION, "").replace(STEREOTYPE, "").replace("SYS-1", "SYS-2"))
    assert [row["new_requirement"] for row in bench.rows("links", "repair")] == [""]
    bench.run("links", "remove", "--broken")
    bench.run("check")


@pytest.mark.parametrize(
    ("old", "new", "is_noticed"),
    [
        ('extent="full"', 'extent="partial"', True),
        ('extent="full"', "", True),
        ("By test", "By review", True),
        ('name="Holds"', 'name="Helps"', True),
        ("Ann", "Bob", False),
        ('"a"', '"new"', False),
    ],
)
def test_the_values_of_the_relation_are_watched_with_its_own_link(bench, old, new, is_noticed):
    comment = '<ownedComment xmi:id="n" body="By test"/>'
    bench.edit("system.uml", 'supplier="r"/>', f'supplier="r" name="Holds">{comment}</packagedElement>')
    bench.edit("system.uml", 'base_Abstraction="a"', 'base_Abstraction="a" extent="full" author="Ann"')
    bench.run("links", "adopt")
    bench.run("links", "accept", "DR-1", DOOR)
    bench.edit("system.uml", old, new)
    status = "suspect" if is_noticed else "model-owned"
    assert bench.links() == {("SYS-1", DOOR): status, ("DR-1", DOOR): "accepted"}
    bench.run("links", "confirm", "SYS-1")
    bench.run("check")


@pytest.mark.parametrize(("new", "code"), [("doc /* partly */", 1), ("\n doc /* fully\n */", 0)])
def test_the_body_of_a_satisfy_in_sysml_2(bench, new, code):
    requirement = "requirement <'X-1'> r { doc /* It shall stop. */ }"
    bench.write("m.sysml", f"package P {{ {requirement} part d; satisfy r by d {{ doc /* fully */ }} }}")
    bench.run("links", "adopt")
    bench.edit("m.sysml", "doc /* fully */", new)
    bench.run("check", expect=code)
