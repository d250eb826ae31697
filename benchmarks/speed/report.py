"""The report as a page, a PDF and a workbook, on railway and on ten copies of it."""

import csv
import resource
from pathlib import Path

from benchmarks.speed.measuring import Cost
from benchmarks.speed.stage import LARGE, USUAL, Site, Stage, copy
from benchmarks.speed.tables import duration, memory, print_table, times

_FORMATS = {"Page": "html", "PDF": "pdf", "Workbook": "xlsx"}
_COPIES = 10


def measure(stage: Stage) -> None:
    if railway := stage.railway():
        sites = [railway, stage.site("Railway, ten times", lambda site: _multiply(railway.root, site))]
    else:
        sites = [stage.generated(USUAL), stage.generated(LARGE)]
    small, large = ({name: _cost(site, suffix, stage) for name, suffix in _FORMATS.items()} for site in sites)
    rows = [
        (
            name,
            *(
                f"{duration(own[name][1].seconds)}, {duration(own[name][0])} of CPU "
                f"({times(own[name][0], own['Page'][0])} the page), {memory(own[name][1].megabytes)}"
                for own in (small, large)
            ),
            times(large[name][0], small[name][0]),
        )
        for name in _FORMATS
    ]
    print_table("Report", ("Format", *(site.name for site in sites), "Growth of CPU time"), rows)


def _cost(site: Site, suffix: str, stage: Stage) -> tuple[float, Cost]:
    """With the seconds of CPU first, since the PDF is set on two cores."""

    def once() -> tuple[float, Cost]:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        spent = site.run("report", "--output", site.root.parent / f"report.{suffix}")
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, spent

    first = once()
    return min([first, *(once() for _ in range(stage.repeat - 1 if first[0] < 15 else 0))])


def _multiply(source: Path, site: Site) -> None:
    """Each copy has ids of its own."""
    copy(source, site.root)
    document, model, known = (site.root / name for name in ("requirements.md", "onboard.xmi", "known.csv"))
    with known.open(encoding="utf-8", newline="") as file:
        links = [(row["requirement"], row["element"]) for row in csv.DictReader(file)]
    rows = [("requirement", "element")]
    for letter in "ABCDEFGHIJ"[:_COPIES]:
        document.with_stem(f"requirements{letter}").write_bytes(
            document.read_bytes().replace(b"SRS-", f"SRS{letter}-".encode())
        )
        model.with_stem(f"onboard{letter}").write_bytes(model.read_bytes())
        rows += [
            (upper.replace("SRS-", f"SRS{letter}-"), lower.replace(".xmi", f"{letter}.xmi"))
            for upper, lower in links
        ]
    with known.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    for path in (document, model, site.root / "trace-links.jsonl"):
        path.unlink()
    settings = site.root / "eltor.toml"
    settings.write_text(settings.read_text().replace('.md"', '*.md"').replace('.xmi"', '*.xmi"'))
    site.run("links", "import", known)
