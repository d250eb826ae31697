"""The relations of a ReqIF file as the rows of an import."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.link import TYPES
from eltor.core.source import EltorError
from eltor.formats.documents.common.relations import link_meaning
from eltor.formats.documents.reqif.objects import Types, reference
from eltor.workspace.loading.reqif_files import REQIF_SUFFIXES, ReqifTree, object_identifier, read_reqif_trees
from eltor.workspace.loading.snapshot import Snapshot

_OWN = "eltor-"
"""How the identifiers start that an export makes. A tool that hands the file back keeps them."""


def reqif_rows(path: Path, snapshot: Snapshot) -> list[tuple[str, dict[str, str]]]:
    """The place and the cells of each link that eltor exported, and of each that a tool has added since."""
    known = {
        object_identifier(requirement): Ref(REQUIREMENTS, number)
        for number, requirement in enumerate(snapshot.requirements)
        if requirement.file.lower().endswith(REQIF_SUFFIXES)
    }
    trees = read_reqif_trees(path)
    if not any(tree.spans for tree in trees):
        raise EltorError(f"{path}: it holds no SPEC-RELATION")
    return [(f"{path}:{line + 1}", cells) for tree in trees for line, cells in _rows(tree, snapshot, known)]


def _rows(
    tree: ReqifTree, snapshot: Snapshot, known: Mapping[str, Ref]
) -> Iterator[tuple[int, dict[str, str]]]:
    types = Types(tree.root)
    names = {identifier: snapshot.artifacts.name_of(ref) for identifier, ref in known.items()}
    elements = set()
    for node in tree.root.iter("SPEC-OBJECT"):
        if (identifier := node.get("IDENTIFIER", "")).startswith(_OWN) and identifier not in known:
            values = {value.name: value.text for value in types.values(node)}
            names[identifier] = values.get("ReqIF.ForeignID", identifier)
            elements |= {identifier} if "Kind" in values else set()
    for relation, span in tree.spans.items():
        lower, upper = reference(relation, "SOURCE"), reference(relation, "TARGET")
        if relation.get("IDENTIFIER", "").startswith(_OWN):
            cells = {value.name.lower(): value.text for value in types.values(relation)}
            yield (
                span.line,
                cells | {"requirement": names.get(upper, upper), "element": names.get(lower, lower)},
            )
            continue
        meaning = link_meaning(types.names.get(reference(relation, "TYPE"), ""))
        if upper in elements or not (meaning.is_upward or lower in elements):
            lower, upper = upper, lower
        if lower in known and upper in known:
            ends = known[upper], known[lower]
            link = snapshot.link_state.between(*ends)
            if meaning.type not in TYPES or not snapshot.levels.may_link(*ends) or (link and link.stated_in):
                continue
        elif not (lower.startswith(_OWN) or upper.startswith(_OWN)):
            continue
        cells = {"requirement": names.get(upper, upper), "element": names.get(lower, lower)}
        yield span.line, cells | ({"type": meaning.type} if meaning.type in TYPES else {})
