"""A workspace's issues and git history, each read again only when it has changed."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from eltor.cache import cache_key
from eltor.core.progress import Progress, silent
from eltor.core.source import Code, Problem
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Export, Issue
from eltor.formats.issues import SUFFIXES, read_export
from eltor.git.history import read_history
from eltor.git.repository import head_commit
from eltor.workspace.loading.files import FileCache
from eltor.workspace.loading.paths import matching_files
from eltor.workspace.loading.settings import SETTINGS_FILE, Settings

NO_ISSUES = f'there are no issues: export them from the tracker, and add issues = ["FILE"] to {SETTINGS_FILE}'


class LazyExport(NamedTuple):
    """Issues that need not be read where the cache holds what follows from them."""

    digest: str
    read: Callable[[], Export]


def _lazy(file: str, data: bytes) -> LazyExport:
    return LazyExport(f"{file} {sha256(data).hexdigest()}", cache(partial(read_export, file, data)))


def _failed(problem: Problem) -> LazyExport:
    return LazyExport(str(problem), partial(Export, (), (problem,)))


class Tracker:
    """What has not changed comes back as the very same object."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._files = FileCache(root, _lazy, lambda file, error: _failed(error.problem(file)))
        self._exports: list[Export] = []
        self._merged = Export()
        self._head: str | None = None
        self._commits: Sequence[Commit] = ()

    def issues(self, settings: Settings) -> Export:
        return self.lazy_issues(settings).read()

    def lazy_issues(self, settings: Settings) -> LazyExport:
        unmatched = [
            _failed(Problem(Code.UNREADABLE, SETTINGS_FILE, f'issues: no file matches "{pattern}"'))
            for pattern in settings.issues
            if not export_files(self.root, [pattern])
        ]
        files = [*unmatched, *map(self._files.get, export_files(self.root, settings.issues))]
        digest = cache_key([file.digest for file in files])
        return LazyExport(digest, lambda: self._merge([file.read() for file in files]))

    def issues_in(self, files: Sequence[str]) -> Export:
        return self._merge([self._files.get(file).read() for file in files])

    def commits(self, progress: Progress = silent) -> Sequence[Commit]:
        if (head := head_commit(self.root)) != self._head:
            self._commits, self._head = read_history(self.root, progress), head
        return self._commits

    def _merge(self, exports: list[Export]) -> Export:
        """Exports overlap. Of two versions of an issue the later file's holds, unless only the other is resolved."""
        if exports != self._exports:
            issues: dict[str, Issue] = {}
            for issue in (issue for export in exports for issue in export.issues):
                if issue.resolved or not issues.setdefault(issue.id, issue).resolved:
                    issues[issue.id] = issue
            problems = tuple(problem for export in exports for problem in export.problems)
            self._exports, self._merged = exports, Export(tuple(issues.values()), problems)
        return self._merged


def export_files(root: Path, patterns: Sequence[str]) -> list[str]:
    found = (
        file
        for pattern in patterns
        for file in matching_files(root, pattern)
        if file == pattern or Path(file).suffix.lower() in SUFFIXES
    )
    return list(dict.fromkeys(found))


def issue_id(name: str) -> str:
    """From what a user types."""
    return name.removeprefix("#").upper()
