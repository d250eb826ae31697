"""Ordinary files of a repository give no requirements and no problems."""

import pytest

FILES = {
    "README.md": "# Tool\n\n## Requirements\n\n1. You must have Python.\n"
    "2. You must have git.\n3. You should have "
    "tea.\n\n## Formats\n\n- UTF-8: text must be in it\n"
    "- SHA-256: sums must match\n- S3 buckets\n\n## IPv6\n\nYes.",
    "docs/unfinished.md": "# Usage\n\n```sh\nrun it\n",
    "CHANGELOG.md": "## 1.2.0\n\n- DOOR-12: Doors should not jam\n- REQ-13: Brakes must hold\n",
    "docs/adr/0001-bus.md": "# ADR-001: Use a bus\n\nAll devices shall use the bus.\n",
    "LICENSE.txt": '1.1 "Work" shall mean the work.\n\n1.2 "You" shall mean you.\n\n2.1 You shall not sue.\n',
    "requirements.txt": "# Requirements\nJinja2\nPyQt5\nPyQt6-sip\nboto3==1.2\nH2\nH11\nRx-1\n",
    "CMakeLists.txt": "project(R1)\nset(C99 ON)\n",
    "docs/rules.md": "## E501\n\nA line should be short.\n\n## E502\n\nA backslash should go.\n",
    "docs/traceability.md": "| Requirement | Description |\n|---|---|\n"
    "| REQ-1 | Door controller |\n| REQ-2 | Brake unit |",
    "docs/design.md": "# Design\n\n| Requirement | Component |\n|---|---|\n"
    "| REQ-1 | Door controller |\n| REQ-2 | Brake unit |",
    "docs/test-plan.md": "## TC-1\n\nThe door shall be seen to lock.\n"
    "\n## TC-2\n\nThe door shall be seen to open.",
    "docs/guide.rst": "Guide\n=====\n\n.. code-block:: rst\n\n   .. req:: Example\n      :id: R_1\n",
    "parts.csv": "id,name,description\nP-1,Bolt,A steel bolt\nP-2,Nut,A steel nut\n",
    "broken.csv": 'id,name\n1,"Bolt\n2,Nut\n',
    "gold.csv": "requirement,element\nREQ-1,model.xmi#door\nREQ-2,\n",
    "requirements/links.csv": "requirement,element,text\nREQ-1,model.xmi#door,The door shall lock.\n",
    "requirements/effort.csv": "item,hours,note\nREQ-1,3,done last week\n",
    "listing.csv": "id,file,line,text\nREQ-1,a.md,3,The door shall lock.\n",
    "jira.csv": "Summary,Issue key,Issue id,Reporter,Created,Description\n"
    "Jam,DR-1,1,ab,2020-01-01,It should not jam\n",
    "issues.csv": "id,title,created,description\nDR-1,Doors should not jam,2020-01-01,They should open\n",
    "cases.csv": "ID,Description,Expected result\nT-1,The door shall lock,Locked\n",
    ".github/workflows/ci2.yml": "on: push\njobs:\n  text: {level: 1}\n",
    "broken1.yaml": "a: [",
    "~$spec.docx": "lock",
    "tools/README.md": "# SRS-Analysis\n\nScripts that analyse a specification.\n\n## Usage\n\nYou must run them.\n",
    "docs/columns.md": "| REQ_ID | REQ_Text |\n|---|---|\n| a number | some words |\n",
    "texts.csv": "T_Id,T_Text\n1,Press the button\n2,Wait a moment\n",
    "pairs.csv": "REQ_ID,REQ_Text,T_ID,T_Text\n",
    "empty.md": "",
    "picture.txt": b"\x89PNG\r\n\x1a\n\0\0\0\r\x81\x8d",
}


@pytest.mark.parametrize("file", FILES)
def test_gives_nothing_and_says_why(read, file):
    document = read(file, FILES[file])
    assert (document.requirements, document.problems) == ((), ())
    assert document.why_empty


@pytest.mark.parametrize(
    "file",
    ["README.md", "CHANGELOG.md", "docs/adr/0001-bus.md", "LICENSE.txt", "requirements.txt", "gold.csv"],
)
def test_gives_nothing_when_a_glob_catches_it(statements, file):
    assert statements(file, FILES[file], named=True) == []


def test_a_named_file_that_is_damaged_is_reported(read):
    assert "quotation mark" in read("broken.csv", FILES["broken.csv"], named=True).problems[0].message


def test_a_format_that_is_not_read_says_what_to_do(read):
    assert ".docx" in read("spec.doc", b"\xd0\xcf", named=True).problems[0].message
