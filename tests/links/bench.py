"""A small workspace on disk, to edit and to run commands in."""

import csv
import io
import subprocess

from click.testing import CliRunner

from eltor.cli import main
from eltor.workspace import Workspace

DOCUMENT = """\
# Train

## Doors

### DR-1 Opening

The door shall open when the on-board unit releases it.

### DR-2 Locking

Every door shall stay locked above 5 km/h.

## Power

### HV-1 Raising

The pantograph shall rise within 10 s.
"""

ECORE = """\
<?xml version="1.0" encoding="UTF-8"?>
<ecore:EPackage xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"
    name="train" nsURI="http://example.org/train" nsPrefix="train">
  <eClassifiers xsi:type="ecore:EClass" name="Door">
    <eOperations name="open"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="locked" defaultValueLiteral="true"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="width" lowerBound="1"/>
  </eClassifiers>
  <eClassifiers xsi:type="ecore:EClass" name="Pantograph">
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="raised"/>
  </eClassifiers>
</ecore:EPackage>
"""

DOOR, OPEN, LOCKED = "train.ecore#//Door", "train.ecore#//Door/open", "train.ecore#//Door/locked"
PANTOGRAPH = "train.ecore#//Pantograph"


def instance(*children):
    return (
        '<m:Machine xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:m="http://example.org/m"\n'
        '    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="machine">\n'
        + "".join(f"  {child}\n" for child in children)
        + "</m:Machine>\n"
    )


class Bench:
    def __init__(self, root):
        self.root = root
        self.log = root / "trace-links.jsonl"
        self.write("spec.md", DOCUMENT)
        self.write("train.ecore", ECORE)

    def write(self, file, text):
        path = self.root / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def edit(self, file, old, new):
        text = (self.root / file).read_bytes().decode()
        assert old in text
        self.write(file, text.replace(old, new))

    def open(self):
        return Workspace(self.root)

    def links(self):
        return {(link.upper_name, link.lower_name): link.status for link in self.open().snapshot.links}

    def link(self):
        [link] = self.open().snapshot.links
        return link

    def run(self, *arguments, expect=0):
        result = CliRunner().invoke(main, ["-C", str(self.root), *map(str, arguments)])
        assert result.exit_code == expect, result.output
        assert "Traceback" not in result.output
        return result

    def rows(self, *arguments, expect=0):
        return list(
            csv.DictReader(io.StringIO(self.run(*arguments, "--format", "csv", expect=expect).stdout))
        )

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        done = subprocess.run(["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True)
        return done.stdout.decode()

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Change")
