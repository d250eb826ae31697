"""Findings as SARIF 2.1.0, which code hosts show beside the lines of a change."""

import json
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from eltor.core.source import Code, Problem
from eltor.workspace import Snapshot, relative_name, repository_of

_RULES = {
    Code.SUSPECT: (
        "An end of a link changed after it was accepted.",
        "Review it and run `eltor links confirm`.",
    ),
    Code.BROKEN: ("An end of a link is missing.", "Run `eltor links repair` or `eltor links remove`."),
    Code.DUPLICATE_ID: ("A document repeats an id.", "Give each requirement its own id."),
    Code.UNREADABLE: ("A file cannot be read.", "Mend the file at the line given."),
    Code.STRAY: ("Normative text belongs to no requirement.", "Give it an id, or run `eltor dismiss`."),
    Code.SKIPPED: (
        "What may hold requirements is not read.",
        "Have it read, exclude it, or run `eltor dismiss`.",
    ),
    Code.UNADOPTED: ("A link that a file states is not watched yet.", "Run `eltor links adopt`."),
    Code.DANGLING: (
        "A link that a file states points nowhere.",
        "Mend the link in that file, or run `eltor dismiss`.",
    ),
    Code.OUTDATED: (
        "A link names an earlier revision of a requirement.",
        "Review it, and write the present revision.",
    ),
    Code.ORPHAN: ("No requirement is above an artifact.", "Link it, or run `eltor links justify`."),
    Code.UNVERIFIED: (
        "A test below a requirement failed, was skipped or has no result.",
        "Mend the test or the code, and run the tests again.",
    ),
    Code.UNAPPROVED: ("A link lacks an approval.", "Have another person run `eltor links approve`."),
    Code.ALTERED: (
        "A decision was edited or deleted since the baseline.",
        "Restore its line, and take it back with `eltor links undo` or `git revert`.",
    ),
    Code.UNTRACED: (
        "A requirement has no link, and coverage is under the minimum.",
        "Run `eltor links accept` or `eltor links needs-no-link`.",
    ),
}


def sarif_text(snapshot: Snapshot, problems: Sequence[Problem]) -> str:
    # Code hosts look for files from the root of the repository, where the workspace may not be.
    base = repository_of(snapshot.root) or snapshot.root
    rules = [
        {"id": code, "shortDescription": {"text": meaning}, "help": {"text": remedy}}
        for code, (meaning, remedy) in _RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "eltor", "version": version("eltor"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(problem, base, snapshot.root) for problem in problems],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=1)


def _result(problem: Problem, base: Path, root: Path) -> dict[str, object]:
    line, column, end_line, end_column = (number + 1 for number in problem.span)
    region = {"startLine": line}
    if end_line == line and end_column > column:
        region |= {"startColumn": column, "endColumn": end_column}
    uri = quote(relative_name(base, root / problem.file), errors="surrogateescape")
    return {
        "ruleId": problem.code,
        "level": "error",
        # In a message, square brackets would make a hyperlink.
        "message": {"text": re.sub(r"[\[\]\\]", r"\\\g<0>", problem.message)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }
