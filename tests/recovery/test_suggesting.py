import csv
import io
import shutil

import pytest
from click.testing import CliRunner
from joblib import parallel_config

import eltor
from eltor.cache import cache_folder
from eltor.cli import main
from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.level import Need
from eltor.core.record import Origin
from eltor.workspace import Workspace
from eltor.workspace.suggesting import indexes, learning
from eltor.workspace.suggesting import suggester as suggesting
from eltor.workspace.suggesting.suggester import Suggester


def run(folder, *arguments):
    result = CliRunner().invoke(main, ["-C", str(folder), *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def rows(folder, *arguments):
    return list(csv.DictReader(io.StringIO(run(folder, *arguments, "--format", "csv").stdout)))


def needs(rows):
    return [Need(Ref(REQUIREMENTS, row), "design") for row in rows]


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
    monkeypatch.setattr(suggesting, "_PER_WORKER", 5)
    snapshot, suggester = Workspace(example).snapshot, Suggester(print)
    alone = [suggester.suggest(snapshot, need) for need in needs(range(20))]
    with parallel_config(n_jobs=2):
        assert list(Suggester(print).suggest_all(snapshot, needs(range(20)))) == alone


def test_after_edits_a_suggester_answers_as_a_fresh_one(example):
    workspace, suggester = Workspace(example), Suggester(print)
    suggester.prepare(workspace.snapshot)
    suggester.suggest(workspace.snapshot, *needs([1]))
    file = workspace.snapshot.requirements[1].file
    text = (
        (example / file).read_text(encoding="utf-8").replace("emergency stop button", "Big Red Button (BRB)")
    )
    snapshot, fresh = workspace.set_buffer(file, text), Suggester(print)
    suggester.prepare(snapshot)
    fresh.prepare(snapshot)
    assert not suggester.prepare(snapshot)
    assert [suggester.suggest(snapshot, need) for need in needs(range(5))] == [
        fresh.suggest(snapshot, need) for need in needs(range(5))
    ]


def test_a_cached_index_gives_what_a_fresh_one_gives(example, monkeypatch):
    monkeypatch.setattr(indexes, "_QUICK_TO_INDEX", 0)
    fresh = rows(example, "suggest", "--alternatives")
    for index in (indexes.TargetIndex, indexes.StatementIndex):
        monkeypatch.delattr(index, "_index")
    assert rows(example, "suggest", "--alternatives") == fresh


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("model/train.xmi", "PassNeutralSection", "CoastThroughGap"),
        ("docs/requirements.md", "neutral section", "closed door"),
        ("eltor.toml", "[levels", '[glossary]\ndoor = ["pantograph"]\n[levels'),
    ],
)
def test_a_cached_index_is_not_used_after_a_change(example, monkeypatch, file, old, new):
    monkeypatch.setattr(indexes, "_QUICK_TO_INDEX", 0)
    before = rows(example, "suggest")
    (example / file).write_text((example / file).read_text("utf-8").replace(old, new, 1), "utf-8")
    after = rows(example, "suggest")
    shutil.rmtree(cache_folder())
    assert before != after == rows(example, "suggest")


def test_a_level_that_has_nothing_on_the_subject_offers_nothing(example):
    found = {row["requirement"] for row in rows(example, "suggest", "--to", "software")}
    assert not found & {"HV-1", "HV-2", "HV-7", "BR-1"}


def test_long_shots_alone_are_no_suggestion(example):
    found = rows(example, "suggest")
    for name in {(row["requirement"], row["level"]) for row in found}:
        assert (
            max(float(row["confidence"]) for row in found if (row["requirement"], row["level"]) == name)
            >= 0.1
        )


def test_a_rejected_link_is_not_suggested_again(example):
    element = rows(example, "suggest", "HV-7")[0]["element"]
    run(example, "links", "reject", "HV-7", element)
    assert element not in [row["element"] for row in rows(example, "suggest", "HV-7", "--alternatives")]


def test_the_user_is_told_once_that_the_lexical_ranker_serves(example):
    assert run(example, "suggest").stderr.count("lexical ranker") == 1


def test_train_reports_both_rankers_and_changes_no_suggestion(example):
    before = rows(example, "suggest")
    general, own, *others = rows(example, "train")
    assert {row["hop"] for row in others} == {"system -> software", "software -> code", "software -> tests"}
    assert (general["ranker"], own["ranker"]) == ("general", "workspace")
    assert 0.2 < float(general["f_measure"]) < 1
    assert own["in_use"] == "yes"
    assert rows(example, "suggest") == before


def test_links_accepted_in_bulk_are_not_learnt_from(example):
    workspace = Workspace(example)
    suggester = Suggester(print)
    suggester.prepare(workspace.snapshot)
    workspace.accept([(row["requirement"], row["element"]) for row in rows(example, "suggest")], Origin.BULK)
    assert not suggester.prepare(workspace.snapshot)


def test_a_new_decision_costs_one_step_and_ends_as_learning_afresh_does(example, monkeypatch):
    workspace, suggester, starts = Workspace(example), Suggester(print), []
    suggester.prepare(workspace.snapshot)
    learn = learning.learn
    monkeypatch.setattr(
        learning, "learn", lambda own, start, *rest: starts.append(start) or learn(own, start, *rest)
    )
    for name in ("HV-7", "HV-2"):
        workspace.accept([(name, rows(example, "suggest", name)[0]["element"])])
        assert suggester.prepare(workspace.snapshot)
    assert starts[0] > 0
    assert starts == [starts[0], starts[0] + 1]
    shutil.rmtree(cache_folder())
    (fresh := Suggester(print)).prepare(workspace.snapshot)
    assert starts[-1] == 0
    assert fresh.suggest(workspace.snapshot, *needs([9])) == suggester.suggest(
        workspace.snapshot, *needs([9])
    )


def test_an_undone_decision_is_unlearnt(example):
    before = rows(example, "suggest")
    run(example, "links", "accept", "HV-7", before[0]["element"])
    assert rows(example, "suggest") != before
    run(example, "links", "undo")
    assert rows(example, "suggest") == before


def test_candidates_are_offered_where_nothing_is_suggested(example):
    (example / "eltor.toml").write_text((example / "eltor.toml").read_text().partition("[levels")[0])
    (example / "docs" / "more.md").write_text(
        "# Requirements\n\nDOC-1: Note: manuals shall be delivered on paper.\n"
    )
    tracer = eltor.open_workspace(example)
    assert tracer.suggest("DOC-1") == []
    assert len(five := tracer.candidates("DOC-1")) == 5
    assert tracer.candidates("DOC-1", 2) == five[:2]
    assert five[0].element in run(example, "suggest", "DOC-1").stdout.partition("likeliest candidates")[2]


def test_a_workspace_without_models_says_so(bench):
    (bench.root / "train.ecore").unlink()
    assert "No linkable model elements" in run(bench.root, "suggest").stderr
