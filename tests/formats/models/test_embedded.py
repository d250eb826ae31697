import pytest

from tests.formats.models import samples
from tests.formats.models.samples import linkable, load, uml


def links(models):
    names = {element.id: element.name for element in models.graph.elements}
    return [
        (link.upper.id, link.type, names.get(link.lower.id, link.lower.id)) for link in models.stated_links
    ]


@pytest.mark.parametrize(
    ("text", "requirements", "expected_links"),
    [
        (
            samples.PAPYRUS,
            [("R-1", "Interlock", "Doors stay shut."), ("R-1.1", "Obstacle", "Doors reopen on contact.")],
            [
                ("R-1", "satisfy", "Door"),
                ("R-1.1", "allocate", "width"),
                ("R-1", "verifies", "Trial"),
                ("R-1", "trace", "R-1.1"),
            ],
        ),
        (samples.MAGICDRAW, [("1.2", "Interlock", "Doors stay shut.")], [("1.2", "satisfy", "Door")]),
        (
            samples.ENTERPRISE_ARCHITECT,
            [("REQ-7", "Interlock", "Doors stay shut."), ("REQ-8", "Obstacle", "Doors reopen.")],
            [("REQ-7", "satisfy", "Door"), ("REQ-8", "trace", "Door")],
        ),
        (samples.XMI_1, [("R-1", "", "Doors stay shut")], [("R-1", "satisfy", "Door")]),
        (
            samples.CAPELLA,
            [("SYS-1", "Interlock", "Doors stay shut."), ("U-2", "Access", "Doors open.")],
            [
                ("SYS-1", "satisfy", "Lock doors"),
                ("SYS-1", "verifies", "Open doors"),
                ("U-2", "trace", "Open doors"),
            ],
        ),
    ],
    ids=["Papyrus", "MagicDraw", "Enterprise Architect", "XMI 1.1", "Capella"],
)
def test_requirements_and_their_links(text, requirements, expected_links):
    models = load(text)
    assert [(each.id, each.name, each.text) for each in models.requirements] == requirements
    assert links(models) == expected_links


def test_context_and_positions():
    models = load(samples.PAPYRUS)
    nested, lines = models.requirements[1], samples.PAPYRUS.splitlines()
    assert (nested.parent, nested.headings) == ("R-1", ("Train", "Safety"))
    assert 'xmi:id="r2"' in lines[nested.span.line]
    assert 'xmi:id="a1"' in lines[models.stated_links[0].span.line]


@pytest.mark.parametrize("kinds", [None, ["Class"]])
def test_a_requirement_is_never_suggested(kinds):
    assert linkable(load(samples.MAGICDRAW, kinds=kinds)) == ["Door"]


def test_without_a_usable_id_a_requirement_goes_by_its_element():
    names = ["Interlock", "R-1 Shut", "R-1 Open", "R-2: Wait"]
    classes = "".join(
        f'<packagedElement xmi:type="uml:Class" xmi:id="c{n}" name="{x}"/>' for n, x in enumerate(names)
    )
    applications = "".join(f'<sysml:Requirement base_Class="c{n}"/>' for n in range(len(names)))
    assert [each.id for each in load(uml(classes, applications)).requirements] == ["c0", "c1", "c2", "R-2"]


def test_a_relation_may_lie_in_another_file():
    design = uml(
        """<packagedElement xmi:type="uml:Class" xmi:id="brake" name="Brake"/>
        <packagedElement xmi:type="uml:Abstraction" xmi:id="a" client="brake">
          <supplier xmi:type="uml:Class" href="../spec/needs.uml#r2"/></packagedElement>""",
        '<Requirements:Satisfy base_Abstraction="a"/>',
    )
    models = load({"spec/needs.uml": samples.PAPYRUS, "design/m.uml": design})
    link = models.stated_links[-1]
    assert (link.upper.file, link.file) == ("spec/needs.uml", "design/m.uml")
    assert links(models)[-1] == ("R-1.1", "satisfy", "Brake")
