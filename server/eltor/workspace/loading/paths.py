"""The names of a workspace's files, and the globs of its settings."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

_FOREIGN_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})


class IgnoreRules:
    """Patterns as in `.gitignore`. Many workspaces have none, and need not load the library."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._spec = None
        if lines:
            from pathspec import GitIgnoreSpec

            self._spec = GitIgnoreSpec.from_lines([])
            for line in lines:
                with suppress(ValueError, re.error):  # Git too passes over a pattern that is not valid.
                    self._spec += GitIgnoreSpec.from_lines([line])

    def verdict(self, path: str) -> bool | None:
        """Whether the path is left out. None if no pattern says."""
        return None if self._spec is None else self._spec.check_file(path).include


def relative_name(root: Path, path: Path) -> str:
    """From the root, with forward slashes. It starts with `..` for a file outside."""
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:  # Another drive of Windows.
        return path.as_posix()


def is_passed_over(name: str) -> bool:
    """Hidden, or not the user's own. Office keeps a `~$` file beside each open document."""
    return name.startswith((".", "~$")) or name in _FOREIGN_FOLDERS


def is_foreign(file: str) -> bool:
    return not _FOREIGN_FOLDERS.isdisjoint(file.split("/"))


def matching_files(root: Path, pattern: str) -> list[str]:
    """The files that a glob of the settings names. A folder stands for all that it holds."""
    found: set[str] = set()
    # macOS decomposes the accents in file names, and other systems do not.
    for spelling in dict.fromkeys([pattern, normalize("NFC", pattern), normalize("NFD", pattern)]):
        if os.path.isfile(root / spelling):  # noqa: PTH113
            return [relative_name(root, root / spelling)]
        if os.path.isdir(root / spelling):  # noqa: PTH112
            return sorted(set(files_below(root, spelling)))
        found = found or set(_files(root, _expand(root, Path(spelling).parts)))
    return sorted(found)


def files_below(root: Path, folder: str) -> Iterator[str]:
    return _files(root, _expand(root / folder, ("**",)))


def _files(root: Path, paths: Iterator[Path]) -> Iterator[str]:
    return (relative_name(root, path) for path in paths if os.path.isfile(path))  # noqa: PTH113


def _expand(folder: Path, parts: tuple[str, ...]) -> Iterator[Path]:
    """The `**` of `glob` runs round symbolic links, and that of `pathlib` through every hidden folder."""
    if not parts:
        yield folder
    elif parts[0] == "**":
        for inner, subfolders, _ in os.walk(folder):
            subfolders[:] = [name for name in subfolders if not is_passed_over(name)]
            yield from _expand(Path(inner), parts[1:] or ("*",))
    elif glob.has_magic(parts[0]):
        for name in glob.glob(parts[0], root_dir=folder):  # noqa: PTH207
            if not is_passed_over(name):
                yield from _expand(folder / name, parts[1:])
    else:
        yield from _expand(folder / parts[0], parts[1:])
