"""A parsed model as plain data, which loads several times as fast as its XML."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from eltor.core.source import Span
from eltor.formats.models.dialects import DIALECTS
from eltor.formats.models.parsing.file import FeatureColumn, ModelFile


def dump_model(model: ModelFile) -> dict[str, Any]:
    """For one without problems."""
    return {
        "dialect": DIALECTS.index(model.dialect),
        "as_written": {
            name: getattr(model, name)
            for name in ("is_text", "namespaces", "schema_locations", "ids", "parents")
        },
        "roles": _numbered(model.roles),
        "types": _numbered(model.types),
        "spans": list(chain.from_iterable(model.spans)),
        "features": [_dump_column(*named) for named in model.features.items()],
        "foreign": [_dump_column(*named) for named in model.foreign],
        "pointers": sorted(model.pointers),
        "excerpts": [(owner, xml.decode("latin-1")) for owner, xml in model.excerpts],
    }


def load_model(file: str, stored: dict[str, Any]) -> ModelFile:
    spans = zip(*[iter(stored["spans"])] * len(Span._fields), strict=True)
    return ModelFile(
        file,
        dialect=DIALECTS[stored["dialect"]],
        roles=_spelt_out(*stored["roles"]),
        types=_spelt_out(*stored["types"]),
        spans=list(map(tuple.__new__, repeat(Span), spans)),
        features={name: _load_column(*column) for name, *column in stored["features"]},
        foreign=[(name, _load_column(*column)) for name, *column in stored["foreign"]],
        pointers=frozenset(stored["pointers"]),
        excerpts=[(owner, xml.encode("latin-1")) for owner, xml in stored["excerpts"]],
        **stored["as_written"],
    )


def _numbered(words: Sequence[str]) -> tuple[list[str], list[int]]:
    """So that equal words are one object again."""
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    return list(numbers), list(map(numbers.__getitem__, words))


def _spelt_out(words: list[str], numbers: list[int]) -> list[str]:
    return list(map(words.__getitem__, numbers))


def _dump_column(name: str, column: FeatureColumn) -> tuple[str, list[int], list[str]]:
    return name, list(column.owners), column.values


def _load_column(owners: list[int], values: list[str]) -> FeatureColumn:
    column = FeatureColumn()
    column.owners, column.values = owners, values
    return column.compact()
