"""A new format is a reader, and a new kind of link is a hop. Nothing else has to know."""

import json

import pytest

from eltor.core.artifact import Artifact, Part
from eltor.core.source import Span
from eltor.core.stated import Mention, StatedLink
from eltor.formats.reader import FileContents, Reader, join_files
from eltor.formats.registry import READERS
from eltor.lsp.state.layout import Layout
from eltor.workspace import coverage
from tests.links.bench import DOOR

WIRING = "relay 24V DR-2\nfuse 10A\n"


@pytest.fixture
def parsed(bench):
    """Reads lines of a name, a rating and perhaps a requirement. Gives the files that it had to parse."""
    parsed = []

    def load(file, data):
        artifacts, links = [], []
        for line, (name, rating, *tags) in enumerate(json.loads(data)):
            artifacts.append(
                Artifact(
                    file, name, "wire", name, span=Span(line, 0, line, 9), parts=(Part("rating", rating),)
                )
            )
            links += [StatedLink(Mention(tag), Mention(name, file), "realises", file) for tag in tags]
        return FileContents(artifacts, (), links), data

    def read(file, data):
        parsed.append(file)
        return load(file, json.dumps([line.split() for line in data.decode().splitlines()]).encode())

    def join(files):
        return join_files([contents for contents, _ in files])

    READERS.append(Reader("wiring", frozenset({".wires"}), read, join, True, lambda read: read[1], load))
    bench.write("cab.wires", WIRING)
    yield parsed
    READERS.pop()


def test_its_artifacts_are_linked_watched_repaired_and_reported(bench, parsed):
    bench.run("links", "accept", "DR-1", "cab.wires#fuse")
    bench.run("links", "adopt")
    assert "2 of 3 requirements traced" in bench.run("check").stderr
    assert parsed == ["cab.wires"]
    bench.commit()
    bench.edit("cab.wires", "10A", "16A")
    assert 'the wire changed (rating: "10A" is now "16A")' in bench.rows("check", expect=1)[0]["message"]
    assert [row["element"] for row in bench.rows("impact", "HEAD")] == ["cab.wires#fuse"]
    bench.write("cab.wires", WIRING.replace("fuse", "fuse2"))
    bench.run("links", "repair")
    assert bench.links() == {
        ("DR-1", "cab.wires#fuse2"): "suspect",
        ("DR-2", "cab.wires#relay"): "model-owned",
    }
    for arguments in (["report"], ["links", "export", "a.reqif"], ["links", "export", "a.xmi"]):
        bench.run(*arguments)
    assert "cab.wires#fuse2" in (bench.root / "trace-report.html").read_text()
    layout = Layout(bench.open().snapshot, None)
    assert layout.label(layout.artifact_at("cab.wires", 1, 0)) == "fuse2"


def test_an_edit_redoes_the_work_of_its_own_group_only(bench, parsed):
    workspace = bench.open()
    first = workspace.snapshot
    assert workspace.set_buffer("spec.md", "## DR-1\n\nIt shall open.").groups == first.groups
    edited = workspace.set_buffer("cab.wires", "relay 12V")
    assert edited.groups["elements"] is first.groups["elements"]
    assert edited.groups["wiring"] is not first.groups["wiring"]


def test_a_requirement_can_be_the_lower_end(bench):
    assert "no element is named DR-2" in bench.run("links", "accept", "DR-1", "DR-2", expect=2).stderr
    bench.write("eltor.toml", 'levels.a = {files = "spec.md", needs = "b"}\nlevels.b.files = "*.ecore"')
    bench.run("links", "accept", "DR-1", "DR-2", DOOR)
    workspace = bench.open()
    assert coverage(workspace.snapshot).traced == 1
    edited = workspace.set_buffer("spec.md", (bench.root / "spec.md").read_text().replace("5 km", "3 km"))
    assert [link.detail for link in edited.links] == ["", 'the lower requirement changed ("5" is now "3")']
    bench.edit("spec.md", "DR-2", "DR-7")
    bench.run("links", "repair")
    bench.run("report")
    assert bench.links() == {("DR-1", DOOR): "accepted", ("DR-1", "DR-7"): "accepted"}
