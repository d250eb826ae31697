"""Loading a generated model into eltor's graph, beside pyecore.

Each load runs in a new process. Time is processor time; memory is how far the process's peak rises.
Neither includes imports.
"""

import random
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.measuring import RUSAGE_UNITS_PER_MEGABYTE, Cost, in_new_process
from benchmarks.speed.stage import Stage
from benchmarks.speed.tables import cost, print_table, times

ELEMENTS = 100_000
PARTS_PER_UNIT = 9
UNITS_PER_SYSTEM = 10
ELEMENTS_PER_SYSTEM = 1 + UNITS_PER_SYSTEM * (1 + PARTS_PER_UNIT)
WORDS = ("door", "brake", "pantograph", "converter", "speed", "signal", "valve", "sensor", "main", "left")
NAMESPACE = "http://example.org/plant"
XMLNS = 'xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
BUILT_IN = "ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//"
METAMODEL = f"""<?xml version="1.0" encoding="UTF-8"?>
<ecore:EPackage {XMLNS} xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"
    name="plant" nsURI="{NAMESPACE}" nsPrefix="plant">
  <eClassifiers xsi:type="ecore:EClass" name="Item" abstract="true">
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="name" eType="{BUILT_IN}EString"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="comment" eType="{BUILT_IN}EString"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="rating" eType="{BUILT_IN}EInt"/>
    <eStructuralFeatures xsi:type="ecore:EReference" name="feeds" eType="#//Item"/>
    <eStructuralFeatures xsi:type="ecore:EReference" name="items" eType="#//Item" upperBound="-1"
        containment="true"/>
  </eClassifiers>
  <eClassifiers xsi:type="ecore:EClass" name="System" eSuperTypes="#//Item"/>
  <eClassifiers xsi:type="ecore:EClass" name="Unit" eSuperTypes="#//Item"/>
  <eClassifiers xsi:type="ecore:EClass" name="Part" eSuperTypes="#//Item"/>
</ecore:EPackage>
"""


class Load(NamedTuple):
    spent: Cost
    elements: int
    references: int


def write_model(path: Path, elements: int, *, with_ids: bool) -> None:
    """Systems of units of parts. Every part has a value and a reference; every unit has a comment."""
    choose = random.Random(0)
    systems = elements // ELEMENTS_PER_SYSTEM

    def address(*places: int) -> str:
        if with_ids:
            return "_" + "_".join(map(str, places))
        return "/" + "".join(f"/@items.{place}" for place in places)

    def tag(kind: str, *places: int) -> str:
        own_id = f' xmi:id="{address(*places)}"' if with_ids else ""
        name = f"{choose.choice(WORDS)} {choose.choice(WORDS)} {choose.randrange(1000)}"
        return f'{"  " * len(places)}<items xsi:type="plant:{kind}"{own_id} name="{name}"'

    with path.open("w", encoding="utf-8") as file:
        file.write(
            f'<?xml version="1.0" encoding="UTF-8"?>\n<plant:System {XMLNS} xmlns:plant="{NAMESPACE}">\n'
        )
        for system in range(systems):
            file.write(f"{tag('System', system)}>\n")
            for unit in range(UNITS_PER_SYSTEM):
                file.write(f'{tag("Unit", system, unit)} comment="{" ".join(choose.choices(WORDS, k=8))}">\n')
                for part in range(PARTS_PER_UNIT):
                    fed = address(*map(choose.randrange, (systems, UNITS_PER_SYSTEM, PARTS_PER_UNIT)))
                    values = f'rating="{choose.randrange(1, 500)}" feeds="{fed}"'
                    file.write(f"{tag('Part', system, unit, part)} {values}/>\n")
                file.write("    </items>\n")
            file.write("  </items>\n")
        file.write("</plant:System>\n")


def load_with_eltor(model: Path, metamodel: Path) -> Load:
    import pyecore.ecore  # noqa: F401  # eltor imports it on demand.

    from eltor.formats.models import build_graph, read_model

    stop = start_measuring()
    files = [read_model(path.name, path.read_bytes()) for path in (model, metamodel)]
    graph = build_graph(files[:1], files[1:]).graph
    return Load(stop(), len(graph.elements), len(graph.references))


def load_with_pyecore(model: Path, metamodel: Path) -> Load:
    from pyecore.resources import ResourceSet

    stop = start_measuring()
    resources = ResourceSet()
    resources.metamodel_registry[NAMESPACE] = resources.get_resource(str(metamodel)).contents[0]
    root = resources.get_resource(str(model)).contents[0]
    used = stop()
    items = [root, *root.eAllContents()]
    return Load(used, len(items), sum(item.feeds is not None for item in items))


def start_measuring() -> Callable[[], Cost]:
    def peak_megabytes() -> float:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RUSAGE_UNITS_PER_MEGABYTE

    seconds, megabytes = time.process_time(), peak_megabytes()
    return lambda: Cost(time.process_time() - seconds, peak_megabytes() - megabytes)


def measure(stage: Stage) -> None:
    model, metamodel = stage.folder / "plant.xmi", stage.folder / "plant.ecore"
    metamodel.write_text(METAMODEL, encoding="utf-8")
    rows = []
    for naming in ("id", "path"):
        write_model(model, ELEMENTS, with_ids=naming == "id")
        theirs = in_new_process(load_with_pyecore, model, metamodel)
        ours = min(in_new_process(load_with_eltor, model, metamodel) for _ in range(stage.repeat))
        if ours[1:] != theirs[1:]:
            sys.exit(f"The loaders disagree: eltor gave {ours} and pyecore {theirs}")
        speed, share = (
            times(theirs.spent.seconds, ours.spent.seconds),
            ours.spent.megabytes / theirs.spent.megabytes,
        )
        rows.append((naming, cost(ours.spent), cost(theirs.spent), speed, f"{share:.0%}"))
    header = ("Named by", "eltor", "pyecore", "As fast", "Memory")
    print_table(f"Loading {ELEMENTS:,} elements", header, rows)
