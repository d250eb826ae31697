import pytest

from tests.links.bench import DOCUMENT, DOOR, ECORE, LOCKED, OPEN, PANTOGRAPH, instance

GATE = "train.ecore#//Gate"


def test_a_renamed_class_takes_its_links_and_those_of_its_features_along(bench):
    bench.run("links", "accept", "DR-1", DOOR, OPEN, LOCKED, "--why", "first review")
    bench.edit("train.ecore", '"Door"', '"Gate"')
    assert f"the likely successor is {GATE}" in bench.rows("check", expect=1)[0]["message"]
    bench.run("links", "repair", "--dry-run")
    assert set(bench.links().values()) == {"broken"}
    bench.run("links", "repair")
    assert bench.links() == {("DR-1", f"{GATE}{end}"): "accepted" for end in ("", "/open", "/locked")}
    assert {row["why"] for row in bench.rows("links", "list")} == {"first review"}


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([], "suspect"),
        (["DR-2", LOCKED], "suspect"),
        (["DR-2", LOCKED, "--to", f"{DOOR}/colour"], "accepted"),
    ],
)
def test_a_bare_attribute_in_the_place_of_another_needs_a_person_to_vouch_for_it(bench, arguments, status):
    bench.run("links", "accept", "DR-2", LOCKED)
    bench.edit("train.ecore", '"locked"', '"colour"')
    bench.run("links", "repair", *arguments)
    assert bench.links() == {("DR-2", f"{DOOR}/colour"): status}
    assert (LOCKED in bench.link().detail) == (status == "suspect")
    bench.run("links", "confirm", "DR-2")
    bench.run("check")


def test_an_attribute_does_not_pass_to_its_namesake_in_a_class_that_replaced_its_own(bench):
    bench.run("links", "accept", "DR-1", OPEN)
    bench.edit("train.ecore", '"Door"', '"Window"')
    bench.edit("train.ecore", '"width"', '"tint"')
    bench.run("links", "repair")
    assert bench.link().status != "accepted"


def test_a_renamed_attribute_is_found_among_a_thousand_siblings(bench):
    many = "".join(f'<eOperations name="op{number}"/>' for number in range(1000))
    bench.edit("train.ecore", '<eOperations name="open"/>', many)
    bench.run("links", "accept", "DR-1", f"{DOOR}/op700")
    bench.edit("train.ecore", '"op700"', '"slide"')
    bench.run("links", "repair")
    assert bench.links() == {("DR-1", f"{DOOR}/slide"): "suspect"}


@pytest.mark.parametrize("was_there", [True, False])
@pytest.mark.parametrize("folder", ["archive", "2019"])
@pytest.mark.parametrize("home", ["edited", "deleted"])
@pytest.mark.parametrize("file", ["spec.md", "train.ecore", "m.xmi"])
def test_a_link_never_passes_to_an_old_copy(bench, file, home, folder, was_there):
    parts = [f'<parts xmi:id="{name.lower()}" name="{name}"/>' for name in ("Valve", "Horn", "Pump")]
    bench.write("m.xmi", instance(*parts))
    whole = (bench.root / file).read_text()
    if was_there:
        bench.write(f"{folder}/{file}", whole)
    bench.run("links", "accept", "spec.md#HV-1", "m.xmi#valve" if file == "m.xmi" else OPEN)
    bench.write(f"{folder}/{file}", whole)
    cut = whole.partition("## Power")[0].replace(parts[0], "").replace('<eOperations name="open"/>', "")
    bench.write(file, cut) if home == "edited" else (bench.root / file).unlink()
    bench.run("links", "repair")
    # A file that went as another came is a file that moved, unless its new name says otherwise.
    has_moved = (home, folder, was_there) == ("deleted", "2019", False)
    assert bench.link().status == ("accepted" if has_moved else "broken")


def test_all_broken_links_can_be_removed_at_once(bench):
    bench.run("links", "accept", "DR-1", DOOR, PANTOGRAPH)
    bench.run("links", "accept", "HV-1", OPEN)
    bench.write("spec.md", DOCUMENT.partition("## Power")[0])
    bench.edit("train.ecore", '"Pantograph"', '"Roof"')
    assert len(bench.rows("links", "remove", "--broken")) == 2
    assert bench.links() == {("DR-1", DOOR): "accepted"}


def test_a_deleted_attribute_is_not_repaired_to_its_neighbour(bench):
    twin = '<eStructuralFeatures xsi:type="ecore:EAttribute" name="unlocked" defaultValueLiteral="true"/>'
    bench.edit("train.ecore", '<eOperations name="open"/>', twin)
    bench.run("links", "accept", "DR-2", LOCKED)
    bench.edit("train.ecore", twin.replace("unlocked", "locked"), "")
    [row] = bench.rows("links", "repair")
    assert row["status"] == "broken"
    assert bench.links() == {("DR-2", LOCKED): "broken"}


def test_a_deleted_attribute_is_not_repaired_to_its_namesake_in_another_class(bench):
    locked = '<eStructuralFeatures xsi:type="ecore:EAttribute" name="locked" defaultValueLiteral="true"/>'
    bench.edit("train.ecore", 'name="raised"', 'name="locked" defaultValueLiteral="true"')
    bench.run("links", "accept", "DR-2", LOCKED)
    bench.write("train.ecore", (bench.root / "train.ecore").read_text().replace(locked, "", 1))
    bench.run("links", "repair")
    assert bench.links() == {("DR-2", LOCKED): "broken"}


def test_a_moved_model_file_and_a_renumbered_requirement(bench):
    bench.run("links", "accept", "DR-1", OPEN)
    bench.run("links", "needs-no-link", "DR-2")
    (bench.root / "train.ecore").unlink()
    bench.write("model/unit.ecore", ECORE)
    bench.edit("spec.md", "DR-", "DOOR-1")
    assert {row["file"] for row in bench.rows("check", expect=1)} == {"trace-links.jsonl"}
    bench.run("links", "repair")
    assert bench.links() == {
        ("DOOR-11", "model/unit.ecore#//Door/open"): "accepted",
        ("DOOR-12", ""): "needs-no-link",
    }


def test_a_repair_leaves_other_changes_suspect(bench):
    bench.run("links", "accept", "DR-1", DOOR)
    bench.edit("train.ecore", '"Door"', '"Doors"')
    bench.edit("train.ecore", '"true"', '"false"')
    bench.run("links", "repair")
    assert bench.link().status == "broken"
    assert "Still suspect" in bench.run("links", "repair", "DR-1", DOOR).stderr
    assert bench.links() == {("DR-1", f"{DOOR}s"): "suspect"}


def test_a_reworded_and_renumbered_requirement_is_offered_but_not_taken(bench):
    bench.run("links", "accept", "DR-2", LOCKED)
    bench.edit("spec.md", "DR-2", "DR-7")
    bench.edit("spec.md", "5 km/h", "3 km/h")
    [row] = bench.rows("links", "repair")
    assert (row["status"], row["new_requirement"]) == ("broken", "DR-7")
    bench.run("links", "repair", "DR-2", "--to-requirement", "DR-7")
    assert bench.links() == {("DR-7", LOCKED): "suspect"}


def test_a_link_without_successor_stays_until_the_user_decides(bench):
    bench.run("links", "accept", "DR-1", OPEN)
    bench.edit("train.ecore", '<eOperations name="open"/>', "")
    bench.run("links", "repair")
    assert "no likely successor" in bench.run("links", "repair", "DR-1", OPEN, expect=2).stderr
    assert "cannot be confirmed" in bench.run("links", "confirm", "DR-1", OPEN, expect=2).stderr
    bench.run("links", "repair", "DR-1", OPEN, "--to", PANTOGRAPH)
    assert list(bench.links()) == [("DR-1", PANTOGRAPH)]
    bench.run("links", "undo")
    assert bench.links() == {("DR-1", OPEN): "broken"}
    bench.run("links", "remove", "DR-1", OPEN)
    bench.run("check")


def test_a_repair_onto_an_existing_link_leaves_one(bench):
    bench.run("links", "accept", "DR-1", DOOR)
    bench.edit("train.ecore", '"Door"', '"Gate"')
    bench.run("links", "accept", "DR-1", GATE)
    bench.run("links", "repair")
    assert (bench.link().lower_name, bench.link().status) == (GATE, "accepted")


def test_an_only_attribute_follows_its_renamed_class(bench):
    bench.run("links", "accept", "HV-1", f"{PANTOGRAPH}/raised")
    bench.edit("train.ecore", "Pantograph", "Collector")
    bench.run("links", "repair")
    assert bench.links() == {("HV-1", "train.ecore#//Collector/raised"): "accepted"}


def test_a_deleted_element_is_not_repaired_to_a_copy_of_its_model(bench):
    bench.write("old/train.ecore", ECORE)
    bench.run("links", "accept", "DR-1", OPEN)
    bench.edit("train.ecore", '<eOperations name="open"/>', "")
    bench.run("links", "repair")
    assert bench.links() == {("DR-1", OPEN): "broken"}


def test_a_deleted_requirement_is_not_repaired_to_one_that_always_had_its_wording(bench):
    bench.write("spec.md", DOCUMENT + "\n### HV-2 Raising\n\nThe pantograph shall rise within 10 s.\n")
    bench.run("links", "accept", "HV-2", PANTOGRAPH)
    bench.write("spec.md", DOCUMENT)
    bench.run("links", "repair")
    assert bench.links() == {("HV-2", PANTOGRAPH): "broken"}


def test_after_a_renumbering_a_link_can_follow_its_wording(bench):
    bench.run("links", "accept", "DR-2", LOCKED)
    bench.edit("spec.md", "### DR-2", "### DR-2 Warning\n\nA buzzer shall sound.\n\n### DR-3")
    assert "its accepted wording is now that of DR-3" in bench.link().detail
    bench.run("links", "repair", "DR-2", "--to-requirement", "DR-3")
    assert bench.links() == {("DR-3", LOCKED): "accepted"}
