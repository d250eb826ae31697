import re

from eltor.workspace.loading.settings import Settings, parse_settings
from tests.links.bench import DOOR


def test_init_shows_what_it_found_and_changes_no_behaviour(bench):
    bench.write("README.md", "# About\n")
    bench.write(".gitattributes", "*.png binary")
    output = bench.run("init").stdout
    for line in (
        "spec.md: 3 requirements",
        "train.ecore: 7 elements, 6 linkable",
        "README.md: no requirements: ",
    ):
        assert line in output
    assert parse_settings((bench.root / "eltor.toml").read_bytes()) == Settings()
    bench.write("eltor.toml", 'language = "de"')
    bench.run("init")
    assert (bench.root / "eltor.toml").read_text() == 'language = "de"'
    assert (bench.root / ".gitattributes").read_text() == "*.png binary\ntrace-links.jsonl merge=eltor\n"


def test_every_commented_setting_works_when_switched_on(bench):
    bench.run("init")
    text = re.sub(r"^# (?=\w+ = |\[)", "", (bench.root / "eltor.toml").read_text(), flags=re.MULTILINE)
    settings = parse_settings(text.encode())
    assert (settings.requirements, settings.models) == (("spec.md",), ("train.ecore",))
    assert settings.glossary and settings.columns and settings.id_pattern == r"SYS-\d+"


def test_deciding_leaves_git_only_the_link_file(bench):
    bench.commit()
    bench.run("links", "accept", "DR-1", DOOR)
    assert bench.git("status", "--porcelain") == "?? trace-links.jsonl\n"
