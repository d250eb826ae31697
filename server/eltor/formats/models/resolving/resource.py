"""One model file with its elements' kinds and names, and the way from a name back to an element."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from operator import attrgetter
from urllib.parse import unquote_plus

from eltor.core.model import NO_PARENT
from eltor.formats.models.dialects import GENERIC
from eltor.formats.models.parsing.file import ModelFile, local_name
from eltor.formats.models.resolving import naming
from eltor.formats.models.resolving.metamodel import UNKNOWN, MetaClass
from eltor.formats.models.resolving.walking import PathWalker

_ID_LIKE_FEATURE = re.compile(r"(id|identifier|name|key|code|number|serial|tag|label)$", re.IGNORECASE)


class Resource:
    """Methods take and give indexes into the file, except for `index_of` and `find`."""

    def __init__(self, model: ModelFile, offset: int, classes: Sequence[MetaClass] = ()) -> None:
        self.model = model
        self.classes = classes
        """Empty without a metamodel."""
        self._walker = PathWalker(model)
        self.repeated_ids: dict[str, list[int]] = {}
        self.id_features: set[str] = set()
        self.outside: dict[str, dict[int, list[str]]] = {}
        """The addresses that lead to nothing in the workspace, by feature and index in the graph."""
        self.ids = self._ids()
        self.fragments = self._fragments()
        self._place(offset)
        if len(self.index_of) < len(self.fragments):
            self._rename_repeated()

    def at(self, offset: int) -> "Resource":
        """For another graph, with all that was worked out within the file."""
        moved = copy(self)
        moved.outside = {}
        if offset != self.offset:
            moved._place(offset)
        return moved

    def _place(self, offset: int) -> None:
        model = self.model
        self.offset = offset
        """The index in the graph of the file's first element."""
        self.indexes = list(range(offset, offset + len(model.ids)))
        """Each element's index in the graph. A list, so that all who keep one share the same object."""
        self.index_of = dict(zip(self.fragments, self.indexes, strict=True))
        self.parents = list(map([*self.indexes, NO_PARENT].__getitem__, model.parents))
        """As indexes in the graph."""

    def written_types(self) -> list[str]:
        unprefixed = {name: local_name(name) for name in set(self.model.types)}
        return list(map(unprefixed.__getitem__, self.model.types))

    @cached_property
    def kinds(self) -> list[str]:
        model, kinds = self.model, self.written_types()
        if all(kinds):
            return kinds
        if self.classes:
            kinds = [kind or metaclass.name for kind, metaclass in zip(kinds, self.classes, strict=True)]
        implied = model.dialect.kinds
        return [kind or implied.get(role, role) for kind, role in zip(kinds, model.roles, strict=True)]

    @cached_property
    def all_kinds(self) -> set[str]:
        return set(self.kinds)

    @cached_property
    def name_features(self) -> Sequence[str]:
        """The best first. An unknown metamodel may call it `longName` or `lastname`."""
        model = self.model
        others = (feature for feature in model.features if feature.lower().endswith("name"))
        return [*model.dialect.name_features, *(sorted(others) if model.dialect is GENERIC else ())]

    @cached_property
    def names(self) -> list[str]:
        names = [""] * len(self.ids)
        for feature in reversed(dict.fromkeys(self.name_features)):
            for owner, value in self.model.features.get(feature, ()):
                if value:
                    names[owner] = value
        return names

    def find(self, fragment: str) -> int | None:
        """By any name that EMF could give the element, with or without its metamodel."""
        found = self.index_of.get(fragment)
        if found is not None:
            return found
        if fragment.startswith("/"):
            found = self._walker.find(fragment)
        elif "?type=" in fragment:
            found = self._by_name_and_type(fragment)
        else:
            found = self._possible_ids.get(fragment)
        return None if found is None else self.offset + found

    def _ids(self) -> Sequence[str]:
        """`xmi:id`, else the attribute that the metamodel marks as the id, else one that behaves like it."""
        model = self.model
        if model.dialect is not GENERIC:
            return model.ids
        classes = self.classes or [UNKNOWN] * len(model.ids)
        id_features = {metaclass: metaclass.id_feature for metaclass in set(classes)}
        if UNKNOWN in id_features and self._has_id_attribute():
            id_features[UNKNOWN] = "id"
        self.id_features = set(id_features.values()) - {""}
        if not self.id_features:
            return model.ids
        ids = list(model.ids)
        for feature in self.id_features:
            for owner, value in model.features.get(feature, ()):
                if not ids[owner] and id_features[classes[owner]] == feature:
                    ids[owner] = value
        return ids

    def _has_id_attribute(self) -> bool:
        features = self.model.features
        values = features["id"].values if "id" in features else []
        if any(self.model.ids) or len(set(values)) < len(values) or all(map(str.isdigit, values)):
            return False
        # EMF writes a path only to an element that has no id.
        paths = {value for column in features.values() for value in column.values if value.startswith("//@")}
        with_id = set(features["id"].owners)
        return not any(self._walker.find(path.split()[0]) in with_id for path in paths)

    def _fragments(self) -> list[str]:
        ids = self.ids
        if ids and all(ids[1:]) and (ids[0] or self.model.parents.count(NO_PARENT) == 1):
            return [ids[0] or "/", *ids[1:]]
        paths = naming.paths(self.model, self.classes)
        return [own or path for own, path in zip(ids, paths, strict=True)] if any(ids) else paths

    def _rename_repeated(self) -> None:
        """Of the elements that share a name, the first keeps it and the others go by their positions."""
        places = naming.places_among_siblings(self.model)
        holders = defaultdict(list)
        for index, fragment in enumerate(self.fragments):
            if self.ids[index].startswith("/"):
                # An id that reads as a path would take another element's name.
                self.fragments[index] = self._position(index, places)
                continue
            holders[fragment].append(index)
            if len(holders[fragment]) > 1:
                self.fragments[index] = self._position(index, places)
                if self.ids[index]:
                    self.repeated_ids[fragment] = holders[fragment]
        self.index_of = dict(zip(self.fragments, self.indexes, strict=True))

    def _position(self, index: int, places: list[int]) -> str:
        steps = []
        while (parent := self.model.parents[index]) != NO_PARENT:
            steps.append(f"/@{self.model.roles[index]}.{places[index]}")
            index = parent
        return f"/{places[index] or ''}{''.join(reversed(steps))}"

    @cached_property
    def _named(self) -> dict[tuple[str, ...], list[int]]:
        """By name, and by the container's name with it."""
        named: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for index, (name, parent) in enumerate(zip(self.names, self.model.parents, strict=True)):
            named[name,].append(index)
            named[self.names[parent], name].append(index)
        return dict(named)

    def _by_name_and_type(self, fragment: str) -> int | None:
        """APP4MC writes `Name?type=Label`. Without its metamodel that element's kind is `labels`."""
        name, _, wanted = fragment.partition("?type=")
        named = self._named.get(tuple(map(unquote_plus, name.split("/")[-2:])), [])
        stem = wanted.lower().removesuffix("y")
        typed = [index for index in named if self.kinds[index] == wanted]
        typed = typed or [index for index in named if self.kinds[index].lower().startswith(stem)]
        return (typed or named)[0] if len(typed or named) == 1 else None

    @cached_property
    def _possible_ids(self) -> dict[str, int | None]:
        """The values that would be ids if the metamodel came, or if it went. None for a repeated one."""
        model = self.model
        found: dict[str, int | None] = {}
        for feature, column in model.features.items() if model.dialect is GENERIC else ():
            for owner, value in column if _ID_LIKE_FEATURE.search(feature) else ():
                is_unknown = not self.classes or self.classes[owner] is UNKNOWN
                if not model.ids[owner] and (is_unknown or feature == "id"):
                    found[value] = owner if found.get(value, owner) == owner else None
        return found


def resource_of(resources: Sequence[Resource], index: int) -> Resource:
    """The one that holds this element of the graph."""
    return resources[bisect_right(resources, index, key=attrgetter("offset")) - 1]
