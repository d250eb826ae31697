"""Whether code has changed since a report of its tests was made. JUnit XML itself does not say what it ran on."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from eltor.cache import Cache, cache_key, state_folder
from eltor.core.source import EltorError
from eltor.formats.code import READER, SourceFile, read_source
from eltor.formats.unreadable import UnreadableError
from eltor.git.ages import changes_since, last_commits
from eltor.git.repository import is_content_of, read_blobs, repository_of
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.settings import SETTINGS_FILE

_TESTED = Cache("tested-code", READER.version, folder=state_folder)
"""Not in the cache folder, as clearing that must change no verdict."""
_TOLERANCE = 2
"""In seconds. FAT's times are no finer."""

_Run = tuple[str, SourceFile]
"""A report, and a file that its tests depend on."""


class FileTimes(NamedTuple):
    """In seconds."""

    written: float
    arrived: float
    """A download may keep the time of writing, but not this one."""


def times_of(root: Path, files: Iterable[str]) -> dict[str, FileTimes]:
    """Without the files that are gone."""
    found = {}
    for file in files:
        with suppress(OSError):
            status = (root / file).stat()
            found[file] = FileTimes(status.st_mtime, max(status.st_mtime, status.st_ctime))
    return found


class ReportAges:
    """For as long as the reports and the set of source files stay the same."""

    def __init__(self, root: Path, reports: Mapping[str, FileTimes], sources: Sequence[str]) -> None:
        self._root, self._reports, self._sources = root, reports, sources
        self._is_in_git = bool(reports and repository_of(root))
        self._verdicts: dict[tuple[str, str, str], bool] = {}

    def outdated(self, runs: Collection[_Run], unsaved: Collection[str]) -> set[_Run]:
        """Those whose file has other tokens than when the report was made."""
        keys = {run: (run[0], run[1].file, run[1].tokens_digest) for run in runs if run[0] in self._reports}
        new = [run for run, key in keys.items() if key not in self._verdicts]
        verdicts = self._by_commit([run for run in new if run[0] in self._commits])
        verdicts |= self._by_time([run for run in new if run not in verdicts], unsaved)
        self._verdicts.update((keys[run], verdict) for run, verdict in verdicts.items())
        return {run for run, key in keys.items() if self._verdicts[key]}

    def _by_commit(self, runs: Sequence[_Run]) -> dict[_Run, bool]:
        """A committed report speaks of the code in its commit, in any checkout."""
        blobs = {run: (self._commits[run[0]], run[1]) for run in runs}
        wanted, differs = list(set(blobs.values())), {}
        names = [f"{commit}:./{source.file}" for commit, source in wanted]
        with suppress(EltorError):
            for (commit, source), data in zip(wanted, read_blobs(self._root, names), strict=True):
                # Git has nothing of generated code, nor of that in a submodule.
                differs[commit, source] = data is not None and not (
                    data == source.details.text.encode()
                    or read_source(source.file, data).tokens_digest == source.tokens_digest
                )
        return {run: differs.get(blob, False) for run, blob in blobs.items()}

    def _by_time(self, runs: Sequence[_Run], unsaved: Collection[str]) -> dict[_Run, bool]:
        """Code that was once found no newer than a report is remembered, so that saving it again changes nothing."""
        keys = {
            run: cache_key(ascii((self._root, run[0], self._reports[run[0]].written, run[1].file)))
            for run in runs
        }
        tested, verdicts, new = _TESTED.get_many(list(keys.values())) if keys else {}, {}, {}
        times = times_of(self._root, {source.file for _, source in runs})
        for (report, source), key in keys.items():
            now = source.tokens_digest.encode()
            if key in tested:
                verdicts[report, source] = tested[key] != now
            elif source.file in times and self._is_newer(source.file, times[source.file].written, report):
                verdicts[report, source] = True
            else:
                verdicts[report, source] = False
                new.update({} if source.file in unsaved else {key: now})
        if new:
            _TESTED.put_many(new)
        return verdicts

    def _is_newer(self, file: str, written: float, report: str) -> bool:
        """A checkout gives files its own time, so a file's time counts only if the others' do not explain it."""
        made, arrived = (time + _TOLERANCE for time in self._reports[report])
        if written <= made:
            return False
        if self._committed.get(file, 0) > made:
            return True
        # A job that reuses a clone writes only the files that differ, and then downloads the report.
        since = arrived if self._is_in_git else made
        return written > since >= self._oldest

    @cached_property
    def _oldest(self) -> float:
        times = times_of(self._root, (SETTINGS_FILE, *self._sources)).values()
        return min((time.written for time in times), default=0)

    @cached_property
    def _committed(self) -> Mapping[str, int]:
        start = min(time.written for time in self._reports.values())
        with suppress(EltorError):
            return changes_since(self._root, int(start)) if self._is_in_git else {}
        return {}

    @cached_property
    def _commits(self) -> Mapping[str, str]:
        """Of each report that is as it was committed."""
        found = {}
        # Git may be missing, or refuse a repository that another user owns.
        with suppress(EltorError):
            committed = last_commits(self._root, list(self._reports)) if self._is_in_git else {}
            for report, (commit, blob) in committed.items():
                with suppress(UnreadableError):
                    if is_content_of(blob, read_bytes(self._root / report)):
                        found[report] = commit
        return found
