"""Hover, lens and quick-fix, idle and busy, beside a pygls server that has the same reply ready-made."""

import json
import time
from dataclasses import replace

from benchmarks.speed.client import ON_REQUEST, Client, peer_server, requirement_lines
from benchmarks.speed.measuring import percentile
from benchmarks.speed.stage import Site, Stage
from benchmarks.speed.tables import duration, print_table, times

_FEATURES = {"hover": "Hover", "codeLens": "Lenses of the document", "codeAction": "Quick-fixes"}
_IDLE_ROUNDS = 100
_BUSY_SECONDS = 12
_PAUSE_SECONDS = 0.03


def measure(stage: Stage) -> None:
    rows = []
    for site in stage.sites():
        idle, peer = _idle(site)
        # The example keeps no server busy for long enough.
        busy = {} if site == stage.example() else _busy(site)
        rows += [
            (
                *(site.name, title, duration(idle[feature]), duration(peer[feature])),
                *(times(idle[feature], peer[feature]), duration(busy[feature]) if busy else ""),
            )
            for feature, title in _FEATURES.items()
        ]
    header = ("Workspace", "Request", "Idle", "Ready-made", "As long (target: 3×)", "Busy (target: 50 ms)")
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


def _busy(site: Site) -> dict[str, float]:
    """Search and training both compete for the interpreter. Embedding would not, so there is no encoder."""
    file, spent = site.document, {feature: [] for feature in _FEATURES}
    with Client(replace(site.with_empty_cache(), variables={"ELTOR_ENCODER": "none"}), {}) as client:
        client.open(file)
        lines = requirement_lines(client, file)
        started = time.perf_counter()
        while (passed := time.perf_counter() - started) < _BUSY_SECONDS or len(client.activities) < 3:
            for feature in _FEATURES:
                time.sleep(_PAUSE_SECONDS)
                spent[feature].append(client.ask(feature, file, lines[int(passed)]).seconds)
        print(client.activities, passed, {f: (percentile(v, 0.5), max(v)) for f, v in spent.items()})
    return {feature: percentile(values, 0.95) for feature, values in spent.items()}
