"""Other people's models, beside what Eclipse EMF makes of them."""

import csv
import tomllib

import pytest

from eltor.formats.models import build_graph, is_model, read_model


def rows(path, delimiter=","):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "samples" / "models"


@pytest.fixture(scope="module")
def files(folder):
    names = [row["file"] for row in rows(folder / "EXPECTED.tsv", "\t")]
    return {name: read_model(name, (folder / name).read_bytes()) for name in names}


def test_every_sample_is_discovered_and_has_as_many_elements_as_in_emf(folder, files):
    for row in rows(folder / "EXPECTED.tsv", "\t"):
        name = row["file"]
        assert is_model(name, (folder / name).read_bytes()[:4096]), name
        models = build_graph([files[name]])
        assert models.graph.elements and not models.problems, name
        if row["status"].startswith(("ok", "loaded")):
            # EMF makes up a generic type for each plain one.
            count = sum(element.kind != "EGenericType" for element in models.graph.elements)
            assert count == int(row["eobjects"]) - int(row["of_eobjects_EGenericType"]), name


@pytest.mark.parametrize("with_metamodels", [True, False])
def test_names_equal_emfs(folder, files, with_metamodels):
    metamodels = list(files.values()) if with_metamodels else []
    listings = sorted((folder / "fragments").rglob("*.txt"))
    assert listings
    for listing in listings:
        name = listing.relative_to(folder / "fragments").with_suffix("").as_posix()
        graph = build_graph([files.get(name) or files[f"ecore/{name}"]], metamodels).graph
        assert set(listing.read_text().splitlines()) <= {element.id for element in graph.elements}, name


def test_every_gold_element_of_the_corpus_is_linkable(shared):
    workspaces = [path.parent for path in (shared / "corpus" / "models").rglob("eltor.toml")]
    assert workspaces
    for root in workspaces:
        settings = tomllib.loads((root / "eltor.toml").read_text())
        if "kinds" not in settings:
            continue
        files = [read_model(name, (root / name).read_bytes()) for name in settings["models"]]
        graph = build_graph(files, kinds=settings["kinds"]).graph
        gold = {row["element"] for row in rows(root / "gold.csv")} - {""}
        assert gold <= {graph.elements[index].uri for index in graph.linkable}, root
