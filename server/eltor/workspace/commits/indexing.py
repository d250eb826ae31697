"""A workspace's issues and commits as an index, of which the cache holds all but the newest commits.

The hook starts afresh for each commit, so it must not read the export or the whole history again.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from eltor.commits.index.columns import Categorical, LazyColumns
from eltor.commits.index.history import HistoryIndex
from eltor.commits.index.storage import cached_column, store_table, stored_sizes, stored_table, table_key
from eltor.commits.index.tables import (
    COMMIT_COLUMNS,
    ISSUE_COLUMNS,
    commit_table,
    hash_codes,
    in_time_order,
    issue_table,
)
from eltor.commits.index.texts import ModelTexts
from eltor.commits.keys import KeyPattern, projects_of
from eltor.core.progress import Progress
from eltor.core.source import EltorError
from eltor.core.tracker.issue import Export
from eltor.git.history import first_parents, history_overrides, read_commits, read_range
from eltor.workspace.commits.tracker import NO_ISSUES, LazyExport

_MAX_UNCACHED = 100
"""With more commits than this past the last checkpoint, a new one is stored."""
_CHECKPOINT_LAG = 10
"""How far behind HEAD it lies, so that it outlasts an amendment or a short rebase."""
_NEAR = 500
"""How far back a checkpoint is looked for before the whole history is listed."""


def read_index(
    root: Path,
    head: str,
    export: LazyExport,
    language: str,
    notify: Callable[[str], None],
    progress: Progress,
) -> HistoryIndex:
    """`notify` gets the export's problems. Raises `EltorError` where it has no issue."""

    def cached_texts(name: str, make: Callable[[Export], Sequence[str]]) -> Sequence[str]:
        values: Sequence[str] = cached_column(
            (name, export.digest), lambda: Categorical.of(make(export.read()))
        ).values
        return values

    for problem in cached_texts("problems", lambda read: list(map(str, read.problems))):
        notify(problem)
    projects = cached_texts("projects", lambda read: projects_of(issue.id for issue in read.issues))
    texts = ModelTexts(KeyPattern(projects), language)
    issues = _issues(table_key((export.digest, language)), export.read, texts)
    if not len(issues):
        raise EltorError(NO_ISSUES)
    commits = _Checkpoints(root, texts, progress).table(head)
    return HistoryIndex(issues, commits, texts, lambda: export.read().issues, partial(read_commits, root))


def _issues(key: str, read_export: Callable[[], Export], texts: ModelTexts) -> LazyColumns:
    def make() -> LazyColumns:
        table = issue_table(read_export().issues, texts, use_cache=True)
        store_table(key, table, ISSUE_COLUMNS)
        return table

    sizes = stored_sizes([key])
    return stored_table(key, sizes[key], make) if sizes else make()


class _Checkpoints:
    """A checkpoint is the table of all commits that lead to one commit, whose hash fixes every one of them."""

    def __init__(self, root: Path, texts: ModelTexts, progress: Progress) -> None:
        self._root, self._texts, self._progress = root, texts, progress
        self._prefix = table_key((texts.language, texts.keys.projects, history_overrides(root)))

    def table(self, head: str) -> LazyColumns:
        if not head:
            return commit_table([], self._texts)
        lineage = first_parents(self._root, head, _NEAR)
        sizes = stored_sizes(list(map(self._key, lineage)))
        if not sizes and len(lineage) == _NEAR:
            lineage = first_parents(self._root, head)
            sizes = stored_sizes(list(map(self._key, lineage)))
        behind = next((n for n, commit in enumerate(lineage) if self._key(commit) in sizes), len(lineage))
        start, is_whole = lineage[behind] if sizes else "", True
        if start:
            table = stored_table(self._key(start), sizes[self._key(start)], partial(self._remade, start))
        else:
            table = commit_table([], self._texts)
        # Far past the checkpoint, stop at the lag on the way. A large merge can make one due at HEAD too.
        for end in (lineage[_CHECKPOINT_LAG], head) if behind > _MAX_UNCACHED + _CHECKPOINT_LAG else (head,):
            longer, is_whole = self._extended(table, start, end, is_whole)
            due = _MAX_UNCACHED + (_CHECKPOINT_LAG if end == head else 0)
            if is_whole and len(longer) - len(table) > due:
                store_table(self._key(end), longer, COMMIT_COLUMNS)
            start, table = end, longer
        return table

    def _extended(self, table: LazyColumns, start: str, end: str, is_whole: bool) -> tuple[LazyColumns, bool]:
        """With the commits after `start` up to `end`, and whether git had the contents of all."""
        commits, has_contents = read_range(self._root, start, end, self._progress)
        # Where clocks were wrong, git may list commits that lead to `start` too.
        known = np.isin(hash_codes(commit.hash for commit in commits), table["hash_code"])
        new = [commit for commit, is_known in zip(commits, known.tolist(), strict=True) if not is_known]
        return in_time_order(table, commit_table(new, self._texts)), is_whole and has_contents

    def _remade(self, commit: str) -> LazyColumns:
        table, is_whole = self._extended(commit_table([], self._texts), "", commit, True)
        if is_whole:
            store_table(self._key(commit), table, COMMIT_COLUMNS)
        return table

    def _key(self, commit: str) -> str:
        return f"{self._prefix} {commit}"
