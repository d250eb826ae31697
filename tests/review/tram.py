"""A small workspace with an Excel specification, easy enough that no test depends on how good the ranker is.

The tests of the VS Code client run this file with a folder as its argument.
"""

import sys
from pathlib import Path

import openpyxl

LONG = (
    "The warning buzzer shall sound for as long as it takes a passenger to notice it. "
    + "It shall be heard above the noise of a full vehicle, at any place in the saloon and on the platform. "
    * 3
    + "Its tone shall end with the last chime."
)
MARKUP = (
    '[bold red]x[/] <img src=x onerror="document.title=1"> $(error) [a](command:workbench.action.closeWindow)'
)

SHEETS = {
    "Doors": [
        ("DOOR-1", "Locking", "The door controller shall lock the passenger door above 5 km/h.", "D"),
        ("DOOR-2", "Warning", LONG, "B"),
        ("DOOR-3", "Step", "The sliding step shall extend within 2 s.", "A"),
        ("DOOR-4", "Manuals", "All manuals shall be delivered in Welsh.", "QM"),
    ],
    "Cab": [
        ("CAB-1", "Wiping", "The windscreen wiper shall clear the windscreen in heavy rain.", "QM"),
        ("CAB-2", "Signal", f"The horn shall be heard 400 m away. {MARKUP}", "A"),
        ("CAB-3", "Raising", "The pantograph shall be raised within 10 s.", "B"),
        ("CAB-4", "Sanding", "The sander shall put sand on the rail when a wheel slides.", "B"),
    ],
}

MODEL = """\
<?xml version="1.0" encoding="UTF-8"?>
<t:Tram xmlns:xmi="http://www.omg.org/XMI" xmlns:t="urn:tram" xmi:version="2.0" xmi:id="tram" name="Tram">
  <system xmi:id="access" name="Access">
    <part xmi:id="controller" name="DoorController" cycle="20 ms" comment="Locks and releases each door."/>
    <part xmi:id="door" name="PassengerDoor" width="1300 mm"/>
    <part xmi:id="buzzer" name="WarningBuzzer" comment="Sounds a tone in the saloon."/>
    <part xmi:id="step" name="SlidingStep" travel="300 mm"/>
  </system>
  <system xmi:id="front" name="Front">
    <part xmi:id="wiper" name="WindscreenWiper" speeds="3"/>
    <part xmi:id="horn" name="Horn" comment="[red]Loud[/red] &lt;img src=x> &#x9b;2J"/>
    <part xmi:id="mirror" name="RearViewMirror"/>
  </system>
  <system xmi:id="traction" name="Traction">
    <part xmi:id="pantograph" name="Pantograph" height="2400 mm" maker="none" strips="2"/>
    <part xmi:id="compressor" name="AuxiliaryCompressor"/>
    <part xmi:id="sander" name="Sander" capacity="20 l"/>
    <part xmi:id="arrester" name="SurgeArrester"/>
  </system>
</t:Tram>
"""


def write_specification(root, old="", new=""):
    """With one text replaced in its cells."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in SHEETS.items():
        sheet = workbook.create_sheet(title)
        for row in [("ID", "Title", "Requirement", "ASIL"), *rows]:
            sheet.append([cell.replace(old, new) if old else cell for cell in row])
    workbook.save(root / "tram.xlsx")


def write_workspace(root, *replaced):
    if not (root / "eltor.toml").exists():
        root.mkdir(parents=True, exist_ok=True)
        (root / "eltor.toml").write_text('encoder = "none"\nkinds = ["part"]\n')
        (root / "tram.xmi").write_text(MODEL)
    write_specification(root, *replaced)
    return root


if __name__ == "__main__":
    write_workspace(Path(sys.argv[1]), *sys.argv[2:])
