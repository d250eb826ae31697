import io
import re
import zipfile

import pytest

LOCK = "The door shall lock."


def value(name, text):
    definition = (
        f"<DEFINITION><ATTRIBUTE-DEFINITION-STRING-REF>def-{name}</ATTRIBUTE-DEFINITION-STRING-REF>"
        f"</DEFINITION>"
    )
    if text.startswith("<"):
        return f"<ATTRIBUTE-VALUE-XHTML>{definition}<THE-VALUE>{text}</THE-VALUE></ATTRIBUTE-VALUE-XHTML>"
    return f'<ATTRIBUTE-VALUE-STRING THE-VALUE="{text}">{definition}</ATTRIBUTE-VALUE-STRING>'


def values(attributes):
    return f"<VALUES>{''.join(value(name, text) for name, text in attributes.items())}</VALUES>"


def hierarchy(tree):
    nodes = (
        f"<SPEC-HIERARCHY><OBJECT><SPEC-OBJECT-REF>{name}</SPEC-OBJECT-REF>"
        f"</OBJECT>{hierarchy(below)}</SPEC-HIERARCHY>"
        for name, below in tree.items()
    )
    return f"<CHILDREN>{''.join(nodes)}</CHILDREN>"


def reqif(objects, modules=None, prefix=None):
    """One object on each line, from the third."""
    names = {"ReqIF.Prefix", *(name for attributes in objects.values() for name in attributes)}
    types = "".join(
        f'<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="def-{name}" LONG-NAME="{name}"/>' for name in sorted(names)
    )
    lines = "\n".join(
        f'<SPEC-OBJECT IDENTIFIER="{name}">{values(found)}</SPEC-OBJECT>' for name, found in objects.items()
    )
    specifications = "".join(
        f'<SPECIFICATION LONG-NAME="{name}">{values({"ReqIF.Prefix": prefix} if prefix else {})}'
        f"{hierarchy(tree)}</SPECIFICATION>"
        for name, tree in (modules or {}).items()
    )
    return (
        '<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd" xmlns:x="http://www.w3.org/1999/xhtml">\n'
        ""
        f"<CORE-CONTENT><REQ-IF-CONTENT><SPEC-TYPES>{types}</SPEC-TYPES>"
        f"<SPEC-OBJECTS>\n{lines}\n</SPEC-OBJECTS>"
        f"<SPECIFICATIONS>{specifications}</SPECIFICATIONS></REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>"
    )


def archive(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as opened:
        for name, content in members.items():
            opened.writestr(name, content)
    return data.getvalue()


def test_hierarchy_headings_and_the_id_that_people_use(read):
    source = reqif(
        {
            "_c": {"ReqIF.ForeignID": "3", "ReqIF.Text": "It shall stay so."},
            "_a": {"ReqIF.ForeignID": "1", "ReqIF.ChapterName": "Doors"},
            "_b": {"ReqIF.ForeignID": "2", "ReqIF.Name": "Locking", "ReqIF.Text": LOCK},
            "_d": {"ReqIF.ForeignID": "4", "ReqIF.Text": LOCK, "ReqIF.ForeignDeleted": "true"},
            "_e": {"ReqIF.ForeignID": "5", "ReqIF.Text": "Doors are red.", "Object Type": "Information"},
            "_f": {"ReqIF.Text": "It shall be in no module."},
        },
        {"Train": {"_a": {"_b": {"_c": {}}, "_d": {}, "_e": {}}}},
        prefix="DR-",
    )
    document = read("a.reqif", source)
    assert [(r.id, r.name, r.headings, r.parent, r.span.line) for r in document.requirements] == [
        ("DR-2", "Locking", ("Train", "Doors"), None, 4),
        ("DR-3", "", ("Train", "Doors"), "DR-2", 2),
        ("_f", "", (), None, 7),
    ]
    assert document.prose == "Doors are red."


def test_xhtml(statements):
    xhtml = (
        "<x:div>The <x:b>d</x:b>oor shall\n <x:del>open</x:del>lock &amp; hold:<x:ul><x:li>fast</x:li></x:ul>"
        '<x:object data="a.ole">OLE</x:object><x:table><x:tr>'
        "<x:td>a</x:td><x:td>b</x:td></x:tr></x:table></x:div>"
    )
    assert statements("a.reqif", reqif({"_a": {"ID": "R-1", "ReqIF.Text": xhtml}})) == [
        ("R-1", "The door shall lock & hold:\nfast\na b")
    ]


def test_positions_count_characters(read):
    source = reqif({"_a": {"ReqIF.Text": "Tür 🚪", "ID": "R-1"}})
    line, column, _, end = read("a.reqif", source).requirements[0].id_span
    assert source.split("\n")[line][column:end] == "R-1"


def test_modules_that_number_alike(statements):
    objects = {
        name: {"ReqIF.ForeignID": id, "ReqIF.Text": LOCK}
        for name, id in (("_a", "1"), ("_b", "1"), ("_c", "2"))
    }
    source = reqif(objects, {"Doors": {"_a": {}}, "Steps": {"_b": {}, "_c": {}}})
    assert [id for id, _ in statements("a.reqif", source)] == ["Doors/1", "Steps/1", "2"]


def test_attributes_with_other_names(statements):
    source = reqif({"_a": {"Marke": "a/1", "Pfad": "a b c d e f g h i j k l m n o p", "Wortlaut": LOCK}})
    assert statements("a.reqif", source) == [("_a", LOCK)]
    assert statements("a.reqif", source, id_column="Marke", text_column="Pfad")[0] == (
        "a/1",
        "a b c d e f g h i j k l m n o p",
    )


def test_archive(read):
    members = {f"in/{id}.reqif": reqif({f"_{id}": {"ID": id, "Text": LOCK}}) for id in ("R-1", "R-2")}
    document = read("a.reqifz", archive({**members, "__MACOSX/._a.reqif": "junk", "a.png": "junk"}))
    assert [(r.id, r.span.line) for r in document.requirements] == [("R-1", 0), ("R-2", 1)]
    assert not document.is_text


def test_a_damaged_member_is_named(read):
    assert (
        "b.reqif, line 2" in read("a.reqifz", archive({"b.reqif": "<REQ-IF>\n<a></b>"})).problems[0].message
    )


@pytest.mark.parametrize(
    ("source", "cause", "line"),
    [
        ("<REQ-IF>\n<CORE-CONTENT>\n<SPEC", "cut short", 2),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]>\n<REQ-IF>&e;</REQ-IF>', "entity", 0),
        ("<REQ-IF>" + "<a>" * 600, "nested", 0),
        ("<html/>", "REQ-IF", 0),
    ],
)
def test_refusals(read, source, cause, line):
    (problem,) = read("a.reqif", source).problems
    assert cause in problem.message
    assert problem.span.line == line


def test_a_default_value_stands_in(statements):
    source = reqif({"_a": {"documentKey": "R-1"}}).replace(
        "</SPEC-TYPES>",
        '<SPEC-OBJECT-TYPE IDENTIFIER="t"><SPEC-ATTRIBUTES>'
        '<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="d" LONG-NAME="Text">'
        f"<DEFAULT-VALUE>{value('d', LOCK)}</DEFAULT-VALUE></ATTRIBUTE-DEFINITION-STRING>"
        "</SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE></SPEC-TYPES>",
    )
    typed = source.replace(
        "</SPEC-OBJECT>", "<TYPE><SPEC-OBJECT-TYPE-REF>t</SPEC-OBJECT-TYPE-REF></TYPE></SPEC-OBJECT>"
    )
    assert statements("a.reqif", typed) == [("R-1", LOCK)]


def test_a_value_that_names_its_definition_in_an_attribute(statements):
    source = re.sub(
        r"><DEFINITION>.*?>(def-\w+)<.*?</DEFINITION>",
        r' ATTRIBUTE-DEFINITION="\1">',
        reqif({"_a": {"Text": LOCK}}),
    )
    assert statements("a.reqif", source) == [("_a", LOCK)]


def test_folders_and_descriptions_are_no_requirements(read):
    objects = {
        "_a": {"Name": "Doors"},
        "_b": {"Text": "Authors should be brief.", "Type": "Descriptive Text"},
        "_c": {"Text": LOCK, "Type": "Requirement"},
    }
    document = read("a.reqif", reqif(objects, {"Train": {"_a": {"_b": {}, "_c": {}}}}))
    assert [(r.id, r.headings) for r in document.requirements] == [("_c", ("Train", "Doors"))]
