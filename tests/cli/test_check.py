import json
import shlex
from pathlib import Path

import yaml

from tests.links.bench import DOOR, LOCKED, Bench


def test_coverage_counts_marked_requirements_neither_way(bench):
    bench.run("links", "accept", "DR-1", DOOR)
    bench.run("links", "reject", "DR-2", DOOR)
    bench.run("check")
    bench.write("eltor.toml", "minimum_coverage = 50")
    findings = bench.rows("check", expect=1)
    assert [(row["code"], row["line"]) for row in findings] == [("untraced", "9"), ("untraced", "15")]
    assert "coverage is 33.3% and the minimum is 50%" in findings[0]["message"]
    bench.run("links", "needs-no-link", "HV-1")
    assert "1 of 2 requirements traced (50%)" in bench.run("check").stderr
    bench.run("check", "--minimum-coverage", "51", expect=1)


def test_no_requirements_at_all_do_not_meet_a_minimum(bench):
    bench.write("eltor.toml", "minimum_coverage = 50\nid_pattern = 'NONE'")
    assert "untraced" in [row["code"] for row in bench.rows("check", expect=1)]


def test_it_cannot_run_on_wrong_settings_or_on_nothing(bench):
    bench.write("eltor.toml", "model = []")
    assert (
        'eltor.toml:1: unknown setting "model"; the nearest is "models"'
        in bench.run("check", expect=2).stderr
    )
    for path in bench.root.iterdir():
        path.unlink()
    assert "holds no requirements" in bench.run("check", expect=2).stderr


def test_every_format_gives_the_same_findings_and_none_writes(bench):
    bench.run("links", "accept", "DR-2", LOCKED)
    bench.edit("spec.md", "5 km/h", "[3](x) km/h")
    (bench.root.parent / ".git").mkdir()
    before = bench.log.read_bytes()
    [finding] = json.loads(bench.run("check", "--format", "json", expect=1).stdout)
    assert bench.run("check", expect=1).stdout == f"spec.md:9: suspect: {finding['message']}\n"
    [run] = json.loads(bench.run("check", "--format", "sarif", expect=1).stdout)["runs"]
    [result] = run["results"]
    assert result["ruleId"] == "suspect" in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "work%20space/spec.md"},
        "region": {"startLine": 9, "startColumn": 5, "endColumn": 9},
    }
    assert bench.log.read_bytes() == before


def test_the_pre_commit_hook_runs_the_check(tmp_path):
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = shlex.split(hook["entry"])
    assert (program, hook["pass_filenames"]) == ("eltor", False)
    bench = Bench(tmp_path)
    bench.edit("spec.md", "DR-2", "DR-1")
    assert "duplicate-id" in bench.run(*arguments, *hook["args"], expect=1).stdout
