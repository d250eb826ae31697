"""Which workspaces the editor has open, and which of them a file belongs to."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.files import path_of
from eltor.lsp.state.folder import Folder

if TYPE_CHECKING:
    from eltor.workspace import Workspace

_NESTED_SETTINGS = ("*/eltor.toml", "*/*/eltor.toml", "*/*/*/eltor.toml")


class Folders:
    """One `Folder` for each root."""

    def __init__(self, editor: Editor, announce: Callable[[], None]) -> None:
        self._editor = editor
        self._announce = announce
        self._by_root: dict[Path, Folder] = {}

    def __iter__(self) -> Iterator[Folder]:
        return iter(list(self._by_root.values()))

    def named(self, uri: str) -> Folder | None:
        return next((folder for folder in self if folder.uri == uri), None)

    def around(self, path: Path) -> Folder | None:
        """The innermost that holds a file."""
        holders = (folder for folder in self if folder.holds(path))
        return max(holders, key=lambda folder: len(folder.workspace.root.parts), default=None)

    def reading(self, path: Path) -> Folder | None:
        """The one that speaks for a file. Settings may name files outside their folder."""
        for folder in (self.around(path), *self):
            if folder and folder.layout and folder.layout.knows(folder.name_of(path)):
                return folder
        return None

    def rediscover(self) -> None:
        """After a change to the editor's folders, or to where settings files are."""
        wanted = {
            found.root: (found, path) for path in self._editor_folders() for found in _workspaces_in(path)
        }
        for path in (*self._editor.files.open, *self._editor.files.pages):
            if found := _marked_workspace(path):
                wanted.setdefault(found.root, (found, path))
        for root in self._by_root.keys() - wanted.keys():
            self._by_root.pop(root).close()
        for workspace, path in wanted.values():
            self._add(workspace, path)
        self._announce()

    def opened(self, path: Path) -> None:
        if found := _marked_workspace(path):
            self._add(found, path)
        for folder in self:
            self._show(folder, path)
        if not self.reading(path) and (around := self.around(path)):
            around.read_disk_now()

    def edited(self, path: Path) -> None:
        """Also after it was closed."""
        opened = self._editor.files.open.get(path)
        for folder in self:
            folder.edit(folder.name_of(path), opened.text if opened else None)
            if path in self._editor.files.pages and not opened:
                folder.look_at(folder.name_of(path), 0)

    def _add(self, workspace: "Workspace", path: Path) -> None:
        if workspace.root not in self._by_root:
            spellings = (folder for folder in (path, *path.parents) if folder.resolve() == workspace.root)
            folder = Folder(self._editor, workspace, next(spellings, workspace.root), self._announce)
            self._by_root[workspace.root] = folder
            for opened in (*self._editor.files.open, *self._editor.files.pages):
                self._show(folder, opened)

    def _show(self, folder: Folder, path: Path) -> None:
        file = folder.name_of(path)
        if opened := self._editor.files.open.get(path):
            folder.edit(file, opened.text)
        folder.look_at(file, 0)

    def _editor_folders(self) -> list[Path]:
        return [path for uri in self._editor.folder_uris if (path := path_of(uri)) and path.is_dir()]


def _marked_workspace(path: Path) -> "Workspace | None":
    """The workspace around a file, if settings or a link file mark one."""
    from eltor.workspace import Workspace

    found = Workspace.find(path)
    return found if found.root.is_dir() else None


def _workspaces_in(folder: Path) -> "list[Workspace]":
    """An unmarked folder is a workspace only if it holds none, so that no link goes to a second link file."""
    from eltor.workspace import Workspace

    if around := _marked_workspace(folder / "eltor.toml"):
        return [around]
    nested = (path.parent for pattern in _NESTED_SETTINGS for path in sorted(folder.glob(pattern)))
    visible = [
        root for root in nested if not any(part.startswith(".") for part in root.relative_to(folder).parts)
    ]
    return [Workspace(root) for root in visible or [folder]]
