"""The files that are open in the editor, and how the editor names and counts in the others."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pygls.uris import to_fs_path

from eltor.lsp.connection.text import Text

PAGE_SCHEME = "eltor"
_PAGE_SUFFIX = " (requirements)"


def path_of(uri: str) -> Path | None:
    """None for what is not a file, such as a version from git."""
    # pygls would cut the path at a semicolon.
    path = to_fs_path(uri.replace(";", "%3B"))
    # It also lowers the drive letter, which Windows and most editors spell in upper case.
    return Path(path[0].upper() + path[1:]) if path else None


def page_uri(path: Path) -> str:
    """Of the read-only document that stands for a binary or XML file."""
    return PAGE_SCHEME + path.with_name(path.name + _PAGE_SUFFIX).as_uri().removeprefix("file")


def page_path(uri: str) -> Path | None:
    """The file that a read-only document stands for. None for any other URI."""
    path = path_of("file" + uri.removeprefix(PAGE_SCHEME)) if uri.startswith(f"{PAGE_SCHEME}:") else None
    return path and path.parent / path.name.removesuffix(_PAGE_SUFFIX)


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
        self.pages: dict[Path, OpenFile] = {}
        """The open read-only documents, by the files that they stand for."""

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
