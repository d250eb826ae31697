import gc
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.formats import limits
from eltor.formats.models import build_graph, is_model
from eltor.formats.text import split_lines
from tests.formats.models import samples
from tests.formats.models.samples import INSTANCE, element, instance, linkable, load, read, zipped

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("file", "data", "line", "cause"),
    [
        ("m", "", 1, "empty"),
        ("m", INSTANCE[:-30], 4, "cut short"),
        ("m", instance("<car>\n</door>"), 4, "mismatched tag"),
        ("m", instance('<car name="A & B"/>'), 3, "column 15"),
        ("m", instance('<car\N{NO-BREAK SPACE}name="A"/>'), 3, r"'\xa0' cannot stand here"),
        ("m", instance("<<<<<<< HEAD\n<a/>\n=======\n<b/>\n>>>>>>> other"), 3, "merge conflict"),
        ("m", f'<!DOCTYPE a [\n<!ENTITY e0 "ha">{LAUGHS}]><a b="&e12;"/>', 2, "never expanded"),
        ("m", '<!DOCTYPE a [<!ENTITY x SYSTEM "secret.txt">]><a>&x;</a>', 1, "never expanded"),
        ("m", '<!DOCTYPE a SYSTEM "a.dtd">\n<a>&x;</a>', 2, "never expanded"),
        ("m", instance("<a>" * 100_000), 3, "nested more than 500"),
        ("m", instance("<xmi:Extension>" + "<a>" * 100_000), 3, "nested more than 500"),
        ("m", '<XMI xmi.version="1.1">' + "<a.b>" * 100_000, 1, "nested more than 500"),
        ("m", '<XMI xmi.version="1.0"/>', 1, "XMI 1.1 or later"),
        ("m", b'<?xml version="1.0" encoding="klingon"?><a b="\xe9"/>', 1, "klingon"),
        ("m.mdzip", b"PK\3\4 half", 1, "damaged"),
        ("m.mdzip", zipped({"readme.txt": "hello"}), 1, "no MagicDraw model"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_says_where_and_why_and_the_rest_works(file, data, line, cause):
    models = load({file: data, "good": INSTANCE})
    (problem,) = models.problems
    assert (problem.code, problem.file, problem.span.line + 1) == ("unreadable", file, line)
    assert cause in problem.message
    assert linkable(models) == ["Front", "Left door", "Service brake"]


def test_limits_on_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", 2000)
    large = instance(" " * 3000)
    problems = load({"m.xmi": large, "m.mdzip": zipped({"m.xml": large})}).problems
    assert ["limit" in problem.message for problem in problems] == [True, True]


def test_nesting_up_to_the_limit_is_read():
    depth = limits.MAX_NESTING - 1
    assert len(load(instance("<a>" * depth + "</a>" * depth)).graph.elements) == limits.MAX_NESTING


def test_a_document_type_is_ignored_and_never_opened(tmp_path):
    (tmp_path / "a.dtd").write_text('<!ATTLIST a name CDATA "from the DTD">')
    models = load(f'<!DOCTYPE a SYSTEM "{(tmp_path / "a.dtd").as_uri()}"><a/>')
    assert element(models, "/").name == ""


@pytest.mark.parametrize(
    ("declared", "actual", "name"),
    [
        ("UTF-8", "utf-8-sig", "Tür"),
        ("UTF-8", "utf-16", "Tür"),
        ("UTF-16", "utf-16-be", "Tür"),
        ("UTF-16", "utf-8", "Tür"),
        ("UTF-32", "utf-32", "Tür"),
        ("UTF-8", "cp1252", "Tür"),
        ("windows-1252", "utf-8", "Tür"),
        ("ISO-8859-1", "cp1252", "“Tür”"),
        ("windows-1251", "cp1251", "Дверь"),
        ("Shift_JIS", "cp932", "ドア①"),
        ("GB2312", "gbk", "车门"),
    ],
)
def test_encodings(declared, actual, name):
    text = instance(f'<car name="{name}"/><car name="next"/>')
    saved = text.replace("UTF-8", declared).encode(actual)
    assert load({"m": saved}).graph.elements == load(text).graph.elements
    assert linkable(load({"m": saved})) == [name, "next"]


def test_blank_lines_before_the_declaration():
    assert element(load("\n\n" + INSTANCE), "//@car").span.line == 4


SPACE = st.sampled_from([" ", "\t", "\n", "\r\n", "\r", "\n  "])
VALUE = st.lists(st.sampled_from(["a", ">", "é", "😀", "\u2028", "\n", "&quot;", "&#10;"]), max_size=4).map(
    "".join
)
TAG = st.builds("<car{0}name={1}{2}{1}{3}/>".format, SPACE, st.sampled_from("'\""), VALUE, SPACE)


@given(st.lists(st.tuples(TAG, st.one_of(SPACE, st.sampled_from(["", "<!-- <é> -->"])))), st.booleans())
def test_a_span_is_exactly_the_start_tag(pieces, with_mark):
    text = "<a>" + "".join(tag + gap for tag, gap in pieces) + "</a>"
    lines = split_lines(text)
    elements = load({"m": text.encode("utf-8-sig" if with_mark else "utf-8")}).graph.elements
    for each, tag in zip(elements, ["<a>", *(tag for tag, _ in pieces)], strict=True):
        covered = lines[each.span.line : each.span.end_line + 1]
        covered[-1] = covered[-1][: each.span.end_column]
        covered[0] = covered[0][each.span.column :]
        assert covered == split_lines(tag)


def test_loading_leaves_the_cycle_collector_on():
    load({"good": INSTANCE, "bad": "<"})
    assert gc.isenabled()


# Whole values, names and tags are swapped too: most damage to bytes would not get past the XML parser.
PARTS = [rb'(?<==")[^"]*', rb'[\w:.]+(?==")', rb"<[\w:.]+[^<>]*/>", rb"(?<=<)[\w:.]+(?=[^<>]*/>)", rb"(?s)."]
ODD = [
    b"",
    b" ",
    b"#",
    b"/",
    b"//@",
    b"#//",
    b"%",
    b"href",
    b"xmi:idref",
    b"xmi:XMI",
    b"details",
    b"id",
    b"\xff",
]


def mutated(data, donors, choose):
    for _ in range(choose.randint(1, 4)):
        pattern = choose.choice(PARTS)
        if places := list(re.finditer(pattern, data)):
            place = choose.choice(places)
            others = choose.choice([ODD, donors[pattern], [other[0] for other in places]])
            data = data[: place.start()] + choose.choice(others) + data[place.end() :]
    return data


@pytest.mark.parametrize("file", [*samples.EVERY_DIALECT, "m.mdzip"])
def test_mutated_files_raise_nothing_and_give_a_sound_graph(file):
    originals = {name: text.encode() for name, text in samples.EVERY_DIALECT.items()}
    donors = {pattern: re.findall(pattern, b"".join(originals.values())) for pattern in PARTS}
    originals["m.mdzip"] = zipped({"m.xml": samples.MAGICDRAW})
    others = read({name: originals[name] for name in ("train.ecore", "train.xmi") if name != file})
    choose = random.Random(file)
    for _ in range(300):
        data = mutated(originals[file], donors, choose)
        is_model("m.xml", data)
        models = build_graph([*others, *read({file: data})], kinds=choose.choice([None, ["Class", "car"]]))
        graph = models.graph
        assert [models.find(each.uri) for each in graph.elements] == list(range(len(graph.elements)))
        assert all(parent < child for child, parent in enumerate(graph.parents))
        assert all(0 <= end < len(graph.elements) for found in graph.references for end in found[::2])
        for index in range(sum(len(other.ids) for other in others), len(graph.elements)):
            names = [part.name for part in models.parts(index)]
            assert len(set(names)) == len(names)
