"""Settings, discovery and snapshots: the one API that every front end calls."""

from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.workspace import Workspace

__all__ = ["Snapshot", "Workspace"]
