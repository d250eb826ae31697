"""Paths, line ends, code pages and locks as Windows has them."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

from tests.links.bench import DOCUMENT, DOOR, ECORE, Bench
from tests.systems.conftest import eltor, windows_only


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_the_main_jobs_in_a_long_path_with_umlauts_and_crlf(tmp_path):
    bench = Bench(tmp_path / "Züge & Türen (2) [neu] 100%")
    deep = "/".join(["Überführung, Łódź " + "x" * 50] * 4)
    document, model = f"{deep}/Prüfung.md", "Modelle für Züge/列車.ecore"
    for name in ("spec.md", "train.ecore"):
        (bench.root / name).unlink()
    bench.write(document, "\ufeff" + DOCUMENT.replace("5 km/h", "≥ 5 km/h").replace("\n", "\r\n"))
    bench.write(model, ECORE.replace("\n", "\r\n"))
    western = {"PYTHONIOENCODING": "cp1252", "ELTOR_ENCODER": "none", "ELTOR_USER": "Jürgen Żak"}

    def run(*arguments, expect=0):
        return eltor(*arguments, cwd=bench.root, expect=expect, env=western)

    run("init")
    best = rows(run("suggest", "HV-1", "--format", "csv")[0])[0]["element"]
    assert best.startswith(f"{model}#//Pantograph")
    run("links", "accept", "DR-2", f"{model}#//Door/locked", "--why", "geprüft ≥ 2×")
    record = json.loads(bench.log.read_bytes())
    assert (record["who"], record["why"], record["upper"]["file"]) == ("Jürgen Żak", "geprüft ≥ 2×", document)
    assert "Wrote Łódź.csv" in run("links", "export", "Łódź.csv")[1]

    # Git gives other line ends to another checkout, and that changes no link.
    bench.edit(document, "\r\n", "\n")
    bench.edit("trace-links.jsonl", "\n", "\r\n")
    bench.run("check")
    bench.edit(document, "≥ 5", "≥ 3")
    [finding] = (
        row for row in rows(run("check", "--format", "csv", expect=1)[0]) if row["code"] == "suspect"
    )
    assert finding["file"] == document


def test_a_saved_file_is_made_in_the_folder_whose_permissions_it_gets(bench, monkeypatch):
    moves, replace = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda old, new: moves.append((old, new)) or replace(old, new))
    bench.run("report", "--output", "out/trace.html")
    [(draft, report)] = moves
    assert draft.parent == report.parent
    assert list(report.parent.iterdir()) == [report]
    assert report.stat().st_mode == bench.write("out/plain.html", "").stat().st_mode


@windows_only
def test_a_file_that_another_program_holds_is_left_whole(bench):
    bench.run("links", "accept", "DR-1", DOOR)
    bench.run("links", "export", "out/links.csv")
    export = bench.root / "out" / "links.csv"
    before = export.read_bytes(), bench.log.read_bytes()
    with export.open("rb"), bench.log.open("rb"):
        assert "open in another program" in bench.run("links", "export", export, expect=2).stderr
        assert "nothing was changed" in bench.run("links", "accept", "DR-2", DOOR, expect=2).stderr
    assert (export.read_bytes(), bench.log.read_bytes()) == before
    assert list(export.parent.iterdir()) == [export]


@windows_only
def test_wildcards_are_expanded_and_texts_are_not(bench):
    assert "DR-1" in eltor("list", "requirements", "*.md", cwd=bench.root)[0]
    why = "~5 km/h, 100%% as in %OS% or $$"
    eltor("links", "accept", "DR-1", DOOR, "--why", why, cwd=bench.root)
    assert json.loads(bench.log.read_bytes())["why"] == why


def test_a_reader_that_stops_early_gets_no_error(bench):
    bench.write("long.md", "".join(f"## L-{n} Rule\n\nIt shall {'wait ' * 200}.\n\n" for n in range(300)))
    command = [sys.executable, "-m", "eltor", "list", "requirements", "--format", "csv"]
    with subprocess.Popen(command, cwd=bench.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as listing:
        listing.stdout.close()
        assert listing.stderr.read() == b""
