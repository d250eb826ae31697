"""Real documents give the counts that independent tools found in them."""

import csv

import pytest

from eltor.formats.documents import read_document

FORMATS = [
    "markdown",
    "csv",
    "xlsx",
    "docx",
    "reqif",
    "reqifz",
    "strictdoc",
    "doorstop",
    "sphinx-needs",
    "openfasttrace",
]
# The tools count every row and every SPEC-OBJECT: these are headings, notes, figures, deleted or empty.
NOT_REQUIREMENTS = {
    "doorstop-export.csv": 1,
    "doors-capella-model1.reqif": 19,
    "doors-user.reqif": 3,
    "polarion-anonymized.reqif": 43,
    "pror-rmf-srs.reqif": 26,
    "Spielwiese.reqifz": 2,
    "polarion.reqifz": 1,
    "requirements-and-objects.reqifz": 1153,
}


def read_all(path):
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    documents = [read_document(file.name, file.read_bytes()) for file in files]
    assert [
        problem for document in documents for problem in document.problems if problem.code != "stray"
    ] == []
    return [requirement.id for document in documents for requirement in document.requirements]


@pytest.mark.parametrize("format", FORMATS)
def test_samples(shared, format):
    folder = shared / "samples" / "requirements" / format
    rows = list(csv.DictReader((folder / "EXPECTED.tsv").read_text().splitlines(), delimiter="\t"))
    assert rows
    for row in rows:
        file = row["file"].partition("!")[0]
        ids = read_all(folder / file)
        assert len(ids) == int(row["requirements"]) - NOT_REQUIREMENTS.get(file, 0), file
        if not format.startswith("reqif"):
            assert ids[0] == row["first_id"]


def test_corpus(shared):
    golds = [path.with_name("gold.csv") for path in shared.glob("corpus/models/*/*/requirements.md")]
    assert golds
    for gold in golds:
        linked = {row["requirement"] for row in csv.DictReader(gold.read_text().splitlines())}
        assert linked <= set(read_all(gold.with_name("requirements.md"))), gold
