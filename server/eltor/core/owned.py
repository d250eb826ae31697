"""Requirements and links that a model holds. The model stays their owner: eltor only reads them."""

from typing import NamedTuple

from eltor.core.source import FILE_START, Span


class OwnedLink(NamedTuple):
    """A satisfy, trace or allocation relation between a requirement in a model and an element."""

    requirement_file: str
    requirement_id: str
    """With `requirement_file`, the `file` and `id` of a `Requirement`."""
    element: int
    """An index into the graph that was built with this link."""
    relation: str
    """`satisfy`, `trace` or `allocate`."""
    file: str
    """The model file that holds the relation."""
    span: Span = FILE_START
