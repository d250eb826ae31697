"""Which files are a workspace's requirement documents, models and metamodels."""

import glob
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from eltor.core.end import CODE
from eltor.core.grouping import grouped
from eltor.core.record import LINK_FILE
from eltor.core.source import Code, Problem
from eltor.formats.registry import READERS
from eltor.links.chain.levels import LevelsByFile
from eltor.workspace.loading import sorting
from eltor.workspace.loading.files import FileCache
from eltor.workspace.loading.level_files import LevelFiles
from eltor.workspace.loading.paths import IgnoreRules, matching_files
from eltor.workspace.loading.settings import SETTINGS_FILE, Settings
from eltor.workspace.loading.sorting import DOCUMENT, FOREIGN, HEAD_BYTES, MODEL, OUTPUT, sort_of
from eltor.workspace.loading.walking import FolderWalker, Listing

_BYTES_SEARCHED = 1 << 20


@dataclass(frozen=True)
class Sources:
    """The files of a workspace, by who reads them."""

    documents: Sequence[str] = ()
    models: Sequence[str] = ()
    metamodels: Sequence[str] = ()
    others: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By the group of their reader."""
    documents_are_named: bool = False
    unmatched: Sequence[tuple[str, str]] = ()
    """Each setting with a glob that matches no file, and that glob."""
    problems: Sequence[Problem] = ()
    """What was passed over and may matter."""
    linked_folders: Sequence[str] = ()
    """Symbolic links that discovery did not follow."""
    levels: LevelsByFile = field(default_factory=dict)
    passed_over: Mapping[str, str] = field(default_factory=dict)
    """Files among a level's code that are not the project's own source, each with what it is."""
    results: Sequence[str] = ()
    unlevelled: Sequence[str] = ()
    """Where there are levels, the files that discovery would have looked at and that no level names."""

    @cached_property
    def files(self) -> Collection[str]:
        others = (file for files in self.others.values() for file in files)
        return dict.fromkeys([*self.documents, *self.models, *self.metamodels, *others])


@dataclass
class _InLevels:
    levels: dict[str, dict[str, int]] = field(default_factory=dict)
    sorts: dict[str, str] = field(default_factory=dict)
    passed_over: dict[str, str] = field(default_factory=dict)
    unmatched: list[tuple[str, str]] = field(default_factory=list)

    def of_sort(self, *sorts: str) -> set[str]:
        return {file for file, sort in self.sorts.items() if sort in sorts}


class Discovery:
    """Looks into a file again only when it has changed."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._walker = FolderWalker(root)
        self._level_files = LevelFiles(root)
        self._sorts = FileCache(root, sort_of, lambda file, error: sort_of(file, b""), HEAD_BYTES)
        self._normative = FileCache(root, sorting.states_requirements, lambda *_: False, _BYTES_SEARCHED)

    def sources(self, settings: Settings, has_links: Callable[[str], bool] = lambda file: False) -> Sources:
        excluded = IgnoreRules(settings.exclude)
        reports = {pattern: self._reports(pattern) for pattern in settings.results}
        results = sorted({file for files in reports.values() for file in files})
        listing, named = self._walker.walk(excluded), self._in_levels(settings, excluded, results, has_links)
        unmatched = named.unmatched + [
            ("results", pattern) for pattern, files in reports.items() if not files
        ]
        model_sorts = {MODEL, *(reader.group for reader in READERS if reader.is_discovered)}

        def expand(setting: str, patterns: Sequence[str] | None, sorts: Collection[str]) -> set[str]:
            if patterns is None:
                return (
                    set()
                    if settings.levels
                    else {file for file in listing.files if self._sorts.get(file) in sorts}
                )
            found: set[str] = set()
            for pattern in patterns:
                matches = self._matches(pattern, sorts)
                found.update(file for file in matches if not excluded.verdict(file))
                unmatched.extend([] if matches else [(setting, pattern)])
            return found

        is_named = settings.requirements is not None or bool(settings.levels)
        documents = expand("requirements", settings.requirements, {DOCUMENT, FOREIGN})
        if not is_named:
            documents -= {file for pattern in settings.issues for file in matching_files(self._root, pattern)}
        # A reader is given a foreign file only where a setting asks for it by its suffix, and then says why not.
        asked = {file for pattern in settings.requirements or () for file in self._asked_for(pattern)}
        foreign = {file for file in documents - asked if self._sorts.get(file) == FOREIGN}
        groups = {reader.group for reader in READERS}
        models = expand("models", settings.models, model_sorts)
        # Requirements kept in a model come with the model.
        models |= {file for file in documents if self._sorts.get(file) in {MODEL, *groups}}
        foreign |= named.of_sort(FOREIGN)
        models |= named.of_sort(MODEL, *groups)
        documents = (documents | named.of_sort(DOCUMENT)) - foreign - models
        metamodels = {*filter(_is_ecore, listing.files), *expand("metamodels", settings.metamodels, {MODEL})}
        metamodels.update(self._ecores_beside([file for file in models if file.startswith("../")]))
        read = {normalize("NFC", file) for file in documents} if settings.sheets else set()
        unmatched += [("sheets", file) for file in settings.sheets if file not in read]
        # Files come and go in a long session.
        self._sorts.keep({*listing.files, *documents, *foreign, *models, *metamodels})
        self._normative.keep(foreign)
        by_reader = self._by_reader(self._each_once(models, has_links), named.sorts)
        return Sources(
            self._each_once(documents, has_links),
            by_reader.pop(MODEL, []),
            sorted(metamodels - models),
            by_reader,
            is_named,
            unmatched,
            [*self._foreign(foreign, documents, is_named), *_passed_over(listing, settings)],
            listing.linked,
            named.levels,
            named.passed_over,
            results,
            [file for file in listing.files if file not in named.levels] if settings.levels else (),
        )

    def chosen(self, files: Sequence[str], settings: Settings) -> Sources:
        """Only these files, with the workspace's metamodels and those that lie beside them."""
        files, sorts = list(dict.fromkeys(files)), {MODEL, *(reader.group for reader in READERS)}
        documents = [file for file in files if self._sorts.get(file) not in sorts]
        by_reader = self._by_reader([file for file in files if file not in documents], {})
        models = by_reader.pop(MODEL, [])
        metamodels = self._ecores_beside(models)
        if models:
            known = self.sources(settings)
            metamodels.update(known.metamodels, filter(_is_ecore, known.models))
        return Sources(documents, models, sorted(metamodels.difference(models)), by_reader, True)

    def _in_levels(
        self,
        settings: Settings,
        excluded: IgnoreRules,
        results: Sequence[str],
        has_links: Callable[[str], bool],
    ) -> _InLevels:
        found, seen, is_ignored = _InLevels(), set(), self._walker.ignoring()
        own = {SETTINGS_FILE, LINK_FILE, *results}
        for level in settings.levels:
            for pattern in level.files:
                matches = matching_files(self._root, pattern)
                found.unmatched += [] if matches else [(f"levels.{level.name}", pattern)]
                seen.update(
                    files := [file for file in matches if file not in own and not excluded.verdict(file)]
                )
                sorts = self._level_files.sorts(level, pattern, files, self._is_open_ended(pattern), settings)
                code = [file for file, sort in sorts.items() if sort == CODE]
                for file, why in self._level_files.foreign(pattern, code, is_ignored).items():
                    if not has_links(file):
                        found.passed_over[file] = why
                        del sorts[file]
                for file, sort in sorts.items():
                    # A specification that lies among code stays one.
                    if found.sorts.get(file, CODE) == CODE:
                        found.sorts[file] = sort
                    widths = found.levels.setdefault(file, {})
                    widths[level.name] = min(len(matches), widths.get(level.name, len(matches)))
        self._level_files.keep(seen)
        found.passed_over = {file: why for file, why in found.passed_over.items() if file not in found.sorts}
        return found

    def _reports(self, pattern: str) -> list[str]:
        """Runners leave logs beside their reports."""
        files = matching_files(self._root, pattern)
        return [file for file in files if file.lower().endswith(".xml") or not self._is_open_ended(pattern)]

    def _by_reader(self, files: Sequence[str], known: Mapping[str, str]) -> dict[str, list[str]]:
        groups = {reader.group for reader in READERS}
        sorts = (known.get(file) or self._sorts.get(file) for file in files)
        return grouped(
            (sort if sort in groups else MODEL, file) for sort, file in zip(sorts, files, strict=True)
        )

    def _each_once(self, files: Collection[str], has_links: Callable[[str], bool]) -> list[str]:
        """Of the names of one file, the one that its links use, else its own."""

        def inode(file: str) -> object:
            try:
                return os.stat(f"{self._root}/{file}").st_ino  # noqa: PTH116
            except OSError:
                return file

        kept = []
        for names in grouped((inode(file), file) for file in sorted(files)).values():
            real = grouped(((self._root / name).resolve(), name) for name in names) if names[1:] else {}
            kept += [
                max(same, key=lambda name: (has_links(name), self._root / name == path))
                for path, same in real.items()
            ] or names
        return sorted(kept)

    def _foreign(
        self, files: Collection[str], documents: Collection[str], is_named: bool
    ) -> Iterator[Problem]:
        read = [PurePosixPath(file) for file in documents] if files else []
        stems, siblings = {path.stem for path in read}, {path.with_suffix("") for path in read}
        for file in sorted(files):
            path = PurePosixPath(file)
            # One with the name of a document is a print of it, or what it was converted from.
            is_covered = path.with_suffix("") in siblings or (
                path.suffix in (".pdf", ".html") and path.stem in stems
            )
            if not is_covered and (
                sorting.may_be_a_specification(file, is_named) or self._normative.get(file)
            ):
                message = (
                    f"this may be a specification, and {path.suffix} files are not read; save it as .docx"
                )
                yield Problem(Code.SKIPPED, file, message, subject=path.name)

    def _ecores_beside(self, files: Collection[str]) -> set[str]:
        folders = {glob.escape(str(PurePosixPath(file).parent)) for file in files}
        return {ecore for folder in folders for ecore in matching_files(self._root, f"{folder}/*.ecore")}

    def _matches(self, pattern: str, sorts: Collection[str]) -> list[str]:
        if self._is_open_ended(pattern):
            return [file for file in matching_files(self._root, pattern) if self._sorts.get(file) in sorts]
        return self._asked_for(pattern)

    def _asked_for(self, pattern: str) -> list[str]:
        files = [] if self._is_open_ended(pattern) else matching_files(self._root, pattern)
        return [file for file in files if not glob.has_magic(pattern) or self._sorts.get(file) != OUTPUT]

    def _is_open_ended(self, pattern: str) -> bool:
        return pattern.endswith("*") or os.path.isdir(self._root / pattern)  # noqa: PTH112


def _passed_over(listing: Listing, settings: Settings) -> Iterator[Problem]:
    patterns = [*(("",) if settings.requirements is None else settings.requirements)]
    patterns += ("",) if settings.models is None else settings.models
    if settings.levels:
        patterns = [pattern for level in settings.levels for pattern in level.files]
    starts = [re.split(r"[*?[]", pattern)[0].removeprefix("./") for pattern in patterns]
    for folder, cause in sorted(listing.unreadable.items()):
        if any(folder.startswith(start) or start.startswith(folder) for start in starts):
            yield Problem(
                Code.UNREADABLE, folder, f"the folder cannot be read: {cause}; mend that, or exclude it"
            )
    for marker in listing.workspaces:
        folder = marker.rpartition("/")[0]
        message = (
            f"{folder} is a workspace of its own, whose links are not checked from here; run eltor there"
        )
        yield Problem(Code.SKIPPED, marker, message, subject=f"the workspace {folder}")


def _is_ecore(file: str) -> bool:
    return file.lower().endswith(".ecore")
