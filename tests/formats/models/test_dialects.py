import pytest

from eltor.formats.models import is_model, read_model
from tests.formats.models import samples
from tests.formats.models.samples import (
    XMI,
    eclass,
    ecore,
    element,
    fragments,
    linkable,
    load,
    references,
    uml,
)

LAYOUT = (
    f'<notation:Diagram {XMI} xmlns:notation="http://www.eclipse.org/gmf/runtime/1.0.2/notation" name="V"/>'
)


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        (samples.INSTANCE, "//@car.0/@door.0"),
        (
            ecore(eclass("D", '<eAnnotations><details key="documentation" value="Slides."/></eAnnotations>')),
            "//D",
        ),
        (samples.PAPYRUS, "door"),
        (uml('<ownedComment body="Slides." annotatedElement="d"/><ownedOperation xmi:id="d"/>'), "d"),
        (samples.ENTERPRISE_ARCHITECT, "EAID_3"),
        (samples.XMI_1, "C"),
    ],
    ids=["attribute", "annotation", "own comment", "comment elsewhere", "extension", "tagged value"],
)
def test_documentation_reaches_its_subject(text, fragment):
    subject = element(load(text), fragment)
    assert subject.text == "Slides."
    assert not any("2020" in value or "Slides" in value for _, value in subject.attributes)


def test_html_becomes_text_but_angle_brackets_in_plain_text_stay():
    assert element(load(samples.CAPELLA), "lock").text == "Holds.\nWhen moving."
    plain = load(samples.instance('<car comment="List&lt;Door> if a &lt; b"/>'))
    assert element(plain, "//@car").text == "List<Door> if a < b"


def test_bpmn():
    models = load(samples.BPMN)
    assert fragments(models) == [
        "all",
        "boarding",
        "//@process.0/@laneSet.0",
        "driver",
        "open",
        "wait",
        "flow",
        "if",
    ]
    assert linkable(models) == ["Open doors", "exclusive gateway after Open doors"]
    assert element(models, "open")[2:6] == ("task", "Open doors", "Only at a platform.", ())
    assert element(models, "if").attributes == (("text", "v = 0"),)
    assert references(models) == {
        ("Driver", "flowNodeRef", "Open doors"),
        ("Driver", "flowNodeRef", "wait"),
        ("flow", "sourceRef", "Open doors"),
        ("flow", "targetRef", "wait"),
    }


def test_uml_types_that_the_file_leaves_out():
    width = element(load(samples.PAPYRUS), "width")
    assert (width.kind, width.role, width.attributes) == ("Property", "ownedAttribute", (("type", "Real"),))


def test_a_stereotype_is_a_kind_of_the_element_that_it_extends():
    assert linkable(load(samples.PAPYRUS, kinds=["Block"])) == ["Door"]


def test_a_profile_is_not_part_of_the_design():
    profile = """<packagedElement xmi:type="uml:Profile" name="P">
      <packagedElement xmi:type="uml:Enumeration" name="Risk"/></packagedElement>"""
    assert linkable(load(uml(profile))) == []


def test_xmi_1():
    models = load(samples.XMI_1)
    assert fragments(models) == ["M", "C", "A", "R", "D"]
    assert linkable(models) == ["Door", "next"]
    assert ("next", "type", "Door") in references(models)


def test_palladio():
    models = load(f"""<r:Repository {XMI} xmlns:r="http://palladiosimulator.org/PalladioComponentModel/Repository/5.2">
      <components__Repository xsi:type="r:BasicComponent" id="_a" entityName="Cache"/></r:Repository>""")
    assert (fragments(models), linkable(models)) == (["/", "_a"], ["Cache"])


def test_mdzip_gives_its_own_model_without_diagrams_or_used_projects():
    archive = samples.zipped(
        {"com.nomagic.magicdraw.uml_model.model": samples.MAGICDRAW, "proxy$dsnapshot": samples.PAPYRUS}
    )
    assert fragments(load({"m.mdzip": archive})) == ["model", "r1", "door", "a1", "s1", "s2"]
    assert not read_model("m.mdzip", archive).is_text


def test_a_layout_file_gives_nothing_and_says_why():
    model = read_model("m.notation", LAYOUT.encode())
    assert not model.ids
    assert "layout" in model.why_empty


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", samples.EVERY_DIALECT.values(), ids=samples.EVERY_DIALECT)
def test_a_model_is_discovered_under_any_suffix(text, encoding):
    assert is_model("design.xml", text.encode(encoding)[:4096])


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("half.ECORE", "<?xml vers", True),
        ("pom.xml", '<project xmlns="http://maven.apache.org/POM/4.0.0"/>', False),
        ("to-html.xsl", '<xsl:stylesheet xmlns:xmi="http://www.omg.org/XMI"/>', False),
        ("notes.md", f"An example:\n{samples.INSTANCE}", False),
        ("view.xml", LAYOUT, False),
        ("train.ecore.bak", samples.METAMODEL, False),
        ("doors.uml", "@startuml\nA -> B\n@enduml", False),
    ],
)
def test_discovery(file, text, expected):
    assert is_model(file, text.encode()) is expected
