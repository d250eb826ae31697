import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.models.samples import (
    INSTANCE,
    MANY,
    METAMODEL,
    XMI,
    attribute,
    eclass,
    ecore,
    element,
    fragments,
    instance,
    load,
    reference,
    references,
)


def test_ecore_names_count_namesakes_in_emfs_order_and_escape():
    members = attribute("open") + '<eOperations name="open"/><eOperations name="open"/><eOperations/>'
    note = '<eAnnotations source="http://x/y"><details key="a"/></eAnnotations>'
    assert fragments(load(ecore(eclass("Door", members) + eclass("A/B c", note)))) == [
        "/",
        "//Door",
        "//Door/open.2",
        "//Door/open",
        "//Door/open.1",
        "//Door/%",
        "//A%2FB%20c",
        "//A%2FB%20c/%http:%2F%2Fx%2Fy%",
        "//A%2FB%20c/%http:%2F%2Fx%2Fy%/@details.0",
    ]


def test_a_name_survives_a_second_root():
    def file(*names):
        roots = "".join(f'<ecore:EPackage name="{name}">{eclass("Door")}</ecore:EPackage>' for name in names)
        return f'<xmi:XMI {XMI} xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore">{roots}</xmi:XMI>'

    assert fragments(load(file("a"))) == ["/", "//Door"]
    assert fragments(load(file("a", "b"))) == ["/0", "/0/Door", "/1", "/1/Door"]
    assert load(file("a", "b")).find("m#//Door") == load(file("a")).find("m#/0/Door") == 1


def test_the_metamodel_gives_multiplicities_ids_and_types():
    models = load(INSTANCE, METAMODEL)
    assert fragments(models) == ["/", "//@car.0", "D1", "//@brakes"]
    assert [each.kind for each in models.graph.elements] == ["Train", "Car", "Door", "Brake"]
    assert models.written_types == ["Train", "", "", ""]


def test_names_and_values_hold_when_the_metamodel_comes_or_goes():
    informed, guessed = load(INSTANCE, METAMODEL), load(INSTANCE)
    assert fragments(informed) != fragments(guessed)
    for index, (one, other) in enumerate(zip(informed.graph.elements, guessed.graph.elements, strict=True)):
        assert informed.find(other.uri) == guessed.find(one.uri) == index
        assert one._replace(id="", kind="") == other._replace(id="", kind="")


def test_without_a_metamodel_references_and_plurals_tell_the_multiplicity():
    body = '<car to="//@car.0 //@bogies"/><bogies n="1"/><doors n="1"/><cab n="1"/><parts><a/><a/></parts>'
    assert fragments(load(instance(body)))[1:6] == [
        "//@car.0",
        "//@bogies",
        "//@doors.0",
        "//@cab",
        "//@parts",
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<cars id="front" next="rear"/><cars id="rear"/>', ["front", "rear"]),
        ('<cars id="front" next="//@cars.1"/><cars id="rear"/>', ["//@cars.0", "//@cars.1"]),
        ('<cars id="1"/><cars id="2"/>', ["//@cars.0", "//@cars.1"]),
        ('<cars id="same"/><cars id="same"/>', ["//@cars.0", "//@cars.1"]),
    ],
)
def test_an_id_attribute_names_elements_only_where_it_behaves_like_an_id(body, expected):
    assert fragments(load(instance(body)))[1:] == expected


def test_keys_name_elements_and_resolve_without_the_metamodel():
    metamodel = ecore(
        eclass("Train", reference("cars", "#//Car", f'{MANY} eKeys="#//Car/name"'))
        + eclass("Car", attribute("name"))
    )
    model = instance("""<cars name="A"/><cars name="B 2" next="//@cars[name='A']"/>""")
    assert fragments(load(model, metamodel))[1:] == ["//@cars[name='A']", "//@cars[name='B%202']"]
    assert element(load(model), "//@cars[name='B%202']").name == "B 2"
    assert references(load(model)) == {("B 2", "next", "A")}


def test_a_repeated_id_is_reported_at_both_places_and_names_stay_unique():
    models = load(instance('<cars xmi:id="c" name="A"/>\n<cars xmi:id="c" name="B"/>'))
    assert fragments(models) == ["/", "c", "//@cars.1"]
    assert [(problem.code, problem.span.line) for problem in models.problems] == [
        ("duplicate-id", 2),
        ("duplicate-id", 3),
    ]


@pytest.mark.parametrize(
    "uri", ["m#//@car.1", "m#//@wheel", "m#/1", "m#D2", "m#", "m", "other#D1", "m#//@car.x"]
)
def test_a_name_of_nothing_finds_nothing(uri):
    assert load(INSTANCE).find(uri) is None


def test_a_file_name_may_hold_a_hash():
    assert load({"c#/m.xmi": INSTANCE}).find("c#/m.xmi#//@car.0") == 1


def _tag(parts):
    role, own_id, name, children = parts
    return f"""<{role} {own_id and f'xmi:id="{own_id}"'} name="{name}">{"".join(children)}</{role}>"""


TREES = st.recursive(
    st.just(""),
    lambda children: st.tuples(
        st.sampled_from(["car", "brakes", "door", "eClassifiers", "eOperations"]),
        st.sampled_from(["", "", "a", "b", "//@car.1"]),
        st.sampled_from(["x", "x.1", "@car", ""]),
        st.lists(children, max_size=4),
    ).map(_tag),
)


@given(st.lists(TREES, max_size=4), st.sampled_from([instance, ecore]), st.sampled_from([None, METAMODEL]))
def test_every_name_leads_back_to_its_element(trees, wrap, metamodel):
    models = load(wrap("".join(trees)), metamodel)
    elements = models.graph.elements
    assert [models.find(each.uri) for each in elements] == list(range(len(elements)))
