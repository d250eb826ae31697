"""Users keep link files for decades. Never write `version2/` anew to make this test pass.

It continues `version1/`. If a reader's change turns one of its links suspect, it would do the same to users' links.
"""

import shutil
from collections import Counter
from pathlib import Path

from eltor.core.record import Decision

FOLDER = Path(__file__).with_name("version2")


def test_a_version_2_workspace_opens_as_it_was_left(bench):
    shutil.copytree(FOLDER.with_name("version1"), bench.root, dirs_exist_ok=True)
    shutil.copytree(FOLDER / "more", bench.root / "more")
    bench.log.write_bytes(bench.log.read_bytes() + (FOLDER / "added.jsonl").read_bytes())
    columns = ("requirement", "element", "status", "type", "who")
    rows = [",".join(row[name] for name in columns) for row in bench.rows("links", "list")]
    assert rows == (FOLDER / "expected.csv").read_text("utf-8").splitlines()
    [finding] = bench.rows("check", expect=1)
    assert finding["message"].endswith('("glow." is now "blink.")')
    snapshot = bench.open().snapshot
    assert {record.decision for record in snapshot.log.records if record.version == 2} == set(Decision) - {
        Decision.WATCH
    }
    assert [record.who for record in snapshot.link_state.approvals(*snapshot.links_named("SD-1"))] == [
        "second"
    ]


def test_a_chain_opens_as_it_was_left(bench):
    shutil.copytree(FOLDER / "chain", bench.root / "chain")
    bench.root /= "chain"
    bench.run("check")
    assert Counter(bench.links().values()) == {"accepted": 6, "model-owned": 4, "needs-no-link": 2}
    assert [(row["requirement"], row["needs"]) for row in bench.rows("list", "needs")] == [("SW-3", "design")]
    bench.edit("software.md", "each lock", "each unlock")
    assert bench.links()["SW-3", "src/door.c#log_lock"] == "suspect"
