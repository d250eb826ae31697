"""The files that the globs of a level name, and whether each is read as a document, a model or code."""

import glob
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import basename, splitext

from eltor.core.end import CODE
from eltor.core.level import Level
from eltor.formats.code import is_source_name
from eltor.formats.code.origin import why_foreign
from eltor.formats.documents import read_document
from eltor.formats.unreadable import UnreadableError
from eltor.workspace.loading.files import FileCache, read_bytes
from eltor.workspace.loading.settings import Settings
from eltor.workspace.loading.sorting import DOCUMENT, FOREIGN, HEAD_BYTES, OTHER, OUTPUT, sort_of

_DATA_SUFFIXES = (".txt", ".yml", ".yaml")
"""A specification may have these, and so may a build script or a configuration."""
_SAYS_NOTHING = re.compile(r"(?i)(?:readme|changelog|changes|contributing|licen[cs]e|notice|conf\.py$)")
_BACKUP = re.compile(r"(?:\.(?:bak|orig|rej|swp|tmp)|~)$")
_PROBED = 5


class LevelFiles:
    """Looks into a file again only when it has changed."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._heads = FileCache(root, _judged, lambda file, error: _judged(file, b""), HEAD_BYTES)

    def keep(self, files: set[str]) -> None:
        self._heads.keep(files)

    def sorts(
        self, level: Level, pattern: str, files: Sequence[str], is_open: bool, settings: Settings
    ) -> dict[str, str]:
        """Of the files that one glob matches. `is_open` if it names no suffix: then it takes only one family."""
        sorts = {file: self._heads.get(file)[0] for file in files}
        sorts = {
            file: sort
            for file, sort in sorts.items()
            if file == pattern or not (sort == OUTPUT or _BACKUP.search(file))
        }
        data = [
            file for file, sort in sorts.items() if sort == DOCUMENT and file.lower().endswith(_DATA_SUFFIXES)
        ]
        telling = [file for file in sorts.keys() - data if not _SAYS_NOTHING.match(basename(file))]
        sources = sum(map(is_source_name, telling))
        if not is_open:
            plain = set() if level.needs or self._hold_requirements(data, settings) else set(data)
            return {
                file: CODE
                if sort == OTHER or file in plain
                else DOCUMENT
                if sort in (FOREIGN, OUTPUT)
                else sort
                for file, sort in sorts.items()
            }
        specifications = sum(sorts[file] not in (CODE, OTHER) for file in telling)
        if sources >= specifications and (sources or not self._hold_requirements(data, settings)):
            return dict.fromkeys(sorts, CODE)
        return {file: sort for file, sort in sorts.items() if sort not in (CODE, OTHER)}

    def foreign(
        self, pattern: str, files: Iterable[str], is_ignored: Callable[[str], bool]
    ) -> dict[str, str]:
        """Why each of a glob's source files is passed over. A glob that matches nothing else means them."""
        reasons = {file: self._heads.get(file)[1] or "ignored by git" * is_ignored(file) for file in files}
        if all(reasons.values()):
            is_exact = not glob.has_magic(pattern) and pattern in reasons
            return {file: why for file, why in reasons.items() if why == "binary" and not is_exact}
        return {file: why for file, why in reasons.items() if why}

    def _hold_requirements(self, files: Sequence[str], settings: Settings) -> bool:
        for file in files[:_PROBED]:
            with suppress(UnreadableError):
                document = read_document(file, read_bytes(self._root / file), settings.read_options())
                if document.requirements:
                    return True
        return False


def _judged(file: str, head: bytes) -> tuple[str, str]:
    is_binary = splitext(file)[1].lower() in (".pdf", ".svg") or why_foreign("", head) == "binary"
    return sort_of(file, head), "binary" if is_binary else why_foreign(file, head)
