"""Telling references from data, and resolving them within and across files."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from urllib.parse import unquote

from eltor.core.model import Reference
from eltor.formats.models.parsing.file import FeatureColumn, ModelFile, local_name
from eltor.formats.models.resolving.addresses import Addresses
from eltor.formats.models.resolving.resource import Resource

# No word or number of this length equals an id by chance, and no two tools make up the same id.
_GENERATED_ID_LENGTH = 16
_ADDRESS = re.compile(r"#|^/\d*/|\?type=")
# EMF writes the type before an address in another file: `ecore:EClass other.ecore#//Door`.
_TYPE_BEFORE_ADDRESS = re.compile(r"(?<!\S)[\w.-]+:\w+\s+(?=[^\s#]*#)")


class ReferenceResolver:
    def __init__(self, resources: Sequence[Resource]) -> None:
        self._resources = {resource.model: resource for resource in resources}
        self._addresses = Addresses(self._resources)
        self.looked_elsewhere: set[Resource] = set()
        """Those with a value that may mean an element of another file."""

    def split(self, resource: Resource, feature: str) -> tuple[list[Reference], FeatureColumn]:
        """The references of a feature that resolve, and its other values."""
        column = resource.model.features[feature]
        is_certain = _is_reference(resource, feature)
        if is_certain is False:
            return [], column
        targets = list(map(resource.index_of.get, column.values))
        if None not in targets:
            sources = map(resource.indexes.__getitem__, column.owners)
            rows = zip(sources, repeat(feature), targets)
            return list(map(tuple.__new__, repeat(Reference), rows)), FeatureColumn()
        doubtful = set() if is_certain else self._possible_references(resource, column)
        if not is_certain and not doubtful:
            return [], column
        references, data = [], FeatureColumn()
        resolved: dict[str, tuple[list[int], list[str], str]] = {}
        addresses = {}
        for owner, value in column:
            if is_certain or value in doubtful:
                if value not in resolved:
                    resolved[value] = self._resolve(resource, feature, value)
                found, outside, value = resolved[value]
                source = resource.indexes[owner]
                if outside:
                    addresses[source] = outside
                references += [tuple.__new__(Reference, (source, feature, target)) for target in found]
            if value:
                data.add(owner, value)
        resource.outside[feature] = addresses
        return references, data

    def _possible_references(self, resource: Resource, column: FeatureColumn) -> set[str]:
        """Values that start with an address, or with an id where that is no coincidence."""
        index_of = resource.index_of
        values = set(column.values)
        with_id = {value for value in values if value.partition(" ")[0].partition("\n")[0] in index_of}
        if 2 * len(with_id) < len(values):
            with_id = {value for value in with_id if len(value.split(None, 1)[0]) >= _GENERATED_ID_LENGTH}
        marked = (value for value in values if "#" in value or "?type=" in value or value[:1] == "/")
        return with_id | {value for value in marked if _ADDRESS.search(_tokens(value)[0])}

    def _resolve(self, resource: Resource, feature: str, value: str) -> tuple[list[int], list[str], str]:
        """The targets in the workspace, the addresses of the others, and what is left of the value."""
        tokens = _tokens(value)
        found, outside = [], []
        for token in tokens:
            target = resource.index_of.get(token.removeprefix("#"))
            if target is None:
                target = self._target(resource, token)
            if target is None:
                outside.append(token)
            else:
                found.append(target)
        # The metamodel has no say here, so that values read the same with and without it.
        if not found and not _is_written_as_reference(resource.model, feature):
            return [], [], value
        return found, outside, " ".join(map(_last_name, outside))

    def _target(self, resource: Resource, token: str) -> int | None:
        self.looked_elsewhere.add(resource)
        address, _, fragment = token.rpartition("#")
        holder: Resource | None = resource
        if address:
            model = self._addresses.locate(resource.model.file, address)
            holder = self._resources[model] if model else None
        # BPMN writes qualified names, and EMF may add a description between question marks.
        for name in dict.fromkeys(
            (fragment, unquote(fragment), local_name(fragment), _undescribed(fragment))
        ):
            if holder and (target := holder.find(name)) is not None:
                return target
        if "?type=" in fragment:
            found = {other.find(fragment) for other in self._resources.values()} - {None}
            return found.pop() if len(found) == 1 else None
        return self._generated_ids.get(local_name(fragment))

    @cached_property
    def _generated_ids(self) -> dict[str, int | None]:
        """For tools that export a model in parts and refer to the others by id alone. None for a copy."""
        found: dict[str, int | None] = {}
        for resource in self._resources.values() if len(self._resources) > 1 else ():
            for index, own in enumerate(resource.ids, resource.offset):
                if len(own) >= _GENERATED_ID_LENGTH and not own.isalpha():
                    found[own] = None if own in found else index
        return found


def _is_reference(resource: Resource, feature: str) -> bool | None:
    """None where only the values can tell."""
    model = resource.model
    if _is_written_as_reference(model, feature):
        return True
    if not model.dialect.has_other_references or feature in model.dialect.text_tags | resource.id_features:
        return False
    owners = (
        set(map(resource.classes.__getitem__, model.features[feature].owners)) if resource.classes else ()
    )
    answers = {
        declared.is_reference if (declared := owner.features.get(feature)) else None for owner in owners
    }
    return answers.pop() if len(answers) == 1 else None


def _is_written_as_reference(model: ModelFile, feature: str) -> bool:
    return feature in model.pointers or bool(re.fullmatch(model.dialect.references, feature))


def _tokens(value: str) -> list[str]:
    return (_TYPE_BEFORE_ADDRESS.sub("", value) if "#" in value and ":" in value else value).split()


def _undescribed(fragment: str) -> str:
    return fragment.partition("?")[0] if fragment.endswith("?") else fragment


def _last_name(token: str) -> str:
    """`EString` of `http://www.eclipse.org/emf/2002/Ecore#//EString`: the rest says nothing to a reader."""
    fragment = token.rpartition("#")[2]
    return unquote(fragment if "@" in fragment else fragment.rpartition("/")[2]) or token
