"""Pictures and included files, which count by their content."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

from eltor.formats.documents.common.options import ReadSibling
from eltor.formats.extras import Extra, content_digest, text_digest
from eltor.formats.patterns import lazy_pattern

_ELSEWHERE = lazy_pattern(r"//|[A-Za-z][\w+.-]*:")
"""An address, a drive or a network share is never opened."""
_ATTACHMENTS = lazy_pattern(r'"attachmentFolderPath"\s*:\s*"([^"]+)"')
_USUAL_FOLDERS = ("attachments", "Attachments", "assets", "images", "img", "figures")
_SPHINX_SUFFIXES = (".svg", ".png", ".jpg", ".pdf")


class LinkedFiles:
    """The files that one document refers to, beside it or inside it."""

    def __init__(
        self, file: str, read_sibling: ReadSibling, read_embedded: ReadSibling | None = None
    ) -> None:
        self._file = file
        self._read_sibling = read_sibling
        self._read_embedded = read_embedded
        self._digests: dict[str, str] = {}

    def resolved(self, extra: Extra) -> Extra:
        """The path counts only where the content cannot be had, so that renaming a picture changes nothing."""
        if extra.file not in self._digests:
            self._digests[extra.file] = self.digest(extra.file)
        if digest := self._digests[extra.file]:
            return Extra(extra.part, extra.text or "picture", digest)
        return Extra(extra.part, f"{extra.text} ({extra.file})".lstrip())

    def digest(self, target: str) -> str:
        """Empty where the file cannot be had."""
        if target.startswith("data:"):
            return text_digest("".join(target.split()))
        if target.startswith("[[") and target.endswith("]]"):
            return next(filter(None, map(self.digest, self._in_vault(target[2:-2]))), "")
        if self._read_embedded and (data := self._read_embedded(target)) is not None:
            return content_digest(data)
        path = unquote(re.split("[?#]", target)[0]).replace("\\", "/")
        if not path or _ELSEWHERE.match(path) or "\0" in path:
            return ""
        # Sphinx and most site generators count a leading slash from their own source folder.
        folders = PurePosixPath(self._file).parents
        names = [path[:-2] + suffix for suffix in _SPHINX_SUFFIXES] if path.endswith(".*") else [path]
        for folder in folders if path.startswith("/") else folders[:1]:
            found = (self._read_sibling(posixpath.normpath(folder / name.lstrip("/"))) for name in names)
            if digests := "".join(content_digest(data) for data in found if data is not None):
                return digests
        return ""

    def _in_vault(self, name: str) -> Iterator[str]:
        """Where Obsidian may keep what `![[name]]` embeds."""
        names = (name, f"{name}.md")
        yield from (f"/{one}" for one in names)
        for vault in PurePosixPath(self._file).parents:
            settings = self._read_sibling(str(vault / ".obsidian/app.json")) or b""
            if folder := _ATTACHMENTS.search(settings.decode(errors="replace")):
                yield f"/{folder[1]}/{name}"
        yield from (f"/{folder}/{name}" for folder in _USUAL_FOLDERS)
