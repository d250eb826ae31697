"""`eltor check` along a chain: on StrictDoc's own sources beside StrictDoc, and on a million lines of code."""

import random
import sys
from pathlib import Path

from benchmarks import strictdoc_peer
from benchmarks.speed.generated import words
from benchmarks.speed.measuring import run
from benchmarks.speed.stage import ELTOR, Site, Stage, copy
from benchmarks.speed.tables import cost, duration, print_table, times

_FILES, _FUNCTIONS, _STEPS = 2_500, 20, 4
"""Each function takes 20 lines."""
_REQUIREMENTS = 5_000
_SETTINGS = """\
[levels.software]
files = ["software.md"]
needs = ["code"]

[levels.code]
files = ["src/**"]
"""


def measure(stage: Stage) -> None:
    _beside_strictdoc(stage)
    site = stage.site("A million lines", write_code).duplicate()
    first = site.run("check")
    again = site.run("check")
    with (site.root / "src/part0/unit0.c").open("a") as file:
        file.write("\nint added(void) { return 1; }\n")
    changed = site.run("check")
    row = (cost(first), cost(again), cost(changed), times(first.seconds, changed.seconds))
    header = ("Empty cache", "Nothing changed", "One file changed", "Faster than the first")
    print_table(f"Checking a million lines of C with {_REQUIREMENTS * 2:,} tags", header, [row])


def _beside_strictdoc(stage: Stage) -> None:
    sample, program = strictdoc_peer.SAMPLES / "strictdoc", strictdoc_peer.PROGRAM
    if not (program and sample.is_dir()):
        print("Skipped: this needs StrictDoc and the sample of its sources.", file=sys.stderr)
        return
    site = stage.site("StrictDoc's sources", lambda site: _write_sample(sample, site))
    # The sample lacks two of the documents and some of the files that its links name.
    own = min(
        run([*ELTOR, "check"], site.root, site.with_empty_cache().environment, 1) for _ in range(stage.repeat)
    )
    rows = []
    for format in ("html", "json"):
        theirs = site.duplicate()
        strictdoc_peer.prepare(theirs.root)
        seconds = run([program, "export", "--formats", format, "."], theirs.root, {}).seconds
        rows.append(
            (
                f"`strictdoc export --formats {format}`",
                duration(seconds),
                duration(own.seconds),
                times(seconds, own.seconds),
            )
        )
    print_table(
        "The first run on StrictDoc's sources", ("Peer", "The peer", "`eltor check`", "As long"), rows
    )


def _write_sample(sample: Path, site: Site) -> None:
    copy(sample, site.root)
    site.run("init")


def write_code(site: Site) -> None:
    draw = random.Random(0)
    requirements = (
        f"## SW-{n}\n\nThe unit shall {' '.join(words(draw, 20))}.\n" for n in range(_REQUIREMENTS)
    )
    (site.root / "software.md").write_text("\n".join(requirements))
    (site.root / "eltor.toml").write_text(_SETTINGS)
    for number in range(_FILES):
        path = site.root / f"src/part{number // 50}/unit{number}.c"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(_function(draw, number * _FUNCTIONS + at) for at in range(_FUNCTIONS)))
    site.run("init")


def _function(draw: random.Random, number: int) -> str:
    tag = "" if number % 5 else f" SW-{number // 10}"
    one, other = words(draw, 2)
    steps = "".join(
        f"    if ({one} > {draw.randint(1, 99)} && {other}->{a}) {{\n"
        f"        total += {b}_{c}({one}, {other}->{c});\n    }}\n"
        for a, b, c in (words(draw, 3) for _ in range(_STEPS))
    )
    name = f"{'_'.join(words(draw, 2))}{number}"
    head = f"/* {' '.join(words(draw, 9))}.{tag} */\nint {name}(int {one}, struct state *{other})"
    return f"{head}\n{{\n    int total = 0;\n\n{steps}    return total;\n}}\n\n"
