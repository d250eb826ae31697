"""From the start of the process to the reply to `initialize`, and to the end of `--help`."""

from benchmarks.speed.client import Client, peer_server
from benchmarks.speed.stage import ELTOR, Site, Stage
from benchmarks.speed.tables import duration, print_table, times


def measure(stage: Stage) -> None:
    site = stage.example()
    rounds = [
        (_initialize(site, peer_server()), _initialize(site, (*ELTOR, "serve")), site.run("--help").seconds)
        for _ in range(2 * stage.repeat)
    ]
    empty, *own = map(min, zip(*rounds, strict=True))
    rows = [
        (work, duration(seconds), duration(empty), times(seconds, empty))
        for work, seconds in zip(("Reply to `initialize`", "`eltor --help`"), own, strict=True)
    ]
    print_table("Start", ("Work", "eltor", "Empty pygls server", "As long"), rows)


def _initialize(site: Site, command: tuple[object, ...]) -> float:
    with Client(site, {}, command) as client:
        return client.seconds_to_initialize
