"""Every command on documents and models, from the start of its process to the end."""

import csv
import io
import subprocess
from collections.abc import Iterator

from benchmarks.speed.measuring import Cost
from benchmarks.speed.stage import FEW_LINKS, LARGE, USUAL, Site, Stage, git
from benchmarks.speed.tables import print_costs

BATCH = 400


def measure(stage: Stage) -> None:
    costs = {site.name: dict(_on_links(stage, site.duplicate())) for site in stage.sites()}
    for site in stage.sites(few_links=True):
        costs[site.name] |= _on_suggestions(site, stage)
    print_costs("Commands", costs, (LARGE, USUAL))


def _on_links(stage: Stage, site: Site) -> Iterator[tuple[str, Cost]]:
    git(site.root, "init")
    git(site.root, "add", ".")
    git(site.root, "commit", "--message", "Start")
    for command in ("list requirements", "list elements", "links list", "check", "report", "impact HEAD"):
        yield f"`{command}`", stage.best(lambda command=command: site.run(*command.split()))
    exported = site.root / "links.csv"
    yield "`links export`", site.run("links", "export", exported)
    (site.root / "trace-links.jsonl").unlink()
    yield "`links import`", site.run("links", "import", exported)
    with exported.open(encoding="utf-8-sig", newline="") as file:
        links = [row for row in csv.DictReader(file) if row["status"] == "accepted"]
    yield "`links accept`", site.run("links", "accept", links[0]["requirement"], links[-1]["element"])


def requirement_ids(site: Site) -> list[str]:
    listing = subprocess.check_output([*site.eltor, "list", "requirements", "--format", "csv"], cwd=site.root)
    return [row["id"] for row in csv.DictReader(io.StringIO(listing.decode()))]


def _on_suggestions(site: Site, stage: Stage) -> dict[str, Cost]:
    ids = requirement_ids(site)
    return {
        f"`train` on {FEW_LINKS} links": site.run("train"),
        "`suggest ID` after that": stage.best(lambda: site.run("suggest", ids[0])),
        f"`suggest` for up to {BATCH} requirements": site.run("suggest", *ids[:BATCH]),
    }
