"""What users wait for most. ELTOR_EARLIER names a Python with an earlier release to set beside it."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from statistics import median

from benchmarks.speed import commits
from benchmarks.speed.client import ON_REQUEST, Client
from benchmarks.speed.commands import BATCH, requirement_ids
from benchmarks.speed.stage import LARGE, Site, Stage, git
from benchmarks.speed.tables import cost, duration, print_table, times

_Figure = tuple[str, float, str]
"""The work, its seconds, and how it is shown."""

_WARM = """
import eltor, statistics, time
tracer, spent = eltor.open_workspace("."), []
names = list(tracer.requirements())
for name in names[3::25] + names[4::25]:
    started = time.perf_counter()
    tracer.suggest(name)
    spent.append(time.perf_counter() - started)
print(statistics.median(spent[len(spent) // 2 :]))
"""
_READING_SECONDS = 1
_COMMITS = 100_000
_TYPED = (
    "The on-board shall use StoreBaliseGroupMessage.",
    "The on-board shall use IsLocationReference.",
    "The on-board shall use OperatedSystemVersionFromBTM.",
    "The on-board shall use BGOrientation.",
    "The on-board shall use StoreBaliseGroupMessage, as before.",
)


def measure(stage: Stage) -> None:
    python = os.environ.get("ELTOR_EARLIER")
    earlier = python and replace(stage, folder=stage.folder / "earlier", python=python)
    rows = []
    for part in (_railway, _large, _hook) if stage.railway() else (_large, _hook):
        # In turns, as the speed of a shared machine drifts.
        pairs = zip_longest(part(earlier) if earlier else (), part(stage), fillvalue=("", 0, "not run"))
        for (_, then, shown_then), (work, seconds, shown) in pairs:
            rows.append((work, shown, shown_then, times(then, seconds) if then else ""))
    print_table("Waiting", ("Work", "Now", "The earlier release", "As fast"), rows)


def _timed(work: str, seconds: float) -> _Figure:
    return work, seconds, duration(seconds)


def _railway(stage: Stage) -> Iterator[_Figure]:
    site = stage.railway()
    ids = requirement_ids(site)
    shutil.rmtree(site.cache, ignore_errors=True)
    yield _timed(
        "Railway, empty cache, to the first full-quality suggestion", site.run("suggest", ids[40]).seconds
    )
    others = ids[41 : 41 + stage.repeat]
    yield _timed(
        "Reopening it: `suggest` for another requirement",
        min(site.run("suggest", id).seconds for id in others),
    )
    yield _timed(
        "Reopening it in the editor, to a suggestion", min(_reopened(site) for _ in range(stage.repeat))
    )
    script = subprocess.check_output(
        [site.python, "-c", _WARM], cwd=site.root, env=os.environ | site.environment
    )
    yield _timed("One suggestion, warm, through the API", float(script))
    yield _timed("From the last keystroke to the fresh suggestion, with the pause", _typing(site))
    yield _batch(stage.railway(few_links=True))
    if site.python == sys.executable:
        yield _timed("In the review, from a decision to the next suggestion", _reviewing(site))


def _large(stage: Stage) -> Iterator[_Figure]:
    yield _batch(stage.generated(LARGE, few_links=True))
    site = stage.generated(LARGE)
    with Client(site, ON_REQUEST) as client:
        client.open(site.model)
        client.wait_for(lambda: site.model in client.diagnostics)
        line, tag = next((n, tag) for n, tag in enumerate(client.lines[site.model]) if ' name="' in tag)
        renamed = [client.edit(site.model, line, tag.replace(' name="', f' name="N{n}')) for n in range(3)]
    yield _timed("A model edit at ten times", median(renamed))
    site.run("check")
    yield _timed("`check` with nothing changed, at ten times", site.run("check").seconds)


def _hook(stage: Stage) -> Iterator[_Figure]:
    site = commits.history(stage, _COMMITS).with_empty_cache()
    site.run("commits", "suggest", "--by", "commit", "HEAD")
    message = site.root / ".git" / "COMMIT_EDITMSG"
    message.write_text(git(site.root, "log", "-1", "--format=%s"))
    yield _timed(f"The commit hook at {_COMMITS:,} commits", site.run("commits", "hook", message).seconds)


def _batch(site: Site) -> _Figure:
    ids = requirement_ids(site)
    site.run("suggest", ids[0])
    spent = site.run("suggest", *ids[:BATCH])
    return f"A batch of {BATCH}: {site.name.lower()}", spent.seconds, cost(spent)


def _reopened(site: Site) -> float:
    with Client(site, {}) as client:
        client.open(site.document)
        return client.wait_for(lambda: client.found(site.document, "suggestion")) - client.started


def _reviewing(site: Site) -> float:
    with Client(replace(site.duplicate(), cache=site.cache), {"sendStatus": True}) as client:
        client.request("eltor/startReview", {"root": client.root.as_uri(), "requirement": ""})
        client.wait_for_screen(0)
        spent = []
        for _ in range(15):
            if not any(row["ticked"] for row in client.review_screen["rows"]):
                client.press("1")
            time.sleep(_READING_SECONDS)
            spent.append(client.press("a"))
        return median(spent)


def _typing(site: Site) -> float:
    """Each text names another element, so that its suggestion can be told from the one before."""
    with Client(site, {}) as client:
        client.open(file := site.document)
        client.wait_for(lambda: len(client.found(file, "suggestion")) > 50)
        heading = client.found(file, "suggestion")[20]["range"]["start"]["line"]

        def shown() -> list[str]:
            found = client.found(file, "suggestion")
            return [one["message"] for one in found if one["range"]["start"]["line"] == heading]

        spent = []
        for text in _TYPED:
            before, sent = shown(), time.perf_counter()
            client.change(file, heading + 2, text)
            spent.append(client.wait_for(lambda before=before: shown() not in ([], before)) - sent)
        return median(spent)
