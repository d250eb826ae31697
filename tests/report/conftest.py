import shutil

import pytest

from eltor.core.record import Origin
from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH
from tests.links.conftest import bench

__all__ = ["bench"]

SIGNED = """
[report]
title = "Doors & power"
number = "TR-0042"
version = "C"
signatures = [{ role = "Author", name = "Zoë Lind" }, "Assessor"]
"""

WHOLE = """\
### LP-1 Lamp

The lamp shall shine.[^1]

![Beam](beam.png)

ASIL: B

[^1]: Except in the depot.

### LP-2

Note: It is white.
"""

CHAIN = {
    "eltor.toml": """\
results = ["junit.xml"]
[levels.system]
files = ["spec.md"]
needs = ["software"]
[levels.software]
files = ["software.csv"]
needs = ["code", "tests"]
[levels.code]
files = ["door.py"]
[levels.tests]
files = ["test_door.py"]
""",
    "software.csv": "ID,Text,Parent\nSW-1,The unit shall drive the motor.,DR-1\n"
    "SW-2,The unit shall read the speed.,DR-2\nSW-3,The unit shall log.,\n",
    "door.py": 'def drive():\n    """SW-1"""\n    return 1\n\n\ndef spare():\n    return 0\n',
    "test_door.py": 'def test_drive():\n    """SW-1"""\n    assert True\n',
    "junit.xml": '<testsuite><testcase classname="test_door" name="test_drive">'
    '<failure message="It stood still"/></testcase></testsuite>',
}


@pytest.fixture
def chain(bench):
    """DR-1 leads down to code and a failed test, DR-2 stops at SW-2, and SW-3 has nothing above it."""
    for file, text in CHAIN.items():
        bench.write(file, text)
    bench.run("links", "adopt")
    return bench


@pytest.fixture
def troubled(bench):
    """One link of each sort that an assessor must see. The tag v1 has them all clean."""
    bench.write("eltor.toml", SIGNED)
    bench.write(
        "more.csv",
        "ID,Text,ASIL\nX-1,The horn shall sound.,B\nX-2,The bell shall ring.,D\nX-3,It shall be red.,D\n",
    )
    bench.write("lamps.md", "### LP-1 Lamp\n\nThe lamp shall shine.\n\n## Notes\n\nAll shall be well.\n")
    workspace = bench.open()
    workspace.accept([("DR-1", DOOR)], why="Design review")
    workspace.accept([("DR-2", OPEN)], Origin.BULK)
    workspace.accept([("HV-1", PANTOGRAPH), ("X-1", LOCKED), ("X-2", OPEN), ("LP-1", DOOR)])
    workspace.reject([("DR-1", PANTOGRAPH)], why="Another system")
    workspace.needs_no_link(["X-3"], why="Only paint")
    bench.run("dismiss", "lamps.md", "--why", "A mere wish")
    bench.commit()
    bench.git("tag", "v1")
    bench.edit("spec.md", "10 s", "12 s")
    bench.run("links", "confirm", "--all")
    bench.edit(
        "spec.md",
        "The door shall open when the on-board unit releases it",
        "A door shall not open if the on-board TCMS frees it",
    )
    bench.edit("lamps.md", "LP-1", "LP-9")
    bench.run("links", "repair")
    bench.edit("more.csv", "X-1,The horn shall sound.,B\n", "")
    return bench


@pytest.fixture
def railway(shared, bench):
    shutil.rmtree(bench.root)
    shutil.copytree(shared / "corpus/models/railway/ertms", bench.root, copy_function=shutil.copyfile)
    bench.root.chmod(0o755)
    bench.run("links", "import", "known.csv")
    return bench
