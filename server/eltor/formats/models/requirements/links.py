"""From the relations in a model to the links that it states."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple
from urllib.parse import unquote

from eltor.core.stated import Mention, StatedLink
from eltor.formats.models.resolving.assembly import Assembly

SATISFY, ALLOCATE, TRACE = "satisfy", "allocate", "trace"

_REALISING = {r"(?i)\b(satisf|reali[sz])": SATISFY, r"(?i)\ballocat": ALLOCATE, r"(?i)\btrace": TRACE}
_DELETED = "(deleted)"


class RelationEnd(NamedTuple):
    """An end of a relation."""

    element: int | None
    """None where it is in no model of the workspace."""
    address: str = ""
    """As the relation writes an end that is in no model. Tools leave an end out when it is deleted."""


class ModelRelation(NamedTuple):
    """A dependency or a trace, which is a link if it has a requirement at an end."""

    element: int
    type: str
    uppers: list[RelationEnd]
    lowers: list[RelationEnd]
    needs_requirement: bool
    """Whether an end that is in no model must have been a requirement."""
    is_directed: bool
    """Whether a requirement may be below an element, as it is when it refines a use case."""


def realising_type(word: str) -> str:
    return next((type for pattern, type in _REALISING.items() if re.search(pattern, word)), "")


def ends(assembly: Assembly, relation: int, feature: str) -> list[RelationEnd]:
    outside = assembly.resource_of(relation).outside.get(feature, {}).get(relation, ())
    found = [
        *map(RelationEnd, assembly.targets(relation, feature)),
        *(RelationEnd(None, address) for address in outside),
    ]
    if not found and (unresolved := dict(assembly.elements[relation].attributes).get(feature)):
        return [RelationEnd(None, address) for address in unresolved.split()]
    return found or [RelationEnd(None)]


def stated_links(
    assembly: Assembly, relations: Iterable[ModelRelation], ids: Mapping[int, str]
) -> Iterator[tuple[int, StatedLink]]:
    """Each relation that is a link, with the first that it repeats. `ids` are those of the requirements."""
    first: dict[object, StatedLink] = {}
    for relation in relations:
        stating = assembly.elements[relation.element]
        for upper, lower in product(relation.uppers, relation.lowers):
            if upper.element not in ids and lower.element in ids:
                if upper.element is not None and not relation.is_directed:
                    upper, lower = lower, upper
            elif upper.element not in ids:
                if not relation.needs_requirement or None not in (upper.element, lower.element):
                    continue
                if upper.element is not None and not relation.is_directed:
                    upper, lower = lower, upper
            key = upper, lower, relation.type in _REALISING.values() or relation.type
            mentions = [_mention(assembly, end, stating.file, ids) for end in (upper, lower)]
            link = StatedLink(mentions[0], mentions[1], relation.type, stating.file, stating.span)
            yield relation.element, first.setdefault(key, link)


def _mention(assembly: Assembly, end: RelationEnd, file: str, ids: Mapping[int, str]) -> Mention:
    if end.element is not None:
        element = assembly.elements[end.element]
        return Mention(ids.get(end.element, element.id), element.file)
    path, _, fragment = end.address.rpartition("#")
    if path and ":" not in path:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(file), unquote(path)))
    return Mention(fragment or _DELETED, path or file)
