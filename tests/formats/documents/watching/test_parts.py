"""Where each kind of content lands, and which changes other than to a word are noticed."""

import hashlib

import pytest

from eltor.formats.documents import read_document
from tests.formats.documents.test_reqif import archive, reqif

LOCK = "The door shall lock."


def first(file, source, **siblings):
    data = source.encode() if isinstance(source, str) else source
    files = {name.replace("_", "/") + ".png": content for name, content in siblings.items()}
    return read_document(file, data, read_sibling=files.get).requirements[0]


def parts(requirement):
    return {part.name: part.text for part in requirement.parts}


def test_each_attribute_is_a_part_under_its_own_name():
    fields = "ASIL: D\nOwner: Doors team\nStatus: approved\nAuthor: Kim Lee\nDate: 1 May 2024\n\nRationale:\n\nSafety."
    requirement = first("a.md", f"## R-1\n\n{LOCK}\n\n{fields}\n\n### 2.1 Timing\n\nWithin 3 s.\n")
    assert requirement.text == LOCK
    assert parts(requirement) == {
        "ASIL": "D",
        "Owner": "Doors team",
        "Rationale": "Safety.",
        "other text": "Timing\nWithin 3 s.",
    }
    assert [name for name, _ in requirement.attributes] == [
        "ASIL",
        "Owner",
        "Status",
        "Author",
        "Date",
        "Rationale",
    ]


@pytest.mark.parametrize(
    ("name", "value", "is_watched", "retires"),
    [
        ("Status", "In Review", False, False),
        ("Status", "Waived for the prototype", True, False),
        ("Status", "Obsolete", True, True),
        ("STATUS", "Superseded by R-2", True, True),
        ("Supplier status", "rejected", True, False),
        ("State", "closed", True, False),
        ("State", "deleted", True, True),
        ("Last modified", "2024-05-01T10:00:00Z", False, False),
        ("Date", "4 bytes", True, False),
        ("Due date", "2024-05-01", True, False),
        ("Created by", "Kim Lee <kim@example.org>", False, False),
        ("Author", "16 bytes", True, False),
        ("Author", "Kim and only in winter", True, False),
        ("Revision", "the limit is 3 s", True, False),
        ("Version", "2", True, False),
    ],
)
def test_bookkeeping_and_retiring(name, value, is_watched, retires):
    requirement = first("a.csv", f"ID;Text;{name}\nR-1;{LOCK};{value}\n")
    assert requirement.attributes == ((name, value),)
    assert (parts(requirement), requirement.retired) == ({name: value} if is_watched else {}, value * retires)


@pytest.mark.parametrize(
    "source", ["## R-1\n\nStatus: Deleted\n", "R-1: Deleted\n", "## R-1\n\n### Status\n\nDeleted\n"]
)
def test_a_placeholder_is_retired(source):
    assert first("srs.md", f"{source}\n## R-2\n\n{LOCK}\n").retired == "Deleted"


def test_a_status_belongs_to_one_requirement(read):
    source = f"## R-1\n\n{LOCK}\n\nR-1.1: {LOCK}\n\nStatus: obsolete\n\n## R-2\n\n- R-2.1: {LOCK}\n\nStatus: obsolete\n"
    assert [r.id for r in read("a.md", source).requirements if r.retired] == ["R-1.1", "R-2"]


@pytest.mark.parametrize(
    "below",
    [
        "## Brakes\n\nThey are blue.",
        f"### Rear\n\nThey are blue.\n\nR-2: {LOCK}",
        "### Change history\n\nFirst issue.",
        "[^1]: Another's footnote.",
        "<!-- ask -->",
    ],
)
def test_where_an_extent_ends(below):
    assert first("a.md", f"# Train\n\n## Doors\n\nR-1: {LOCK}\n\n{below}\n").parts == ()


def test_a_need_ends_with_its_directive():
    source = f"Doors\n=====\n\n.. req:: A\n   :id: R_1\n\n   {LOCK}\n\nProse.\n\nRear\n----\n\nMore.\n"
    assert parts(first("a.rst", source)) == {"type": "req"}


@pytest.mark.parametrize("stem", ["Above 3 km/h the door shall:", "## Above 3 km/h the door shall"])
def test_an_introduction_belongs_to_each_item(read, stem):
    document = read("srs.md", f"# Doors\n\n{stem}\n\n- R-1: lock\n- R-2: stay shut\n")
    assert [parts(r) for r in document.requirements] == [{"introduction": stem.strip("# ")}] * 2
    assert document.problems == ()


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("docs/a.md", f"R-1: {LOCK}\n\n![Timing](img/a.png)"),
        ("docs/a.md", f'R-1: {LOCK} <img src="../docs/img/%61.png?raw=1">'),
        ("docs/a.md", f"R-1: {LOCK} ![Timing][t]\n\n# End\n\n[t]: img/a.png"),
        ("docs/a.md", f"| ID | Text | Sketch |\n|-|-|-|\n| R-1 | {LOCK} | ![](img/a.png) |"),
        ("docs/x/a.rst", f".. req:: A\n   :id: R_1\n\n   {LOCK}\n\n   .. figure:: /img/a.*\n"),
        ("docs/a.rst", f".. req:: A\n   :id: R_1\n\n   {LOCK}\n\n   .. literalinclude:: img/a.png\n"),
        ("docs/a.sdoc", f"[REQUIREMENT]\nUID: R-1\nSTATEMENT: >>>\n{LOCK}\n\n.. image:: img/a.png\n<<<\n"),
        ("docs/a.reqif", reqif({"_a": {"Text": f'<x:p>{LOCK}<x:object data="img/a.png"/></x:p>'}})),
    ],
)
def test_a_linked_file_counts_by_its_content(file, source):
    old, same, new = (first(file, source, docs_img_a=content).parts for content in (b"1\n", b"1\r\n", b"2\n"))
    assert old == same != new
    assert first(file, source).parts != old


def test_a_picture_may_be_renamed_or_left_in_git_lfs():
    old = first("a.md", f"R-1: {LOCK} ![](a.png)", a=b"\0\r\n")
    oid = hashlib.sha256(b"\0\r\n").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\n"
    assert first("a.md", f"R-1: {LOCK} ![](b.png)", b=pointer.encode()).parts == old.parts


@pytest.mark.parametrize(
    "target", ["https://example.org/a.png", "//host/a.png", r"%5C%5Chost%5Ca.png", "C:/a.png"]
)
def test_no_address_is_opened(target):
    asked = []
    document = read_document("a.md", f"R-1: {LOCK} ![]({target})".encode(), read_sibling=asked.append)
    assert (asked, target in document.requirements[0].parts[0].text) == ([], True)


def test_a_picture_inside_an_archive_and_in_the_next_object():
    objects = {"_a": {"ID": "R-1", "Text": LOCK}, "_b": {"ID": "R-2", "Text": '<x:object data="a%20b.png"/>'}}
    source = reqif(objects, {"Doors": {"_a": {}, "_b": {}}})
    old, new = (first("a.reqifz", archive({"in/a.reqif": source, "in/a b.png": data})) for data in ("1", "2"))
    assert parts(old) == parts(new) == {"figures": "picture"}
    assert old.parts != new.parts


@pytest.mark.parametrize(
    ("file", "source", "text"),
    [
        ("a.md", "10<sup>-6</sup> H<sub>2</sub>O V<sub>max</sub> 1<sup>st</sup>", "10⁻⁶ H₂O V_{max} 1st"),
        ("a.md", "x<a and y>3 in <s> seconds", "x<a and y>3 in <s> seconds"),
        ("a.md", '<span style="text-decoration: line-through">not</span> <span>lock</span>', "lock"),
        ("a.rst", r"10\ :sup:`6` :strike:`not` cycles", "10⁶  cycles"),
    ],
)
def test_signs(file, source, text):
    assert first(file, f"R-1: It shall {source}").text == f"It shall {text}"


@pytest.mark.parametrize(
    ("old", "new"),
    [("- a\n  - b\n- c", "- a\n  - b\n  - c"), ("```\nif a:\n  b\nc\n```", "```\nif a:\n  b\n  c\n```")],
)
def test_nesting_counts_and_its_width_does_not(old, new):
    old, wide, new = (
        first("a.md", f"## R-1\n\n{LOCK}\n\n{body}\n") for body in (old, old.replace("  ", "    "), new)
    )
    assert old.text == new.text
    assert old.parts == wide.parts != new.parts


def test_the_cells_of_a_table_in_reqif_are_kept_apart():
    table = "<x:table><x:tr><x:td>1</x:td><x:td></x:td><x:td>10<x:sup>2</x:sup></x:td></x:tr></x:table>"
    requirement = first("a.reqif", reqif({"_a": {"Text": f"<x:div>{LOCK}{table}</x:div>"}}))
    assert (requirement.text, parts(requirement)) == (f"{LOCK}\n1 10²", {"tables": "| 1 |  | 10² |"})


def test_front_matter_and_needextend_are_attributes():
    source = f"---\nid: R-1\nasil: D\ntags:\n  - rear\n  - door\n---\n# Locking\n\n{LOCK}\n"
    assert parts(first("a.md", source)) == {"asil": "D", "tags": "door, rear"}
    source = f".. req:: A\n   :id: R_1\n\n   {LOCK}\n\n.. needextend:: R_1\n   :asil: D\n"
    assert parts(first("a.rst", source))["asil"] == "asil: D"


def test_no_part_takes_the_name_of_the_wording():
    assert parts(first("a.csv", f"ID,Text,Statement\nR-1,{LOCK},agreed\n")) == {"other Statement": "agreed"}


def test_rows_without_an_id_go_on_with_the_requirement():
    source = "ID;Text;Max\nR-1;The door shall lock:;\n;in the depot;\n;on the line;3\n"
    assert parts(first("a.csv", source)) == {"Max": "row 3: 3", "other text": "in the depot\non the line"}


@pytest.mark.parametrize(
    ("line", "is_watched"), [("24 V supply only", True), ("NOT IN DEPOT", True), ("2 Steps", False)]
)
def test_a_line_of_plain_text_that_only_looks_like_a_heading(line, is_watched):
    source = f"1 Doors\n\nR-1 {LOCK}\n\n{line}\n\nFor 3 s.\n\nR-2 {LOCK}\n"
    assert parts(first("a.txt", source)) == ({"other text": f"{line}\nFor 3 s."} if is_watched else {})


def test_the_asterisks_of_a_product_are_watched():
    assert parts(first("a.md", "R-1: It shall wait 2*3*4 s.")) == {"formulas": "2*3*4"}


@pytest.mark.parametrize(
    ("heading", "watched"), [("7 Deleted requirements", "Deleted requirements"), ("Rejected calls", None)]
)
def test_a_heading_that_withdraws_is_watched(heading, watched):
    assert parts(first("a.md", f"## {heading}\n\n### R-1\n\n{LOCK}\n")).get("under the heading") == watched
