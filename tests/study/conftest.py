import random

import pytest

from eltor.core.artifact import REQUIREMENT, Artifact
from eltor.core.model import NO_PARENT, ModelGraph, Reference
from eltor.core.project import Project
from tests.links.bench import instance
from tests.links.conftest import bench

__all__ = ["bench"]

THINGS = (
    "door",
    "brake",
    "pump",
    "horn",
    "wiper",
    "heater",
    "lamp",
    "valve",
    "fan",
    "battery",
    "coupler",
    "ramp",
)
ACTIONS = ("open", "reset", "test", "isolate")


def project_of(texts, elements, references=(), **more):
    """An element is its kind and name, and perhaps its container's index and its attributes."""
    full = [(*element, NO_PARENT, ())[:3] + element[3:] for element in elements]
    graph = ModelGraph(
        [
            Artifact("m.xmi", f"e{at}", kind, name, "", *attributes)
            for at, (kind, name, _, *attributes) in enumerate(full)
        ],
        [element[2] for element in full],
        [Reference(source, "feeds", target) for source, target in references],
        range(len(elements)),
    )
    return Project(
        [Artifact("r.md", f"R-{at}", REQUIREMENT, text=text) for at, text in enumerate(texts)], graph, **more
    )


def plant(size, requirements, named):
    """Each requirement names `named` elements, by words of their own. Gives the project and its links."""
    draw = random.Random(0)
    words = ["q" + "".join(draw.choices("bcdfghklmnprtvz", k=7)) for _ in range(size)]
    links = {row: frozenset(draw.sample(range(size), named)) for row in range(requirements)}
    texts = [" and ".join(words[element] for element in linked) for linked in links.values()]
    return project_of(texts, [("Part", word) for word in words]), links


@pytest.fixture
def depot(bench):
    """A section and a requirement for each thing, and a function for each thing and action. No link yet."""
    (bench.root / "train.ecore").unlink()
    bench.write("eltor.toml", 'encoder = "none"\nmodels = ["m.xmi"]\nrequirements = ["spec.md"]\n')
    functions = [(action, thing) for thing in THINGS for action in ACTIONS]
    bench.write(
        "m.xmi",
        instance(*(f'<parts xsi:type="m:Function" xmi:id="{a}-{t}" name="{a} {t}"/>' for a, t in functions)),
    )
    wanted = [(f"R-{at}", ACTIONS[at % len(ACTIONS)], thing) for at, thing in enumerate(THINGS)]
    bench.write(
        "spec.md",
        "".join(f"## About {t}\n\n### {id}\n\nThe driver shall {a} the {t}.\n\n" for id, a, t in wanted),
    )
    bench.gold = [(id, f"m.xmi#{action}-{thing}") for id, action, thing in wanted]

    def table(name, rows):
        return bench.write(name, "requirement,element\n" + "".join(f"{id},{uri}\n" for id, uri in rows))

    bench.table = table
    bench.accept = lambda rows: bench.run("links", "import", table("known.csv", rows))
    return bench
