"""Moved to `eltor.workspace.history`."""

from eltor.workspace.history import open_revision as read_revision

__all__ = ["read_revision"]
