"""EMF's names for elements, its URI fragments."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress, repeat
from urllib.parse import quote

from eltor.core.model import NO_PARENT
from eltor.formats.models.dialects import ECORE, GENERIC
from eltor.formats.models.parsing.file import ModelFile
from eltor.formats.models.resolving.metamodel import UNKNOWN, MetaClass

# In the order of EMF's `eContents`, by which it numbers siblings that share a name.
_NAMED_ROLES = (
    "contents",
    "eTypeParameters",
    "eClassifiers",
    "eSubpackages",
    "eOperations",
    "eStructuralFeatures",
    "eParameters",
    "eLiterals",
)
_ESCAPED_IN_NAME = re.compile(r"""[\0- "#%&',/:<>]""")
_ESCAPED_IN_SOURCE = re.compile(r"""[\0- "#%/<>?\[\\\]^`{|}\x7f]""")


def paths(model: ModelFile, classes: Sequence[MetaClass]) -> list[str]:
    """Each element's path from its root, whether or not it also has an id. `classes` may be empty."""
    places = places_among_siblings(model)
    segments = named_segments(model) if model.dialect is ECORE else _keyed_segments(model, classes)
    single = _single_valued(model, classes, places)
    one_root = model.parents.count(NO_PARENT) == 1
    found: list[str] = []
    for index, (parent, role, place) in enumerate(zip(model.parents, model.roles, places, strict=True)):
        if parent == NO_PARENT:
            found.append("/" if one_root else f"/{place}")
        elif index in segments:
            found.append(f"{found[parent]}/{segments[index]}")
        elif not place and (classes[parent] if classes else UNKNOWN, role) in single:
            found.append(f"{found[parent]}/@{role}")
        else:
            found.append(f"{found[parent]}/@{role}.{place}")
    return found


def places_among_siblings(model: ModelFile) -> list[int]:
    """Each element's index in the feature that holds it."""
    last_by_role: dict[str, dict[int, int]] = {role: {} for role in set(model.roles)}
    places = []
    for parent, role in zip(model.parents, model.roles, strict=True):
        last = last_by_role[role]
        last[parent] = place = last.get(parent, -1) + 1
        places.append(place)
    return places


def _escaped(name: str) -> str:
    return _ESCAPED_IN_NAME.sub(_percent, name)


def _percent(character: re.Match[str]) -> str:
    return quote(character[0], safe="")


def named_segments(model: ModelFile) -> dict[int, str]:
    names, sources = model.values("name"), model.values("source")
    rank = {role: place for place, role in enumerate((*_NAMED_ROLES, "eAnnotations"))}
    named = [index for index, role in enumerate(model.roles) if role in rank]
    seen: Counter[tuple[int, str]] = Counter()
    segments = {}
    for index in sorted(named, key=lambda index: rank[model.roles[index]]):
        role = model.roles[index]
        if role == "eAnnotations" or model.types[index].endswith(":EAnnotation"):
            segment = f"%{_ESCAPED_IN_SOURCE.sub(_percent, sources[index]) if index in sources else '%'}%"
        elif index in names:
            segment = _escaped(names[index])
        elif role == "contents":
            continue
        else:
            segment = "%"
        earlier = seen[model.parents[index], segment]
        seen[model.parents[index], segment] += 1
        segments[index] = f"{segment}.{earlier}" if earlier else segment
    return segments


def _keyed_segments(model: ModelFile, classes: Sequence[MetaClass]) -> dict[int, str]:
    keys = {
        (owner, role): feature.keys
        for owner in set(classes)
        for role, feature in owner.features.items()
        if feature.keys and feature.is_many
    }
    if not keys:
        return {}
    values = {key: model.values(key) for key in chain(*keys.values())}
    segments = {}
    for index, (parent, role) in enumerate(zip(model.parents, model.roles, strict=True)):
        if own_keys := keys.get((classes[parent], role)):
            predicates = (
                f"{key}='{_escaped(values[key][index])}'" if index in values[key] else f"{key}=null"
                for key in own_keys
            )
            segments[index] = f"@{role}[{','.join(predicates)}]"
    return segments


def _single_valued(
    model: ModelFile, classes: Sequence[MetaClass], places: list[int]
) -> set[tuple[MetaClass, str]]:
    """The containments that paths write without an index, each with the class that has it."""
    if model.dialect is not GENERIC:
        return {(UNKNOWN, role) for role in model.dialect.single}
    owners = map(classes.__getitem__, model.parents) if classes else repeat(UNKNOWN)
    used = {(owner, role) for owner, role in set(zip(owners, model.roles, strict=False)) if role}
    undeclared = {role for owner, role in used if role not in owner.features}
    guessed = _guess_single(model, undeclared - set(compress(model.roles, places))) if undeclared else set()
    return {
        (owner, role)
        for owner, role in used
        if (not owner.features[role].is_many if role in owner.features else role in guessed)
    }


def _guess_single(model: ModelFile, unrepeated: set[str]) -> set[str]:
    """As the file's own references spell these roles; else all but the plurals.

    A plural that has contents and no values, such as `commonElements`, is the one holder of those contents.
    """
    if not unrepeated:
        return set()
    written = " ".join(
        value for column in model.features.values() for value in column.values if "/@" in value
    )
    is_many = {role: bool(index) for role, index in sorted(set(re.findall(r"/@(\w+)([.\[]?)", written)))}
    plurals = {role for role in unrepeated - is_many.keys() if _is_plural(role)}
    if plurals:
        valued = set(chain.from_iterable(column.owners for column in model.features.values()))
        holders = set(model.parents) - valued
        plurals &= {role for index, role in enumerate(model.roles) if index not in holders}
    return {role for role in unrepeated if not is_many.get(role, role in plurals)}


def _is_plural(role: str) -> bool:
    return role.endswith(("s", "hildren")) and not role.endswith(("ss", "us", "is"))
