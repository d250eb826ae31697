import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.formats.sysml import READER, join_sysml, read_sysml
from tests.formats.sysml.samples import DESIGN, NEEDS, fingerprints, join


def links(*texts):
    model = join(*texts)
    assert not model.problems
    return {
        f"{link.lower.id}{'?' * (not link.lower.file)} {link.type} {link.upper.id}{'?' * (not link.upper.file)}"
        for link in model.stated_links
    }


def test_requirements():
    requirements = {one.id: one for one in join(NEEDS).requirements}
    assert list(requirements) == ["Needs::MassLimit", "R-1", "R-1.1", "R-2"]
    mass, leaf = requirements["R-1"], requirements["R-1.1"]
    assert (mass.name, mass.text) == ("doorMass", "The mass shall stay below the limit.")
    assert mass.attributes == (("limit", "40 [kg]"),)
    assert (leaf.parent, leaf.headings, leaf.id_span) == ("R-1", ("Needs",), (10, 21, 10, 28))


def test_a_status_retires_a_requirement():
    (found,) = join("requirement r { @Life { status = Kind::obsolete; } }").requirements
    assert found.retired == "obsolete"


def test_elements():
    graph = join(NEEDS, DESIGN).graph
    motor = graph.elements[graph.index_of["1.sysml#Design::Motor"]]
    assert (motor.kind, motor.name, motor.text) == ("part def", "Motor", "Moves a leaf.")
    usage = graph.index_of["1.sysml#Design::Door::motor"]
    assert graph.elements[graph.parents[usage]].id == "Design::Door"
    assert (usage, "type", graph.index_of[motor.uri]) in graph.references
    linkable = {graph.elements[index].id for index in graph.linkable}
    assert {"Design::Modes::(transition opened to shut)", "Design::Open::slide"} <= linkable
    assert not linkable & {"Design", "Design::Open::speed", "Needs::MassLimit::limit"}


def test_links_across_files():
    assert links(NEEDS, DESIGN) == {"Design::train::door satisfy R-1", "Design::Timing verifies R-2"}
    link = join(NEEDS, DESIGN).stated_links[0]
    assert (link.upper.file, link.lower.file, link.file) == ("0.sysml", "1.sysml", "1.sysml")
    assert DESIGN.split("\n")[link.span.line][link.span.column : link.span.end_column] == "doorMass"


@pytest.mark.parametrize(
    ("text", "upper"),
    [
        ("satisfy Needs::doorMass by p;", "R-1"),
        ("satisfy Needs::'R-2' by p;", "R-2"),
        ("import Needs::doorMass; satisfy doorMass.leafMass by p;", "R-1.1"),
        ("import Needs::**; assert satisfy leafMass by p;", "R-1.1"),
        ("alias m for Needs::doorMass; satisfy m by p;", "R-1"),
        ("package A { public import Needs::*; } import A::*; satisfy doorMass by p;", "R-1"),
        ("package A { private import Needs::*; } import A::*; satisfy doorMass by p;", "doorMass?"),
        ("import doorMass::*; import Needs::*; satisfy leafMass by p;", "R-1.1"),
        ("package A { import B::*; } package B { import A::*; } import A::*; satisfy x by p;", "x?"),
        ("import Needs::*; requirement <L> doorMass; satisfy doorMass by p;", "L"),
        ("requirement <G> group { require Needs::doorMass; } satisfy group.doorMass by p;", "R-1"),
        ("satisfy requirement : Needs::MassLimit by p;", "Needs::MassLimit"),
        ("import ISQ::*; satisfy 'REQ-7' by p;", "REQ-7?"),
        ("satisfy Requirements::lost by p;", "Requirements::lost?"),
    ],
)
def test_a_requirement_is_found_as_the_language_scopes_it(text, upper):
    assert links(NEEDS, f"package P {{ part p; {text} }}") == {f"P::p satisfy {upper}"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("part def A { part e; } part def B :> A; part b : B; satisfy r by b.e;", "A::e satisfy r"),
        ("part def A { part e; } part b : A { part :>> e; } satisfy r by b.e;", "b::e satisfy r"),
        ("action a { action go; } part p { perform a.go; } satisfy r by p.go;", "p::go satisfy r"),
        ("part p { satisfy r; }", "p satisfy r"),
        ("part p; satisfy r by p.typo;", "p::typo? satisfy r"),
        ("part p; not satisfy r by p;", ""),
        ("requirement def <D> Def; requirement u : Def; part p; satisfy u by p;", "p satisfy u, p satisfy D"),
        ("requirement def <D> Def; requirement <U> u : Def; part p; satisfy u by p;", "p satisfy U"),
        ("action f; part p; allocate f to p;", "p allocate f"),
        ("action f; part p; allocation a : A allocate (logical ::> f, physical ::> p);", "p allocate f"),
        ("part p; part q; #refinement dependency d from p, q to r;", "p refines r, q refines r"),
        ("part p; dependency p to r { @ModelingMetadata::Refinement; }", "p refines r"),
        ("part p; dependency p to r;", ""),
        ("#derivation connection { end #derive ::> s; end #original ::> r; }", "s derives r"),
        ("#derivation connect r to s;", "s derives r"),
        (
            "#derivation connection def D { end #derive b; end #original a; } "
            "connection : D { end b ::> s; end a ::> r; }",
            "s derives r",
        ),
        ("connect r to s;", ""),
        ("part p; satisfy Requirements::RequirementCheck by p; allocate r to ISQ::mass;", ""),
        ("import SpatialItems::*; part p : SpatialItem; satisfy r by p.originPoint;", ""),
    ],
)
def test_each_kind_of_link(text, expected):
    assert links(f"requirement r; requirement s; {text}") == set(filter(None, expected.split(", ")))


def test_the_nearer_of_two_packages_of_one_name_is_meant():
    need = "package N { requirement r; }"
    files = {"a/n.sysml": need, "b/n.sysml": need, "b/p.sysml": "part p { satisfy N::r; }"}
    assert [link.upper.file for link in join(**files).stated_links] == ["b/n.sysml"]


def test_a_repeated_short_name_is_a_finding_and_names_neither():
    model = join("package A { requirement <R> a; } package B { requirement <R> b; }")
    assert [one.id for one in model.requirements] == ["A::a", "B::b"]
    assert [problem.code for problem in model.problems] == ["duplicate-id"] * 2


def test_a_shall_outside_any_requirement_is_stray():
    text = "requirement r; comment about r /* It shall. */ part p { doc /* It shall stop. */ } // It shall."
    assert [(problem.code, problem.subject) for problem in join(text).problems] == [
        ("stray", "It shall stop.")
    ]


@pytest.mark.parametrize(
    ("whole", "half", "cause"),
    [
        ("port supply : ~Power;", "port supply : ~Po", "; or {"),
        ("torque = 12.5;", "torque = (12.5", "( is not closed"),
        ("torque = 12.5;", "'torque", "closing '"),
        ("12.5;\n    }", "12.5;", "{ is not closed"),
        ("part def Motor {", "part def Mo", "} closes nothing"),
    ],
)
def test_a_half_typed_element_costs_no_other(whole, half, cause):
    text = DESIGN.replace(whole, half)
    model = join(NEEDS, text)
    assert any(cause in problem.message and 3 <= problem.span.line <= 7 for problem in model.problems)
    assert {id for id in fingerprints(NEEDS, DESIGN) if "::Motor" not in id} <= set(fingerprints(NEEDS, text))
    assert len(model.stated_links) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("part a {" * 200, "nested"),
        ("<<<<<<< HEAD\npart a;", "merge conflict"),
        ("part a;\n/* x\npart b;", "comment is not closed"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_input_is_named(text, cause):
    assert cause in join(text).problems[0].message


@given(st.data())
def test_no_damage_raises_or_repeats_an_id(data):
    start, end = sorted(data.draw(st.integers(0, len(DESIGN))) for _ in range(2))
    text = DESIGN[:start] + data.draw(st.text("{}()<>'\"/*#;:.", max_size=3)) + DESIGN[end:]
    graph = join(NEEDS, text).graph
    assert len(graph.index_of) == len(graph.elements)
    assert "R-1" in fingerprints(NEEDS, text)


def test_the_cached_form_gives_the_same():
    model = read_sysml("a.sysml", (NEEDS + DESIGN + "part (").encode())
    loaded = READER.load("a.sysml", READER.dump(model))
    assert model.problems
    assert vars(loaded) == vars(model)


def test_the_samples_read_and_all_their_links_resolve(shared):
    folder = shared / "samples/sysml2"
    paths = sorted(folder.rglob("*.sysml"))
    model = join_sysml([read_sysml(path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths])
    assert len(paths) == 251
    assert not [problem for problem in model.problems if problem.code == "unreadable"]
    assert len(model.stated_links) == 57
    assert all(link.upper.file and link.lower.file for link in model.stated_links)
