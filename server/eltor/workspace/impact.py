"""Moved to `eltor.workspace.history`."""

from eltor.workspace.history import Impact, impacts

__all__ = ["Impact", "impacts"]
