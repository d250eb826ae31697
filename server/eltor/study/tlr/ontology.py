"""The concepts, relations and attributes that the learning methods count, and their editable file."""

import json
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from eltor.core.model import NO_PARENT, ModelGraph
from eltor.core.project import Project

_MAX_VALUES = 8
"""An attribute with more distinct values than this holds data, not a state."""

_HEADING = """\
# The ontology of the methods paper, ltor, fnn and rnn.
# An element has a concept if that is its kind, or if its name or documentation holds the concept or a synonym.
"""


@dataclass(frozen=True)
class Ontology:
    """What a fragment's feature vector counts."""

    concepts: Mapping[str, Sequence[str]]
    """Each with its synonyms."""
    relations: Sequence[tuple[str, ...]] = ()
    """Two concepts, in any order, whose elements contain or refer to each other."""
    attributes: Sequence[tuple[str, ...]] = ()
    """A concept, a feature of its elements, and one value of that feature."""

    def to_toml(self) -> str:
        def written(value: object) -> str:
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

        def rows(name: str, entries: Sequence[tuple[str, ...]]) -> str:
            return "".join([f"{name} = [\n", *(f"  {written(entry)},\n" for entry in entries), "]\n"])

        concepts = (f"{written(name)} = {written(others)}\n" for name, others in self.concepts.items())
        return (
            f"{_HEADING}\n# [concept, concept]\n{rows('relations', self.relations)}"
            f"\n# [concept, feature, value]\n{rows('attributes', self.attributes)}"
            f"\n# concept = [synonym, ...]\n[concepts]\n{''.join(concepts)}"
        )

    @classmethod
    def from_toml(cls, text: str) -> "Ontology":
        """Raises `ValueError`."""
        table = tomllib.loads(text)
        for name in table.keys() - {"concepts", "relations", "attributes"}:
            raise ValueError(f'unknown entry "{name}"; the entries are relations, attributes and [concepts]')
        concepts = table.get("concepts")
        if not (isinstance(concepts, dict) and concepts):
            raise ValueError(
                'there is no concept: write [concepts], and below it lines such as Door = ["gate"]'
            )
        for name, synonyms in concepts.items():
            if not is_texts(synonyms):
                raise ValueError(f'the concept "{name}" needs a list of synonyms in quotes, or []')
        relations = _entries(table, "relations", ("concept", "concept"))
        attributes = _entries(table, "attributes", ("concept", "feature", "value"))
        for name in (*(end for ends in relations for end in ends), *(entry[0] for entry in attributes)):
            if name not in concepts:
                raise ValueError(f'"{name}" is used in a relation or attribute, but is not under [concepts]')
        return cls(concepts, relations, attributes)


def is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _entries(table: Mapping[str, Any], name: str, parts: Sequence[str]) -> list[tuple[str, ...]]:
    entries = table.get(name, [])
    for entry in entries if isinstance(entries, list) else [entries]:
        if not (is_texts(entry) and len(entry) == len(parts)):
            raise ValueError(f"each of the {name} is a list {json.dumps(parts)}; found {entry!r}")
    return list(dict.fromkeys(map(tuple, entries)))


def edges(graph: ModelGraph) -> set[tuple[int, int]]:
    """Each pair of targets of which one contains or refers to the other, once.

    An element that is not linkable counts as part of the nearest container that is.
    """
    target_of: dict[int, int | None] = {element: target for target, element in enumerate(graph.linkable)}
    target_of[NO_PARENT] = None
    for element, parent in enumerate(graph.parents):
        target_of.setdefault(element, target_of[parent])
    joined = [*enumerate(graph.parents), *((source, target) for source, _, target in graph.references)]
    pairs = ((target_of[one], target_of[other]) for one, other in joined)
    return {(min(a, b), max(a, b)) for a, b in pairs if a is not None and b is not None and a != b}


def derive_ontology(project: Project) -> Ontology:
    """The metamodel as far as the linkable elements use it, and the glossary."""
    elements = [project.graph.elements[element] for element in project.graph.linkable]
    kinds = [element.kind for element in elements]
    relations = {tuple(sorted((kinds[one], kinds[other]))) for one, other in edges(project.graph)}
    values = defaultdict(list)
    for element in elements:
        for feature, value in element.attributes:
            values[element.kind, feature].append(value)
    attributes = [
        (*owner, value)
        for owner, used in values.items()
        if len(set(used)) <= min(_MAX_VALUES, len(used) / 2)
        for value in set(used)
    ]
    concepts = {**dict.fromkeys(sorted(set(kinds)), ()), **project.glossary}
    return Ontology(concepts, sorted(relations), sorted(attributes))
