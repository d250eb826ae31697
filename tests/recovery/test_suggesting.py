import csv
import io
import shutil

import pytest
from click.testing import CliRunner
from joblib import parallel_config

from eltor.cache import cache_folder
from eltor.cli import main
from eltor.core.record import Origin
from eltor.learning import batches
from eltor.workspace import Workspace
from eltor.workspace.suggesting import learning
from eltor.workspace.suggesting.suggester import Suggester


def run(folder, *arguments):
    result = CliRunner().invoke(main, ["-C", str(folder), *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def rows(folder, *arguments):
    return list(csv.DictReader(io.StringIO(run(folder, *arguments, "--format", "csv").stdout)))


@pytest.fixture(autouse=True)
def return_to_the_folder(monkeypatch):
    monkeypatch.chdir(".")


@pytest.mark.parametrize("with_encoder", [False, True])
def test_a_suggestion_is_the_same_alone_in_a_batch_and_with_an_empty_cache(
    example, with_encoder, request, monkeypatch
):
    if with_encoder:
        request.getfixturevalue("encoder")
        monkeypatch.delenv("ELTOR_ENCODER")
    batch = [row for row in rows(example, "suggest") if row["requirement"] == "HV-7"]
    assert "PassNeutralSection" in [row["name"] for row in batch]
    assert rows(example, "suggest", "HV-7") == batch
    shutil.rmtree(cache_folder())
    assert rows(example, "suggest", "HV-7") == batch


def test_workers_give_what_one_process_gives(example, monkeypatch):
    monkeypatch.setattr(batches, "_SHARE", 5)
    snapshot, suggester = Workspace(example).snapshot, Suggester(print)
    alone = [suggester.suggest(snapshot, row) for row in range(20)]
    with parallel_config(n_jobs=2):
        assert list(Suggester(print).suggest_all(snapshot, range(20))) == alone


def test_after_edits_a_suggester_answers_as_a_fresh_one(example):
    workspace, suggester = Workspace(example), Suggester(print)
    suggester.prepare(workspace.snapshot)
    suggester.suggest(workspace.snapshot, 1)
    file = workspace.snapshot.requirements[1].file
    text = (
        (example / file).read_text(encoding="utf-8").replace("emergency stop button", "Big Red Button (BRB)")
    )
    snapshot, fresh = workspace.set_buffer(file, text), Suggester(print)
    suggester.prepare(snapshot)
    fresh.prepare(snapshot)
    assert not suggester.prepare(snapshot)
    assert [suggester.suggest(snapshot, row) for row in range(5)] == [
        fresh.suggest(snapshot, row) for row in range(5)
    ]


def test_a_rejected_link_is_not_suggested_again(example):
    element = rows(example, "suggest", "HV-7")[0]["element"]
    run(example, "links", "reject", "HV-7", element)
    assert element not in [row["element"] for row in rows(example, "suggest", "HV-7", "--alternatives")]


def test_the_user_is_told_once_that_the_lexical_ranker_serves(example):
    assert run(example, "suggest").stderr.count("lexical ranker") == 1


def test_train_reports_both_rankers_and_changes_no_suggestion(example):
    before = rows(example, "suggest")
    general, own = rows(example, "train")
    assert (general["ranker"], own["ranker"]) == ("general", "workspace")
    assert (own["in_use"] == "yes") == (float(own["f_measure"]) > float(general["f_measure"]))
    assert rows(example, "suggest") == before


def test_links_accepted_in_bulk_are_not_learnt_from(example):
    workspace = Workspace(example)
    before = learning.settled_evidence(workspace.snapshot)
    workspace.accept([(row["requirement"], row["element"]) for row in rows(example, "suggest")], Origin.BULK)
    assert learning.settled_evidence(workspace.snapshot) == before


def test_training_waits_until_the_decisions_have_grown_by_a_tenth(example):
    (example / "trace-links.jsonl").unlink()
    workspace = Workspace(example)
    element = workspace.snapshot.graph.elements[workspace.snapshot.graph.linkable[0]].uri
    names = [requirement.id for requirement in workspace.snapshot.requirements]
    counts = []
    for step in (names[:21], names[21:22], names[22:23], names[23:24]):
        workspace.accept([(name, element) for name in step])
        counts.append(len(learning.settled_evidence(workspace.snapshot).accepted))
    assert counts == [21, 21, 21, 24]


def test_a_workspace_without_models_says_so(bench):
    (bench.root / "train.ecore").unlink()
    assert "No linkable model elements" in run(bench.root, "suggest").stderr
