import pytest

from tests.links.bench import Bench
from tests.links.conftest import bench
from tests.review.tram import write_workspace

__all__ = ["bench"]


@pytest.fixture
def tram(tmp_path, monkeypatch):
    """A bench with the Excel specification in place of its own files."""
    monkeypatch.setenv("ELTOR_USER", "tester")
    made = Bench(tmp_path / "tram")
    for file in ("spec.md", "train.ecore"):
        (made.root / file).unlink()
    write_workspace(made.root)
    return made
