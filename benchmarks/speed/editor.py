"""Opening a workspace through the protocol, and typing in it."""

import time
from statistics import median

from benchmarks.speed.client import ON_REQUEST, Client, requirement_lines
from benchmarks.speed.stage import LARGE, USUAL, Site, Stage
from benchmarks.speed.tables import duration, memory, print_table, times

_READ, _REWORDING = "First full read, to the diagnostics", "Rewording a requirement"
_KEYSTROKE_SECONDS = 0.1


def measure(stage: Stage) -> None:
    found = {site.name: _session(site.with_empty_cache(), stage.repeat) for site in stage.sites()}
    shown = {"Memory after all that": memory}
    rows = [
        [
            work,
            *(shown.get(work, duration)(own[work]) for own in found.values()),
            times(found[LARGE][work], found[USUAL][work]),
        ]
        for work in found[USUAL]
    ]
    ratios = (times(own[_READ], own[_REWORDING]) for own in found.values())
    rows.insert(2, ["The same, as fast as the read", *ratios, ""])
    print_table("In the editor", ("Work", *found, "Growth"), rows)


def _session(site: Site, repeat: int) -> dict[str, float]:
    file, found = site.document, {}
    with Client(site, ON_REQUEST) as client:
        opened = time.perf_counter()
        client.open(file)
        found[_READ] = client.wait_for(lambda: file in client.diagnostics) - opened
        linked = requirement_lines(client, file, "✓")
        heading = linked[len(linked) // 2]

        def typing(file: str, line: int, texts: list[str]) -> float:
            """The median of the edits, each of which is taken back."""
            original, spent = client.lines[file][line], []
            for text in texts:
                time.sleep(_KEYSTROKE_SECONDS)
                spent.append(client.edit(file, line, text))
                client.edit(file, line, original, replaced=1 + text.count("\n"))
            return median(spent)

        text = client.lines[file][heading + 2]
        found[_REWORDING] = typing(file, heading + 2, [f"{text} {'x' * n}" for n in range(1, 4 * repeat)])
        added = f"{text}\n\n{client.lines[file][heading].split(maxsplit=2)[0]} NEW-1\n\nIt shall be new."
        found["Adding a requirement"] = typing(file, heading + 2, [added] * repeat)

        client.open(site.model)
        client.wait_for(lambda: site.model in client.diagnostics)
        line, tag = next((n, tag) for n, tag in enumerate(client.lines[site.model]) if ' name="' in tag)
        found["Renaming an element"] = typing(site.model, line, [tag.replace(' name="', ' name="New')])

        fixes = client.ask("codeAction", file, heading).result
        unlink = next(fix["command"] for fix in fixes if fix["title"].startswith("Unlink"))
        found["Storing a decision"] = client.request("workspace/executeCommand", unlink).seconds
        client.request("workspace/executeCommand", {"command": "eltor.undo"})
        found["Outline of a document"] = client.ask("documentSymbol", file).seconds
        searches = [client.request("workspace/symbol", {"query": "door"}).seconds for _ in range(2)]
        found["Search for a symbol"] = searches[-1]
        found["Memory after all that"] = client.megabytes
    return found
