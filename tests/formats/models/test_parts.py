"""What changes an element's parts, and what does not."""

# ruff: noqa: E501

import gc
import weakref

import pytest

from tests.formats.models import samples
from tests.formats.models.samples import attribute, capella, eclass, ecore, instance, load, reference, uml

PROCESS = """<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="urn:camunda" exporterVersion="1"><process id="p">
<laneSet><lane id="l1" name="Driver"><flowNodeRef>task</flowNodeRef></lane><lane id="l2" name="Guard"></lane></laneSet>
<exclusiveGateway id="gate" name="Moving?"><outgoing>f1</outgoing><outgoing>f2</outgoing></exclusiveGateway>
<sequenceFlow id="f1" sourceRef="gate" targetRef="task"><conditionExpression>v &gt; 3</conditionExpression></sequenceFlow>
<sequenceFlow id="f2" sourceRef="gate" targetRef="end"><conditionExpression>v &gt; 0</conditionExpression></sequenceFlow>
<userTask id="task" name="Close" camunda:assignee="anna"><documentation>Within <b>3</b> seconds</documentation>
  <extensionElements><camunda:listener event="start"><camunda:script>beep()</camunda:script></camunda:listener></extensionElements></userTask>
<boundaryEvent id="late" attachedToRef="task"><timerEventDefinition><timeDuration>PT3S</timeDuration></timerEventDefinition></boundaryEvent>
<endEvent id="end"><errorEventDefinition errorRef="e"/></endEvent></process><error id="e" errorCode="17"/></definitions>"""

SYSML = uml(
    """<packagedElement xmi:type="uml:Package" xmi:id="types" name="Types"><packagedElement xmi:type="uml:DataType" xmi:id="speed" name="Speed"/></packagedElement>
<packagedElement xmi:type="uml:Package" xmi:id="old" name="Old"><packagedElement xmi:type="uml:DataType" xmi:id="slow" name="Speed"/></packagedElement>
<packagedElement xmi:type="uml:Class" xmi:id="door" name="Door">
  <ownedComment xmi:id="note" annotatedElement="door"><body>&lt;p>Lasts 10&lt;sup>6&lt;/sup> cycles. &lt;img src="a.png">&lt;/p></body></ownedComment>
  <ownedAttribute xmi:type="uml:Port" xmi:id="port" name="status" type="speed"/>
  <ownedAttribute xmi:id="leaf" name="leaves"><type href="http://www.omg.org/spec/UML/20110701/PrimitiveTypes.xmi#Integer"/>
    <xmi:Extension><modelExtension><upperValue xmi:type="uml:LiteralUnlimitedNatural" xmi:id="u" value="2"/></modelExtension></xmi:Extension></ownedAttribute>
  <ownedAttribute xmi:id="unit" name="unit"><type href="metric.uml#Length"/></ownedAttribute>
  <ownedConnector xmi:id="wire"><end role="port"/><end role="leaf"/></ownedConnector>
  <ownedOperation xmi:id="move" name="move" method="how"><ownedParameter name="from"/><ownedParameter name="to"/></ownedOperation>
  <xmi:Extension><modelExtension><ownedDiagram xmi:id="d" name="View"/></modelExtension></xmi:Extension>
</packagedElement>
<packagedElement xmi:type="uml:OpaqueBehavior" xmi:id="how" name="moving" body="slide()"/>
<packagedElement xmi:type="uml:StateMachine" xmi:id="machine" name="Modes"><region xmi:id="r">
  <subvertex xmi:type="uml:State" xmi:id="open" name="Open"/><subvertex xmi:type="uml:State" xmi:id="shut" name="Shut"/>
  <transition xmi:id="t" source="open" target="shut"><trigger event="timeout"/></transition></region></packagedElement>
<packagedElement xmi:type="uml:TimeEvent" xmi:id="timeout"><when><expr xmi:type="uml:LiteralString" value="3 s"/></when></packagedElement>
<packagedElement xmi:type="uml:Abstraction" xmi:id="a" client="machine" supplier="door"/>""",
    """<Safety:Critical xmi:id="s1" base_Class="door" asil="D" owner="Anna" modified="2020-01-02"/>
<SysML:FlowPort xmi:id="s2" base_Port="port" direction="out" Owner="Ben"/><SysML:Allocate base_Abstraction="a"/>""",
)

FUNCTIONS = capella("""<ownedFunctions xsi:type="la:LogicalFunction" id="lock" name="Lock" review="Typo" appliedPropertyValues="#shared">
  <outputs xsi:type="fa:FunctionOutputPort" id="out" name="FOP 1"/>
  <ownedPropertyValues xsi:type="core:StringPropertyValue" id="v" name="SIL" value="2"/></ownedFunctions>
<ownedFunctions xsi:type="la:LogicalFunction" id="show" name="Show"><inputs xsi:type="fa:FunctionInputPort" id="in" name="FIP 1"/></ownedFunctions>
<ownedFunctionalExchanges xsi:type="fa:FunctionalExchange" id="x" name="locked" source="#out" target="#in"/>
<ownedPropertyValues xsi:type="core:IntegerPropertyValue" id="shared" name="latency" value="50"/>
<ownedFeatures xsi:type="cs:Part" id="part" name="Unit" abstractType="#unit"/>
<ownedFeatures xsi:type="cs:Part" id="rack" name="Rack"><ownedDeploymentLinks xsi:type="d:PartDeploymentLink" id="dl" deployedElement="#part" location="#rack"/></ownedFeatures>
<ownedLogicalComponents xsi:type="la:LogicalComponent" id="unit" name="Unit">
  <ownedFunctionalAllocation xsi:type="fa:ComponentFunctionalAllocation" id="al" sourceElement="#unit" targetElement="#lock"/></ownedLogicalComponents>""")

EA = uml(
    """<packagedElement xmi:type="uml:Class" xmi:id="EAID_1" name="Door"><ownedOperation xmi:id="EAID_2" name="close"/></packagedElement>
<transition xmi:id="EAID_3"><effect xmi:id="EAID_4" xmi:idref="EAID_2" body="close(3)"/></transition>""",
    """<xmi:Extension extender="Enterprise Architect"><elements><element xmi:idref="EAID_1" name="Door">
<project modified="2020-01-01" status="Proposed"/><style appearance="BackColor=-1;"/><tags><tag xmi:id="t" name="SIL" value="2"/></tags>
<constraints><constraint name="mass &lt; 40" type="Invariant"/></constraints><links><Realisation xmi:id="l" start="EAID_1"/></links>
<operations><operation xmi:idref="EAID_2" name="close"><behaviour value="motor.on()"/>
<parameters><parameter xmi:idref="EAID_RETURNID"><properties type="int"/></parameter></parameters></operation></operations></element></elements></xmi:Extension>""",
)

STEPS = instance("""<signals id="1"/><signals id="2"/><states xmi:id="idle" name="Idle"/><states xmi:id="run" name="Running"/>
<arcs source="idle" target="run" weight="3"/>
<plans xmi:id="plan" name="Closing" entry="//@signals.0"><steps name="warn"/><steps name="close"/></plans>""")


def changed_parts(text, fragment, old, new, unwatched=(), metamodel=None):
    assert old in text
    views = [
        watched(load(each, metamodel), f"m#{fragment}", unwatched) for each in (text, text.replace(old, new))
    ]
    return {part.name for part in set(views[0]) ^ set(views[1])}


def watched(models, uri, unwatched=()):
    return models.parts(models.find(uri), unwatched)


def by_id(models, uri):
    return models.fingerprint_by_id(models.find(uri))


@pytest.mark.parametrize(
    ("text", "fragment", "old", "new", "parts"),
    [
        (PROCESS, "task", "anna", "ben", {"assignee"}),
        (PROCESS, "task", "beep()", "honk()", {"tool extension"}),
        (PROCESS, "task", "Within", "After", {"contents"}),
        (PROCESS, "task", "PT3S", "PT30S", {"relationships"}),
        (
            PROCESS,
            "task",
            '</lane><lane id="l2" name="Guard">',
            '</lane><lane id="l2" name="Guard"><flowNodeRef>task</flowNodeRef>',
            {"lane"},
        ),
        (PROCESS, "gate", "&gt; 3", "&gt; 30", {"outgoing", "order of outgoing"}),
        (PROCESS, "gate", "f1</outgoing><outgoing>f2", "f2</outgoing><outgoing>f1", {"order of outgoing"}),
        (PROCESS, "end", '"17"', '"18"', {"contents"}),
        (SYSML, "door", 'asil="D"', 'asil="QM"', {"asil"}),
        (SYSML, "door", 'direction="out"', 'direction="in"', {"contents"}),
        (SYSML, "port", 'direction="out"', 'direction="in"', {"direction"}),
        (SYSML, "port", 'type="speed"', 'type="slow"', {"type"}),
        (SYSML, "port", 'role="leaf"', 'role="unit"', {"relationships"}),
        (SYSML, "door", "&lt;sup>6&lt;/sup>", "6", {"documentation"}),
        (SYSML, "door", "a.png", "b.png", {"documentation"}),
        (SYSML, "door", "cycles.", "&lt;s>cycles.&lt;/s>", {"documentation"}),
        (SYSML, "leaf", 'value="2"', 'value="4"', {"upperValue"}),
        (SYSML, "unit", "metric.uml", "imperial.uml", {"type"}),
        (
            SYSML,
            "move",
            '"from"/><ownedParameter name="to"',
            '"to"/><ownedParameter name="from"',
            {"contents"},
        ),
        (SYSML, "move", "slide()", "swing()", {"method"}),
        (SYSML, "t", "3 s", "30 s", {"contents"}),
        (SYSML, "open", "3 s", "30 s", {"outgoing"}),
        (SYSML, "machine", 'supplier="door"', 'supplier="port"', {"allocation"}),
        (FUNCTIONS, "lock", 'targetElement="#lock"', 'targetElement="#show"', {"allocation"}),
        (FUNCTIONS, "lock", 'target="#in"', 'target="#show"', {"contents"}),
        (FUNCTIONS, "lock", 'value="2"', 'value="3"', {"SIL"}),
        (FUNCTIONS, "lock", 'value="50"', 'value="500"', {"appliedPropertyValues"}),
        (FUNCTIONS, "unit", 'deployedElement="#part"', "", {"relationships"}),
        (EA, "EAID_1", 'value="2"', 'value="3"', {"SIL"}),
        (EA, "EAID_1", "40", "400", {"tool extension"}),
        (EA, "EAID_1", "motor.on", "motor.off", {"contents"}),
        (EA, "EAID_2", '"int"', '"long"', {"tool extension"}),
        (EA, "EAID_3", "close(3)", "close(30)", {"tool extension"}),
        (samples.XMI_1, "C", 'tag="date_modified"', 'tag="SIL"', {"SIL"}),
        (STEPS, "plan", "signals.0", "signals.1", {"entry"}),
        (STEPS, "plan", '"warn"/><steps name="close"', '"close"/><steps name="warn"', {"contents"}),
        (STEPS, "idle", 'weight="3"', 'weight="4"', {"outgoing"}),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) and len(value) < 200 else "",
)
def test_a_change_shows_in_the_part_that_names_it(text, fragment, old, new, parts):
    assert changed_parts(text, fragment, old, new) == parts
    assert by_id(load(text), f"m#{fragment}") != by_id(load(text.replace(old, new)), f"m#{fragment}")


@pytest.mark.parametrize(
    ("text", "fragment", "old", "new"),
    [
        (PROCESS, "gate", "Moving?", "In motion?"),
        (PROCESS, "gate", "<outgoing>f1</outgoing><outgoing>f2</outgoing>", ""),
        (PROCESS, "gate", "<conditionExpression>", '<conditionExpression id="made-up">'),
        (PROCESS, "task", "camunda", "ns7"),
        (PROCESS, "task", 'name="Close"', 'name="Close" startQuantity="1" isForCompensation="false"'),
        (SYSML, "door", '"Door"', '"Gate"'),
        (SYSML, "open", '"Open"', '"Ajar"'),
        (SYSML, "door", '"Train"', '"Tram"'),
        (SYSML, "door", '"View"', '"Overview"'),
        (SYSML, "door", "2020-01-02", "2024-05-06"),
        (SYSML, "door", "20110701", "20131001"),
        (SYSML, "door", "uml2/5.0.0", "uml2/4.0.0"),
        (SYSML, "door", '"speed"', '"_regenerated"'),
        (SYSML, "door", ' annotatedElement="door"', ""),
        (SYSML, "door", "cycles.", "&lt;b>cycles&lt;/b>.\n  "),
        (
            SYSML,
            "door",
            'xmi:id="unit"',
            'xmi:type="uml:Property" visibility="public" isUnique="true" xmi:id="unit"',
        ),
        (
            SYSML,
            "port",
            'type="speed"/>',
            '><type xmi:idref="speed"/><lowerValue xmi:type="uml:LiteralInteger" value="1"/></ownedAttribute>',
        ),
        (
            SYSML,
            "leaf",
            '<xmi:Extension><modelExtension><upperValue xmi:type="uml:LiteralUnlimitedNatural" xmi:id="u" value="2"/></modelExtension></xmi:Extension>',
            '<upperValue xmi:type="uml:LiteralUnlimitedNatural" value="2"/>',
        ),
        (FUNCTIONS, "lock", "Typo", "Mended"),
        (FUNCTIONS, "lock", '"Lock"', '"Bolt"'),
        (FUNCTIONS, "unit", '"Unit"', '"Controller"'),
        (EA, "EAID_1", '"Door"', '"Gate"'),
        (EA, "EAID_1", 'modified="2020-01-01" status="Proposed"', 'modified="2021-01-01" status="Approved"'),
        (EA, "EAID_1", "BackColor=-1", "BackColor=255"),
        (EA, "EAID_1", "</links>", '<Realisation xmi:id="k" start="EAID_1"/></links>'),
        (samples.XMI_1, "C", "2020", "2021"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) and len(value) < 150 else "",
)
def test_a_rename_or_a_re_save_changes_no_part(text, fragment, old, new):
    assert changed_parts(text, fragment, old, new) == set()


def test_parts_can_be_read():
    assert {part.name: part.text for part in watched(load(SYSML), "m#port")} == {
        "element type": "Port",
        "container": "Door (ownedAttribute)",
        "Owner": "Ben",
        "direction": "out",
        "relationships": "Connector {role: (itself); role: leaves; end: ConnectorEnd; end: ConnectorEnd}",
        "stereotype": "FlowPort",
        "type": "Types::Speed",
    }


@pytest.mark.parametrize(("old", "new"), [("Anna", "Cem"), ("Ben", "Dora")])
def test_unwatched_values_are_left_out_at_every_depth(old, new):
    assert changed_parts(SYSML, "door", old, new)
    assert not changed_parts(SYSML, "door", old, new, unwatched=["OWNER"])


def test_renaming_a_package_changes_paths_but_not_the_fingerprint_by_id():
    assert changed_parts(SYSML, "port", '"Types"', '"Units"') == {"type"}
    assert by_id(load(SYSML), "m#port") == by_id(load(SYSML.replace('"Types"', '"Units"')), "m#port")


def test_a_move_changes_the_container_alone():
    before, after = (load(ecore(eclass(name, attribute("width")))) for name in ("Door", "Gate"))
    moved = set(watched(before, "m#//Door/width")) ^ set(watched(after, "m#//Gate/width"))
    assert {part.name for part in moved} == {"container"}


def test_a_namesake_in_another_file_is_another_target():
    libraries = {name: ecore(eclass("Brake")) for name in ("v1.ecore", "v2.ecore")}
    one, other = (
        load({"m": ecore(eclass("Door", reference("brake", f"{name}#//Brake"))), **libraries})
        for name in libraries
    )
    assert watched(one, "m#//Door") != watched(other, "m#//Door")
    assert by_id(one, "m#//Door") != by_id(other, "m#//Door")


def test_contents_count_the_same_in_a_fragment_file():
    child = 'id="bolt" name="Bolt" summary="Within 2 s."'
    parent = '<ownedFunctions xsi:type="la:LogicalFunction" id="lock" name="Lock">{}</ownedFunctions>'
    whole = load({"m": capella(parent.format(f'<ownedFunctions xsi:type="la:LogicalFunction" {child}/>'))})
    files = {
        "m": capella(
            parent.format('<ownedFunctions xsi:type="la:LogicalFunction" href="f/a.capellafragment#bolt"/>')
        ),
        "f/a.capellafragment": f'<la:LogicalFunction xmlns:la="http://www.polarsys.org/capella/core/la/7.0.0" {child}/>',
    }
    assert watched(load(files), "m#lock") == watched(whole, "m#lock")
    assert watched(load(files), "f/a.capellafragment#bolt") == watched(whole, "m#bolt")
    edited = {name: text.replace("2 s", "20 s") for name, text in files.items()}
    assert watched(load(edited), "m#lock") != watched(whole, "m#lock")


def test_submodels_that_hold_each_other_end():
    def submodel(own, other):
        return f"""<uml:Package xmlns:xmi="http://www.omg.org/XMI" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" xmi:id="p" name="{own}">
          <packagedElement xmi:type="uml:Package" href="{other}#p"/></uml:Package>"""

    models = load({"a": submodel("A", "b"), "b": submodel("B", "a")})
    assert "Package B" in {part.name: part.text for part in watched(models, "a#p")}["contents"]


def test_a_metamodel_tells_defaults_and_which_order_is_idle():
    flag = '<eStructuralFeatures xsi:type="ecore:EAttribute" name="{}" eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//{}" {}/>'
    metamodel = ecore(
        eclass("Train", reference("cars", "#//Car", f'{samples.MANY} ordered="false"'))
        + eclass(
            "Car",
            attribute("name")
            + flag.format("mass", "EDouble", "")
            + flag.format("lit", "EBoolean", 'defaultValueLiteral="true"'),
        )
    )
    text = instance('<cars name="A" mass="40"/><cars name="B"/>')
    for old, new in [
        ('"40"', '"40.0" lit="true"'),
        ('"A" mass="40"/><cars name="B"', '"B"/><cars name="A" mass="40"'),
    ]:
        assert not changed_parts(text, "/", old, new, metamodel=metamodel)
        assert changed_parts(text, "/", old, new)
    assert changed_parts(text, "/", '"40"', '"40" lit="false"', metamodel=metamodel)
    without_default = metamodel.replace('defaultValueLiteral="true"', "")
    assert by_id(load(text, without_default), "m#/") == by_id(load(text), "m#/")


def test_a_large_package_has_a_short_text_that_still_notices_each_change():
    text = ecore("".join(eclass(f"C{number}", attribute(f"a{number}")) for number in range(2000)))
    assert sum(len(part.text) for part in watched(load(text), "m#/")) < 1500
    assert changed_parts(text, "/", '"a1999"', '"b"') == {"contents"}


def test_a_graph_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        models = load(samples.PAPYRUS)
        graph = weakref.ref(models.graph)
        assert watched(models, "m#door") and by_id(models, "m#door")
        del models
        assert graph() is None
    finally:
        gc.enable()
