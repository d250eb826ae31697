"""The files that are open in the editor, and how the editor names and counts in the others."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pygls.uris import to_fs_path

from eltor.lsp.connection.text import Text


def path_of(uri: str) -> Path | None:
    """None for what is not a file, such as a version from git."""
    # pygls would cut the path at a semicolon.
    path = to_fs_path(uri.replace(";", "%3B"))
    return Path(path) if path else None


class OpenFile(NamedTuple):
    """The latest version that the editor sent."""

    uri: str
    """As the editor spells it."""
    version: int
    text: Text


class Files:
    """By path, since one file can have several URIs."""

    def __init__(self) -> None:
        self.encoding = "utf-16"
        self.open: dict[Path, OpenFile] = {}

    def uri(self, path: Path) -> str:
        return self.open[path].uri if path in self.open else path.as_uri()

    def text(self, path: Path) -> Text:
        """Good for turning spans into ranges."""
        if path in self.open:
            return self.open[path].text
        try:
            return _on_disk(path, path.stat().st_mtime_ns, self.encoding)
        except OSError:
            return Text((), self.encoding)


@lru_cache(maxsize=32)
def _on_disk(path: Path, modified: int, encoding: str) -> Text:
    """Keeps only the lines on which a column can differ from its count of code points."""
    data = path.read_bytes()
    lines = [] if data.isascii() else data.splitlines()
    return Text(["" if line.isascii() else line.decode("utf-8-sig", "replace") for line in lines], encoding)
