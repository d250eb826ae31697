"""What format 1 watched, as docs/links.md defines it. It judges the links that are not upgraded yet.

Users have stored these values. A change to this file turns every one of their links suspect.
"""

import re
from functools import lru_cache
from unicodedata import normalize

from eltor.core.artifact import Part
from eltor.core.end import STATEMENT
from eltor.core.grouping import grouped
from eltor.core.model import ModelGraph
from eltor.core.strings.wording import digest
from eltor.formats.models import ModelSet

_FEATURE_LENGTH = 200
_IDLE_SPACE = re.compile(r" (?:(?![0-9A-Za-z])|(?<![0-9A-Za-z] ))")
_POSITION = re.compile(r"/@|^/\d|\.\d+(?:/|$)")


def _canonical(text: str) -> str:
    """Lines get wrapped after hyphens and between ideographs too, so a space counts only between words."""
    return _IDLE_SPACE.sub("", " ".join(normalize("NFC", text).split()))


@lru_cache(maxsize=1 << 16)
def _of_wording(wording: str) -> str:
    return digest([_canonical(wording)])


def is_positional(fragment: str) -> bool:
    return fragment.startswith("/") and _POSITION.search(fragment) is not None


class Version1:
    """Of elements, or else of requirements. Computed on demand and kept."""

    def __init__(self, graph: ModelGraph, models: ModelSet | None) -> None:
        self._graph = graph
        self._types = models.written_types if models else None
        self.covers_name = models is None
        self._known: dict[int, str] = {}

    def parts(self, at: int) -> list[Part]:
        """An element's are abridged, and only shown."""
        elements = self._graph.elements
        if self._types is None:
            return [Part(STATEMENT, elements[at].wording)]
        pairs = [("documentation", elements[at].text)] if elements[at].text else []
        pairs += elements[at].attributes
        related = [(feature, target) for _, feature, target in self._graph.outgoing.get(at, ())]
        related += [(elements[child].role, child) for child in self._graph.children.get(at, ())]
        pairs += [(feature, elements[other].name or elements[other].kind) for feature, other in related]
        values = grouped((feature, " ".join(value.split())) for feature, value in sorted(pairs))
        return [Part(feature, ", ".join(texts)[:_FEATURE_LENGTH]) for feature, texts in values.items()]

    def fingerprint(self, element: int) -> str:
        if self._types is None:
            return _of_wording(self._graph.elements[element].wording)
        known, children = self._known, self._graph.children
        if element not in known:
            pending = [element]
            for container in pending:
                pending.extend([child for child in children.get(container, ()) if child not in known])
            for content in reversed(pending):
                known[content] = self._of_element(content, self._types[content])
        return known[element]

    def _of_element(self, index: int, type: str) -> str:
        elements = self._graph.elements
        element = elements[index]
        facts = [f"attribute {name} {_canonical(value)}" for name, value in element.attributes]
        if element.text:
            facts.append(f"documentation {_canonical(element.text)}")
        for _, feature, target in self._graph.outgoing.get(index, ()):
            fragment = elements[target].id
            name = _canonical(elements[target].name) if is_positional(fragment) else fragment
            facts.append(f"reference {feature} {name}")
        for child in self._graph.children.get(index, ()):
            facts.append(
                f"child {elements[child].role} {self._known[child]} {_canonical(elements[child].name)}"
            )
        return digest([type, *sorted(facts)])
