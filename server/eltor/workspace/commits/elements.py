"""Which commits changed which elements of a model, from comparing its versions."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

from eltor.cache import Cache
from eltor.core.model import NO_PARENT, ModelGraph
from eltor.core.strings.wording import digest
from eltor.core.tracker.commit import Commit
from eltor.formats.models import ModelFile, build_graph, read_model
from eltor.git.repository import blob_sizes, read_blobs
from eltor.links.ends.version1 import Version1

_CHANGES = Cache("element-changes", 2)

MAX_BYTES = 200 << 20
"""Of one model's versions together, newest first."""


def identity(graph: ModelGraph, index: int) -> str:
    """Its id, or else the names down to it: unlike a position, these outlast changes to its neighbours."""
    steps: list[str] = []
    while index != NO_PARENT:
        element = graph.elements[index]
        if not element.id.startswith("/"):
            return digest([element.id, *steps])
        steps.append(f"{element.role} {element.name or element.id.rpartition('/')[2]}")
        index = graph.parents[index]
    return digest(steps)


def element_changes(
    root: Path, path: str, commits: Sequence[Commit], metamodels: Sequence[ModelFile]
) -> tuple[dict[str, list[Commit]], bool]:
    """By `identity`, the commits that added or changed an element, and whether all versions were compared.

    `path` starts at the top of the repository.
    """
    touching = [commit for commit in reversed(commits) if path in commit.paths]
    blobs = list(
        blob_sizes(root, (f"{commit.hash}{parent}:{path}" for commit in touching for parent in ("", "^")))
    )
    totals = accumulate(size for _, size in blobs[::2])
    entry = digest([str(root), path, *(model.file for model in metamodels)])
    cached = json.loads(_CHANGES.get(entry) or "{}")

    @lru_cache(maxsize=2)
    def states(blob: str) -> set[tuple[str, str, str]]:
        if not blob:
            return set()
        [data] = read_blobs(root, [blob])
        models = build_graph([read_model(path, data or b"")], metamodels)
        # These cover an element and its contents, and are the quickest to make for a whole model.
        graph, fingerprint = models.graph, Version1(models.graph, models).fingerprint
        return {
            (identity(graph, i), element.name, fingerprint(i)) for i, element in enumerate(graph.elements)
        }

    compared, changes = {}, defaultdict(list)
    for commit, (new, _), (old, _), total in zip(touching, blobs[::2], blobs[1::2], totals, strict=True):
        if total > MAX_BYTES:
            break
        key = f"{old} {new}"
        compared[key] = (
            cached[key] if key in cached else sorted({state[0] for state in states(new) - states(old)})
        )
        for changed in compared[key]:
            changes[changed].append(commit)
    if compared != cached:
        _CHANGES.put(entry, json.dumps(compared).encode())
    return changes, sum(size for _, size in blobs[::2]) <= MAX_BYTES
