"""Moves what comments, annotations, stereotypes and generic types say onto the elements they are about."""

from collections import defaultdict

from eltor.core.artifact import Artifact
from eltor.core.model import NO_PARENT, Reference
from eltor.formats.models.dialects import ECORE, UML
from eltor.formats.models.prose import plain_text
from eltor.formats.models.resolving.assembly import Assembly

STEREOTYPE = "stereotype"

_DOCUMENTATION_KEYS = frozenset({"documentation", "description"})
_PLAIN_FEATURES = {
    "eGenericType": "eType",
    "eGenericSuperTypes": "eSuperTypes",
    "eGenericExceptions": "eExceptions",
}


def annotate(assembly: Assembly) -> None:
    _attach_notes(assembly)
    _attach_generic_types(assembly)
    _attach_stereotypes(assembly)


def is_documentation_entry(element: Artifact) -> bool:
    return element.role == "details" and dict(element.attributes).get("key") in _DOCUMENTATION_KEYS


def _attach_notes(assembly: Assembly) -> None:
    elements, parents = assembly.elements, assembly.parents
    notes = defaultdict(list)
    found = [
        note
        for dialect in (ECORE, UML)
        for note in (*assembly.of_kinds(dialect, "Comment".__eq__), *assembly.in_roles(dialect, ("details",)))
    ]
    for index, element in sorted(found):
        if element.kind == "Comment":
            for subject in assembly.targets(index, "annotatedElement") or [parents[index]]:
                notes[subject].append(dict(element.attributes).get("body", ""))
        elif is_documentation_entry(element):
            notes[parents[parents[index]]].append(dict(element.attributes).get("value", ""))
    notes.pop(NO_PARENT, None)
    for subject, texts in notes.items():
        paragraphs = dict.fromkeys([elements[subject].text, *map(plain_text, texts)])
        elements[subject] = elements[subject]._replace(text="\n".join(filter(None, paragraphs)))


def _attach_generic_types(assembly: Assembly) -> None:
    """A generic type stands for its classifier, as it does in EMF."""
    for index, element in assembly.in_roles(ECORE, _PLAIN_FEATURES):
        owner, feature = assembly.parents[index], _PLAIN_FEATURES[element.role]
        targets = assembly.targets(index, "eClassifier")
        assembly.references += [Reference(owner, feature, target) for target in targets]
        if outside := dict(element.attributes).get("eClassifier"):
            _add_value(assembly, owner, feature, outside)
            addresses = assembly.resource_of(index).outside
            known = addresses.setdefault(feature, {})
            known[owner] = known.get(owner, []) + addresses["eClassifier"].get(index, [])


def _attach_stereotypes(assembly: Assembly) -> None:
    for base, applications in assembly.applications.items():
        for application in applications:
            # Fingerprints of format 1 do not cover those that Enterprise Architect puts inside the model.
            if not assembly.elements[application].role:
                _add_value(assembly, base, STEREOTYPE, assembly.elements[application].kind)


def _add_value(assembly: Assembly, index: int, feature: str, value: str) -> None:
    values = dict(assembly.elements[index].attributes)
    values[feature] = "\n".join(sorted({*values.get(feature, "").splitlines(), value}))
    assembly.elements[index] = assembly.elements[index]._replace(attributes=tuple(sorted(values.items())))
