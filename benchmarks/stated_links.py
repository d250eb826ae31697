"""The links that eltor reads after `init` alone, against StrictDoc's export and a plain search.

python -m benchmarks.stated_links. ELTOR_DATA names the folder with `samples/chains`. Links to code are compared by
requirement and file.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import strictdoc_peer
from benchmarks.speed.stage import ELTOR, copy
from benchmarks.speed.tables import print_table

Pairs = set[tuple[str, str]]

_ITEM = r"[a-z]+~[\w.-]+~\d+"


def main() -> None:
    if not (strictdoc_peer.PROGRAM and strictdoc_peer.SAMPLES.is_dir()):
        sys.exit("This needs StrictDoc and the samples.")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("own", "peer"):
            copy(strictdoc_peer.SAMPLES, Path(folder, name))
        own, peer = Path(folder, "own"), Path(folder, "peer")
        parents, files = _exported(peer / "strictdoc")
        tags, in_strings = _searched_tags(peer / "openfasttrace")
        strictdoc, openfasttrace = _read(own / "strictdoc"), _read(own / "openfasttrace")
        covers = _searched_covers(peer / "openfasttrace")
    compared = {
        "StrictDoc, between requirements: its JSON": (parents, strictdoc[0]),
        "StrictDoc, to source files: its HTML": (files, strictdoc[1]),
        "OpenFastTrace, `Covers`: a search": (covers, openfasttrace[0]),
        "OpenFastTrace, tags: a search": (tags, openfasttrace[1]),
    }
    rows = [
        (name, *(str(len(pairs)) for pairs in (theirs, ours, theirs - ours, ours - theirs)))
        for name, (theirs, ours) in compared.items()
    ]
    print_table("Stated links", ("Links and reference", "Reference", "eltor", "Missed", "Extra"), rows)
    for theirs, ours in compared.values():
        for pair in sorted(theirs ^ ours):
            cause = "extra" if pair in ours else "only in string literals" if pair in in_strings else "missed"
            print(f"{pair[0]} -> {pair[1]}: {cause}")


def _read(root: Path) -> tuple[Pairs, Pairs]:
    """Between requirements, and to files."""
    subprocess.run([*ELTOR, "init"], cwd=root, check=True, capture_output=True)
    listed = subprocess.run(
        [*ELTOR, "links", "list", "--format", "json"], cwd=root, check=True, capture_output=True
    )
    pairs = {(row["requirement"], row["element"].partition("#")[0]) for row in json.loads(listed.stdout)}
    to_files = {pair for pair in pairs if (root / pair[1]).is_file()}
    return pairs - to_files, to_files


def _exported(root: Path) -> tuple[Pairs, Pairs]:
    strictdoc_peer.prepare(root)
    command = [str(strictdoc_peer.PROGRAM), "export", "--formats", "json,html", "."]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    documents = json.loads((root / "output/json/index.json").read_bytes())["DOCUMENTS"]
    pages = root / "output/html/_source_files"
    return {pair for document in documents for pair in _parents(document)}, {
        (id, page.relative_to(pages).with_suffix("").as_posix())
        for page in pages.rglob("*.html")
        for id in re.findall(r'data-reqid="(SDOC-[\w-]+)"', page.read_text("utf-8"))
    }


def _parents(node: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield from ((one["VALUE"], node["UID"]) for one in node.get("RELATIONS", ()) if one["TYPE"] == "Parent")
    for inner in node.get("NODES", ()):
        yield from _parents(inner)


def _searched_tags(root: Path) -> tuple[Pairs, Pairs]:
    """All, and those that stand only behind an opening quote."""
    found, unquoted = set(), set()
    for path in root.rglob("*.java"):
        for line in path.read_text("utf-8").splitlines():
            for tag in re.finditer(rf"\[\s*[a-z]+(?:~\S*~\d+)?\s*->\s*({_ITEM})", line):
                found.add(pair := (tag[1], path.relative_to(root).as_posix()))
                unquoted.update([] if line.count('"', 0, tag.start()) % 2 else [pair])
    return found, found - unquoted


def _searched_covers(root: Path) -> Pairs:
    found = set()
    for path in root.rglob("*.md"):
        item, is_in_covers = "", False
        for line in path.read_text("utf-8").splitlines():
            if start := re.fullmatch(rf"`({_ITEM})`\s*", line):
                item, is_in_covers = start[1], False
            elif re.match(r"[A-Z#]", line):
                is_in_covers = line.startswith("Covers")
            elif is_in_covers and (covered := re.search(_ITEM, line)):
                found.add((covered[0], item))
    return found


if __name__ == "__main__":
    main()
