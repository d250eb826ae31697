"""`railway` with an empty cache, and again. The encoder's download is not timed."""

import shutil

from benchmarks.speed.client import Client
from benchmarks.speed.stage import Site, Stage
from benchmarks.speed.tables import duration, print_table, times

_REQUIREMENT = "SRS-3.4.2.2.1"


def measure(stage: Stage) -> None:
    site = stage.railway()
    if site is None:
        return
    shutil.rmtree(site.cache, ignore_errors=True)
    in_editor = _first_suggestion(site.with_empty_cache())
    command = site.run("suggest", _REQUIREMENT).seconds
    pairs = {
        "`suggest ID`, with the encoder and the trained ranker": (
            command,
            min(site.run("suggest", _REQUIREMENT).seconds for _ in range(stage.repeat)),
        ),
        "The editor's first suggestion, from the lexical ranker": (
            in_editor,
            min(_first_suggestion(site) for _ in range(stage.repeat)),
        ),
    }
    rows = [
        (work, duration(first), duration(again), times(first, again), "10×; 3 s")
        for work, (first, again) in pairs.items()
    ]
    print_table("Reopening railway", ("Until", "First opening", "Reopening", "As fast", "Target"), rows)


def _first_suggestion(site: Site) -> float:
    with Client(site, {}) as client:
        client.open(site.document)
        return client.wait_for(lambda: client.found(site.document, "suggestion")) - client.started
