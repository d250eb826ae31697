"""Whatever an edit reuses, the result is that of a fresh start, and nothing old stays in memory."""

import gc
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.level import Need
from eltor.lsp.state.layout import Layout
from eltor.workspace.checking import coverage, findings
from eltor.workspace.suggesting.suggester import Suggester
from tests.links.bench import DOCUMENT, DOOR, ECORE, LOCKED, OPEN, PANTOGRAPH, Bench

WORDINGS = [f"The door shall {verb}." for verb in ("open", "lock", "open at once", "stay shut")]
IDS = ["DR-1", "DR-2", "DR-3", "HV-1"]
FILES = ["spec.md", "other.md"]
MODELS = [ECORE, ECORE.replace('"open"', '"shut"'), ECORE.replace('"true"', '"false"'), ECORE[:-20]]

PLACE = st.sampled_from(FILES), st.integers(0, 2)
REWORD = st.tuples(st.just("reword"), *PLACE, st.sampled_from(WORDINGS))
STEPS = st.one_of(
    REWORD,
    REWORD.map(tuple),  # Twice as likely as the others.
    st.tuples(st.just("rename"), *PLACE, st.sampled_from([*IDS, "XY-9"])),
    st.tuples(st.just("decide"), *PLACE, st.sampled_from(["accept", "reject"])),
    st.tuples(st.just("model"), *PLACE, st.sampled_from(MODELS)),
)


def text_of(requirements):
    return "".join(f"## {id}\n\n{wording}\n\n" for id, wording in requirements)


def verdicts(snapshot):
    successors = [snapshot.successors(link) for link in snapshot.links]
    return snapshot.links, successors, findings(snapshot), coverage(snapshot), snapshot.project.evidence


@settings(max_examples=30)
@given(st.lists(STEPS, min_size=4, max_size=10))
def test_after_any_edits_the_links_are_those_of_a_fresh_start(tmp_path_factory, steps):
    bench = Bench(tmp_path_factory.mktemp("session"))
    documents = {file: [[IDS[at + n], WORDINGS[at + n]] for at in range(3)] for n, file in enumerate(FILES)}
    for file, requirements in documents.items():
        bench.write(file, text_of(requirements))
    workspace = bench.open()
    workspace.accept([("DR-1", OPEN), ("spec.md#DR-2", LOCKED), ("other.md#DR-3", DOOR), ("HV-1", DOOR)])
    for action, file, at, value in steps:
        if action == "model":
            bench.write("train.ecore", value)
        elif action != "decide":
            documents[file][at][action == "reword"] = value
            bench.write(file, text_of(documents[file]))
        elif workspace.snapshot.graph.elements:
            names = list(workspace.snapshot.artifacts.requirements.names.index_of)
            getattr(workspace, value)([(name, PANTOGRAPH) for name in names[at : at + 1]])
        assert verdicts(workspace.refresh()) == verdicts(bench.open().snapshot)


@pytest.fixture
def without_collector():
    """The server runs the cycle collector too rarely for memory to depend on it."""
    gc.disable()
    yield
    gc.enable()


def test_edits_leave_nothing_old_in_memory(bench, without_collector):
    bench.write("eltor.toml", 'encoder = "none"')
    workspace, suggester, layout = bench.open(), Suggester(lambda notice: None), None
    workspace.accept([("DR-1", OPEN), ("DR-2", LOCKED)])
    document, made = (bench.root / "spec.md").read_text(), weakref.WeakSet()
    for step in range(30):
        workspace.set_buffer("spec.md", document.replace("open", f"open {step}").replace("DR-2", "DR-7"))
        if step % 3 == 0:
            workspace.set_buffer("train.ecore", ECORE.replace('"open"', f'"open{step}"'))
        snapshot = workspace.snapshot
        layout = Layout(snapshot, layout)
        findings(snapshot)
        suggester.prepare(snapshot)
        suggester.suggest(snapshot, Need(Ref(REQUIREMENTS, 2), "models"))
        made.update([layout, snapshot, snapshot.graph, snapshot.groups["elements"], snapshot.link_state])
    assert len(made) == 5


def test_a_successor_is_found_by_a_wording_that_was_just_typed(bench):
    workspace = bench.open()
    workspace.accept([("HV-1", PANTOGRAPH)])
    renamed = DOCUMENT.replace("HV-1 Raising", "HV-7")
    unlike = renamed.replace("The pantograph shall rise within 10 s", "Horns must sound")
    for text, successors in ((unlike, []), (renamed, [2]), (unlike, [])):
        snapshot = workspace.set_buffer("spec.md", text)
        assert [found.upper.number for found in snapshot.successors(snapshot.links[0])] == successors
