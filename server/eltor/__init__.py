"""Trace-link recovery between requirements, models, issues and commits. docs/api.md describes this API."""

# Not from `typing`: until the command line has started, each import is a moment in which Ctrl-C prints a traceback.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from eltor.api import Suggested, Tracer, open_workspace
    from eltor.core.source import EltorError

__all__ = ["EltorError", "Suggested", "Tracer", "open_workspace"]


def __getattr__(name: str) -> object:
    # Every command and the server import this package first, and must not pay for the API.
    if name in __all__:
        from eltor import api

        return getattr(api, name)
    raise AttributeError(f"module 'eltor' has no attribute {name!r}")
