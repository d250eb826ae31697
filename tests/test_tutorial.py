"""The tutorial's commands print what it shows."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from eltor.cli import main

ROOT = Path(__file__).parents[1]


def pattern(shown):
    """`...` stands for any lines. Suggested elements, their confidences and their reasons vary with the ranker."""
    lines = (line for line in shown.splitlines() if not re.match(r" +\d+%| {8}", line))
    return "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + r"\n" for line in lines)


@pytest.mark.skipif(not shutil.which("sed"), reason="needs sed")
def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.setenv("ELTOR_ENCODER", "none")
    # Python would take the edited module for the compiled one of the same size and second.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/train", tmp_path / "train"))
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.DOTALL)
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)
    assert len(steps) > 10
    for command, shown in steps:
        program, *arguments = shlex.split(command)
        if program != "eltor":
            monkeypatch.delenv("PYTHONSAFEPATH", raising=False)  # eltor has set it in this process.
            is_python = program == "python"
            subprocess.run([sys.executable if is_python else program, *arguments], check=not is_python)
            continue
        result = CliRunner().invoke(main, arguments)
        output = re.sub(r".*lexical ranker.*\n", "", result.output)
        assert result.exit_code == (command == "eltor check" and "Passed" not in shown), output
        assert re.fullmatch(pattern(shown), output), f"$ {command}\n{output}"
        assert all(uri in output for uri in re.findall(r"\S+#\S*\w", shown))
