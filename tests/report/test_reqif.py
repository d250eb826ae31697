import re
import shutil
import zipfile
from functools import cache
from pathlib import Path

import pytest

from eltor.core.record import Origin
from eltor.workspace.deciding.reqif_rows import reqif_rows
from eltor.workspace.loading.reqif_files import object_identifier
from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH

reqif = pytest.importorskip("reqif")

SOURCE = """\
<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd" xmlns:h="http://www.w3.org/1999/xhtml">
<CORE-CONTENT><REQ-IF-CONTENT>
<DATATYPES><DATATYPE-DEFINITION-STRING IDENTIFIER="s"/><DATATYPE-DEFINITION-XHTML IDENTIFIER="x"/></DATATYPES>
<SPEC-TYPES>
<SPEC-OBJECT-TYPE IDENTIFIER="safety" LONG-NAME="Safety requirement"><SPEC-ATTRIBUTES>
<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="id" LONG-NAME="ReqIF.ForeignID">
<TYPE><DATATYPE-DEFINITION-STRING-REF>s</DATATYPE-DEFINITION-STRING-REF></TYPE></ATTRIBUTE-DEFINITION-STRING>
<ATTRIBUTE-DEFINITION-XHTML IDENTIFIER="text" LONG-NAME="ReqIF.Text">
<TYPE><DATATYPE-DEFINITION-XHTML-REF>x</DATATYPE-DEFINITION-XHTML-REF></TYPE></ATTRIBUTE-DEFINITION-XHTML>
</SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE>
<SPECIFICATION-TYPE IDENTIFIER="module"/><SPEC-RELATION-TYPE IDENTIFIER="sat" LONG-NAME="satisfies"/>
</SPEC-TYPES>
<SPEC-OBJECTS><SPEC-OBJECT IDENTIFIER="_guid">
<TYPE><SPEC-OBJECT-TYPE-REF>safety</SPEC-OBJECT-TYPE-REF></TYPE><VALUES>
<ATTRIBUTE-VALUE-STRING THE-VALUE="SF-1">
<DEFINITION><ATTRIBUTE-DEFINITION-STRING-REF>id</ATTRIBUTE-DEFINITION-STRING-REF></DEFINITION></ATTRIBUTE-VALUE-STRING>
<ATTRIBUTE-VALUE-XHTML><DEFINITION><ATTRIBUTE-DEFINITION-XHTML-REF>text</ATTRIBUTE-DEFINITION-XHTML-REF></DEFINITION>
<THE-VALUE><h:div><h:b>The gap</h:b> shall stay under 3 <h:i>m</h:i><h:sup>2</h:sup>.
<h:object data="gap.png" type="image/png">Gap</h:object></h:div></THE-VALUE></ATTRIBUTE-VALUE-XHTML>
</VALUES></SPEC-OBJECT></SPEC-OBJECTS>
<SPECIFICATIONS><SPECIFICATION IDENTIFIER="_module" LONG-NAME="Safety">
<TYPE><SPECIFICATION-TYPE-REF>module</SPECIFICATION-TYPE-REF></TYPE><CHILDREN>
<SPEC-HIERARCHY IDENTIFIER="_entry"><OBJECT><SPEC-OBJECT-REF>_guid</SPEC-OBJECT-REF></OBJECT></SPEC-HIERARCHY>
</CHILDREN></SPECIFICATION></SPECIFICATIONS>
</REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>
"""


@cache
def schema():
    import xmlschema

    return xmlschema.XMLSchema(next(Path(reqif.__file__).parent.rglob("reqif.xsd")), allow="local")


def exported(bench):
    """As the reqif package reads it, once it is valid by the schema."""
    from reqif.parser import ReqIFParser

    bench.run("links", "export", "../links.reqif")
    path = bench.root.parent / "links.reqif"
    schema().validate(path)
    return ReqIFParser.parse(str(path))


def ends(bundle):
    return [(link.source, link.target) for link in bundle.core_content.req_if_content.spec_relations]


def test_objects_and_relations_keep_their_identifiers_and_text_is_xhtml(bench):
    bench.edit("spec.md", "10 s.", "10 s & `<not>` later.")
    bench.open().accept([("DR-1", DOOR), ("DR-2", LOCKED), ("HV-1", PANTOGRAPH)], why="\x01<b>")
    before = ends(exported(bench))
    bench.edit("spec.md", "### DR-2 Locking\n\nEvery door shall stay locked above 5 km/h.", "")
    bundle = exported(bench)
    assert sorted(ends(bundle)) == sorted(before)
    values = [[bundle.get_spec_object_by_ref(end).attributes for end in pair] for pair in before]
    assert [(lower[0].value, upper[0].value) for lower, upper in values] == [
        (DOOR, "DR-1"),
        (LOCKED, "DR-2"),
        (PANTOGRAPH, "HV-1"),
    ]
    [text] = [value.value for value in values[2][1] if value.attribute_type.name == "XHTML"]
    assert "<xhtml:p>The pantograph shall rise within 10 s &amp; &lt;not&gt; later.</xhtml:p>" in text


def test_a_source_goes_back_with_its_identifiers_types_and_formatting(bench):
    bench.write("safety.reqif", SOURCE)
    bench.open().accept([("SF-1", DOOR)])
    bundle = exported(bench)
    assert [target for _, target in ends(bundle)] == ["_guid"]
    requirement = bundle.get_spec_object_by_ref("_guid")
    assert requirement.spec_object_type == "safety"
    assert "<xhtml:i>m</xhtml:i><xhtml:sup>2</xhtml:sup>" in requirement.attributes[1].value
    module = bundle.core_content.req_if_content.specifications[0]
    assert (module.identifier, module.children[0].identifier) == ("_module", "_entry")


def test_two_sources_share_their_types_and_no_object_is_taken_for_another(bench):
    bench.write("a.reqif", SOURCE)
    bench.write("b.reqif", SOURCE.replace("SF-1", "SF-2"))
    bench.open().accept([("SF-1", DOOR), ("SF-2", OPEN)])
    assert "b.reqif: objects whose identifier" in bench.run("links", "export", "--format", "reqif").stderr
    bundle = exported(bench)
    targets = [bundle.get_spec_object_by_ref(target) for _, target in ends(bundle)]
    assert [(t.attributes[0].value, t.spec_object_type) for t in targets] == [
        ("SF-1", "safety"),
        ("SF-2", "safety"),
    ]
    modules = bundle.core_content.req_if_content.specifications[:2]
    assert [module.children[0].spec_object for module in modules] == [t.identifier for t in targets]


@pytest.mark.parametrize("target", ["gap.png", "../gap.png"])
def test_an_archive_carries_the_pictures_inside_it(bench, target):
    bench.write("docs/safety.reqif", SOURCE.replace("gap.png", target))
    bench.write(f"docs/{target}", b"picture")
    assert ".reqifz" in bench.run("links", "export", "links.reqif").stderr
    bench.run("links", "export", "links.reqifz")
    with zipfile.ZipFile(bench.root / "links.reqifz") as archive:
        [path] = re.findall('data="(.*?)"', archive.read("links.reqif").decode())
        assert (archive.read(path), ".." in path) == (b"picture", False)
    assert len(bench.open().snapshot.requirements) == 4


@pytest.mark.parametrize("file", ["links.reqif", "links.reqifz"])
def test_an_export_imports_as_the_same_links(bench, file):
    def facts():
        names = ("requirement", "element", "status", "type", "why", "flags")
        return [[row[name] for name in names] for row in bench.rows("links", "list")]

    bench.write("safety.reqif", SOURCE)
    workspace = bench.open()
    workspace.accept([("SF-1", DOOR)], why="Hazard 7", type="refines")
    workspace.accept([("DR-1", OPEN)], Origin.BULK)
    workspace.accept([("DR-2", LOCKED)])
    bench.edit("spec.md", "5 km/h", "3 km/h")
    before, stored = facts(), bench.log.read_bytes()
    bench.run("links", "export", file)
    bench.run("links", "import", file)
    assert bench.log.read_bytes() == stored
    bench.log.unlink()
    bench.run("links", "import", file)
    assert facts() == before


@pytest.mark.parametrize("tags", [("SOURCE", "TARGET"), ("TARGET", "SOURCE")])
def test_a_relation_that_was_drawn_in_the_other_tool(bench, tags):
    bench.write("safety.reqif", SOURCE)
    bench.open().accept([("DR-1", DOOR)])
    [(door, _)] = ends(exported(bench))
    references = "".join(
        f"<{tag}><SPEC-OBJECT-REF>{end}</SPEC-OBJECT-REF></{tag}>"
        for tag, end in zip(tags, (door, "_guid"), strict=True)
    )
    type = "<TYPE><SPEC-RELATION-TYPE-REF>sat</SPEC-RELATION-TYPE-REF></TYPE>"
    relation = f'<SPEC-RELATION IDENTIFIER="_new">{references}{type}</SPEC-RELATION>'
    bench.edit("../links.reqif", "</SPEC-RELATIONS>", f"{relation}</SPEC-RELATIONS>")
    rows = reqif_rows(bench.root.parent / "links.reqif", bench.open().snapshot)
    assert [(cells["requirement"], cells["element"]) for _, cells in rows] == [("DR-1", DOOR), ("SF-1", DOOR)]


def test_the_real_samples_come_back_valid_and_read_the_same(shared, bench):
    samples = sorted((shared / "samples/requirements").glob("reqif*/*.reqif*"))
    (bench.root / "spec.md").unlink()
    for sample in (sample for sample in samples if sample.stat().st_size < 210_000):
        source = Path(shutil.copyfile(sample, bench.root / sample.name))
        before = bench.open().snapshot
        bench.run("links", "accept", before.name_of(0), DOOR)
        bundle = exported(bench)
        assert object_identifier(before.requirements[0]) in {target for _, target in ends(bundle)}, (
            sample.name
        )
        source.unlink()
        bench.log.unlink()
        text = (
            (bench.root.parent / "links.reqif")
            .read_text()
            .replace("<SOURCE-TOOL-ID>eltor", "<SOURCE-TOOL-ID>x")
        )
        copy = bench.write("back.reqif", text)
        back = {(object_identifier(r), r.wording) for r in bench.open().snapshot.requirements}
        assert {(object_identifier(r), r.wording) for r in before.requirements} <= back, sample.name
        copy.unlink()
