"""A change to an element's type or supertype is a change to the element."""

import pytest

from tests.formats.models.samples import attribute, capella, eclass, ecore, instance, load, reference, uml
from tests.formats.models.test_parts import by_id, changed_parts

UML = uml("""
<packagedElement xmi:type="uml:Enumeration" xmi:id="unit" name="Unit"><ownedLiteral name="kmh"/></packagedElement>
<packagedElement xmi:type="uml:DataType" xmi:id="speed" name="Speed">
  <ownedAttribute name="scale" type="unit"/></packagedElement>
<packagedElement xmi:type="uml:Class" xmi:id="device" name="Device"><ownedAttribute name="timeout3"/></packagedElement>
<packagedElement xmi:type="uml:Class" xmi:id="drive" name="Drive">
  <generalization general="device"/><ownedAttribute name="torque"/></packagedElement>
<packagedElement xmi:type="uml:Class" xmi:id="cab" name="Cab"><ownedAttribute name="seats"/></packagedElement>
<packagedElement xmi:type="uml:Class" xmi:id="door" name="Door"><generalization general="drive"/>
  <ownedAttribute xmi:id="limit" name="limit" type="speed"/><ownedAttribute xmi:id="next" name="next" type="door"/>
  <ownedAttribute xmi:id="panel" name="panel" type="cab" aggregation="composite" association="a"/>
  <ownedAttribute xmi:id="owner" name="owner" type="cab" association="a"/></packagedElement>
<packagedElement xmi:type="uml:Association" xmi:id="a"/>
<packagedElement xmi:type="uml:OpaqueBehavior" xmi:id="how" name="Slide" body="slide()"/>
<packagedElement xmi:type="uml:Activity" xmi:id="open" name="Open">
  <node xmi:type="uml:CallBehaviorAction" xmi:id="call" behavior="how"/></packagedElement>""")
ECORE = ecore(
    eclass("Device", attribute("timeout3"))
    + eclass("Cab", attribute("seats"))
    + eclass("Door", reference("owner", "#//Cab"), 'eSuperTypes="#//Device"')
)
CAPELLA = capella("""<ownedDataTypes xsi:type="d:NumericType" id="speed" name="Speed" summary="kmh"/>
<ownedClasses xsi:type="i:Class" id="base" name="Base" summary="timeout3"/>
<ownedClasses xsi:type="i:Class" id="door" name="Door">
  <ownedGeneralizations xsi:type="c:Generalization" id="g" super="#base" sub="#door"/>
  <ownedFeatures xsi:type="i:Property" id="limit" name="limit" abstractType="#speed"/></ownedClasses>""")
OWN = instance(
    '<ranges xmi:id="speed" name="Speed" unit="kmh"/><variables xmi:id="limit" name="Limit" type="speed"/>'
)


@pytest.mark.parametrize(
    ("text", "fragment", "word", "is_noticed"),
    [
        (UML, "limit", "kmh", True),
        (UML, "door", "kmh", True),
        (UML, "door", "torque", True),
        (UML, "door", "timeout3", True),
        (UML, "panel", "seats", True),
        (UML, "call", "slide()", True),
        (UML, "owner", "seats", False),
        (UML, "door", "seats", False),
        (UML, "next", "limit", False),
        (UML, "device", "torque", False),
        (ECORE, "//Door", "timeout3", True),
        (ECORE, "//Door/owner", "seats", False),
        (CAPELLA, "limit", "kmh", True),
        (CAPELLA, "door", "timeout3", True),
        (OWN, "limit", "kmh", True),
    ],
    ids=lambda value: value if len(str(value)) < 20 else "",
)
def test_a_change_to_a_definition(text, fragment, word, is_noticed):
    assert changed_parts(text, fragment, f'"{word}"', '"other"') == ({"inherited"} if is_noticed else set())
    before, after = (
        by_id(load(each), f"m#{fragment}") for each in (text, text.replace(f'"{word}"', '"other"'))
    )
    assert (before != after) == is_noticed


def test_renaming_a_type_with_an_id_changes_nothing():
    assert by_id(load(UML), "m#limit") == by_id(load(UML.replace('"Speed"', '"Velocity"')), "m#limit")


def test_a_circle_of_supertypes_ends():
    text = ecore(eclass("A", attribute("a"), 'eSuperTypes="#//B"') + eclass("B", "", 'eSuperTypes="#//A"'))
    assert changed_parts(text, "//B", '"a"', '"b"') == {"inherited"}


PROFILE = """<packagedElement xmi:type="uml:Stereotype" xmi:id="rated" name="Rated">
  <ownedAttribute name="asil"><defaultValue xmi:type="uml:LiteralString" value="D"/></ownedAttribute></packagedElement>
<packagedElement xmi:type="uml:Stereotype" xmi:id="critical" name="Critical"><generalization general="rated"/>
  <ownedAttribute name="note"/></packagedElement>"""


@pytest.mark.parametrize(
    ("given", "old", "new", "is_noticed"),
    [("", '"D"', '"QM"', True), ('asil="B"', '"D"', '"QM"', False), ("", '"note"', '"remark"', False)],
)
def test_a_default_of_a_stereotype(given, old, new, is_noticed):
    door = '<packagedElement xmi:type="uml:Class" xmi:id="door" name="Door"/>'
    model = uml(door, f'<Safety:Critical xmi:id="s" base_Class="door" {given}/>')
    before, after = (load({"m": model, "p": uml(text)}) for text in (PROFILE, PROFILE.replace(old, new)))
    assert (by_id(before, "m#door") != by_id(after, "m#door")) == is_noticed
    assert before.connected_files["m"] == {"m", "p"}


@pytest.mark.parametrize(("given", "is_noticed"), [("", True), ('timeout="5"', False)])
def test_a_default_of_a_metamodel(given, is_noticed):
    def metamodel(default):
        door = eclass("Door", attribute("name") + attribute("timeout", f'defaultValueLiteral="{default}"'))
        return ecore(
            eclass("Train", reference("doors", "#//Door", 'upperBound="-1" containment="true"')) + door
        )

    model = instance(f'<doors xmi:id="door" name="Door" {given}/>')
    before, after = (load(model, metamodel(default)) for default in (3, 30))
    assert (by_id(before, "m#door") != by_id(after, "m#door")) == is_noticed
    assert (before.parts(0) != after.parts(0)) == is_noticed


@pytest.mark.parametrize(
    ("literals", "is_noticed"), [(("LOCKED", "OPEN"), True), (("OPEN", "LOCKED", "JAMMED"), False)]
)
def test_an_enumerations_first_literal_is_a_default(literals, is_noticed):
    def metamodel(names):
        members = "".join(f'<eLiterals name="{name}"/>' for name in names)
        mode = '<eStructuralFeatures xsi:type="ecore:EAttribute" name="onFault" eType="#//Mode"/>'
        return ecore(
            eclass("Train", reference("doors", "#//Door", 'upperBound="-1" containment="true"'))
            + eclass("Door", attribute("name") + mode)
            + f'<eClassifiers xsi:type="ecore:EEnum" name="Mode">{members}</eClassifiers>'
        )

    model = instance('<doors xmi:id="door" name="Door"/>')
    before, after = (load(model, metamodel(names)) for names in (("OPEN", "LOCKED"), literals))
    assert (by_id(before, "m#door") != by_id(after, "m#door")) == is_noticed
