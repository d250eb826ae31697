import io
import os
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

# Set before numpy is imported. Beside other work its threads spin, and tests take five times as long.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def _text_encoding(encoding, stacklevel=2):
    """The tests' own files are in UTF-8 on Windows too. eltor keeps the system's default, so that its faults show."""
    by_test = sys._getframe(stacklevel).f_globals.get("__name__", "").startswith("tests.")
    return encoding or ("utf-8" if by_test else "locale")


if os.name == "nt":
    io.text_encoding = _text_encoding


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory):
    """A cache of the test's own. The variables that a command sets for its children do not reach the next test."""
    folders = {f"ELTOR_{name.upper()}": str(tmp_path_factory.mktemp(name)) for name in ("cache", "state")}
    with patch.dict(os.environ, folders):
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party corpora and samples, which the repository does not hold."""
    folder = Path(os.environ.get("ELTOR_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "corpus").is_dir():
        pytest.skip(f"no third-party data in {folder}; ELTOR_DATA names its folder")
    return folder
