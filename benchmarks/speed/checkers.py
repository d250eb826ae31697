"""`eltor check` beside Doorstop and StrictDoc, each on its own format.

All have 1,000 system requirements, and 1,000 more that each link to one of those. eltor reads the peer's very
files and also checks 2,000 links to a model. ELTOR_PEERS names the folder with the two programs, if PATH does not.
"""

import os
import random
import shutil
import sys
from collections.abc import Callable

from benchmarks.speed.generated import words
from benchmarks.speed.measuring import run
from benchmarks.speed.stage import Site, Stage, git
from benchmarks.speed.tables import duration, print_table, times

_EACH = 1_000
_SERIES = {"SYS": None, "SUB": "SYS"}
"""With the series that each links to."""


def measure(stage: Stage) -> None:
    rows = []
    for name, (write, arguments) in _PEERS.items():
        program = shutil.which(name.lower(), path=os.environ.get("ELTOR_PEERS"))
        if program is None:
            print(f"Skipped: {name} is not installed; ELTOR_PEERS names its folder.", file=sys.stderr)
            continue
        site = stage.site(name, lambda site, write=write: _write_workspace(site, write))
        own = stage.best(lambda site=site: site.run("check")).seconds
        # Doorstop rewrites what it checks, and StrictDoc keeps a cache, so a second run has less to do.
        theirs = site.duplicate()
        git(theirs.root, "init")
        first, second = (run([program, *arguments], theirs.root, {}).seconds for _ in range(2))
        peer = f"`{' '.join([name.lower(), *arguments])}`"
        rows.append(
            (peer, duration(own), duration(first), times(first, own), duration(second), times(second, own))
        )
    header = (
        "Peer",
        "`eltor check`",
        "The peer's first run",
        "As long",
        "Its second",
        "As long",
    )
    print_table(f"Checking {_EACH * len(_SERIES):,} requirements", header, rows)


def _write_workspace(site: Site, write: Callable[[Site, str, dict[str, str]], None]) -> None:
    draw, ids = random.Random(0), []
    for series in _SERIES:
        texts = {f"{series}{n:04}": f"It shall {' '.join(words(draw, 20))}." for n in range(1, _EACH + 1)}
        (site.root / series).mkdir()
        write(site, series, texts)
        ids += texts
    parts = "".join(f'<part xmi:id="of{id}" name="{words(draw, 1)[0]}"/>\n' for id in ids)
    (site.root / "model.xmi").write_text(f'<model xmlns:xmi="http://www.omg.org/XMI">\n{parts}</model>\n')
    known = site.root.parent / "known.csv"
    known.write_text("requirement,element\n" + "".join(f"{id},model.xmi#of{id}\n" for id in ids))
    site.run("links", "import", known)


def _write_doorstop(site: Site, series: str, texts: dict[str, str]) -> None:
    folder, parent = site.root / series, _SERIES[series]
    settings = f"settings:\n  digits: 4\n  prefix: {series}\n  sep: ''\n"
    (folder / ".doorstop.yml").write_text(settings + (f"  parent: {parent}\n" if parent else ""))
    for level, (id, text) in enumerate(texts.items(), 1):
        links = f"\n- {id.replace(series, parent)}: null" if parent else " []"
        (folder / f"{id}.yml").write_text(
            f"active: true\nderived: false\nheader: ''\nlevel: {level}\nlinks:{links}\nnormative: true\n"
            f"ref: ''\nreviewed: null\ntext: |\n  {text}\n"
        )


def _write_strictdoc(site: Site, series: str, texts: dict[str, str]) -> None:
    blocks = [f"[DOCUMENT]\nTITLE: {series}\n"]
    for id, text in texts.items():
        blocks.append(f"[REQUIREMENT]\nUID: {id}\nSTATEMENT: {text}\n")
        if parent := _SERIES[series]:
            blocks[-1] += f"RELATIONS:\n- TYPE: Parent\n  VALUE: {id.replace(series, parent)}\n"
    (site.root / series / "requirements.sdoc").write_text("\n".join(blocks))


# StrictDoc has no command that only checks. It does so before any export, and this is its lightest.
_PEERS = {
    "Doorstop": (_write_doorstop, ("--no-reformat",)),
    "StrictDoc": (_write_strictdoc, ("export", "--formats", "sdoc", ".")),
}
