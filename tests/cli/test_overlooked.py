"""What eltor passes over fails the check, and the check's own advice mends that."""

import os
import re
import shlex

import openpyxl
import pytest

from eltor.formats import limits
from tests.links.bench import DOCUMENT, DOOR, LOCKED

OTHER = DOCUMENT.replace("DR-", "SF-").replace("HV-", "SF-1")
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"


def found(bench):
    return [(row["code"], row["file"]) for row in bench.rows("check", expect=1)]


def dismiss_as_advised(bench):
    advice = re.search(r"`eltor (dismiss .*?)`", bench.run("check", expect=1).stderr)
    bench.run(*shlex.split(advice[1]))


def test_a_stray_statement_is_dismissed_with_a_reason_and_returns_when_it_changes(bench):
    bench.edit("spec.md", "## Power\n", "## Power\n\nAll cables shall be fireproof.\n")
    assert found(bench) == [("stray", "spec.md")]
    assert json_rule_ids(bench) == ["stray"]
    assert "--why" in bench.run("dismiss", "spec.md:15", expect=2).stderr
    assert "no finding at spec.md:1" in bench.run("dismiss", "spec.md:1", "--why", "x", expect=2).stderr
    dismiss_as_advised(bench)
    bench.edit("spec.md", "# Train\n", "# Train\n\nAn introduction.\n")
    (bench.root / "spec.md").rename(bench.root / "moved.md")
    bench.run("check")
    bench.run("report")
    assert "All cables shall be fireproof." in (bench.root / "trace-report.html").read_text()
    [row] = bench.rows("dismiss")
    bench.edit("moved.md", "fireproof", "waterproof")
    assert found(bench) == [("stray", "moved.md")]
    bench.edit("moved.md", "waterproof", "fireproof")
    bench.run("links", "undo", row["record"])
    assert found(bench) == [("stray", "moved.md")]


def json_rule_ids(bench):
    return re.findall(r'"ruleId": "(.*)"', bench.run("check", "--format", "sarif", expect=1).stdout)


def test_a_dismissed_repeated_id_keeps_its_links_watched_and_each_holder_can_be_linked(bench):
    bench.run("links", "accept", "DR-1", DOOR)
    bench.write("spec.md", DOCUMENT.replace("## Doors\n", "## Doors\n\n### DR-1 Alarm\n\nIt shall beep.\n"))
    bench.commit()
    assert bench.rows("impact", "HEAD") == []
    dismiss_as_advised(bench)
    assert "write DR-1@1 or DR-1@2" in bench.run("links", "accept", "DR-1", LOCKED, expect=2).stderr
    bench.run("links", "accept", "DR-1@1", LOCKED)
    assert bench.links() == {("DR-1@1", LOCKED): "accepted", ("DR-1@2", DOOR): "accepted"}
    bench.run("check")
    bench.edit("spec.md", "beep", "ring")
    assert bench.links() == {("DR-1@1", LOCKED): "suspect", ("DR-1@2", DOOR): "accepted"}
    assert ("duplicate-id", "spec.md") in found(bench)


def test_a_suspect_link_cannot_be_dismissed(bench):
    bench.run("links", "accept", "DR-2", LOCKED)
    bench.edit("spec.md", "5 km", "3 km")
    assert "cannot be dismissed" in bench.run("dismiss", "spec.md:9", "--why", "x", expect=2).stderr


@pytest.mark.parametrize(
    ("settings", "file", "content"),
    [
        ("", "safety-requirements.pdf", "%PDF"),
        ("", "doors.adoc", "== SF-1 Doors\n\nThe doors shall close."),
        ("", "doors.rtf", r"{\rtf1 SF-1\tab The doors shall close.}"),
        ('requirements = ["spec.md", "docs"]', "docs/doors.odt", "PK"),
        ('requirements = ["spec.md", "notes.md"]', "notes.md", "# Notes"),
        ("", "system/eltor.toml", ""),
        ("", "system/trace-links.jsonl", ""),
    ],
)
def test_what_may_be_a_specification_or_a_workspace_is_reported(bench, settings, file, content):
    bench.write("eltor.toml", settings)
    bench.write("docs/more.md", OTHER)
    bench.write(file, content)
    assert found(bench) == [("skipped", file)]
    dismiss_as_advised(bench)
    bench.run("check")


def test_unrelated_files_are_not(bench, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5000)
    bench.write("measurements.csv", "1,2\n" * 2000)
    bench.write("samples.xlsx", LFS_POINTER)
    bench.write("manual.pdf", "%PDF")
    bench.write("spec.pdf", "%PDF")
    bench.write("LICENSE.rtf", r"{\rtf1 In no event shall the authors be liable.}")
    bench.write(".github/notes.md", "# Notes")
    bench.write("archive/eltor.toml", "")
    bench.write("eltor.toml", 'exclude = ["archive/"]')
    bench.commit()
    bench.run("check")


@pytest.mark.parametrize("file", ["plant.mdzip", "system.docx", "requirements.csv"])
def test_a_git_lfs_pointer_is_named(bench, file):
    bench.write(file, LFS_POINTER)
    assert "git lfs pull" in bench.rows("check", expect=1)[0]["message"]


@pytest.mark.parametrize("file", ["drafts/safety.md", ".specs/safety.md"])
def test_a_specification_that_git_tracks_and_discovery_leaves_out(bench, file):
    bench.write(file, OTHER)
    bench.commit()
    bench.write(".gitignore", "drafts/")
    assert found(bench) == [("skipped", file)]
    bench.write("eltor.toml", f'requirements = ["spec.md", "{file}"]')
    assert "of 6 requirements" in bench.run("check").stderr


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_symbolic_links_neither_double_nor_hide_a_specification(bench):
    (bench.root / "current.md").symlink_to("spec.md")
    assert bench.open().snapshot.sources.documents == ["spec.md"]
    (bench.root / "supplier").symlink_to(bench.write("../supplier/safety.md", OTHER).parent)
    assert found(bench) == [("skipped", "supplier/safety.md")]


def test_a_folder_that_cannot_be_listed_keeps_its_links(bench, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("safety"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    bench.write("safety/more.md", OTHER)
    bench.run("links", "accept", "SF-1", DOOR)
    monkeypatch.setattr(os, "scandir", scandir)
    assert found(bench) == [("unreadable", "safety/")]
    assert bench.link().status == "unchecked"


@pytest.mark.parametrize("loss", ["deleted", "emptied", "committed", "started anew", "without git"])
def test_a_link_file_that_is_gone(bench, loss):
    bench.run("links", "accept", "DR-1", DOOR)
    if loss != "without git":
        bench.commit()
    bench.write("trace-links.jsonl", "") if loss == "emptied" else bench.log.unlink()
    if loss == "committed":
        bench.commit()
    if loss == "started anew":
        bench.run("links", "accept", "DR-2", DOOR)
    [finding] = bench.rows("check", expect=1)
    if restore := re.search("`git (.*?)`", finding["message"]):
        printed = bench.git(*restore[1].split())
        bench.write("trace-links.jsonl", bench.log.read_text() + printed)
        assert list(bench.links().values()) == ["accepted"] * (1 + (loss == "started anew"))
    else:
        dismiss_as_advised(bench)
    bench.run("check")


def test_reverting_the_only_decision_or_leaving_its_branch_loses_nothing(bench):
    bench.commit()
    bench.git("branch", "before")
    bench.run("links", "accept", "DR-1", DOOR)
    bench.commit()
    bench.git("revert", "--no-edit", "HEAD")
    bench.run("check")
    bench.git("checkout", "before")
    bench.run("check")


def test_a_check_without_requirements_fails_unless_the_settings_want_none(bench):
    (bench.root / "spec.md").unlink()
    assert found(bench) == [("untraced", "eltor.toml")]
    bench.write("eltor.toml", "requirements = []")
    bench.run("check")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_saved_listings_are_not_read_back(bench, encoding):
    bench.run("links", "accept", "DR-1", DOOR)
    for number, command in enumerate(["list requirements", "links list", "links history"]):
        bench.write(f"requirements{number}.txt", bench.run(*command.split()).stdout.encode(encoding))
    assert "1 of 3 requirements" in bench.run("check").stderr


def test_a_setting_names_the_sheets_of_a_workbook(bench):
    workbook = openpyxl.Workbook()
    for name in ("Doors", "Draft"):
        sheet = workbook.create_sheet(name)
        sheet.append(["ID", "Text"])
        sheet.append([f"{name.upper()}-1", "It shall work."])
    workbook.save(bench.root / "system.xlsx")
    bench.write("eltor.toml", '[sheets]\n"system.xlsx" = ["Doors"]')
    assert [row["id"] for row in bench.rows("list", "requirements")][3:] == ["DOORS-1"]
    bench.run("check")
    bench.write("eltor.toml", '[sheets]\n"sytsem.xlsx" = ["Doors"]')
    assert found(bench) == [("unreadable", "eltor.toml")]


def test_an_emptied_link_file_without_git(bench):
    bench.run("links", "accept", "DR-1", DOOR)
    bench.write("trace-links.jsonl", "")
    assert [row["file"] for row in bench.rows("check", expect=1)] == ["trace-links.jsonl"]


def test_a_data_file_counts_only_if_its_name_speaks_of_requirements(bench):
    text = '[{"id": "HORN-1", "text": "The horn shall sound."}]'
    bench.write("tickets.json", text)
    bench.write("old-requirements.json", bench.run("list", "requirements", "--format", "json").stdout)
    bench.run("check")
    bench.write("requirements.json", text)
    assert [(row["code"], row["file"]) for row in bench.rows("check", expect=1)] == [
        ("skipped", "requirements.json")
    ]
