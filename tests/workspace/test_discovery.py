import os

import pytest

from eltor.workspace import Workspace
from tests.links.bench import DOCUMENT, DOOR, ECORE, instance


def test_ignored_hidden_and_foreign_files_are_left_out(bench):
    bench.write(".gitignore", "build/\n*.gen.md\n[\n\\\n")
    bench.write("docs/.gitignore", "!kept.gen.md\n/draft.md\n")
    bench.write("eltor.toml", 'exclude = ["archive/"]\nissues = ["tracker/*"]')
    bench.write("tracker/export.csv", "ID,Description\nTR-1,The door shall not stick.\n")
    bench.write("env/pyvenv.cfg", "")
    left_out = (
        "build/a.md a.gen.md docs/draft.md .hidden/a.md node_modules/a.md env/a.md archive/a.md ~$a.docx"
    )
    for file in (*left_out.split(), "docs/kept.gen.md", "docs/deep/draft.md"):
        bench.write(file, DOCUMENT)
    bench.write("unit.machine", instance())
    sources = bench.open().snapshot.sources
    assert sources.documents == ["docs/deep/draft.md", "docs/kept.gen.md", "spec.md"]
    assert sources.models == ["train.ecore", "unit.machine"]


def test_settings_choose_the_files_and_other_ecore_files_serve_as_metamodels(bench):
    bench.write("../common/more.md", DOCUMENT)
    bench.write("docs/a [1].md", DOCUMENT)
    bench.write("docs/picture.png", b"\x89PNG")
    bench.write("m.xmi", instance())
    bench.write("eltor.toml", 'requirements = ["./docs", "../common/*.md"]\nmodels = ["*.xmi"]')
    snapshot = bench.open().snapshot
    assert snapshot.sources.documents == ["../common/more.md", "docs/a [1].md"]
    assert (snapshot.sources.models, snapshot.sources.metamodels) == (["m.xmi"], ["train.ecore"])
    assert not snapshot.problems


@pytest.mark.parametrize("value", ['["spec.md", "sepc.md"]', '["doc/*.md"]', '["*.md", "safty/*.md"]'])
def test_a_setting_that_finds_nothing_fails_the_check(bench, value):
    bench.write("eltor.toml", f"\nrequirements = {value}")
    [finding] = bench.rows("check", expect=1)
    assert (finding["file"], finding["line"]) == ("eltor.toml", "2")
    assert "matches no file" in finding["message"]


def test_a_misspelt_kind_is_pointed_out(bench):
    bench.write("eltor.toml", 'kinds = ["Eclass", "EEnum", "EAttribute"]')
    assert bench.run("list", "elements").stderr.splitlines() == [
        'eltor.toml: no element has the kind "Eclass"; the nearest is "EClass"'
    ]


def test_exports_and_listings_are_not_read_back(bench):
    bench.run("links", "accept", "DR-1", DOOR)
    before = bench.open().snapshot
    for suffix in ("csv", "json", "xlsx", "xmi", "reqif"):
        bench.run("links", "export", f"links.{suffix}")
    bench.run("report")
    bench.write("listing.csv", bench.run("list", "requirements", "--format", "csv").stdout)
    after = bench.open().snapshot
    assert (after.requirements, after.graph.elements) == (before.requirements, before.graph.elements)
    assert not after.problems


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and named pipes")
def test_loops_and_pipes_do_not_stop_the_walk(bench):
    (bench.root / "loop").symlink_to(bench.root)
    (bench.root / "dangling.md").symlink_to("nowhere")
    os.mkfifo(bench.root / "pipe.md")
    assert bench.open().snapshot.sources.documents == ["spec.md"]
    bench.write("eltor.toml", 'requirements = ["**/*.md"]')
    assert bench.open().snapshot.sources.documents == ["spec.md"]


def test_the_root_is_found_from_below_but_not_beyond_a_repository(bench):
    bench.write("eltor.toml", "")
    inner = bench.write("a/b/m.ecore", ECORE).parent
    assert Workspace.find(inner).root == bench.root
    (bench.root / "a" / ".git").mkdir()
    assert Workspace.find(inner).root == inner


def test_a_linked_document_stays_one_when_it_stops_looking_like_a_specification(bench):
    bench.write("notes.txt", "TX-1 The wiper shall park.\n\nTX-2 The washer sprays water.\n")
    bench.run("links", "accept", "TX-1", DOOR)
    bench.edit("notes.txt", "shall park", "parks when it is switched off")
    assert bench.link().status == "suspect"
    bench.log.unlink()
    assert "TX-1" not in [requirement.id for requirement in bench.open().snapshot.requirements]
