"""The PDF: its chapters are set in batches, which bounds the memory, and then bound and numbered."""

import io
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import cast

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    Destination,
    DictionaryObject,
    IndirectObject,
    NameObject,
    StreamObject,
)

from eltor.core.progress import Progress, silent
from eltor.report.content.chapters import chapters
from eltor.report.content.report import Report
from eltor.report.content.summary import TERMS
from eltor.report.content.table import Look, ReportTable, on_paper
from eltor.report.pdf.fitting import column_widths, fitted, fitted_row
from eltor.report.pdf.typesetter import Typesetter

_ROWS_IN_A_BATCH = 2500
_FACT_WIDTH, _SIGNER_WIDTH, _TITLE_WIDTH = 275, 130, 270
"""In points at the size of a table's text."""
_NAMED_CHARACTERS = 8

_Data = dict[str, object]


def report_pdf(report: Report, tell: Callable[[str], None], progress: Progress = silent) -> bytes:
    tables, facts = chapters(report), report.identity()
    rows = chain([(report.title, report.label)], facts, report.signatures, *(table.rows for table in tables))
    texts = chain((cell for row in rows for cell in row if isinstance(cell, str)), (t.note for t in tables))
    typesetter = Typesetter(set("".join(texts)))
    if spelt := typesetter.spelt_out:
        named = ", ".join(f"U+{ord(c):04X}" for c in spelt[:_NAMED_CHARACTERS]) + ", ..." * (
            len(spelt) > _NAMED_CHARACTERS
        )
        notice = f"Characters that no font of this machine shows are written as their code points: {named}"
        facts.append(("Characters", notice, Look.WARNING))
        tell(f"{notice}. The page and the workbook have them as they are.")
    writer, starts = PdfWriter(), []
    for part in _parts(tables, typesetter, progress):
        marks = (mark for mark in part.outline if isinstance(mark, Destination))
        starts += [len(writer.pages) + (part.get_destination_page_number(mark) or 0) for mark in marks]
        for page in part.pages:
            writer.add_page(page)
    # The contents give page numbers, which depend on how many pages they and the cover take.
    front = _read(typesetter.pdf("front", _front(report, facts, tables, starts, typesetter)))
    for number, page in enumerate(front.pages):
        writer.insert_page(page, number)
    starts = [start + len(front.pages) for start in starts]
    _add_margins(
        writer, report, typesetter, list(zip(starts, (table.title for table in tables), strict=True))
    )
    for number, (table, start) in enumerate(zip(tables, starts, strict=True), 1):
        writer.add_outline_item(title=f"{number} {table.title}", page_number=start)
    writer.add_metadata(
        {
            "/Title": typesetter.drawable(report.title),
            "/Creator": report.tool,
            "/CreationDate": f"D:{report.made:%Y%m%d%H%M%S}Z",
        }
    )
    # By this comment eltor knows its own file, and does not take it for a specification.
    writer.pdf_header = "%PDF-1.7\n% Written by eltor"
    writer.write(data := io.BytesIO())
    return data.getvalue()


def _read(data: bytes) -> PdfReader:
    return PdfReader(io.BytesIO(data))


def _parts(tables: Sequence[ReportTable], typesetter: Typesetter, progress: Progress) -> Iterator[PdfReader]:
    """Typst sets two batches at once, while Python prepares the next and binds the last."""
    waiting: deque[Future[bytes]] = deque()
    done, total = 0, sum(len(table.rows) for table in tables)
    with ThreadPoolExecutor(2) as pool:
        for batch, count in _batches(tables, typesetter):
            progress("Setting the pages", min(done, total), total)
            waiting.append(pool.submit(typesetter.pdf, "body", batch))
            done += count
            if len(waiting) > 2:
                yield _read(waiting.popleft().result())
        yield from (_read(part.result()) for part in waiting)


def _batches(tables: Sequence[ReportTable], typesetter: Typesetter) -> Iterator[tuple[list[_Data], int]]:
    """Each with its number of rows. A table that does not fit goes on in the next."""
    batch: list[_Data] = []
    count = 0
    for number, table in enumerate(tables, 1):
        paper = on_paper(table)
        widths = column_widths(paper) if paper.rows else []
        start = 0
        while start < len(paper.rows) or not start:
            if count and count + len(paper.rows) - start > _ROWS_IN_A_BATCH:
                yield batch, count
                batch, count = [], 0
            end = start + _ROWS_IN_A_BATCH
            rows = [fitted_row(row, widths, typesetter.drawable) for row in paper.rows[start:end]]
            batch.append(
                {
                    "title": "" if start else f"{number}\u2002{table.title}",
                    "note": typesetter.drawable(table.note),
                    "columns": [
                        (c.title, c.look is Look.NUMBER, w)
                        for c, w in zip(paper.columns, widths, strict=False)
                    ],
                    "grouped": bool(table.heading),
                    "rows": rows,
                }
            )
            start, count = end, count + len(rows)
    yield batch, count


def _front(
    report: Report,
    facts: Sequence[tuple[str, str, Look]],
    tables: Sequence[ReportTable],
    starts: Sequence[int],
    typesetter: Typesetter,
) -> _Data:
    def fit(text: str, width: float, look: Look = Look.TEXT) -> str:
        return fitted(typesetter.drawable(text), look, width)

    return {
        "title": fit(report.title, _TITLE_WIDTH),
        "label": fit(report.label, _TITLE_WIDTH),
        "facts": [(name, look, fit(text, _FACT_WIDTH, look)) for name, text, look in facts],
        "figures": {
            group: [(f.value, f.look, f.label) for f in own] for group, own in report.figures().items()
        },
        "signatures": [[fit(text, _SIGNER_WIDTH) for text in signer] for signer in report.signatures],
        "terms": TERMS.rows,
        "contents": [(table.title, start) for table, start in zip(tables, starts, strict=True)],
    }


def _add_margins(
    writer: PdfWriter, report: Report, typesetter: Typesetter, starts: Sequence[tuple[int, str]]
) -> None:
    count = len(writer.pages)
    data = {
        "title": typesetter.drawable(" ".join(report.title.split())),
        "label": typesetter.drawable(" ".join(report.label.split())),
        "subject": report.subject,
        "chapters": [
            next((title for start, title in reversed(starts) if start <= at), "") for at in range(count)
        ],
    }
    for page, margins in zip(writer.pages, _read(typesetter.pdf("margins", data)).pages, strict=True):
        _lay_over(page, margins, writer)


def _lay_over(page: PageObject, other: PageObject, writer: PdfWriter) -> None:
    """As a form in a second stream. `merge_page` would parse and pack each page again."""
    form = cast(StreamObject, other[NameObject("/Contents")])
    form.update({NameObject("/Subtype"): NameObject("/Form"), NameObject("/BBox"): other.mediabox})
    form[NameObject("/Resources")] = other[NameObject("/Resources")]
    resources = DictionaryObject(cast(DictionaryObject, page[NameObject("/Resources")]))
    forms = DictionaryObject(resources.get("/XObject", DictionaryObject()).get_object())
    forms[NameObject("/Margins")] = cast(IndirectObject, form.clone(writer).indirect_reference)
    resources[NameObject("/XObject")] = forms
    page[NameObject("/Resources")] = resources
    call = DecodedStreamObject()
    call.set_data(b"/Margins Do\n")
    page[NameObject("/Contents")] = ArrayObject([writer._add_object(call), page.raw_get("/Contents")])
