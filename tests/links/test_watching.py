"""From acceptance to check: any change inside a linked end fails it, and saving again does not."""

import json
import random
import re
import textwrap
import unicodedata

import pytest

from eltor.core.end import Ref, Side
from eltor.core.link import Difference
from eltor.core.source import EltorError
from eltor.links.ends.changes import summary
from eltor.workspace import coverage, findings
from tests.formats.models.samples import uml
from tests.links.bench import DOOR, ECORE, LOCKED, OPEN, PANTOGRAPH, instance

# What stands between guillemets is inside a linked end.
FILES = {
    "spec.md": """\
# Doors

## MD-1 «Locking»

«The door shall lock within 3 s once the train's speed exceeds 5 km/h.»

«ASIL»: «D»

«A second paragraph names the 110 V supply.»

### «Timing»

| «Mode» | «Limit» |
|---|---|
| «normal» | «250 ms» |

- «first the left leaf»
- «then the right leaf»

```
«timeout = 30»
```

## MD-2 Other

The lamp shall glow.
""",
    "needs.rst": """\
.. req:: «Head lights»
   :id: RS_001
   :safety: «SIL 2»

   «The lights shall give 400 lux.»

   .. math:: «E = 7»
""",
    "table.csv": "ID,Text,Max,Unit\nTB-1,«The horn shall sound.»,«115»,«dB»\nTB-2,The bell shall ring.,90,dB\n",
    "strict.sdoc": "[DOCUMENT]\nTITLE: Brakes\n\n[REQUIREMENT]\nUID: SD-1\nTITLE: «Parking»\n"
    "STATEMENT: «The brake shall hold 40 tonnes.»\nRATIONALE: «Slopes reach 4 percent.»\n",
    "plain.txt": "TX-1 «The wiper shall park within 2 s.»\n\nTX-2 The washer shall spray.\n",
    "m.xmi": instance(
        '<parts xmi:id="v" name="«Valve»" size="«3 mm»" description="«It vents 8 bar.»">',
        '<pins name="«inlet»" bore="«12»"><seal stuff="«rubber»"/></pins></parts>',
        '<parts xmi:id="other" name="Horn"/>',
    ),
    "m.uml": """\
<uml:Model xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML"
    xmi:id="m" name="Train">
  <packagedElement xmi:type="uml:Class" xmi:id="c" name="«Controller»">
    <ownedComment xmi:id="n" body="«Polls every 20 ms»"/>
    <ownedOperation xmi:id="o" name="«lock»">
      <ownedParameter xmi:id="p" name="«side»" direction="«out»"/>
    </ownedOperation>
  </packagedElement>
</uml:Model>
""",
    "p.bpmn": """\
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="all">
  <process id="p">
    <exclusiveGateway id="g" name="«Moving»"/>
    <task id="t" name="Lock"/>
    <sequenceFlow id="f" sourceRef="g" targetRef="t">
      <conditionExpression>«speed above 5»</conditionExpression>
    </sequenceFlow>
  </process>
</definitions>
""",
}
PAIRS = [("MD-1", "m.xmi#v"), ("RS_001", "m.uml#c"), ("TB-1", "p.bpmn#g"), ("SD-1", DOOR), ("TX-1", DOOR)]


def unmarked(text):
    return re.sub("[«»]", "", text)


@pytest.fixture
def linked(bench):
    for file, text in FILES.items():
        bench.write(file, unmarked(text))
    bench.open().accept(PAIRS)
    bench.run("check")
    return bench


@pytest.mark.parametrize("file", FILES)
def test_a_change_of_any_one_word_or_number_fails_the_check(linked, file):
    text, chance, workspace = FILES[file], random.Random(0), linked.open()
    words = [
        (span.start() + word.start(), span.start() + word.end())
        for span in re.finditer("«[^»]*»", text)
        for word in re.finditer(r"\w+", span[0])
    ]
    assert len(words) > 3
    for start, end in words:
        other = (
            str(chance.randrange(1000, 9999)) if text[start].isdigit() else chance.choice(["Never", "most"])
        )
        linked.write(file, unmarked(text[:start] + other + text[end:]))
        codes = {finding.code for finding in findings(workspace.refresh())}
        assert codes & {"suspect", "broken"}, text[start:end]


RESAVES = {
    "line ends and a byte order mark": lambda file, text: "\ufeff" + unmarked(text).replace("\n", "\r\n"),
    "typography": lambda file, text: (
        unmarked(text).replace("train's", "train’s").replace("supply", "sup\u00adply")
    ),
    "no-break spaces": lambda file, text: (
        unmarked(text).replace("3 s", "3\u00a0s").replace("8 bar", "8\u00a0bar")
    ),
    "emphasis": lambda file, text: unmarked(text).replace("door shall", "door **shall**"),
    "wrapping": lambda file, text: unmarked(
        re.sub(r"«The [^»]*»", lambda found: textwrap.fill(found[0], 24), text)
        if file.endswith("md")
        else text
    ),
    "order": lambda file, text: unmarked(
        re.sub(r"(?s)(## MD-1.*)(## MD-2.*)", r"\2\n\1", re.sub(r"(TB-1.*\n)(TB-2.*\n)", r"\2\1", text))
    ),
    "neighbours": lambda file, text: unmarked(text).replace("glow", "blink").replace("Horn", "Bell"),
}


@pytest.mark.parametrize("resave", RESAVES)
def test_saving_again_does_not(linked, resave):
    changed = {file: RESAVES[resave](file, text) for file, text in FILES.items()}
    assert changed != {file: unmarked(text) for file, text in FILES.items()}
    for file, text in changed.items():
        linked.write(file, text)
    linked.run("check")


def test_old_and_new_can_be_shown_in_full_and_each_changed_part_is_named(linked):
    for old, new in (
        ("within 3", "after 4"),
        ("once", "when"),
        ("exceeds 5", "tops 6"),
        ("km/h", "mph"),
        (": D", ": QM"),
    ):
        linked.edit("spec.md", old, new)
    state = linked.open().snapshot.link_state
    [link] = [link for link in state.links if link.status == "suspect"]
    assert 'ASIL: "D" is now "QM"' in link.detail
    (side, statement), (_, attribute) = state.differences(link)
    assert (side, attribute) == (Side.UPPER, ("ASIL", "D", "QM"))
    assert statement.before.startswith(
        "The door shall lock within 3 s once the train's speed exceeds 5 km/h."
    )
    assert statement.after == state.artifacts[link.upper].text


def test_one_write_spells_each_content_out_once_in_any_order_of_lines(bench):
    bench.run("links", "accept", "DR-2", DOOR, OPEN, LOCKED)
    bench.run("links", "reject", "DR-2", PANTOGRAPH)
    assert bench.log.read_text().count("stay locked") == 1
    bench.write("trace-links.jsonl", "\n".join(bench.log.read_text().splitlines()[::-1]))
    bench.edit("spec.md", "5 km/h", "3 km/h")
    assert [row["message"][-16:] for row in bench.rows("check", expect=1)] == ['("5" is now "3")'] * 3


def test_a_line_without_its_parts_is_still_judged(bench):
    bench.run("links", "accept", "DR-2", DOOR)
    record = json.loads(bench.log.read_text())
    del record["upper"]["parts"]
    bench.write("trace-links.jsonl", json.dumps(record))
    bench.run("check")
    bench.edit("spec.md", "5 km/h", "3 km/h")
    assert bench.link().status == "suspect"


@pytest.mark.parametrize("set_before", [True, False])
def test_unwatched_attributes(bench, set_before):
    bench.edit("spec.md", "5 km/h.", "5 km/h.\n\nRationale: Ace\nASIL: B")
    bench.write("eltor.toml", 'unwatched = ["rationale", "lowerBound"]' if set_before else "")
    bench.run("links", "accept", "DR-2", f"{DOOR}/width", *[DOOR] * set_before)
    bench.write("eltor.toml", 'unwatched = ["rationale", "lowerBound"]')
    bench.edit("spec.md", "Ace", "Best")
    bench.edit("train.ecore", 'lowerBound="1"', 'lowerBound="2"')
    bench.run("check")
    assert bench.rows("list", "requirements")[1]["attributes"] == "Rationale: Best; ASIL: B"
    bench.edit("spec.md", "ASIL: B", "ASIL: C")
    assert bench.rows("check", expect=1)[0]["message"].endswith('(ASIL: "B" is now "C")')
    bench.edit("spec.md", "ASIL: C", "ASIL: B")
    bench.write("eltor.toml", "")
    assert 'Rationale: "Ace" is now "Best"' in bench.rows("check", expect=1)[0]["message"]


def test_a_retired_requirement_breaks_its_links_and_leaves_the_coverage(bench):
    bench.run("links", "accept", "DR-2", LOCKED)
    bench.run("links", "needs-no-link", "HV-1")
    bench.edit("spec.md", "5 km/h.", "5 km/h.\n\nStatus: Obsolete")
    bench.edit("spec.md", "10 s.", "10 s.\n\nStatus: deleted")
    [finding] = bench.rows("check", expect=1)
    assert (finding["code"], finding["message"][-23:]) == ("broken", 'is retired ("Obsolete")')
    assert "retired" in bench.run("links", "accept", "DR-2", DOOR, expect=2).stderr
    bench.run("links", "remove", "DR-2", LOCKED)
    assert "0 of 1 requirements traced (0%)." in bench.run("check").stderr


@pytest.mark.parametrize("forms", [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_file_name_may_be_composed_in_one_checkout_and_decomposed_in_another(bench, forms):
    (bench.root / "train.ecore").unlink()
    document = (bench.root / "spec.md").read_text()
    first, second = (unicodedata.normalize(form, "Tür") for form in forms)
    bench.write("eltor.toml", f'models = ["{first}.ecore"]')
    written = bench.write(f"{first}.ecore", ECORE), bench.write(f"{first}.md", document)
    bench.run("links", "accept", f"{second}.md#DR-1", f"{second}.ecore#//Door")
    for path in written:
        path.rename(path.with_stem(second))
    bench.run("check")
    assert bench.link().status == "accepted"


def test_a_link_type_must_be_known_and_counts_as_what_it_is(bench):
    assert (
        'the nearest is "verifies"'
        in bench.run("links", "accept", "DR-1", DOOR, "--type", "verfies", expect=2).stderr
    )
    assert "does not count" in bench.run("links", "accept", "DR-1", DOOR, "--type", "Verifies").stderr
    snapshot = bench.open().snapshot
    assert (coverage(snapshot).traced, snapshot.project.evidence.accepted) == (0, {})
    bench.write("eltor.toml", 'link_types = ["mitigates"]')
    bench.run("links", "accept", "DR-2", DOOR, "--type", "mitigates")
    bench.write("eltor.toml", "")
    bench.run("links", "accept", "HV-1", DOOR, "--type", "mitigates")
    assert coverage(bench.open().snapshot).traced == 2


def test_an_approval_is_anothers_and_lapses_with_a_change(bench, monkeypatch):
    def approve():
        bench.open().decide(lambda write: write.approve(write.state.links[0]))

    def approvers():
        return [record.who for record in bench.open().snapshot.link_state.approvals(bench.link())]

    bench.run("links", "accept", "DR-2", LOCKED)
    with pytest.raises(EltorError, match="your own"):
        approve()
    monkeypatch.setenv("ELTOR_USER", "second")
    approve()
    assert approvers() == ["second"]
    bench.edit("train.ecore", '"true"', '"false"')
    bench.run("links", "confirm", "DR-2")
    assert approvers() == []


def test_an_artifact_with_nothing_above_it_can_be_justified(bench):
    door = Ref("elements", bench.open().snapshot.find_element(DOOR))
    bench.open().decide(lambda write: write.justify(door), why="A design choice")
    assert bench.links() == {("", DOOR): "needs-no-link"}
    bench.edit("train.ecore", '"true"', '"false"')
    assert bench.rows("check", expect=1)[0]["file"] == "train.ecore"
    for arguments in (
        ["report"],
        ["links", "export", "a.xmi"],
        ["links", "export", "a.reqif"],
        ["links", "history"],
    ):
        bench.run(*arguments)
    bench.run("links", "accept", "DR-1", DOOR)
    assert bench.links() == {("DR-1", DOOR): "accepted"}


def test_a_negation_is_not_hidden_behind_harmless_edits():
    before, after = (
        "When the driver asks, it shall open the active door",
        "Once the guard calls, it shall not open the next door",
    )
    assert '"not" added' in summary((Difference("statement", f"A {before}", f"The {after}"),))


def test_a_file_that_newly_says_something_about_an_untouched_element_is_noticed(bench):
    door = '<packagedElement xmi:type="uml:Class" xmi:id="door" name="Door"/>'
    note = '<ownedComment xmi:id="c" body="Never locks"><annotatedElement href="a.uml#door"/></ownedComment>'
    bench.write("a.uml", uml(door))
    bench.write("b.uml", uml(""))
    bench.write("more.md", "MORE-1: The door shall lock.\n")
    bench.run("links", "accept", "MORE-1", "a.uml#door")
    bench.write("b.uml", uml(door.replace("oor", "eck")))
    snapshot = bench.open().snapshot
    assert [link.status for link in snapshot.links_named("MORE-1")] == ["accepted"]
    assert not snapshot.groups["elements"].index.fingerprints
    bench.write("b.uml", uml(note))
    assert bench.links()["MORE-1", "a.uml#door"] == "suspect"


@pytest.mark.parametrize(
    ("element", "fragment"),
    [('<limits speed="{}"/>', "//@limits.0"), ('<cars><brake force="{}"/></cars>', "//@cars.0/@brake")],
)
def test_swapped_values_of_siblings_without_id_or_name(bench, element, fragment):
    bench.write("m.xmi", instance(*map(element.format, (80, 120))))
    bench.run("links", "accept", "DR-1", f"m.xmi#{fragment}")
    bench.write("m.xmi", instance(*map(element.format, (120, 80))))
    assert "swapped" in bench.rows("check", expect=1)[0]["message"]
    bench.run("links", "confirm", "DR-1")
    bench.run("check")


@pytest.mark.parametrize(
    "value",
    [
        f'description="&lt;p>See &lt;img src=&quot;{address}&quot;/>&lt;/p>"'
        for address in ("images/a b.png", "Doors%20Project/images/a%20b.png", "model/images/a b.png")
    ]
    + ['curve="images/a b.png"'],
)
def test_a_picture_file_that_a_model_refers_to(bench, value):
    bench.write("model/m.xmi", instance(f'<p xmi:id="a" name="A" {value}/>', '<p xmi:id="b" name="B"/>'))
    bench.write("model/images/a b.png", "3 s")
    bench.run("links", "accept", "DR-1", "model/m.xmi#a", "model/m.xmi#b")
    workspace = bench.open()
    bench.run("check")
    bench.write("model/images/a b.png", "30 s")
    assert [row["code"] for row in bench.rows("check", expect=1)] == ["suspect"]
    assert [link.lower_name for link in workspace.refresh().links if link.detail] == ["model/m.xmi#a"]
