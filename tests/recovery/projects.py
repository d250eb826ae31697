"""Small projects built in memory."""

from benchmarks.corpus import indexed
from benchmarks.outcomes import taught
from eltor.core.artifact import REQUIREMENT, Artifact
from eltor.core.model import NO_PARENT, ModelGraph, Reference
from eltor.core.project import Project

BYSTANDERS = ("Horn", "Wiper", "SandingUnit", "CabHeater", "Coupler", "SeatReservationDisplay")


def part(name, documentation="", kind="Component", **attributes):
    return Artifact("m.xmi", name, kind, name, documentation, tuple(attributes.items()))


def project(texts, parts, references=(), **options):
    """Every part lies in one root, so part `n` is element `n + 1`."""
    parts = [part(p) if isinstance(p, str) else p for p in parts]
    requirements = [
        text if isinstance(text, Artifact) else Artifact("spec.md", f"REQ-{number}", REQUIREMENT, text=text)
        for number, text in enumerate(texts, 1)
    ]
    graph = ModelGraph(
        [Artifact("m.xmi", "/", "Model"), *parts],
        [NO_PARENT, *[0] * len(parts)],
        [Reference(*reference) for reference in references],
        range(1, len(parts) + 1),
    )
    return Project(requirements, graph, **options)


def recoverer(project, encoder=None):
    return taught(indexed(project, {}, encoder), None, project.evidence)


def best_names(project, requirement=0, encoder=None):
    best = recoverer(project, encoder).suggest(requirement).best
    return {project.graph.elements[element].name for element in best.elements} if best else set()
