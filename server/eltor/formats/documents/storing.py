"""A document that was read, as plain data."""

from collections.abc import Iterable
from dataclasses import astuple
from typing import Any

from eltor.core.artifact import Artifact, Part
from eltor.core.document import Document
from eltor.core.source import Code, Problem, Span
from eltor.core.stated import Mention, StatedLink


def dump_document(document: Document) -> dict[str, Any]:
    return {
        "as_read": {name: getattr(document, name) for name in ("file", "prose", "is_text", "why_empty")},
        "requirements": document.requirements,
        "problems": list(map(astuple, document.problems)),
        "links": document.links,
    }


def load_document(stored: dict[str, Any]) -> Document:
    return Document(
        requirements=tuple(map(_requirement, stored["requirements"])),
        problems=tuple(
            Problem(Code(code), file, message, Span(*span), subject)
            for code, file, message, span, subject in stored["problems"]
        ),
        links=tuple(
            StatedLink(
                Mention(*upper), Mention(*lower), type, file, Span(*span), is_tentative, role, _parts(values)
            )
            for upper, lower, type, file, span, is_tentative, role, values in stored["links"]
        ),
        **stored["as_read"],
    )


def _requirement(row: list[Any]) -> Artifact:
    flat = Artifact(*row)
    return flat._replace(
        attributes=tuple((name, value) for name, value in flat.attributes),
        span=Span(*flat.span),
        id_span=Span(*flat.id_span),
        headings=tuple(flat.headings),
        parts=_parts(flat.parts),
    )


def _parts(rows: Iterable[Any]) -> tuple[Part, ...]:
    return tuple(Part(*row) for row in rows)
