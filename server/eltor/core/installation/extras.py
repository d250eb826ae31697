"""The libraries that only some methods need."""

import sys
from importlib.util import find_spec

from eltor.core.source import EltorError

_EXTRAS = {"torch": "neural", "transformers": "linkformer", "textblob": "study", "matplotlib": "study"}


def require(library: str, purpose: str) -> None:
    if find_spec(library) is None:
        # Another environment's pip would look for eltor on PyPI, where it is not.
        command = f'"{sys.executable}" -m pip install "eltor[{_EXTRAS[library]}]"'
        raise EltorError(f"{purpose} needs {library}; install it with: {command}")
