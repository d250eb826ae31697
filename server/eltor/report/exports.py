"""All the links of a workspace as one file."""

import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from eltor.report.reqif.writer import reqif_file
from eltor.report.rows import LinkRow, link_row
from eltor.report.sheets import csv_text, json_text, workbook_bytes
from eltor.report.xmi import trace_model
from eltor.workspace import Snapshot

_HEAD_BYTES = 4096
_OWN_START = re.compile(
    rb'\A(?:\[\]\s*\Z|\[\{"requirement": .*"confirmed_when": )|<SOURCE-TOOL-ID>eltor</|="urn:eltor:trace:'
    rb'|<title>Traceability of |<meta name="generator" content="eltor|\A%PDF-.*\n%.*eltor'
)


def is_own_output(path: Path) -> bool:
    """Whether a file is empty, or an export or report to which nobody has added a column, a sheet or a signature."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    # A signature or a comment is appended to a PDF, with an end mark of its own.
    if head.startswith(b"%PDF") and path.read_bytes().count(b"%%EOF") > 1:
        return False
    if zipfile.is_zipfile(path) and b"<SOURCE-TOOL-ID>" not in head:
        with suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as workbook:
            # Excel names whoever saved it last.
            with workbook.open("docProps/core.xml") as member:
                properties = member.read(_HEAD_BYTES)
            return properties.count(b">eltor</") == 2
        return False
    columns = head.decode("utf-8-sig", "replace").partition("\n")[0].strip().split(",")
    # Columns are only ever added at the end, and the first release had these.
    is_listing = "wording" in columns and tuple(columns) == LinkRow._fields[: len(columns)]
    return not head or is_listing or _OWN_START.search(head) is not None


def export_links(snapshot: Snapshot, format: str, folder: Path, tell: Callable[[str], None]) -> bytes:
    """`format` is csv, json, xlsx, xmi, reqif or reqifz. `folder` is where the file will lie."""
    if format == "xmi":
        return trace_model(snapshot, folder)
    if format in ("reqif", "reqifz"):
        return reqif_file(snapshot, format == "reqifz", tell)
    rows = [link_row(snapshot, link) for link in snapshot.links]
    if format == "xlsx":
        return workbook_bytes("Links", LinkRow._fields, rows)
    text = (json_text if format == "json" else csv_text)(LinkRow._fields, rows)
    # Excel takes a CSV file without a byte order mark for the local code page.
    marked = format == "csv" and not text.isascii()
    return text.encode("utf-8-sig" if marked else "utf-8", errors="backslashreplace")
