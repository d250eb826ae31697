"""A file from the cache is the file as it would be read."""

import json

import pytest

from eltor.core.link import Status
from eltor.formats import documents, models
from eltor.formats.documents import reading
from tests.formats.models.samples import EVERY_DIALECT
from tests.links.bench import DOCUMENT, OPEN, Bench
from tests.workspace.test_long_sessions import verdicts


def through_json(value):
    return json.loads(json.dumps(value))


def assert_model_is_kept(file, data):
    model = models.read_model(file, data)
    loaded = models.load_model(file, through_json(models.dump_model(model)))

    def plain(one):
        return vars(one) | {"foreign": [(name, list(column)) for name, column in one.foreign]}

    assert model.problems or plain(loaded) == plain(model)


def assert_document_is_kept(file, data):
    document = documents.read_document(file, data, documents.ReadOptions(named=True))
    assert documents.load_document(through_json(documents.dump_document(document))) == document
    return document


@pytest.mark.parametrize("file", EVERY_DIALECT)
def test_a_model_of_each_dialect_is_kept_whole(file):
    assert_model_is_kept(file, EVERY_DIALECT[file].encode())


def test_a_document_is_kept_with_its_attributes_links_and_findings():
    blocks = ["All doors shall be red.", "# Doors", "## DR-1", "It shall open.", "ASIL: D", "Parent: SY-1"]
    text = "\n\n".join([*blocks, "## DR-2", "It shall shut."])
    document = assert_document_is_kept("spec.md", text.encode())
    assert all([document.problems, document.links, document.requirements[0].parts])


def test_the_samples_are_kept_whole(shared):
    files = [path for path in sorted((shared / "samples").rglob("*.*")) if path.stat().st_size < 100_000]
    for path in (path for path in files[::7] if path.is_file()):
        if path.suffix in documents.SUFFIXES:
            assert_document_is_kept(path.name, path.read_bytes())
        elif path.suffix in models.SUFFIXES:
            assert_model_is_kept(path.name, path.read_bytes())


@pytest.fixture
def cached(tmp_path, monkeypatch):
    monkeypatch.setattr("eltor.workspace.loading.parsed._QUICK_TO_PARSE", 0)
    bench = Bench(tmp_path)
    bench.write("door.png", "one picture")
    bench.edit("spec.md", "## DR-2", "![door](door.png)\n\n## DR-2")
    bench.open().accept([("DR-1", OPEN)])
    return bench


def test_opening_again_parses_nothing(cached, monkeypatch):
    first = verdicts(cached.open().snapshot)
    monkeypatch.setattr(documents.DocumentReader, "read", None)
    monkeypatch.setattr("eltor.workspace.loading.loader.read_model", None)
    assert verdicts(snapshot := cached.open().snapshot) == first
    assert "door.png" in snapshot.included


@pytest.mark.parametrize(
    "edit",
    [
        ("door.png", "one", "another"),
        ("spec.md", "shall", "should"),
        ("train.ecore", '"open"', '"open" many="2"'),
    ],
)
def test_a_change_to_a_kept_file_or_to_what_it_includes_is_seen(cached, edit):
    cached.edit(*edit)
    assert cached.link().status is Status.SUSPECT


def test_other_settings_read_a_kept_document_again(cached):
    cached.write("eltor.toml", 'id_pattern = "HV-[0-9]"')
    assert [requirement.id for requirement in cached.open().snapshot.requirements] == ["HV-1"]


def test_the_first_edit_of_a_kept_document_reads_only_its_surroundings(cached, monkeypatch):
    text = DOCUMENT + "".join(f"\n## XY-{n}\n\nIt shall count {n} times.\n" for n in range(300))
    cached.write("spec.md", text)
    cached.link()
    (workspace := cached.open()).refresh()
    lengths, read = [], reading._read_markup
    monkeypatch.setattr(
        reading, "_read_markup", lambda *given: lengths.append(len(given[-1])) or read(*given)
    )
    snapshot = workspace.set_buffer("spec.md", text.replace("count 7 times", "count 7 doors"))
    assert snapshot.requirements[snapshot.find_requirement("XY-7")].text == "It shall count 7 doors."
    assert max(lengths) < 20
