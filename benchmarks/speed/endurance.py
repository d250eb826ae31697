"""Thousands of edits while the server searches and learns, and then a fresh start on the same text."""

import random
import sys
import time

from benchmarks.speed.client import Client, Json
from benchmarks.speed.generated import words
from benchmarks.speed.stage import USUAL, Stage
from benchmarks.speed.tables import memory, print_table

_EDITS, _READINGS = 5_000, 5
_BURST, _PAUSE_SECONDS = 250, 1.0
"""The server searches only in the pauses."""
_EDITED_REQUIREMENTS = 30
_SETTLING_SECONDS = 180
# Those nearest the cursor are shown, and the rest of the document need not be searched to know them.
_SETTINGS = {"maxDiagnostics": 30}


def measure(stage: Stage) -> None:
    site = stage.generated(USUAL, few_links=True).with_empty_cache()
    with Client(site, _SETTINGS) as client:
        for file in (site.model, site.document):
            client.open(file)
        draw, readings = random.Random(0), []
        for edit in range(1, _EDITS + 1):
            _edit(client, site.document, site.model, edit, draw)
            if edit % (_EDITS // _READINGS) == 0:
                readings.append(client.megabytes)
        with Client(site, _SETTINGS) as fresh:
            for file in (site.model, site.document):
                fresh.open(file, "\n".join(client.lines[file]))
            compared = _agreed(client, fresh, site.document)
    header = [f"After {_EDITS * (step + 1) // _READINGS:,}" for step in range(_READINGS)]
    row = [*map(memory, readings), f"all {compared} equal"]
    print_table(f"{_EDITS:,} edits", (*header, "Diagnostics beside a fresh start's"), [row])


def _edit(client: Client, document: str, model: str, number: int, draw: random.Random) -> None:
    """Most reword a requirement. Some add one or change an id, and a few rename an element."""
    headings = [at for at, line in enumerate(client.lines[document][:600]) if line.startswith("### ")]
    heading = draw.choice(headings[:_EDITED_REQUIREMENTS])
    text = f"The {' '.join(words(draw, 2))} shall {' '.join(words(draw, 12))}."
    if number % 500 == 250:
        line = draw.randrange(5, 100)
        client.change(model, line, client.lines[model][line].replace(' name="', ' name="New'))
    elif number % 500 == 100:
        client.change(document, heading, f"### NEW-{number}")
    elif number % 250 == 50:
        client.change(document, heading + 2, f"{text}\n\n### NEW-{number}\n\n{text}")
    else:
        client.change(document, heading + 2, text)
    # The reply waits until the edit is read, so no two are read as one.
    client.ask("hover", document, heading)
    if number % _BURST == 0:
        time.sleep(_PAUSE_SECONDS)


def _agreed(edited: Client, fresh: Client, document: str) -> int:
    """How many diagnostics both show once they agree, suggestions included."""

    def shown(client: Client) -> dict[str, list[Json]]:
        client.ask("hover", document, 0)
        return {file: found for file in client.diagnostics if (found := client.found(file))}

    deadline = time.monotonic() + _SETTLING_SECONDS
    while (one := shown(edited)) != (other := shown(fresh)) or not fresh.found(document, "suggestion"):
        if time.monotonic() > deadline:
            sys.exit(f"After the edits the server shows\n{one}\nand a fresh one\n{other}")
        time.sleep(0.5)
    return sum(map(len, one.values()))
