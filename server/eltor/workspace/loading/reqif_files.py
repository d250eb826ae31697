"""ReqIF files as XML trees, for the export that hands them back and for the import of links."""

import posixpath
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from eltor.core.artifact import Artifact
from eltor.core.source import EltorError, Span
from eltor.formats.archive import Archive
from eltor.formats.documents.reqif.reader import IDENTIFIER
from eltor.formats.unreadable import UnreadableError
from eltor.formats.xml import read_tree
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.snapshot import Snapshot

REQIF_SUFFIXES = (".reqif", ".reqifz", ".xml")


class ReqifTree(NamedTuple):
    """A .reqif file, or one member of a .reqifz. Tags are without their prefixes."""

    root: Element
    spans: dict[Element, Span]
    """Of the relations."""
    attachment: Callable[[str], bytes | None]
    """The picture or other object at a path that a text refers to."""


def reqif_documents(snapshot: Snapshot) -> Iterator[tuple[str, ReqifTree]]:
    """Those that requirements came from, each with the name of its file."""
    included = set(snapshot.included)
    for document in snapshot.documents:
        if document.requirements and document.file.lower().endswith(REQIF_SUFFIXES):

            def beside(name: str, folder: str = posixpath.dirname(document.file)) -> bytes | None:
                file = posixpath.normpath(posixpath.join(folder, name))
                is_there = file in included and (snapshot.root / file).is_file()
                return read_bytes(snapshot.root / file) if is_there else None

            for tree in read_reqif_trees(snapshot.root / document.file, beside):
                yield document.file, tree


def read_reqif_trees(path: Path, beside: Callable[[str], bytes | None] = lambda _: None) -> list[ReqifTree]:
    """Raises `EltorError`."""
    member = ""
    try:
        data = read_bytes(path)
        if path.suffix.lower() != ".reqifz":
            return [_tree(data, beside)]
        archive, trees = Archive(data), []
        for member in archive.names:
            if member.lower().endswith(".reqif") and not posixpath.basename(member).startswith("._"):

                def inside(name: str, folder: str = posixpath.dirname(member)) -> bytes | None:
                    return archive.read(posixpath.normpath(posixpath.join(folder, name))) or archive.read(
                        name
                    )

                trees.append(_tree(archive.read(member) or b"", inside))
        return trees
    except UnreadableError as error:
        raise EltorError(f"{path}{f'[{member}]' if member else ''}:{error.line + 1}: {error}") from error


def object_identifier(requirement: Artifact) -> str:
    """Of a requirement that was read from ReqIF."""
    return dict(requirement.attributes).get(IDENTIFIER, requirement.id)


def _tree(data: bytes, attachment: Callable[[str], bytes | None]) -> ReqifTree:
    root, spans = read_tree(data, {"SPEC-RELATION"})
    if root.tag != "REQ-IF":
        raise UnreadableError(f"the root element is {root.tag}, where ReqIF has REQ-IF")
    return ReqifTree(root, spans, attachment)
