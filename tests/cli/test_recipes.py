"""The recipes of docs/ci.md, and the tests that docs/qualification.md cites."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.links.bench import DOOR

ROOT = Path(__file__).parents[2]
WORKFLOW, LOCAL_HOOK = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.DOTALL)
PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_passes_the_workflow():
    done = subprocess.run(["actionlint", "-"], input=WORKFLOW, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.skipif(not shutil.which("pre-commit", path=PATH["PATH"]), reason="needs pre-commit")
def test_pre_commit_stops_a_commit_with_a_suspect_link(bench, tmp_path, monkeypatch):
    """The shipped hook is run with this eltor, since building its own environment takes minutes."""
    monkeypatch.setenv("PATH", PATH["PATH"])
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "home"))
    config = yaml.safe_load(LOCAL_HOOK)
    [shipped] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    config["repos"][0]["hooks"].append(shipped | {"language": "system"})
    bench.write(".pre-commit-config.yaml", yaml.dump(config))
    bench.open().accept([("DR-1", DOOR)])
    bench.commit()
    subprocess.run(["pre-commit", "install"], cwd=bench.root, check=True, capture_output=True)
    bench.edit("spec.md", "shall open", "shall not open")
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        bench.commit()
    assert refusal.value.stderr.count(b"suspect: DR-1") == 2
    bench.run("links", "confirm", "DR-1")
    bench.commit()


def test_the_page_on_qualification_names_tests_that_exist():
    named = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/qualification.md").read_text("utf-8"))
    assert len(named) > 10
    assert [name for name in named if not (ROOT / "tests" / name).is_file()] == []
