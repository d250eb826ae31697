"""An edit to one of several models reuses the work on the others, and gives what a fresh start gives."""

from hypothesis import given, settings
from hypothesis import strategies as st

from eltor.core.link import Status
from eltor.lsp.state.layout import Layout
from tests.links.bench import Bench
from tests.workspace.test_long_sessions import verdicts

FILES = ["a.xmi", "b.xmi", "c.xmi"]
IDS = ["door", "brake", "_generated0123456789"]
NAMES = ["Door", "Brake", "Horn", ""]
TARGETS = ["", *IDS, *(f"{file}#{id}" for file in FILES for id in IDS[:2])]
METAMODEL = """<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" xmlns:xsi="xsi" name="t" nsURI="t">
<eClassifiers xsi:type="ecore:EClass" name="Part">
<eStructuralFeatures xsi:type="ecore:EAttribute" name="mass" defaultValueLiteral="{}"/></eClassifiers>
</ecore:EPackage>"""

PLACE = st.sampled_from(FILES), st.integers(0, 2)
STEPS = st.one_of(
    st.tuples(st.just("name"), *PLACE, st.sampled_from(NAMES)),
    st.tuples(st.just("type"), *PLACE, st.sampled_from(TARGETS)),
    st.tuples(st.just("xmi:id"), *PLACE, st.sampled_from([*IDS, "horn"])),
    st.tuples(st.sampled_from(["mass", "add", "remove", "break", "default"]), *PLACE, st.sampled_from("12")),
)


def model(parts):
    tags = (" ".join(f'{key}="{value}"' for key, value in part.items() if value) for part in parts)
    inside = "\n".join(f'<parts xsi:type="t:Part" {tag}/>' for tag in tags)
    return f'<t:Part xmlns:t="t" xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="xsi">\n{inside}\n</t:Part>'


def started(root, models):
    bench = Bench(root)
    bench.write("eltor.toml", 'models = ["*.xmi"]\nmetamodels = ["t.ecore"]\n')
    bench.write("t.ecore", METAMODEL.format(1))
    for file, parts in models.items():
        bench.write(file, model(parts))
    workspace = bench.open()
    workspace.accept([("DR-1", f"{file}#{part['xmi:id']}") for file in models for part in models[file]])
    return bench, workspace


def two_parts_each():
    return {file: [{"xmi:id": IDS[at], "name": NAMES[at]} for at in (0, 1)] for file in FILES}


def everything(snapshot):
    Layout(snapshot, None)
    graph = snapshot.graph
    each = [(graph.label(at), snapshot.models.parts(at)) for at in range(len(graph.elements))]
    return graph.elements, graph.parents, graph.references, graph.linkable, each, verdicts(snapshot)


@settings(max_examples=60)
@given(st.sampled_from(TARGETS), st.lists(STEPS, min_size=3, max_size=8))
def test_after_any_edits_of_models_all_is_as_after_a_fresh_start(tmp_path_factory, first_target, steps):
    models = two_parts_each()
    models["b.xmi"][0]["type"] = first_target
    bench, workspace = started(tmp_path_factory.mktemp("models"), models)
    everything(workspace.snapshot)
    for action, file, at, value in steps:
        parts = models[file]
        if action == "add":
            parts.insert(at, {"xmi:id": IDS[2], "name": "Horn"})
        elif action == "remove":
            del parts[at : at + 1]
        elif action == "default":
            bench.write("t.ecore", METAMODEL.format(value))
        elif parts and action != "break":
            parts[at % len(parts)][action] = value
        bench.write(file, model(parts)[: -3 if action == "break" else None])
        assert everything(workspace.refresh()) == everything(bench.open().snapshot)


def test_a_change_reaches_links_into_the_files_that_refer_to_it_and_spares_the_rest(tmp_path):
    models = two_parts_each()
    models["b.xmi"][0]["type"] = "a.xmi#brake"
    _, workspace = started(tmp_path, models)
    before = {link.lower_name: link for link in workspace.snapshot.links}
    models["a.xmi"][1]["mass"] = "40"
    after = {link.lower_name: link for link in workspace.set_buffer("a.xmi", model(models["a.xmi"])).links}
    assert {name for name in after if after[name].status is Status.SUSPECT} == {"a.xmi#brake", "b.xmi#door"}
    assert {name for name in after if after[name] is before[name]} == {"c.xmi#door", "c.xmi#brake"}


def test_an_element_that_moved_to_another_file_is_followed_there(tmp_path):
    models = two_parts_each()
    models["a.xmi"][0] = moving = {"xmi:id": IDS[2], "name": "Horn"}
    bench, workspace = started(tmp_path, models)
    for file, part in (("a.xmi", {"xmi:id": "new"}), ("c.xmi", moving), ("b.xmi", moving)):
        bench.write(file, model([part, models[file][1]]))
        assert everything(workspace.refresh()) == everything(bench.open().snapshot)
