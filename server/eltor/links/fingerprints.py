"""The fingerprints of version 1, as docs/links.md defines them.

Users have stored these values. A change to this file turns every one of their links suspect.
"""

import re
from functools import cached_property, lru_cache
from unicodedata import normalize

from eltor.core.grouping import grouped
from eltor.core.model import Reference
from eltor.core.wording import digest as digest
from eltor.formats.models import ModelSet

IN_DOUBT = "unknown"
"""Stands for the fingerprint of a wording that eltor never saw."""

_IDLE_SPACE = re.compile(r" (?:(?![0-9A-Za-z])|(?<![0-9A-Za-z] ))")
_POSITION = re.compile(r"/@|^/\d|\.\d+(?:/|$)")


def canonical(text: str) -> str:
    """Lines get wrapped after hyphens and between ideographs too, so a space counts only between words."""
    return _IDLE_SPACE.sub("", " ".join(normalize("NFC", text).split()))


@lru_cache(maxsize=1 << 16)
def wording_fingerprint(wording: str) -> str:
    return digest([canonical(wording)])


def is_positional(fragment: str) -> bool:
    return fragment.startswith("/") and _POSITION.search(fragment) is not None


class ElementFingerprints:
    """Computed on demand and kept, for one graph."""

    def __init__(self, models: ModelSet) -> None:
        self._graph = models.graph
        self._types = models.written_types
        self._known: dict[int, str] = {}

    def __getitem__(self, element: int) -> str:
        known, children = self._known, self._graph.children
        if element not in known:
            pending = [element]
            for container in pending:
                pending.extend([child for child in children.get(container, ()) if child not in known])
            for content in reversed(pending):
                known[content] = self._fingerprint(content)
        return known[element]

    @cached_property
    def outgoing(self) -> dict[int, list[Reference]]:
        return grouped((reference.source, reference) for reference in self._graph.references)

    def _fingerprint(self, index: int) -> str:
        elements = self._graph.elements
        element = elements[index]
        facts = [f"attribute {name} {canonical(value)}" for name, value in element.attributes]
        if element.text:
            facts.append(f"documentation {canonical(element.text)}")
        for _, feature, target in self.outgoing.get(index, ()):
            fragment = elements[target].id
            name = canonical(elements[target].name) if is_positional(fragment) else fragment
            facts.append(f"reference {feature} {name}")
        for child in self._graph.children.get(index, ()):
            facts.append(
                f"child {elements[child].role} {self._known[child]} {canonical(elements[child].name)}"
            )
        return digest([self._types[index], *sorted(facts)])
