"""Moved to `eltor.formats.xml`."""

from eltor.formats.xml import read_tree

__all__ = ["read_tree"]
