"""Hover, lens and quick-fix, idle and busy, beside a pygls server that has the same reply ready-made."""

import json
import time
from dataclasses import replace
from math import inf

from benchmarks.speed.client import ON_REQUEST, Client, peer_server, requirement_lines
from benchmarks.speed.measuring import percentile
from benchmarks.speed.stage import LARGE, Site, Stage
from benchmarks.speed.tables import duration, memory, print_table, times

_FEATURES = {"hover": "Hover", "codeLens": "Lenses of the document", "codeAction": "Quick-fixes"}
_IDLE_ROUNDS = 80
_BUSY_SECONDS = 10
"""After the first result, which starts the training. Indexing, before it, counts too."""
_SEARCHED = ("Suggested", "Not linked: no likely")
_PAUSE_SECONDS = 0.03


def measure(stage: Stage) -> None:
    rows = []
    for site in filter(None, (stage.example(), stage.railway(), stage.generated(LARGE))):
        idle, peer = _idle(site)
        # The example keeps no server busy for long enough.
        busy, megabytes = ({}, 0) if site == stage.example() else _busy(site)
        for feature, title in _FEATURES.items():
            own, ready = idle[feature], peer[feature]
            when_busy = duration(busy[feature]) if busy else ""
            rows.append((site.name, title, duration(own), duration(ready), times(own, ready), when_busy))
        if busy:
            rows.append((site.name, "Memory", "", "", "", memory(megabytes)))
    header = ("Workspace", "Request", "Idle", "Ready-made", "As long", "Busy")
    print_table("Requests, 95th percentile", header, rows)


def _idle(site: Site) -> tuple[dict[str, float], dict[str, float]]:
    file, replies = site.document, site.root.parent / "replies.json"
    with Client(site, ON_REQUEST) as client:
        client.open(file)
        line = requirement_lines(client, file, "✓")[0]
        ready = {f"textDocument/{feature}": client.ask(feature, file, line).result for feature in _FEATURES}
        replies.write_text(json.dumps(ready))
        with Client(site, {}, peer_server(replies)) as peer:
            # In turns, so that both meet the same disturbances.
            rounds = [
                {
                    feature: [each.ask(feature, file, line).seconds for each in (client, peer)]
                    for feature in _FEATURES
                }
                for _ in range(_IDLE_ROUNDS)
            ]
    own, theirs = (
        {feature: percentile([round[feature][side] for round in rounds], 0.95) for feature in _FEATURES}
        for side in (0, 1)
    )
    return own, theirs


def _busy(site: Site) -> tuple[dict[str, float], float]:
    """Search and training both compete for the interpreter. Embedding would not, so there is no encoder."""
    file, spent = site.document, {feature: [] for feature in _FEATURES}
    with Client(replace(site.with_empty_cache(), variables={"ELTOR_ENCODER": "none"}), {}) as client:
        client.open(file)
        lines = requirement_lines(client, file)
        started, end = time.perf_counter(), inf
        while (now := time.perf_counter()) < end:
            replies = {}
            for feature in _FEATURES:
                time.sleep(_PAUSE_SECONDS)
                # The cursor moves on by a requirement each second.
                replies[feature] = client.ask(feature, file, lines[int(now - started)])
                spent[feature].append(replies[feature].seconds)
            if end == inf and any(
                lens["command"]["title"].startswith(_SEARCHED) for lens in replies["codeLens"].result
            ):
                end = now + _BUSY_SECONDS
        return {feature: percentile(values, 0.95) for feature, values in spent.items()}, client.megabytes
