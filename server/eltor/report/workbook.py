"""The report as an Excel workbook."""

from eltor.report.content.chapters import chapters
from eltor.report.content.report import Report
from eltor.report.content.summary import TERMS
from eltor.report.sheets import Cell, Sheet, workbook_of


def report_workbook(report: Report) -> bytes:
    tables, settings = [*chapters(report), TERMS], report.settings
    head = [("Title", report.title), ("Document number", settings.number), ("Version", settings.version)]
    about: list[tuple[Cell, Cell]] = [
        *(fact for fact in head if fact[1]),
        *(fact[:2] for fact in report.identity()),
        ("", ""),
        *(
            (f"{group} {figure.label}", figure.value)
            for group, own in report.figures().items()
            for figure in own
        ),
        ("", ""),
        *((f"Sheet “{table.title}”", table.note) for table in tables if table.note),
    ]
    sheets = [
        Sheet("Report", ("Item", "Value"), about),
        Sheet(
            "Approval",
            ("Role", "Name", "Date", "Signature"),
            [(*signer, "", "") for signer in report.signatures],
        ),
        *(Sheet(table.title, [column.title for column in table.columns], table.rows) for table in tables),
    ]
    return workbook_of(sheets, "  ".join(filter(None, (report.label, report.title))))
