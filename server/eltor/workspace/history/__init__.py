"""The workspace set against git: earlier revisions, what changed since, and what exactly is on disk now."""

# ruff: noqa: F401
# mypy: implicit-reexport

from eltor.workspace.history.changes import ChangeKind, LinkChange, link_changes
from eltor.workspace.history.impact import Impact, impacts
from eltor.workspace.history.integrity import altered_records
from eltor.workspace.history.provenance import Provenance, provenance_of
from eltor.workspace.history.revision import Revision, open_revision
