"""The picture files that a model refers to. They are watched by their content."""

import re
from collections.abc import Callable, Mapping

from eltor.formats.documents.common.linked_files import LinkedFiles
from eltor.formats.models.parsing.file import ModelFile
from eltor.formats.patterns import lazy_pattern

Pictures = Mapping[str, Mapping[str, str]]
"""By model file and by address, the digests of those that exist."""

_SUFFIX = lazy_pattern(r"\.(?i:png|jpe?g|gif|svg|bmp|webp|tiff?|emf|wmf)\b")
_SOURCE = lazy_pattern(r"""\b(?:src|data)\s*=\s*["'](?!data:)([^"'<>]{1,999})""", re.IGNORECASE)
_PATH = lazy_pattern(r"[^<>\n]{1,999}\.\w+")


def picture_addresses(value: str) -> list[str]:
    """Those in its HTML, or the value itself."""
    if not _SUFFIX.search(value):
        return []
    return _SOURCE.findall(value) or ([value] if _PATH.fullmatch(value) else [])


def picture_digests(model: ModelFile, read: Callable[[str], bytes | None]) -> dict[str, str]:
    """`read` is asked only for files in the workspace."""
    columns = (*model.features.values(), *(column for _, column in model.foreign))
    telling = (column.values for column in columns if _SUFFIX.search("\n".join(column.values)))
    addresses = {address for values in telling for value in values for address in picture_addresses(value)}
    files = LinkedFiles(model.file, lambda file: None if file.startswith("../") else read(file))
    found = {}
    for address in sorted(addresses):
        # Capella and Eclipse start a path with the project's name, which its folder need not have.
        path = address.removeprefix("platform:/resource/")
        spellings = (path, f"/{path}", f"/{path.partition('/')[2]}") if ":" not in path else ()
        if digest := next(filter(None, map(files.digest, spellings)), ""):
            found[address] = digest
    return found
