# ruff: noqa: E501

import pytest

from tests.formats.models import samples
from tests.formats.models.samples import capella, element, instance, linkable, load, uml

STATES = '<subvertex xmi:type="uml:State" xmi:id="a" name="Idle"/><subvertex xmi:type="uml:State" xmi:id="b" name="Running"/>'
PAPYRUS = uml(f"""{STATES}<transition xmi:id="t" source="a" target="b" guard="g">
  <ownedRule xmi:id="g"><specification xmi:type="uml:LiteralString" value="door closed"/></ownedRule>
  <effect xmi:type="uml:OpaqueBehavior"><language>C</language><body>release\n brake</body></effect>
  <trigger name="Trigger0" event="e"/></transition>
<packagedElement xmi:type="uml:SignalEvent" xmi:id="e" name="SignalEvent1" signal="s"/>
<packagedElement xmi:type="uml:Signal" xmi:id="s" name="start"/>""")
ENTERPRISE_ARCHITECT = uml(f"""{STATES}<transition xmi:id="t" source="a" target="b"><trigger xmi:idref="e"/>
  <guard xmi:type="uml:Constraint"><specification xmi:type="uml:OpaqueExpression" body="door closed"/></guard>
  <effect xmi:type="uml:OpaqueBehavior" body="release brake"/></transition>
<nestedClassifier xmi:type="uml:Trigger" xmi:id="e" name="start"/>""")
CAPELLA = capella("""<ownedStates xsi:type="c:Mode" id="a" name="Idle"/><ownedStates xsi:type="c:Mode" id="b" name="Running"/>
<ownedTransitions xsi:type="c:StateTransition" id="t" source="#a" target="#b" triggerDescription="start" guard="#g" effect="#f">
  <ownedConstraints xsi:type="c:Constraint" id="g"><ownedSpecification xsi:type="d:OpaqueExpression" id="x">
    <bodies>&lt;a href="door"/> closed</bodies></ownedSpecification></ownedConstraints></ownedTransitions>
<ownedFunctions xsi:type="c:SystemFunction" id="f" name="release brake"/><ownedClasses xsi:type="i:Class" id="door" name="door"/>""")
UNKNOWN = instance("""<states xsi:type="train:State" xmi:id="a" name="Idle">
  <out xsi:type="train:Transition" xmi:id="t" to="b" event="start" guard="door closed"><action xsi:type="train:Action" expression="release brake"/></out>
</states><states xsi:type="train:State" xmi:id="b" name="Running"/>""")


@pytest.mark.parametrize("text", [PAPYRUS, ENTERPRISE_ARCHITECT, CAPELLA, UNKNOWN])
def test_a_transition_is_linkable_and_its_guard_and_effect_are_part_of_it(text):
    models = load(text)
    unnamed = [each for index in models.graph.linkable if not (each := models.graph.elements[index]).name]
    assert [each.label for each in unnamed] == ["Idle → Running: start [door closed] / release brake"]


@pytest.mark.parametrize(
    ("body", "label"),
    [
        ('<ownedRule xmi:id="x"><specification body="speed &lt; 80"/></ownedRule>', "{speed < 80}"),
        (
            '<fragment xmi:type="uml:CombinedFragment" xmi:id="x" name="CombinedFragment4" interactionOperator="opt">'
            '<operand><guard><specification value="moving"/></guard></operand></fragment>',
            "opt [moving]",
        ),
        ('<node xmi:type="uml:SendSignalAction" xmi:id="x" signal="a"/>', "send signal Idle"),
        (
            '<edge xmi:type="uml:ControlFlow" xmi:id="x" source="a" target="b"><guard value="ok"/></edge>',
            "Idle → Running: [ok]",
        ),
        (
            '<ownedConnector xmi:id="x"><end role="a"/><end role="b" partWithPort="a"/></ownedConnector>',
            "Idle — Idle.Running",
        ),
        (
            '<subvertex xmi:type="uml:Pseudostate" xmi:id="p"/><transition xmi:id="x" source="p" target="a"><trigger event="e"/></transition>'
            '<packagedElement xmi:type="uml:TimeEvent" xmi:id="e" isRelative="true"><when><expr value="3 s"/></when></packagedElement>',
            "(initial) → Idle: after 3 s",
        ),
        (
            '<subvertex xmi:type="uml:State" name="Open"><entry xmi:type="uml:OpaqueBehavior" xmi:id="x" body="beep"/></subvertex>',
            "Open: entry / beep",
        ),
    ],
)
def test_other_behaviour(body, label):
    models = load(uml(STATES + body))
    assert element(models, "x").label == label
    assert label in linkable(models)


def test_a_flow_that_only_orders_its_ends_is_not_suggested():
    models = load(uml(f'{STATES}<edge xmi:type="uml:ControlFlow" xmi:id="x" source="a" target="b"/>'))
    assert (element(models, "x").label, linkable(models)) == ("Idle → Running", ["Idle", "Running"])


def test_a_gateway_goes_by_its_neighbours():
    assert element(load(samples.BPMN), "wait").label == "exclusive gateway after Open doors"


def test_elements_that_stand_for_each_other_end():
    assert linkable(load(uml('<ownedRule xmi:id="x" specification="x"/>'))) == []


def test_an_abstraction_is_no_action():
    body = (
        '<packagedElement xmi:type="uml:Abstraction" xmi:id="x"><ownedComment body="Why."/></packagedElement>'
    )
    assert element(load(uml(body)), "x").label == "x"
