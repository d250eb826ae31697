"""Workspaces of any size. Each subsystem is about as large as `railway`: one document and one model."""

import random
from itertools import accumulate, product
from pathlib import Path

REQUIREMENTS = 2_600
PACKAGES = 300
"""Each has 100 elements, of which 36 are linkable."""
_UNITS = 9
_MEMBERS = ("Function", "Variable", "Rule", *["Parameter"] * 7)
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
_WORDS = random.Random(0).sample(["".join(parts) for parts in product(_SYLLABLES, repeat=3)], 3_000)
_ZIPF = list(accumulate(1 / rank for rank in range(10, len(_WORDS) + 10)))
_SETTINGS = """\
requirements = ["docs/*.md"]
models = ["model/*.xmi"]
kinds = ["Unit", "Function", "Variable", "Rule"]
encoder = "none"
"""
_ROOT = """\
<?xml version="1.0" encoding="UTF-8"?>
<p:System xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:p="http://example.org/plant">"""

_Linkable = list[list[tuple[str, list[str]]]]
"""For each package, the id and the words of its linkable elements."""


def words(draw: random.Random, count: int) -> list[str]:
    """Made up, and as unevenly frequent as those of a language."""
    return draw.choices(_WORDS, cum_weights=_ZIPF, k=count)


def write_workspace(subsystems: int, root: Path) -> None:
    """`known.csv` has links for two in five of the requirements."""
    (root / "docs").mkdir()
    (root / "model").mkdir()
    (root / "eltor.toml").write_text(_SETTINGS)
    known = []
    for number in range(subsystems):
        draw = random.Random(number)
        model, linkable = _model(draw)
        document, links = _document(draw, f"S{number}", linkable)
        (root / f"model/system{number}.xmi").write_text(model)
        (root / f"docs/system{number}.md").write_text(document)
        known += [f"{requirement},model/system{number}.xmi#{element}" for requirement, element in links]
    (root / "known.csv").write_text("\n".join(["requirement,element", *known]))


def _model(draw: random.Random) -> tuple[str, _Linkable]:
    lines, linkable, made = [_ROOT], [], 0

    def add(kind: str, depth: int, end: str) -> None:
        nonlocal made
        made += 1
        name = words(draw, draw.randint(2, 3))
        values = f'xsi:type="p:{kind}" xmi:id="e{made}" name="{"".join(map(str.title, name))}"'
        if draw.random() < 0.3:
            values += f' comment="{" ".join(words(draw, 12))}"'
        if draw.random() < 0.3:
            values += f' expression="{" and ".join(words(draw, 4))}"'
        if draw.random() < 0.3:
            values += f' type="e{draw.randint(1, made)}"'
        lines.append(f"{'  ' * depth}<elements {values}{end}")
        if kind not in ("Package", "Parameter"):
            linkable[-1].append((f"e{made}", name))

    for _ in range(PACKAGES):
        linkable.append([])
        add("Package", 1, ">")
        for _ in range(_UNITS):
            add("Unit", 2, ">")
            for kind in _MEMBERS:
                add(kind, 3, "/>")
            lines.append("    </elements>")
        lines.append("  </elements>")
    return "\n".join([*lines, "</p:System>\n"]), linkable


def _document(draw: random.Random, series: str, linkable: _Linkable) -> tuple[str, list[tuple[str, str]]]:
    blocks, links = [f"# Subsystem {series}"], []
    for number in range(REQUIREMENTS):
        clause, place = divmod(number, 10)
        if not place:
            blocks.append(f"## {clause + 1} {' '.join(words(draw, 3)).capitalize()}")
        name = f"{series}-{clause + 1}.{place + 1}"
        realising = draw.sample(linkable[clause], draw.randint(1, 3))
        said = [word for _, own in realising for word in own if draw.random() < 0.7] + words(draw, 14)
        draw.shuffle(said)
        blocks += [f"### {name}", f"The {' '.join(said[:3])} shall {' '.join(said[3:])}."]
        if clause % 5 < 2:
            links += [(name, element) for element, _ in realising]
    return "\n\n".join(blocks) + "\n", links
