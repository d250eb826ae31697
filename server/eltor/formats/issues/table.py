"""Jira's CSV export, and any table with such columns."""

from collections.abc import Iterator

from eltor.formats.issues.entry import IssueFields, person
from eltor.formats.tables import find_header, read_tables
from eltor.formats.unreadable import UnreadableError

_COLUMNS = {
    "id": ("Issue key", "Work item key", "Key", "Vorgangsschlüssel", "Schlüssel", "Clé de ticket", "Clé",
           "Clave de incidencia", "Clave", "Number", "Issue ID", "ID"),
    "title": ("Summary", "Title", "Subject", "Zusammenfassung", "Résumé", "Resumen"),
    "description": ("Description", "Body", "Beschreibung", "Descripción"),
    "kind": ("Issue Type", "Work type", "Type", "Vorgangstyp", "Type de ticket", "Tipo de Incidencia", "Labels"),
    "status": ("Status", "State", "État", "Estado"),
    "reporter": ("Reporter", "Creator", "Author", "Autor", "Rapporteur", "Informador"),
    "assignee": ("Assignee", "Bearbeiter", "Zugewiesene Person", "Responsable", "Persona asignada"),
    "created": ("Created", "Created At", "Created At (UTC)", "Erstellt", "Création", "Creada"),
    "resolved": ("Resolved", "Resolution Date", "Closed At", "Closed At (UTC)", "Closed", "Erledigt", "Gelöst",
                 "Résolu", "Résolue", "Resuelta"),
}  # fmt: skip


def table_entries(file: str, data: bytes) -> Iterator[IssueFields]:
    headers = [find_header(table.rows, _COLUMNS, ("id", "title")) for table in read_tables(file, data)]
    if not any(headers):
        raise UnreadableError('no row names the columns "Issue key" and "Summary"')
    for header in filter(None, headers):
        for row in header.body:
            cells = {field: row.cell(header.columns.get(field)) for field in _COLUMNS}
            # A lone cell is a footer, such as the one that says who generated the export.
            if sum(map(bool, row.cells)) > 1:
                reporter, assignee = person(cells.pop("reporter")), person(cells.pop("assignee"))
                yield IssueFields(row.line, reporter=reporter, assignee=assignee, **cells)
