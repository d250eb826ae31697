"""What the requirements in a model carry, which links it states, and what is reported as overlooked."""

# ruff: noqa: E501

import pytest

from eltor.core.source import Code
from tests.formats.models import samples
from tests.formats.models.samples import capella, instance, linkable, load, uml

TYPES = """<ownedTypes xsi:type="Requirements:RequirementType" id="info" ReqIFLongName="Information"/>
<ownedTypes xsi:type="Requirements:AttributeDefinitionEnumeration" id="state" ReqIFLongName="Status"/>
<ownedTypes xsi:type="Requirements:AttributeDefinition" id="asil" ReqIFLongName="ASIL"/>
<ownedDefinitionTypes xsi:type="Requirements:EnumerationDataTypeDefinition" id="states">
  <specifiedValues xsi:type="Requirements:EnumValue" id="draft" ReqIFLongName="Draft"/>
  <specifiedValues xsi:type="Requirements:EnumValue" id="agreed" ReqIFLongName="Agreed"/>
  <specifiedValues xsi:type="Requirements:EnumValue" id="gone" ReqIFLongName="Obsolete"/></ownedDefinitionTypes>
<ownedFunctions xsi:type="la:LogicalFunction" id="f" name="Lock"/>"""


def module(body, more='ReqIFLongName="System"'):
    return f'<ownedExtensions xsi:type="CapellaRequirements:CapellaModule" {more}>{body}</ownedExtensions>'


def requirement(more, body=""):
    return f'<ownedRequirements xsi:type="Requirements:Requirement" {more}>{body}</ownedRequirements>'


def sysml(classes, applications):
    body = "".join(
        f'<packagedElement xmi:type="uml:Class" xmi:id="{name}" name="{name.title()}"/>' for name in classes
    )
    return uml(body, applications)


ADD_ON = capella(
    TYPES
    + module(
        requirement(
            'id="r" ReqIFIdentifier="R-1" ReqIFText="&lt;p>Lasts 10&lt;sup>6&lt;/sup> &lt;s>days&lt;/s> cycles.&lt;img src=\'a.png\'/>&lt;/p>"',
            '<ownedAttributes xsi:type="Requirements:StringValueAttribute" id="v1" definition="#asil" value="D"/>'
            '<ownedAttributes xsi:type="Requirements:EnumerationValueAttribute" id="v2" definition="#state" values="#draft"/>',
        )
    )
)
PROFILED = sysml(
    ["shut"],
    '<Team:SafetyRequirement base_Class="shut" id="R-1" text="Shut." ASIL="D" Status="Draft" author="Anna"/>',
)
EA = uml(
    '<packagedElement xmi:type="uml:Class" xmi:id="EAID_1" name="R-1 Shut"/>',
    """<xmi:Extension><elements><element xmi:idref="EAID_1"><properties sType="Requirement" documentation="Shut &lt;b>it&lt;/b>."/>
    <project status="Draft" modified="2020-01-01"/><tags><tag name="ASIL" value="D"/></tags></element></elements></xmi:Extension>""",
)


def only(text):
    (found,) = load(text).requirements
    return found


@pytest.mark.parametrize(
    ("text", "draft", "agreed", "obsolete"),
    [
        (ADD_ON, "#draft", "#agreed", "#gone"),
        *((each, "Draft", "Agreed", "Obsolete") for each in (PROFILED, EA)),
    ],
    ids=["Capella", "SysML", "Enterprise Architect"],
)
def test_attributes_are_shown_and_watched_but_workflow_is_not(text, draft, agreed, obsolete):
    found = only(text)
    assert {("asil", "D"), ("status", "Draft")} <= {(name.lower(), value) for name, value in found.attributes}
    changed = set(found.parts) ^ set(only(text.replace('"D"', '"QM"')).parts)
    assert {(part.name, part.text) for part in changed} == {("ASIL", "D"), ("ASIL", "QM")}
    assert only(text.replace(draft, agreed).replace("Anna", "Ben").replace("R-1", "R-2")).parts == found.parts
    assert (found.retired, only(text.replace(draft, obsolete)).retired) == ("", "Obsolete")


def test_a_statement_reads_as_displayed_and_its_pictures_are_watched():
    assert only(ADD_ON).text == "Lasts 10⁶ cycles."
    assert only(ADD_ON.replace("a.png", "b.png")).parts != only(ADD_ON).parts


@pytest.mark.parametrize("text", [PROFILED, EA])
def test_rewording_changes_no_part(text):
    assert only(text.replace("Shut", "Open")).parts == only(text).parts


def test_a_new_link_changes_neither_of_its_ends():
    relation = '<ownedRelations xsi:type="CapellaRequirements:CapellaIncomingRelation" id="x" source="#r" target="#f"/>'
    before = load(ADD_ON)
    after = load(
        ADD_ON.replace("</ownedRequirements>", f"{relation}</ownedRequirements>").replace(
            'name="Lock"/>',
            'name="Lock"><ownedExtensions xsi:type="c:CapellaOutgoingRelation" id="y" source="#f" target="#r"/></ownedFunctions>',
        )
    )
    assert len(after.stated_links) == 1
    assert before.requirements[0].parts == after.requirements[0].parts
    assert before.parts(before.find("m#f")) == after.parts(after.find("m#f"))


def test_headings_notes_and_groups_are_no_requirements():
    models = load(
        capella(
            TYPES
            + module(
                requirement(
                    'id="h" ReqIFChapterName="Doors"',
                    requirement('id="a" ReqIFName="The door shall shut" ReqIFChapterName="Doors"'),
                )
                + requirement('id="b" ReqIFName="Opening time" ReqIFChapterName=""')
                + requirement('id="g" ReqIFName="Brakes"', requirement('id="c" ReqIFText="It shall brake."'))
                + requirement('id="n" ReqIFText="Doors slide." requirementType="#info"')
            )
        )
    )
    assert [(each.id, each.headings[2:]) for each in models.requirements] == [
        ("a", ("Doors",)),
        ("b", ()),
        ("c", ("Brakes",)),
    ]
    assert not models.problems


@pytest.mark.parametrize(
    ("modules", "ids"),
    [
        (['ReqIFLongName="System"', 'ReqIFLongName="User"'], ["System/1", "User/1"]),
        (
            ['ReqIFLongName="System" ReqIFPrefix="SYS-"', 'ReqIFLongName="User" ReqIFPrefix="U-"'],
            ["SYS-1", "U-1"],
        ),
        (['ReqIFLongName="System"'], ["1"]),
    ],
)
def test_modules_that_count_from_one(modules, ids):
    models = load(
        capella(
            "".join(module(requirement('ReqIFForeignID="1" ReqIFText="Stop."'), each) for each in modules)
        )
    )
    assert [each.id for each in models.requirements] == ids


@pytest.mark.parametrize(
    "text",
    [
        capella(TYPES + module(requirement('id="n" ReqIFText="It shall stop." requirementType="#info"'))),
        capella(
            module(
                '<ownedRequirements xsi:type="Requirements:Folder" id="n" ReqIFDescription="It shall stop."/>'
            )
        ),
        sysml(["stop"], '<Team:SafetyReq base_Class="stop" statement="It shall stop."/>'),
        sysml(
            [],
            '<SysML:Requirement id="R-1" text="It shall stop."><base_Class href="other.uml#c"/></SysML:Requirement>',
        ),
        instance('<needs xsi:type="train:Requirement" name="Stop" wording="It shall stop."/>'),
    ],
)
def test_a_shall_that_should_have_been_a_requirement_is_reported(text):
    models = load(text)
    assert not models.requirements
    assert [(each.code, each.subject) for each in models.problems] == [(Code.STRAY, "It shall stop.")]


def test_a_shall_in_the_documentation_of_a_design_element_is_not():
    assert not load(samples.PAPYRUS.replace("Slides.", "It shall slide.")).problems


def test_a_heading_is_not_suggested():
    text = uml(
        '<packagedElement xmi:type="uml:Class" xmi:id="h" name="Doors"><nestedClassifier xmi:type="uml:Class" xmi:id="r"/></packagedElement>',
        '<s:Requirement base_Class="h" id="R-1"/><s:Requirement base_Class="r" id="R-1.1" text="Shut."/>',
    )
    assert (only(text).id, linkable(load(text))) == ("R-1.1", [])


def links(text):
    return [(link.upper.id, link.type, link.lower.id) for link in load(text).stated_links]


@pytest.mark.parametrize(
    ("stereotype", "ends", "expected"),
    [
        ("Satisfy", 'client="door" supplier="high"', [("H", "satisfy", "door")]),
        ("Verify", 'client="door" supplier="high"', [("H", "verifies", "door")]),
        ("Refine", 'client="door" supplier="high"', [("H", "refines", "door")]),
        ("Refine", 'client="low" supplier="door"', [("door", "refines", "L")]),
        ("Trace", 'client="low" supplier="door"', [("L", "trace", "door")]),
        ("Allocate", 'client="low" supplier="door"', [("L", "allocate", "door")]),
        ("DeriveReqt", 'client="low" supplier="high"', [("H", "derives", "L")]),
        ("Trace", 'client="low" supplier="high"', [("H", "trace", "L")]),
        ("Allocate", 'client="high" supplier="low"', [("H", "allocate", "L")]),
        (
            "Satisfy",
            'client="door" supplier="high low"',
            [("H", "satisfy", "door"), ("L", "satisfy", "door")],
        ),
        ("Satisfy", 'client="door" supplier="gone"', [("gone", "satisfy", "door")]),
        ("Satisfy", 'client="door"', [("(deleted)", "satisfy", "door")]),
        ("Satisfy", 'supplier="high"', [("H", "satisfy", "(deleted)")]),
        ("Trace", 'client="low" supplier="gone"', [("gone", "trace", "L")]),
        ("Trace", 'client="door" supplier="gone"', []),
        ("Allocate", 'client="door" supplier="door"', []),
        ("Copy", 'client="low" supplier="high"', []),
    ],
)
def test_sysml_relations(stereotype, ends, expected):
    text = sysml(
        ["high", "low", "door"],
        f'<s:Requirement base_Class="high" id="H"/><s:Requirement base_Class="low" id="L"/><s:{stereotype} base_Abstraction="a"/>',
    )
    assert (
        links(
            text.replace(
                "</uml:Model>", f'<packagedElement xmi:type="uml:Abstraction" xmi:id="a" {ends}/></uml:Model>'
            )
        )
        == expected
    )


def test_an_end_in_a_missing_file_names_that_file():
    text = uml(
        '<packagedElement xmi:type="uml:Abstraction" xmi:id="a" client="model"><supplier href="../spec/my%20needs.uml#r"/></packagedElement>',
        '<s:Satisfy base_Abstraction="a"/>',
    )
    assert load({"design/m.uml": text}).stated_links[0].upper == ("r", "spec/my needs.uml")


@pytest.mark.parametrize(
    ("kind", "more", "expected"),
    [
        ("CapellaOutgoingRelation", 'source="#f" target="#h"', ("H", "trace", "f")),
        (
            "CapellaOutgoingRelation",
            'source="#f" target="#h" ReqIFLongName="verifies"',
            ("H", "verifies", "f"),
        ),
        (
            "CapellaOutgoingRelation",
            'source="#f" target="#h" ReqIFLongName="Test of doors"',
            ("H", "trace", "f"),
        ),
        (
            "CapellaIncomingRelation",
            'source="#h" target="#f" relationTypeProxy="is satisfied by"',
            ("H", "satisfy", "f"),
        ),
        ("CapellaIncomingRelation", 'source="#h" target="#lost"', ("H", "trace", "lost")),
        ("CapellaOutgoingRelation", 'source="#f" target="#lost"', ("lost", "trace", "f")),
        (
            "InternalRelation",
            'source="#l" target="#h" relationTypeProxy="derives from"',
            ("H", "derives", "L"),
        ),
        ("InternalRelation", 'source="#h" target="#l" relationTypeProxy="refined by"', ("H", "refines", "L")),
    ],
)
def test_capella_relations(kind, more, expected):
    body = "".join(requirement(f'id="{id.lower()}" ReqIFIdentifier="{id}" ReqIFText="Stop."') for id in "HL")
    assert links(capella(f'{TYPES}{module(body)}<ownedRelations xsi:type="r:{kind}" id="x" {more}/>')) == [
        expected
    ]


def test_stereotypes_may_be_applied_inside_the_model():
    text = uml("""<packagedElement xmi:type="uml:Class" xmi:id="r" name="Shut"/><packagedElement xmi:type="uml:Class" xmi:id="door" name="Door"/>
    <packagedElement xmi:type="uml:Dependency" xmi:id="a" client="door" supplier="r"/>
    <SysML:requirement base_Class="r" id="R-1" text="Shut."/><SysML:satisfy base_Dependency="a"/><Team:critical base_Class="door" asil="D"/>""")
    models = load(text)
    assert (only(text).text, links(text)) == ("Shut.", [("R-1", "satisfy", "door")])
    assert {("asil", "D"), ("stereotype", "critical")} <= {
        part[:2] for part in models.parts(models.find("m#door"))
    }
