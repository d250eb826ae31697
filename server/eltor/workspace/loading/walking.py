"""The files below a workspace's root that discovery looks at, and what it has to leave aside."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from eltor.core.record import LINK_FILE
from eltor.workspace.loading.files import FileCache
from eltor.workspace.loading.paths import IgnoreRules, is_passed_over
from eltor.workspace.loading.settings import SETTINGS_FILE

# A model may have any suffix, so discovery looks into every file but these, which fill most repositories.
_CODE = re.compile(r"\.(?:[ch](?:pp)?|cc|cs|java|class|jar|o|py[ci]?|[jt]s|ad[bs]|rs|png|jpg)$")

_Ignores = tuple[tuple[str, IgnoreRules], ...]
"""Each `.gitignore` on the way down, after the folder that it governs."""


@dataclass
class Listing:
    """The name of a folder ends in a slash."""

    files: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    """Folders, each with the cause."""
    linked: list[str] = field(default_factory=list)
    """Symbolic links to folders."""
    workspaces: list[str] = field(default_factory=list)
    """The file that marks each workspace below."""


class FolderWalker:
    """Honours `.gitignore` files and `exclude`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._ignores = FileCache(root, _gitignore, lambda file, error: _gitignore(file, b""))

    def walk(self, excluded: IgnoreRules) -> Listing:
        listing = Listing()
        self._walk("", (("", excluded),), listing)
        for names in (listing.files, listing.linked, listing.workspaces):
            names.sort()
        return listing

    def ignoring(self) -> Callable[[str], bool]:
        """Tells whether a `.gitignore` leaves a file out. It is for one look at the disk."""

        @cache
        def rules(folder: str) -> _Ignores | None:
            """None if the folder itself is left out."""
            outer = rules(folder[: folder.rfind("/", 0, -1) + 1]) if folder else ()
            if outer is None or _is_ignored(folder, outer):
                return None
            own = f"{folder}.gitignore"
            return (*outer, (folder, self._ignores.get(own))) if (self._root / own).is_file() else outer

        def is_ignored(file: str) -> bool:
            found = () if file.startswith("../") else rules(file[: file.rfind("/") + 1])
            return found is None or _is_ignored(file, found)

        return is_ignored

    def _walk(self, folder: str, ignores: _Ignores, listing: Listing) -> None:
        try:
            with os.scandir(self._root / folder) as found:
                entries = {entry.name: entry for entry in found}
        except FileNotFoundError:
            return
        except OSError as error:
            listing.unreadable[folder] = error.strerror or str(error)
            return
        if folder and ("pyvenv.cfg" in entries or "conda-meta" in entries):
            return
        if folder:
            listing.workspaces += [folder + name for name in (SETTINGS_FILE, LINK_FILE) if name in entries][
                :1
            ]
        if ".gitignore" in entries:
            ignores = (*ignores[:-1], (folder, self._ignores.get(f"{folder}.gitignore")), ignores[-1])
        for name, entry in entries.items():
            if is_passed_over(name) or (_CODE.search(name) and not entry.is_dir(follow_symlinks=False)):
                continue
            path = folder + name
            if entry.is_dir(follow_symlinks=False):
                if not _is_ignored(f"{path}/", ignores):
                    self._walk(f"{path}/", ignores, listing)
            elif _is_ignored(path, ignores):
                continue
            elif entry.is_file(follow_symlinks=False) or os.path.isfile(entry):  # noqa: PTH113
                listing.files.append(path)
            elif os.path.isdir(entry) and not _is_ignored(f"{path}/", ignores):  # noqa: PTH112
                listing.linked.append(f"{path}/")


def _gitignore(file: str, data: bytes) -> IgnoreRules:
    return IgnoreRules(data.decode("utf-8-sig", errors="replace").splitlines())


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for folder, spec in reversed(ignores):
        if (verdict := spec.verdict(path[len(folder) :])) is not None:
            return verdict
    return False
