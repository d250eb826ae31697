"""The features of a fixed project. Training stores them, and a test notices when they no longer match."""

from pathlib import Path

from benchmarks.corpus import indexed
from eltor.core.artifact import REQUIREMENT, Artifact
from eltor.core.model import NO_PARENT, ModelGraph, Reference
from eltor.core.project import Evidence, Project
from eltor.recovery.ranking.case import Case
from eltor.recovery.recoverer import Recoverer

STORED = Path(__file__).parents[1] / "tests" / "recovery" / "trained_features.json"

_STATEMENTS = (
    ("Closing", "Each door shall close within 5 s, and the controller shall then lock the door."),
    ("", "It shall report an obstacle to the driver's display (DD)."),
    ("Locking", 'If the train moves, the "door lock" shall hold, unless the emergency handle is pulled:'),
    ("", "a) the DD shows a warning msg;"),
    ("", "Note: a door is a sliding plug door that has two leaves."),
    ("Braking", "The brake controller shall keep the doors closed while braking."),
)
_ELEMENTS = (
    (NO_PARENT, "Model", "Train", ""),
    (0, "Package", "Doors", ""),
    (1, "Class", "Door", "A sliding door. Implements R-1."),
    (2, "Property", "lock", ""),
    (1, "Component", "DoorController", "Closes and locks the doors."),
    (4, "State", "Closed", ""),
    (4, "State", "Locked", ""),
    (4, "Transition", "", ""),
    (0, "UseCase", "Show warning message", ""),
    (0, "Class", "PlugDoor", ""),
    (0, "Component", "BrakeController", ""),
    (10, "Port", "lock", ""),
)
_REFERENCES = ((7, "source", 5), (7, "target", 6), (9, "general", 2), (4, "type", 2), (11, "type", 4))


def probe() -> dict[str, float]:
    """For each feature, a sum that depends on every candidate of every requirement."""
    requirements = [
        Artifact(
            "r.md",
            f"R-{at + 1}",
            REQUIREMENT,
            title,
            text,
            headings=("Doors",),
            parent="R-3" if at == 3 else None,
        )
        for at, (title, text) in enumerate(_STATEMENTS)
    ]
    elements = [
        Artifact("m.uml", str(at), kind, name, text, (("guard", "speed > 5"),) * (not name))
        for at, (_, kind, name, text) in enumerate(_ELEMENTS)
    ]
    graph = ModelGraph(
        elements, [row[0] for row in _ELEMENTS], [Reference(*r) for r in _REFERENCES], range(2, 12)
    )
    accepted = {0: frozenset({2, 4}), 2: frozenset({3, 7}), 3: frozenset({8}), 5: frozenset({4})}
    evidence = Evidence(accepted, rejected={0: frozenset({9})}, needs_no_link=frozenset({4}))
    recoverer = Recoverer(indexed(Project(requirements, graph), {}, None).index, None, evidence)
    tables = [Case.of(recoverer.comparison(row)).table for row in range(len(requirements))]
    sums = sum(row * table.values[row] for table in tables for row in range(len(table))) / 100
    return {name: round(float(total), 4) for name, total in zip(tables[0].names, sums, strict=True)}
