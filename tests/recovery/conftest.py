import shutil
from pathlib import Path

import pytest

from eltor.workspace.suggesting.encoders import DEFAULT, Choice, open_encoder
from tests.links.conftest import bench

__all__ = ["bench"]


@pytest.fixture
def encoder(tmp_path):
    return open_encoder(Choice(DEFAULT, False), tmp_path, print) or pytest.skip(
        "the encoder cannot be downloaded"
    )


@pytest.fixture
def example(tmp_path, monkeypatch):
    """A copy of the example workspace, served by the lexical ranker."""
    monkeypatch.setenv("ELTOR_ENCODER", "none")
    return Path(shutil.copytree(Path(__file__).parents[2] / "examples" / "train", tmp_path / "train"))
