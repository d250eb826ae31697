"""Who says something about an element: its stereotypes, comments, definitions and relationships."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from eltor.core.model import NO_PARENT, ModelGraph, Reference
from eltor.formats.models.describing.annotations import STEREOTYPE
from eltor.formats.models.dialects import BPMN, CAPELLA, GENERIC, UML
from eltor.formats.models.parsing.file import ModelFile
from eltor.formats.models.pictures import Pictures
from eltor.formats.models.resolving.metamodel import MetaClass
from eltor.formats.models.resolving.resource import Resource
from eltor.formats.models.watching.containment import Containment
from eltor.formats.models.watching.extensions import STATUS
from eltor.formats.models.watching.values import FileValues, on_one_line

_DIRECTIONS = {
    **dict.fromkeys(("source", "sourceRef", "sourceState", "src", "from", "informationSource"), "outgoing"),
    **dict.fromkeys(("target", "targetRef", "targetState", "dst", "to", "informationTarget"), "incoming"),
}


class ModelIndex:
    """Costs nothing until it is asked."""

    def __init__(
        self,
        graph: ModelGraph,
        resources: Sequence[Resource],
        classes: Callable[[], Mapping[ModelFile, Sequence[MetaClass]]],
        pictures: Pictures,
    ) -> None:
        self.pictures = pictures
        self.graph = graph
        self.resources = resources
        self._classes = classes
        self._types: dict[int, str] = {}
        self._ends: dict[int, list[Reference]] = {}

    @cached_property
    def tree(self) -> Containment:
        return Containment(self.graph, self.resources)

    @cached_property
    def outgoing(self) -> dict[int, list[Reference]]:
        return self.graph.outgoing

    @cached_property
    def incoming(self) -> dict[int, list[Reference]]:
        return self.graph.incoming

    @cached_property
    def _files(self) -> dict[str, FileValues]:
        classes = self._classes()
        return {each.model.file: FileValues(each, classes.get(each.model, [])) for each in self.resources}

    def without_metamodels(self) -> "ModelIndex":
        if not any(file.classes for file in self._files.values()):
            return self
        return ModelIndex(self.graph, self.resources, dict, self.pictures)

    def file_of(self, index: int) -> FileValues:
        return self._files[self.graph.elements[index].file]

    def type_of(self, index: int) -> str:
        if index not in self._types:
            self._types[index] = self.file_of(index).type_of(index, self.graph.elements[index])
        return self._types[index]

    def targets(self, index: int, feature: str) -> list[int]:
        return [target for _, own, target in self.outgoing.get(index, ()) if own == feature]

    def base_of(self, index: int) -> int:
        """The element that a stereotype application extends; any other element itself."""
        if self.graph.elements[index].name:
            return index
        bases = (target for _, feature, target in self.outgoing.get(index, ()) if feature.startswith("base_"))
        return next(bases, index)

    def applications(self, index: int) -> set[int]:
        return {source for source, feature, _ in self.incoming.get(index, ()) if feature.startswith("base_")}

    def comments(self, index: int) -> set[int]:
        elements = self.graph.elements
        found = {
            source for source, feature, _ in self.incoming.get(index, ()) if feature == "annotatedElement"
        }
        children = (child for child in self.tree.children(index) if elements[child].kind == "Comment")
        return found.union(filter(self.is_about_container, children))

    def is_about_container(self, comment: int) -> bool:
        subjects = self.targets(comment, "annotatedElement")
        is_uml = self.file_of(comment).dialect is UML
        return is_uml and (not subjects or self.tree.parent(comment) in subjects)

    def name_of_value(self, index: int) -> str:
        """Of a property value or an attribute in Capella, which are elements; else empty."""
        element = self.graph.elements[index]
        if element.kind.endswith("ValueAttribute"):
            names = [self.graph.elements[each].name for each in self.targets(index, "definition")]
            return on_one_line(" ".join(names))
        if element.kind == "KeyValue":
            return on_one_line(dict(element.attributes).get("key", ""))
        return on_one_line(element.name) if element.kind.endswith("PropertyValue") else ""

    def statuses(self, index: int) -> list[str]:
        """The workflow status that Capella or Enterprise Architect keeps for every element."""
        element, file = self.graph.elements[index], self.file_of(index)
        if file.dialect is CAPELLA:
            return [self.graph.elements[status].name for status in self.targets(index, "status")]
        return [value for name, value in file.others(index, element, element.kind) if name == STATUS]

    def is_definition(self, reference: Reference) -> bool:
        source, feature, target = reference
        file, element = self.file_of(source), self.graph.elements[target]
        if self.tree.parent(target) == source:
            return False
        if file.rule(self.type_of(source), feature).is_definition:
            # Capella's triggers include exchanges and other elements with a life of their own.
            return feature != "triggers" or not element.name or element.kind.endswith("Event")
        if file.dialect is not GENERIC:
            return False
        # The root of another file may be the source's content: only a metamodel could tell.
        is_part_elsewhere = self.tree.parent(target) == NO_PARENT and element.file != file.resource.model.file
        return (is_part_elsewhere and feature in file.resource.model.pointers) or self._is_detail(target)

    def _is_detail(self, index: int) -> bool:
        """Without a name, among elements that have one: it is there to say something about them."""
        return (
            not self.graph.elements[index].name and self.graph.elements[index].file in self._files_with_names
        )

    @cached_property
    def _files_with_names(self) -> set[str]:
        return {resource.model.file for resource in self.resources if any(resource.names[1:])}

    def is_end_element(self, index: int) -> bool:
        return self.graph.elements[index].role in ("end", "ownedEnd")

    def is_end(self, reference: Reference) -> bool:
        source, feature, target = reference
        file, element = self.file_of(source), self.graph.elements[source]
        if self.graph.parents[target] == source:
            return False
        if file.dialect is not GENERIC:
            kind = "ownedEnd" if element.role == "ownedEnd" else element.kind
            return file.rule(kind, feature).is_end
        if file.rule(self.type_of(source) or element.role, feature).is_end:
            return True
        if element.name:
            return False
        # A bare reference, such as a call, only uses its target.
        says_more = bool(element.attributes) or len(self.outgoing[source]) > 1
        return says_more and self.graph.parents[source] != NO_PARENT and self._is_detail(source)

    def ends(self, relationship: int) -> list[Reference]:
        if relationship not in self._ends:
            holders = [relationship]
            if not self.is_end_element(relationship):
                holders += filter(self.is_end_element, self.tree.children(relationship))
            references = (reference for holder in holders for reference in self.outgoing.get(holder, ()))
            self._ends[relationship] = list(filter(self.is_end, references))
        return self._ends[relationship]

    def relationships(self, index: int) -> Iterator[tuple[str, int]]:
        """Each with the name of the part that it belongs to."""
        found = set()
        for reference in filter(self.is_end, self.incoming.get(index, ())):
            source, feature, _ = reference
            if self.is_end_element(source):
                source = self.graph.parents[source]
            element = self.graph.elements[source]
            is_allocation = element.kind.endswith("Allocation") or "allocate" in (
                dict(element.attributes).get(STEREOTYPE, "").lower()
            )
            is_one_way = self.file_of(source).rule(element.kind, feature).is_one_way
            if self.tree.parent(source) != index != source:
                if is_allocation:
                    found.add(("allocation", source))
                elif not is_one_way:
                    found.add((_DIRECTIONS.get(feature, "relationships"), source))
        return iter(found)

    def groups(self, index: int) -> list[int]:
        if self.file_of(index).dialect not in (BPMN, UML):
            return []
        return [
            source
            for source, feature, _ in self.incoming.get(index, ())
            if self.file_of(source).rule(self.graph.elements[source].kind, feature).lists_members
        ]

    def stand_ins(self, index: int) -> list[int]:
        """Capella places and deploys a component through a part of the same name, which users never see."""
        elements = self.graph.elements
        return [
            source
            for source, feature, _ in self.incoming.get(index, ())
            if feature == "abstractType" and elements[source].kind == "Part"
        ]

    def flows_in_order(self, index: int) -> list[int]:
        """The conditional flows that leave an exclusive gateway, in the order in which they are tried."""
        if self.graph.elements[index].kind != "exclusiveGateway":
            return []
        flows = [source for source, feature, _ in self.incoming.get(index, ()) if feature == "sourceRef"]
        elements = self.graph.elements
        return [
            flow
            for flow in dict.fromkeys([*self.targets(index, "outgoing"), *flows])
            if "conditionExpression" in dict(elements[flow].attributes)
            or any(elements[child].role == "conditionExpression" for child in self.tree.children(flow))
        ]
