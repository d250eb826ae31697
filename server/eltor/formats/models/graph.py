"""Model files joined into one graph."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from eltor.core.artifact import Artifact, Part
from eltor.core.model import ModelGraph
from eltor.core.source import Code, Problem
from eltor.core.stated import StatedLink
from eltor.formats.models.collector import paused_collector
from eltor.formats.models.describing import linkable
from eltor.formats.models.describing.annotations import annotate
from eltor.formats.models.describing.captions import add_captions
from eltor.formats.models.dialects import ECORE, GENERIC
from eltor.formats.models.parsing.file import ModelFile
from eltor.formats.models.pictures import Pictures
from eltor.formats.models.requirements.reading import ModelRequirements
from eltor.formats.models.resolving.addresses import Addresses, MetamodelPackage
from eltor.formats.models.resolving.assembly import Assembly, ResolvedFile
from eltor.formats.models.resolving.metamodel import MetaClass, Metamodels
from eltor.formats.models.resolving.resource import Resource, resource_of
from eltor.formats.models.watching.facts import hashed
from eltor.formats.models.watching.index import ModelIndex
from eltor.formats.models.watching.parts import Parts


@dataclass(frozen=True, eq=False)
class ModelSet:
    graph: ModelGraph
    _parts: Parts
    problems: tuple[Problem, ...] = ()
    requirements: tuple[Artifact, ...] = ()
    """Those kept inside the models."""
    stated_links: tuple[StatedLink, ...] = ()
    resources: Mapping[str, Resource] = field(default_factory=dict)
    """By file."""
    _resolved: Mapping[ModelFile, ResolvedFile] = field(default_factory=dict)
    _ecores: Sequence[ModelFile] = ()

    @cached_property
    def written_types(self) -> Sequence[str]:
        """Each element's type as its file writes it, without prefix; empty where the file leaves it out."""
        return [name for resource in self.resources.values() for name in resource.written_types()]

    @cached_property
    def connected_files(self) -> Mapping[str, set[str]]:
        """For each file, all that can say something about its elements: those joined to it, Ecore and profiles."""
        found = {file: {file} for file in self.resources}
        resources = list(self.resources.values())
        for file in (file for file in self._resolved.values() if not file.is_self_contained):
            own = file.resource.indexes
            elsewhere = (target for _, _, target in file.references if not own[0] <= target <= own[-1])
            for target in {resource_of(resources, target) for target in elsewhere}:
                if (one := found[file.resource.model.file]) is not (other := found[target.model.file]):
                    one |= other
                    found.update(dict.fromkeys(other, one))
        languages = {
            joined
            for file, resource in self.resources.items()
            if resource.model.dialect is ECORE
            or any(kind.endswith("Stereotype") for kind in resource.all_kinds)
            for joined in found[file]
        }
        for joined in {id(joined): joined for joined in found.values()}.values():
            joined.update(languages)
        return found

    def parts(self, index: int, unwatched: Collection[str] = ()) -> tuple[Part, ...]:
        """All that is watched of an element besides its own name. No id is in them."""
        return self._parts.of(index, unwatched)

    def fingerprint_by_id(self, index: int, unwatched: Collection[str] = ()) -> str:
        """Of what `parts` covers, but the same after renaming a container or target, or without a plain metamodel."""
        return hashed(part[:3] for part in self._parts.of(index, unwatched, by_id=True))

    def find(self, uri: str) -> int | None:
        """The element with this name, in any spelling that EMF gives it with or without its metamodel."""
        # The name of a file may hold a `#`, and so may an id.
        for split, character in enumerate(uri):
            if character == "#" and uri[:split] in self.resources:
                return self.resources[uri[:split]].find(uri[split + 1 :])
        return None


@paused_collector()
def build_graph(
    files: Sequence[ModelFile],
    metamodels: Sequence[ModelFile] = (),
    kinds: Collection[str] | None = None,
    pictures: Pictures | None = None,
    earlier: ModelSet | None = None,
) -> ModelSet:
    """`metamodels` help to read `files` and add no elements. Without `kinds`, each dialect has its own.

    `earlier` only saves time, and is not kept.
    """
    ecores = {model.file: model for model in (*metamodels, *files) if model.dialect is ECORE}
    addresses = Addresses(ecores.values())
    packages = {model: addresses.packages(model) for model in files if model.dialect is not ECORE}
    known = earlier._resolved if earlier and earlier._ecores == list(ecores.values()) else {}
    classes = _classes(
        {model: used for model, used in packages.items() if model not in known and _needs_metamodel(model)},
        addresses,
    )
    resources = [
        known[model].resource.at(offset)
        if model in known
        else Resource(model, offset, classes.get(model, ()))
        for model, offset in _with_offsets(files)
    ]
    assembly = Assembly(resources, known)
    annotate(assembly)
    add_captions(assembly)
    requirements = ModelRequirements(assembly)

    # Where a metamodel has instances, they are the design and it is only their language.
    languages = {package.model for used in packages.values() for package in used.values()}
    chosen: list[int] = []
    for resource in resources:
        elements = map(assembly.elements.__getitem__, resource.indexes)
        if kinds is not None:
            chosen += linkable.of_kinds(resource, elements, kinds)
        elif resource.model not in languages:
            chosen += linkable.by_default(resource, assembly)
    if requirements.elements:
        chosen = [index for index in chosen if index not in requirements.elements]

    def all_classes() -> Mapping[ModelFile, Sequence[MetaClass]]:
        """Watching needs the defaults of a metamodel even where reading needs nothing of it."""
        read = {resource.model: resource.classes for resource in resources if resource.classes}
        others = {model: used for model, used in packages.items() if model not in read}
        return read | _classes(others, addresses)

    graph = ModelGraph(assembly.elements, assembly.parents, assembly.references, chosen)
    if earlier:
        graph.take_over(earlier.graph)
    model_index = ModelIndex(graph, resources, all_classes, pictures or {})
    unreadable = (problem for model in files for problem in model.problems)
    return ModelSet(
        graph,
        Parts(model_index, requirements.link_elements),
        (*unreadable, *_repeated_ids(resources, chosen), *requirements.problems()),
        requirements.artifacts(model_index),
        requirements.links(model_index),
        {resource.model.file: resource for resource in resources},
        assembly.files,
        list(ecores.values()),
    )


def _with_offsets(files: Sequence[ModelFile]) -> Iterator[tuple[ModelFile, int]]:
    return zip(files, accumulate((len(model.ids) for model in files), initial=0), strict=False)


def _classes(
    packages: Mapping[ModelFile, Mapping[str, MetamodelPackage]], addresses: Addresses
) -> dict[ModelFile, list[MetaClass]]:
    instances = [model for model, used in packages.items() if used and model.dialect is GENERIC]
    if not instances:
        return {}
    needed = addresses.with_imports(ecore for model in instances for ecore, _ in packages[model].values())
    offsets = dict(_with_offsets(needed))
    assembly = Assembly([Resource(ecore, offset) for ecore, offset in offsets.items()])
    annotate(assembly)
    metamodels = Metamodels(ModelGraph(assembly.elements, assembly.parents, assembly.references))
    return {
        model: metamodels.classes(
            model, {prefix: offsets[ecore] + package for prefix, (ecore, package) in packages[model].items()}
        )
        for model in instances
    }


def _needs_metamodel(model: ModelFile) -> bool:
    """A known dialect never does, nor does a file that gives each element a type and a telling id."""
    ids = model.ids[1:]
    return model.dialect is GENERIC and not (ids and all(model.types) and all(ids) and not ids[0].isdigit())


def _repeated_ids(resources: Sequence[Resource], chosen: Sequence[int]) -> Iterator[Problem]:
    """Tools repeat the ids of minor elements; that matters only where a link could mean two."""
    can_link = set(chosen) if any(resource.repeated_ids for resource in resources) else set()
    for resource in resources:
        model = resource.model
        for own, holders in resource.repeated_ids.items():
            spans = [model.spans[holder] for holder in holders if resource.offset + holder in can_link]
            for span in spans if len(spans) > 1 else ():
                other = spans[1] if span is spans[0] else spans[0]
                message = f"the element on line {other.line + 1} has the id {own} too"
                yield Problem(Code.DUPLICATE_ID, model.file, message, span, subject=own)
