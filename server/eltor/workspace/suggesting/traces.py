"""Tables that say which elements realise which requirement: gold links, and assessed fragments."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from eltor.core.link import Status
from eltor.core.project import ElementsByRequirement
from eltor.core.source import EltorError
from eltor.core.strings.cells import unguarded
from eltor.formats.tables import find_header, read_tables
from eltor.formats.unreadable import UnreadableError
from eltor.study.tlr.knowledge import AssessedFragment
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.snapshot import Snapshot


def read_gold(snapshot: Snapshot, path: Path) -> ElementsByRequirement:
    """An empty element says that the requirement has no link. An export's rejections are no links."""
    gold: dict[int, set[int]] = {}
    try:
        rows = _rows(path.name, read_bytes(path), ("requirement", "element"), "status")
        for line, (requirement, element, status) in rows:
            if status.lower() != Status.REJECTED:
                with _at(line):
                    elements = gold.setdefault(snapshot.find_requirement(requirement), set())
                    elements.update([snapshot.find_element(element)] if element else [])
    except UnreadableError as error:
        raise EltorError(f"{path}:{error.line + 1}: {error}") from error
    return {requirement: frozenset(elements) for requirement, elements in sorted(gold.items())}


def read_traces(snapshot: Snapshot, data: bytes) -> list[AssessedFragment]:
    """Assessments are on any scale from 0; the highest becomes 1. Raises `UnreadableError`."""
    traces = []
    for line, (requirement, fragment, assessment) in _rows(
        ".csv", data, ("requirement", "fragment", "assessment")
    ):
        with _at(line):
            uris = filter(None, map(str.strip, fragment.replace("|", "\n").splitlines()))
            elements = frozenset(map(snapshot.find_element, uris))
            if not elements:
                raise EltorError("the fragment is empty")
            traces.append(
                AssessedFragment(snapshot.find_requirement(requirement), elements, _grade(assessment))
            )
    top = max((trace.assessment for trace in traces), default=0) or 1
    return [trace._replace(assessment=trace.assessment / top) for trace in traces]


def _grade(written: str) -> float:
    try:
        grade = float(written.replace(",", "."))
    except ValueError:
        grade = math.nan
    if not 0 <= grade < math.inf:
        raise EltorError(f'the assessment "{written}" is not a number from 0 up')
    return grade


def _rows(file: str, data: bytes, required: Sequence[str], *optional: str) -> Iterator[tuple[int, list[str]]]:
    names = {name: (name,) for name in (*required, *optional)}
    headers = list(
        filter(None, (find_header(table.rows, names, required) for table in read_tables(file, data)))
    )
    if not headers:
        raise UnreadableError(f"no row names the columns {', '.join(required)}")
    for header in headers:
        for row in header.body:
            yield row.line, [unguarded(row.cell(header.columns.get(name))) for name in names]


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except EltorError as error:
        raise UnreadableError(str(error), line) from error
