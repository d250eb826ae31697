import csv
import json

import pytest

from eltor.study.tlr.methods import parse_method
from eltor.workspace.suggesting import evaluating
from eltor.workspace.suggesting.published import KNOWLEDGE_FILE, ONTOLOGY_FILE, RULES_FILE

QUICK = "paper:generations=15"


def pairs(rows):
    return [(row["requirement"], row["element"]) for row in rows]


def test_evaluate_scores_what_suggest_suggests(depot):
    assert depot.gold[0] in pairs(depot.rows("suggest", "--method", "ir"))
    gold = depot.table(
        "gold.csv", [depot.gold[0], ("R-0", "m.xmi#test-fan"), ("R-1", "m.xmi#test-fan"), ("R-2", "")]
    )
    [row] = json.loads(depot.run("evaluate", "--gold", gold, "--method", "ir", "--format", "json").stdout)
    assert (row["recall"], row["pooled_recall"], row["false_alarms"]) == (0.25, 0.3333, 1)
    assert (row["requirements"], row["runs"], row["recall_sd"]) == (2, 1, None)


def test_cross_validation_writes_every_table_and_plot(depot):
    pytest.importorskip("matplotlib")
    depot.accept(depot.gold)
    rows = depot.rows(
        "evaluate", "--method", "eltor", QUICK, "--runs", 2, "--tables", "out", "--plots", "out"
    )
    assert list(rows[0])[:5] == ["method", "precision", "recall", "f_measure", "mcc"]
    assert [(row["method"], row["runs"], row["requirements"]) for row in rows] == [
        ("eltor", "2", "12"),
        (QUICK, "2", "12"),
    ]
    assert all(float(row["recall"]) > 0.7 for row in rows)
    written = {path.name: path.read_text() for path in (depot.root / "out").iterdir()}
    lengths = {
        name: len(list(csv.DictReader(written[name].splitlines()))) for name in written if ".csv" in name
    }
    assert lengths == {"accuracy.csv": 2, "quade.csv": 4, "pairs.csv": 1, "details.csv": 24}
    assert QUICK in written["box-plots.svg"]
    assert QUICK in written["convergence.svg"]


@pytest.mark.parametrize("method", ["eltor", QUICK])
def test_no_method_sees_a_decision_on_what_it_is_scored_on(depot, method, monkeypatch):
    seen = []
    monkeypatch.setattr(
        evaluating, "trial", lambda solver, _, gold, *__: seen.append([*map(solver.suggest, gold)])
    )
    monkeypatch.setattr(evaluating, "more_runs", list)
    monkeypatch.setattr(evaluating, "more_requirements", list)

    def look():
        folds = [dict.fromkeys(range(9, 12), frozenset())]
        evaluating.Evaluation(depot.open().snapshot, folds, print).run(parse_method(method), [0])

    depot.accept(depot.gold[:9])
    look()
    depot.accept([depot.gold[9], ("R-9", "m.xmi#test-fan"), ("R-10", "")])
    depot.run("links", "reject", *depot.gold[11])
    depot.write(KNOWLEDGE_FILE, "requirement,fragment,assessment\nR-10,m.xmi#test-fan,3\n")
    look()
    assert seen[0] == seen[1]
    assert all(suggestion.best for suggestion in seen[0])


def test_a_method_without_a_knowledge_base_says_so(depot):
    for command in ("suggest", "train"):
        assert "needs a knowledge base" in depot.run(command, "--method", "ltor", expect=2).stderr
    assert "--gold" in depot.run("evaluate", expect=2).stderr
    depot.accept(depot.gold)
    named = depot.run("evaluate", "--gold", "known.csv", "--method", "paper", expect=2)
    assert "none besides the links that it is scored on" in named.stderr
    assert (
        "Left out paper"
        in depot.run("evaluate", "--gold", "known.csv", "--method", "all", "--runs", 1).stderr
    )


def test_training_is_validated_and_kept(depot, monkeypatch):
    depot.accept(depot.gold[:8])
    rows = depot.rows("train", "--method", "paper")
    assert [row["measure"] for row in rows] == [f"ERR@10 of fold {fold}" for fold in (1, 2, 3, 4)]
    assert all(0.7 < float(row["value"]) < 1 for row in rows)
    with monkeypatch.context() as patched:
        patched.setattr("eltor.workspace.suggesting.published.learn", None)
        assert set(depot.gold[8:]) <= set(pairs(depot.rows("suggest", "--method", QUICK)))
    depot.run("links", "reject", *depot.gold[8])
    assert not {*depot.gold[7:9]} & set(pairs(depot.rows("suggest", "R-7", "R-8", "--method", QUICK)))
    assert "learns nothing" in depot.run("train", "--method", "ir").stderr


def test_a_stored_network_suggests_the_same(depot, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("eltor.study.tlr.baselines.networks._STEPS", 40)
    depot.accept(depot.gold[:8])
    first = depot.rows("suggest", "--method", "fnn")
    monkeypatch.setattr("eltor.workspace.suggesting.published.learn", None)
    assert depot.rows("suggest", "--method", "fnn") == first != []


def test_an_imported_knowledge_base_serves_without_links(depot):
    rows = "".join(f"{id};{uri};4\r\n{id};{uri}|m.xmi#test-ramp;2,5\r\n" for id, uri in depot.gold[:8])
    depot.write(KNOWLEDGE_FILE, ("Requirement;Fragment;Assessment\r\n" + rows).encode("utf-16"))
    assert depot.gold[9] in pairs(depot.rows("suggest", "R-9", "--method", QUICK))


def test_the_ontology_is_written_once_and_then_read(depot):
    derived = depot.rows("ontology")
    assert {"sort": "concept", "concept": "Function", "with": ""} in derived
    depot.run("ontology", "--write")
    assert depot.rows("ontology") == derived
    depot.edit(ONTOLOGY_FILE, '"Function" = []', '"Function" = ["routine"]')
    assert f"Kept {ONTOLOGY_FILE}" in depot.run("ontology", "--write").stderr
    assert {"sort": "concept", "concept": "Function", "with": "routine"} in depot.rows("ontology")


RULE = '[[rule]]\nrelation = "overlaps"\n'
TRACES = "requirement,fragment,assessment\n"


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        (ONTOLOGY_FILE, "[concepts]\nDoor = gate", "at line 2"),
        (ONTOLOGY_FILE, '[concepts]\nDoor = "gate"', 'the concept "Door" needs a list'),
        (ONTOLOGY_FILE, 'relations = [["Door", "Lock"]]\n[concepts]\nDoor = []', '"Lock" is used'),
        (ONTOLOGY_FILE, "attributes = 3\n[concepts]\nDoor = []", "each of the attributes is a list"),
        (ONTOLOGY_FILE, "", "there is no concept"),
        (RULES_FILE, RULE + 'pattern = "name:nuon"', 'rule 1: "name:nuon" is no step'),
        (RULES_FILE, RULE + 'pattern = "noun"', "must mark a step"),
        (RULES_FILE, RULE + 'pattern = "name:noun"\nhole = true', 'unknown entry "hole"'),
        (RULES_FILE, "rule = 1", "[[rule]]"),
        (KNOWLEDGE_FILE, TRACES + "R-0,m.xmi#open-door,high", ':2: the assessment "high"'),
        (KNOWLEDGE_FILE, TRACES + "R-0,m.xmi#nothing,1", ":2: "),
        (KNOWLEDGE_FILE, "a,b\n1,2", "no row names the columns"),
    ],
)
def test_a_mistake_in_an_editable_file_is_named(depot, file, text, message):
    depot.write(file, text)
    error = depot.run("suggest", "--method", QUICK, expect=2).stderr
    assert file in error
    assert message in error


def test_a_mistake_in_the_gold_file_is_named(depot):
    gold = depot.table("gold.csv", [depot.gold[0], ("R-77", "")])
    assert "gold.csv:3: " in depot.run("evaluate", "--gold", gold, expect=2).stderr
    assert "no link to score" in depot.run("evaluate", "--gold", depot.table("g.csv", []), expect=2).stderr
