"""Ecore-based models in any XMI dialect, and BPMN, as one graph."""

from eltor.formats.models.discovery import SUFFIXES, is_model
from eltor.formats.models.graph import ModelSet, build_graph
from eltor.formats.models.parsing.file import ModelFile
from eltor.formats.models.parsing.reader import read_model
from eltor.formats.models.parsing.storing import dump_model, load_model
from eltor.formats.models.watching.parts import CONTAINER

__all__ = [
    "CONTAINER",
    "SUFFIXES",
    "ModelFile",
    "ModelSet",
    "build_graph",
    "dump_model",
    "is_model",
    "load_model",
    "read_model",
]
