"""Suggestions along the chain."""

import eltor
from eltor.core.level import Hop
from eltor.workspace.suggesting.hops import HopProjects
from tests.chain.conftest import BUZZER, SOFTWARE, SYSTEM, TEST_BUZZER

TO_SOFTWARE, TO_CODE = Hop("system", "software"), Hop("software", "code")


def test_each_need_gets_candidates_of_its_own_level(chain):
    tracer = eltor.open_workspace(chain.root)
    assert tracer.needs("SW-2") == ["code", "tests"]
    assert tracer.candidates("SW-2", 1, level="code")[0].element == BUZZER
    assert tracer.candidates("SW-2", 1, level="tests")[0].element == TEST_BUZZER
    assert {found.element for found in tracer.candidates("SYS-2")} <= {"SW-1", "SW-2"}
    tracer.reject("SW-2", [BUZZER])
    assert BUZZER not in [found.element for found in tracer.candidates("SW-2")]


def test_stated_links_are_learnt_from_and_do_not_show_in_the_text(chain):
    projects, snapshot = HopProjects(), chain.open().snapshot
    for hop, id, lower in ((TO_SOFTWARE, "SYS-1", "SW-1"), (TO_CODE, "SW-1", "lock_door")):
        project = projects.of(snapshot, hop).project
        [at] = project.evidence.accepted[0]
        artifact = project.graph.elements[at]
        assert artifact.id == lower
        assert id not in f"{artifact.text} {artifact.attributes} {project.body(at)}"
    assert "speed" in project.body(at)


def test_a_graph_is_kept_across_edits_of_other_levels(chain):
    projects, workspace = HopProjects(), chain.open()

    def graphs(snapshot):
        return [projects.of(snapshot, hop).project.graph for hop in (TO_SOFTWARE, TO_CODE)]

    before = graphs(workspace.snapshot)
    assert graphs(workspace.set_buffer("system.md", SYSTEM + "\n## SYS-3\n\nIt shall log.")) == before
    software, code = graphs(workspace.set_buffer("software.md", SOFTWARE.replace("buzzer", "horn")))
    assert (software is before[0], code is before[1]) == (False, True)


def test_two_kinds_of_model_are_searched_together(empty):
    empty.write("system.md", SYSTEM)
    empty.write("a.sysml", "package P { part def PassengerWarning; part def Wheel; }")
    empty.write(
        "b.xmi",
        '<m xmlns:xmi="http://www.omg.org/XMI"><p xmi:id="d" name="DoorShut"/><p xmi:id="h" name="Horn"/></m>',
    )
    tracer = eltor.open_workspace(empty.root)
    assert [tracer.candidates(id, 1)[0].element for id in ("SYS-1", "SYS-2")] == [
        "b.xmi#d",
        "a.sysml#P::PassengerWarning",
    ]
