"""What a file is, judging by its name and its first bytes."""

import re
from pathlib import PurePosixPath

from eltor.formats import documents, models
from eltor.formats.documents import names_requirements
from eltor.formats.registry import READERS

HEAD_BYTES = 4096
# A file that a reader of the registry reads is of the sort that its group names.
DOCUMENT, MODEL, OUTPUT, OTHER = "document", "model", "output", "other"
FOREIGN = "foreign"
"""A document in a format that eltor does not read."""

_OFFICE = frozenset({".doc", ".odt", ".ods", ".rtf", ".pdf", ".pages", ".numbers", ".xlsb"})
_MARKUP = frozenset(
    {
        ".adoc",
        ".asciidoc",
        ".tex",
        ".html",
        ".htm",
        ".dita",
        ".org",
        ".textile",
        ".wiki",
        ".trlc",
        ".mdx",
        ".qmd",
        ".typ",
    }
)
_DATA = frozenset({".json", ".xml", ".toml"})
"""Nearly all such files are something else, so only one whose name speaks of requirements is looked into."""
_STATEMENT = re.compile(rb"\b[A-Z]{2,12}[-_]\d[^\0]{0,400}?\bshall\b")
# Read back, eltor's own listings and exports would repeat every id.
_OWN_OUTPUT = re.compile(
    rb"\A\W*(?:id,file,line,text|requirement,element,(?:status|confidence)|ID +FILE +LINE +TEXT"
    rb"|REQUIREMENT +ELEMENT +STATUS|RECORD +WHEN +WHO|END +CHANGE +REQUIREMENT)\b"
    rb"|\A\S+  .*\n +(?:\d+%  |no (?:further )?link suggested)"
    rb"|\A\W*(?i:(?:requirement|element)[ ,]+(?:level[ ,]+file[ ,]+line|verified[ ,]+element))\b"
    rb"|\A\W*id\W[^\n]*\W+file\W[^\n]*\W+line\W+\d+\W+text\W"
    rb"|<SOURCE-TOOL-ID>eltor</|=\"urn:eltor:trace:|<title>Traceability of "
    rb"|<meta name=\"generator\" content=\"eltor|\A%PDF-[^\n]*\n%[^\n]*eltor|<dc:creator>eltor</dc:creator>"
)


def sort_of(file: str, head: bytes) -> str:
    suffix = PurePosixPath(file).suffix.lower()
    if group := next((reader.group for reader in READERS if suffix in reader.suffixes), ""):
        return group
    # PowerShell saves a command's output as UTF-16.
    if _OWN_OUTPUT.search(head.replace(b"\0", b"")):
        return OUTPUT
    if models.is_model(file, head):
        return MODEL
    if suffix in documents.SUFFIXES or (suffix == ".xml" and b"<REQ-IF" in head[:2048]):
        return DOCUMENT
    if (
        suffix in _OFFICE
        or suffix in _MARKUP
        or (suffix in _DATA and names_requirements(PurePosixPath(file).stem))
    ):
        return FOREIGN
    return OTHER


def may_be_a_specification(file: str, is_among_documents: bool) -> bool:
    """Of a foreign file, by its name. `is_among_documents` if the setting `requirements` takes it in."""
    path = PurePosixPath(file)
    return path.suffix.lower() in _OFFICE and (is_among_documents or names_requirements(path.stem))


def states_requirements(file: str, data: bytes) -> bool:
    """Of a foreign file whose text is not packed."""
    return _STATEMENT.search(data.replace(b"\0", b"")) is not None
