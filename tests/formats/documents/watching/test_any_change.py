"""A change to any one word of a requirement is noticed, and saving its file again is not.

ELTOR_ROUNDS sets how many words of each requirement in the samples are tried; `-s` shows the counts.
"""

import os
import random
import re
from collections import Counter

import pytest

from eltor.core.grouping import grouped
from eltor.core.strings.wording import canonical
from eltor.formats.documents import SUFFIXES, ReadOptions, read_document
from tests.formats.documents.test_samples import FORMATS
from tests.formats.documents.watching.editing import editor
from tests.formats.documents.watching.own_files import own_files

ROUNDS = int(os.environ.get("ELTOR_ROUNDS", "1"))
OWN_FILES = own_files()
WORD = re.compile(r"[^\W\d_]+|\d+")

# What docs/requirement-formats.md lists as not watched.
BOOKKEEPING = re.compile(
    r"(?i)no|[\w-]*status|state|implemented|completed|author|date|modified by|mid|paragraph style"
    r"|ReqIF\.Foreign(?:Created|Modified)\w+|level|reviewed|stamp|doc|active|normative|format"
)
MARKUP = re.compile(
    r"<!--.*?-->|^\s*\.\. [^:\[|]*$"  # comments
    r"|^\s*(?:#+ )?\d+(?:\.\d+)*[.)]? (?=\D)|^\s*[a-z]\) "  # the numbers of lists and sections
    r"|```\w+|:::\{\w+\}|\.\. [\w-]+::|:[\w:]+:(?=`)|\{\w+\}(?=`)"  # languages, directives and roles
    r"|(?<=\d):[0-9a-f]{6,}"  # Doorstop's fingerprints
    r"|</?\w+| (?:src|alt)="  # the names of HTML tags
    r"|^[- ]*[A-Z_]+:(?: |$)|\*\*(?:Statement|UID)\*\*|^(?:ID|Description)$"  # labels
    r"|^\s*:(?:width|widths|header-rows|align|scale|class|style):.*",  # layout options
    re.MULTILINE,
)


def fingerprints(file, data):
    document = read_document(file, data, ReadOptions(named=True))
    found = grouped(
        (r.id, (canonical(r.wording), [(part.name, canonical(part.text), part.digest) for part in r.parts]))
        for r in document.requirements
    )
    return {id: sorted(prints) for id, prints in found.items()}, document.requirements


def changes(pieces):
    """For each id, each of its pieces with one word or number changed."""
    for piece in pieces:
        if not BOOKKEEPING.fullmatch(piece.field):
            markup = [range(*match.span()) for match in MARKUP.finditer(piece.text)]
            for word in WORD.finditer(piece.text):
                if not any(word.start() in span for span in markup):
                    yield piece.id, (piece, word)


def changed(piece, word):
    new = str(int(word[0]) + 1) if word[0].isdigit() else word[0][:-1] + ("z" if word[0][-1] != "z" else "y")
    return piece.text[: word.start()] + new + piece.text[word.end() :]


def unnoticed(file, before, edit, batch):
    after, _ = fingerprints(file, edit.edited({piece.place: changed(piece, word) for piece, word in batch}))
    if len(batch) > 1:
        assert after, "a file that is unreadable proves nothing about each of its requirements"
    return [
        (file, piece.id, piece.field, word[0], piece.text[:70])
        for piece, word in batch
        if after.get(piece.id) == before[piece.id]
    ]


def false_alarms(file, before, edit, counts):
    for how, data in edit.saved_again(random.Random(file)):
        after, _ = fingerprints(file, data)
        counts["harmless"] += len(before)
        yield from (
            (file, how, id, before[id], after.get(id)) for id in before if after.get(id) != before[id]
        )


@pytest.mark.parametrize("file", OWN_FILES)
def test_own_files(file):
    before, requirements = fingerprints(file, OWN_FILES[file])
    edit = editor(file, OWN_FILES[file], requirements)
    words = grouped(changes(edit.pieces()))
    assert words.keys() == before.keys() != set()
    counts = Counter(changes=sum(map(len, words.values())))
    assert [
        miss for found in words.values() for one in found for miss in unnoticed(file, before, edit, [one])
    ] == []
    assert list(false_alarms(file, before, edit, counts)) == []
    print(file, dict(counts))


@pytest.mark.parametrize("format", FORMATS)
def test_samples(shared, format):
    """Every other requirement is changed at once, as one at a time would take hours."""
    counts, missed, alarms = Counter(), [], []
    for path in sorted((shared / "samples" / "requirements" / format).rglob("*.*")):
        data = path.read_bytes()
        is_sample = path.suffix in SUFFIXES and path.name not in ("SOURCE.txt", "EXPECTED.tsv")
        # The largest takes a second for each reading.
        if not is_sample or (len(data) > 1_000_000 and ROUNDS == 1):
            continue
        before, requirements = fingerprints(path.name, data)
        if not requirements:
            continue
        chance, edit = random.Random(path.name), editor(path.name, data, requirements)
        words = grouped(change for change in changes(edit.pieces()) if change[0] in before)
        assert words.keys() == before.keys(), path
        chosen = [chance.sample(found, min(ROUNDS, len(found))) for found in words.values()]
        for round in range(max(map(len, chosen))):
            for half in (chosen[::2], chosen[1::2]):
                if batch := [found[round] for found in half if round < len(found)]:
                    counts["changes"] += len(batch)
                    missed += unnoticed(path.name, before, edit, batch)
        alarms += false_alarms(path.name, before, edit, counts)
    print(format, dict(counts), "missed", len(missed), "false alarms", len(alarms))
    assert counts["changes"] and (missed, alarms) == ([], [])
