"""All that an element is, in words: a bag of terms for each field of each target."""

from collections.abc import Callable

import numpy as np

from eltor.core.artifact import Artifact
from eltor.core.model import NO_PARENT, ModelGraph
from eltor.learning.arrays import Ints, Sparse, counts, incidence, scale_rows
from eltor.recovery.index.kinds import stereotype
from eltor.recovery.index.structure import NO_TARGET, Structure
from eltor.recovery.index.vocabulary import Vocabulary

_PER_LEVEL = 0.6
"""What a word keeps of its weight with each level of containment that it is away."""
_LEVELS = 6
_FLAGS = ("true", "false")


def term_counts(
    graph: ModelGraph,
    structure: Structure,
    vocabulary: Vocabulary,
    body: Callable[[int], str],
) -> dict[str, Sparse]:
    """Adds to `vocabulary` what it lacks."""
    elements, linkable, terms = graph.elements, np.array(graph.linkable, int), vocabulary.add_text
    listed = (
        [terms(element.name) for element in elements],
        [terms(element.text) for element in elements],
        [terms(f"{_values(element)} {body(at)}") for at, element in enumerate(elements)],
        [terms(f"{elements[at].kind} {stereotype(elements[at])}") for at in graph.linkable],
    )
    names, texts, values, kinds = (counts(rows, len(vocabulary.spellings)) for rows in listed)

    size, host = len(elements), np.array(structure.host, int)
    parents = np.array(graph.parents, int)
    children = _edges(parents, np.arange(size), (size, size))
    sources, targets = (np.array([reference[end] for reference in graph.references], int) for end in (0, 2))
    refers = _edges(sources, targets, (size, size))
    is_target = np.zeros(size, bool)
    is_target[linkable] = True
    inside = _edges(np.where(is_target, NO_TARGET, host), np.arange(size), (structure.size, size))
    members = _edges(structure.owner, np.arange(structure.size), (structure.size,) * 2)

    # What has no name, such as a trigger or a guard, stands for what it holds and refers to.
    is_unnamed = (np.diff(names.indptr) == 0).astype(np.float32)
    direct = names + scale_rows(texts + values, is_unnamed)
    indirect = refers @ direct
    referred = refers @ (
        direct + _PER_LEVEL * scale_rows(indirect + children @ (direct + indirect), is_unnamed)
    )

    fields = {
        "name": names[linkable],
        "text": texts[linkable],
        "body": values[linkable] + inside @ (names + texts + values),
        "used": referred[linkable] + inside @ referred,
        "kind": kinds,
    }
    # The label of a flow that cannot be linked describes its two ends.
    flows = [
        (end, flow) for flow, ends in structure.connectors.items() if not is_target[flow] for end in ends
    ]
    ends, labels = np.array(flows, int).reshape(-1, 2).T
    fields["body"] += _edges(ends, labels, inside.shape) @ names
    own = fields["name"] + fields["text"]
    fields["users"] = structure.uses.T.tocsr() @ own
    fields["contents"] = _along(members, own + 0.5 * (fields["body"] + fields["used"]))

    # A lane or a pool lists its elements, and names their place as a container does.
    is_list = (host[sources] == NO_TARGET) & ~np.isin(sources, list(structure.connectors))
    lists = _edges(targets[is_list], sources[is_list], (size, size)) @ names
    # The name of the only root is on every element, so it tells none apart.
    titled = scale_rows(
        names, ((parents != NO_PARENT) | ((parents == NO_PARENT).sum() > 1)).astype(np.float32)
    )
    fields["place"] = lists[linkable] + _along(children.T.tocsr(), titled + lists, linkable)
    return {field: matrix.tocsr().astype(np.float32) for field, matrix in fields.items()}


def _values(element: Artifact) -> str:
    return " ".join([value for _, value in element.attributes if value not in _FLAGS])


def _along(step: Sparse, words: Sparse, rows: Ints | slice = slice(None)) -> Sparse:
    """The words that one to `_LEVELS` steps reach from each of `rows`."""
    reach = total = step[rows]
    for _ in range(_LEVELS - 1):
        reach = _PER_LEVEL * reach @ step
        total = total + reach
    return total @ words


def _edges(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    kept = rows >= 0
    return incidence(rows[kept], columns[kept], shape)
