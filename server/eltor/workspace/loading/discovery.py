"""Which files are a workspace's requirement documents, models and metamodels."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from eltor.formats import documents as requirements
from eltor.formats import models
from eltor.workspace.loading.files import FileCache
from eltor.workspace.loading.paths import is_passed_over, matching_files
from eltor.workspace.loading.settings import Settings

_HEAD_BYTES = 4096
# A model may have any suffix, so discovery looks into every file but these, which fill most repositories.
_CODE = re.compile(r"\.(?:[ch](?:pp)?|cc|cs|java|class|jar|o|py[ci]?|[jt]s|ad[bs]|rs|png|jpg)$")
# Read back, eltor's own listings and exports would repeat every id.
_OWN_OUTPUT = re.compile(
    rb"\A\W*(?:id,file,line,text|requirement,element,(?:status|confidence))\b"
    rb"|<SOURCE-TOOL-ID>eltor</|=\"urn:eltor:trace:"
)

_Ignores = tuple[tuple[str, GitIgnoreSpec], ...]
"""Each `.gitignore` on the way down, after the folder that it governs."""


@dataclass(frozen=True)
class Sources:
    documents: Sequence[str] = ()
    models: Sequence[str] = ()
    metamodels: Sequence[str] = ()
    documents_are_named: bool = False
    unmatched: Sequence[tuple[str, str]] = ()
    """Each setting with a glob that matches no file, and that glob."""


class Discovery:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._sorts = FileCache(root, _sort_of, lambda file, error: _sort_of(file, b""), _HEAD_BYTES)
        self._ignores = FileCache(root, _ignore_spec, lambda file, error: _ignore_spec(file, b""))

    def sources(self, settings: Settings) -> Sources:
        excluded = GitIgnoreSpec.from_lines(settings.exclude)
        present = sorted(self._walk("", (("", excluded),)))
        unmatched = []

        def expand(setting: str, patterns: Sequence[str], sort: str) -> list[str]:
            found: set[str] = set()
            for pattern in patterns:
                matches = self._matches(pattern, lambda file: self._sorts.get(file) == sort)
                found.update(file for file in matches if not excluded.match_file(file))
                if not matches:
                    unmatched.append((setting, pattern))
            return sorted(found)

        if settings.models is None:
            model_files = [file for file in present if self._sorts.get(file) == "model"]
        else:
            model_files = expand("models", settings.models, "model")
        if settings.requirements is None:
            issues = {file for pattern in settings.issues for file in matching_files(self._root, pattern)}
            documents = [
                file for file in present if self._sorts.get(file) == "document" and file not in issues
            ]
        else:
            documents = expand("requirements", settings.requirements, "document")
            # Requirements kept in a model come with the model.
            model_files = sorted({*model_files, *(f for f in documents if self._sorts.get(f) == "model")})
        metamodels = {*filter(_is_ecore, present), *expand("metamodels", settings.metamodels, "model")}
        metamodels.update(self._ecores_beside([file for file in model_files if file.startswith("../")]))
        taken = set(model_files)
        # Files come and go in a long session.
        self._sorts.keep({*present, *documents, *taken, *metamodels})
        return Sources(
            [file for file in documents if file not in taken],
            model_files,
            sorted(metamodels - taken),
            settings.requirements is not None,
            unmatched,
        )

    def chosen(self, files: Sequence[str], settings: Settings) -> Sources:
        """Only these files, with the workspace's metamodels and those that lie beside them."""
        files = list(dict.fromkeys(files))
        model_files = [file for file in files if self._sorts.get(file) == "model"]
        metamodels = self._ecores_beside(model_files)
        if model_files:
            known = self.sources(settings)
            metamodels.update(known.metamodels, filter(_is_ecore, known.models))
        documents = [file for file in files if file not in model_files]
        return Sources(documents, model_files, sorted(metamodels.difference(model_files)), True)

    def _ecores_beside(self, files: Sequence[str]) -> set[str]:
        folders = {glob.escape(str(PurePosixPath(file).parent)) for file in files}
        return {ecore for folder in folders for ecore in matching_files(self._root, f"{folder}/*.ecore")}

    def _matches(self, pattern: str, is_wanted: Callable[[str], bool]) -> list[str]:
        files = matching_files(self._root, pattern)
        if pattern.endswith("*") or (self._root / pattern).is_dir():
            return list(filter(is_wanted, files))
        return [file for file in files if not glob.has_magic(pattern) or self._sorts.get(file) != "output"]

    def _walk(self, folder: str, ignores: _Ignores) -> Iterator[str]:
        try:
            with os.scandir(self._root / folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            return
        if folder and ("pyvenv.cfg" in entries or "conda-meta" in entries):
            return
        if ".gitignore" in entries:
            ignores = (*ignores[:-1], (folder, self._ignores.get(f"{folder}.gitignore")), ignores[-1])
        for name, entry in entries.items():
            if is_passed_over(name) or (_CODE.search(name) and not entry.is_dir(follow_symlinks=False)):
                continue
            if entry.is_dir(follow_symlinks=False):
                if not _is_ignored(f"{folder}{name}/", ignores):
                    yield from self._walk(f"{folder}{name}/", ignores)
            elif os.path.isfile(entry) and not _is_ignored(folder + name, ignores):  # noqa: PTH113
                yield folder + name


def _sort_of(file: str, head: bytes) -> str:
    if _OWN_OUTPUT.search(head):
        return "output"
    if models.is_model(file, head):
        return "model"
    return "document" if PurePosixPath(file).suffix.lower() in requirements.SUFFIXES else "other"


def _is_ecore(file: str) -> bool:
    return file.lower().endswith(".ecore")


def _ignore_spec(file: str, data: bytes) -> GitIgnoreSpec:
    spec = GitIgnoreSpec.from_lines([])
    for line in data.decode("utf-8-sig", errors="replace").splitlines():
        try:
            spec += GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):  # Git too passes over a pattern that is not valid.
            continue
    return spec


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for folder, spec in reversed(ignores):
        if (verdict := spec.check_file(path[len(folder) :]).include) is not None:
            return verdict
    return False
