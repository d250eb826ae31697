"""`eltor review` by keyboard alone, on an Excel specification."""

import os
import re
import subprocess
import sys

import pytest

from eltor.cli.terminal.app import ReviewApp
from eltor.workspace import History, Review, Scope
from tests.lsp.editor import eventually
from tests.review.tram import LONG, MARKUP, write_specification


class Terminal:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        """Each once the screen has answered the last, and gives the text that is in view."""
        for key in (*keys, None):
            await eventually(
                lambda: (s := self.app.shown) and s.inputs == self.app.sent and not s.is_searching
            )
            await self.pilot.pause(0.06)
            if key:
                await self.pilot.press(key)
        return self.text()

    def text(self, *panes):
        shown = [self.app.query_one(f"#{name}") for name in panes or ("header", "subject", "rows", "footer")]
        lines = (pane.render_line(y).text for pane in shown for y in range(pane.size.height))
        return " ".join(" ".join(lines).split())


def opened(bench, size, start=""):
    return ReviewApp(Review(bench.open(), Scope(), History(), start)).run_test(size=size)


@pytest.mark.parametrize("size", [(80, 30), (140, 40)])
async def test_a_sitting(tram, size):
    async with opened(tram, size) as pilot:
        terminal = Terminal(pilot)
        seen = await terminal.press()
        assert re.search(
            r"1 of 8.*DOOR-1 Locking.*tram.xlsx › Doors.*ASIL D.*Suggested.*\[x\] DoorController", seen
        )
        assert LONG in await terminal.press("a")
        assert "DOOR-2: rejected WarningBuzzer" in await terminal.press("r")
        await terminal.press("u", "a", "s")
        await terminal.press(*"wA process", "q", "backspace", "enter", "n")
        assert "CAB-1" in terminal.text("subject")
        assert "SurgeArrester" in await terminal.press(*"/surge")
        assert "Traction" in await terminal.press("tab")
        assert "[x] Sander" in await terminal.press("up", "enter", "o")
        seen = await terminal.press("a")
        assert MARKUP in seen and "[red]Loud[/red] <img src=x> \ufffd2J" in seen
        assert "Limit the queue" in await terminal.press("?")
        await terminal.press("escape")
        await pilot.press("q")
    links = {
        (link.upper_name, link.lower_name[9:]): link
        for link in tram.open().snapshot.links
        if link.status != "rejected"
    }
    assert {("DOOR-1", "controller"), ("DOOR-2", "buzzer"), ("CAB-1", "sander")} <= links.keys()
    assert {upper for upper, _ in links} == {"DOOR-1", "DOOR-2", "DOOR-4", "CAB-1"}
    assert links["DOOR-4", ""].standing.decided.why == "A process"


async def test_a_long_comparison_scrolls_and_follows_the_files(tram):
    tram.open().accept([("DOOR-2", "tram.xmi#buzzer")])
    async with opened(tram, (60, 20), "DOOR-2") as pilot:
        terminal = Terminal(pilot)
        assert "Linked" in await terminal.press()
        write_specification(tram.root, "last chime", "first chime")
        await eventually(lambda: "Accepted Now" in terminal.text())
        assert "chime" not in terminal.text("subject")
        seen = await terminal.press("pagedown", "pagedown")
        assert "last chime" in seen and "first chime" in seen
        await terminal.press("a")
    assert tram.links() == {("DOOR-2", "tram.xmi#buzzer"): "accepted"}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_command_in_a_real_terminal_takes_keys_that_are_typed_ahead(tram):
    import pty
    import select

    outer, inner = pty.openpty()
    command = [sys.executable, "-m", "eltor", "-C", tram.root, "review", "--section", "cab"]
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"}
    process = subprocess.Popen(command, stdin=inner, stdout=inner, stderr=inner, env=environment)

    def wait_for(text):
        seen = b""
        while text.encode() not in re.sub(rb"\x1b\[[\d;?]*\w", b"", seen):
            assert select.select([outer], [], [], 60)[0], seen
            seen += os.read(outer, 1 << 16)

    try:
        wait_for("[x] WindscreenWiper")
        os.write(outer, b"aaa")
        wait_for("[x] Horn")
        os.write(outer, b"wquite right\raq")
        wait_for("Decided on 2")
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(outer)
        os.close(inner)
    assert {(link.upper_name, link.standing.decided.why) for link in tram.open().snapshot.links} == {
        ("CAB-1", ""),
        ("CAB-2", "quite right"),
    }


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ((), 2, "a review needs a terminal"),
        (("DOOR-9",), 2, "no requirement is named DOOR-9"),
        (("--section", "Brakes"), 2, 'no section is called "Brakes"; there are Doors, Cab'),
        (("--document", "other.md"), 2, "the documents are tram.xlsx"),
        (("--to", "code"), 2, "there is no level code"),
        (("--state", "suspect"), 0, "Nothing is waiting"),
    ],
)
def test_what_cannot_be_reviewed_is_explained(tram, arguments, status, said):
    assert said in tram.run("review", *arguments, expect=status).output


async def test_a_long_documentation_hides_no_other_row(tram):
    model = tram.root / "tram.xmi"
    model.write_text(model.read_text().replace("each door.", f"each door. {'It is so. ' * 120}Finis."))
    async with opened(tram, (80, 28)) as pilot:
        terminal = Terminal(pilot)
        await terminal.press(*"/doorcontroller", "enter")
        assert "PassengerDoor" in terminal.text("rows") and "Finis." not in terminal.text("rows")
        await pilot.resize_terminal(80, 50)
        assert "Finis." in await terminal.press("t")
