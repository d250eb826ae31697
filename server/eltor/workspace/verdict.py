"""All that `eltor check` says, kept for as long as every file that it follows from has the same bytes."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from eltor.cache import Cache, cache_key, installation_key
from eltor.core.end import REQUIREMENTS
from eltor.core.source import Code, Problem, Span
from eltor.formats.models.collector import leave_to_collector, paused_collector
from eltor.formats.unreadable import UnreadableError
from eltor.git.repository import head_commit, repository_of
from eltor.links.chain.coverage import NOTHING_NEEDED
from eltor.workspace.checking import coverage, findings
from eltor.workspace.loading.files import current_digest
from eltor.workspace.loading.loader import Loader
from eltor.workspace.loading.notes import empty_files, uncounted_links, unknown_kinds
from eltor.workspace.loading.reports import times_of
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.overlooked import Surroundings, overlooked

_VERDICTS = Cache("verdicts", 2)


class Verdict(NamedTuple):
    """Plain data, without the snapshot that it was made from."""

    problems: list[Problem]
    notes: list[str]
    """Why the workspace may hold less than expected. None fails the check."""
    coverage: str
    by_level: list[str]
    has_requirements: bool
    is_no_workspace: bool
    """Whether the folder has no settings and nothing to check."""
    due_for_upgrade: int


def verdict_of(
    snapshot: Snapshot, minimum_coverage: float | None, around: list[Problem] | None = None
) -> Verdict:
    """`around` is what `overlooked` gave, where that is known."""
    problems, sources = findings(snapshot, minimum_coverage, around), snapshot.sources
    overall = coverage(snapshot)
    holds_any = (
        snapshot.problems or snapshot.requirements or sources.models or sources.others or snapshot.log.lines
    )
    return Verdict(
        problems,
        [*unknown_kinds(snapshot), *empty_files(snapshot, discovered_too=False), *uncounted_links(snapshot)],
        str(overall) if overall.traced + overall.untraced or not snapshot.requirements else NOTHING_NEEDED,
        _by_level(snapshot),
        bool(snapshot.requirements),
        not (holds_any or len(problems) != 1 or (snapshot.root / SETTINGS_FILE).exists()),
        len(snapshot.link_state.due_for_upgrade),
    )


@paused_collector()
def check_folder(root: Path, minimum_coverage: float | None) -> Verdict:
    """Raises `EltorError` where the settings cannot be read.

    An earlier verdict serves only after each file has been hashed again, discovery has found the same files, and git
    and the unread files have given the same findings. No file's times are trusted.
    """
    # A check mostly runs once on the same files, and keeping them as read would take a tenth of its time.
    loader = Loader(root, keeps_parsed=False)
    key = cache_key((ascii(root), minimum_coverage, installation_key()))
    if stored := _VERDICTS.get(key):
        digests, linked_files, circumstances, (problems, *rest) = json.loads(stored)
        if all(current_digest(root / file) == digest for file, digest in digests.items()):
            with suppress(UnreadableError):
                now = Surroundings(root, *loader.survey(set(linked_files)))
                if _circumstances(now, overlooked(now)) == circumstances:
                    found = [
                        Problem(Code(c), file, text, Span(*span), subject)
                        for c, file, text, span, subject in problems
                    ]
                    return Verdict(found, *rest)
    snapshot = loader.from_disk({}).with_valid_settings()
    leave_to_collector(loader)
    around = overlooked(now := Surroundings.of(snapshot))
    verdict = verdict_of(snapshot, minimum_coverage, around)
    rows = [(p.code, p.file, p.message, p.span, p.subject) for p in verdict.problems]
    entry = (loader.digests(), sorted(snapshot.log.files), _circumstances(now, around), (rows, *verdict[1:]))
    _VERDICTS.put(key, json.dumps(entry).encode())
    return verdict


def _circumstances(surroundings: Surroundings, around: list[Problem]) -> str:
    root, reports = surroundings.root, surroundings.sources.results
    # The same bytes of a report may be those of a later run, or have been committed since.
    ages = (times_of(root, reports), repository_of(root) and head_commit(root)) if reports else ()
    return cache_key(ascii((surroundings.sources, around, ages)))


def _by_level(snapshot: Snapshot) -> list[str]:
    levels, verification = snapshot.levels, snapshot.verification
    lines = [
        f"{hop}: {snapshot.chain.coverage(hop).in_words()}" for hop in levels.hops if levels.are_declared
    ]
    for level in levels.names if verification.is_expected else ():
        if members := levels.members(level, REQUIREMENTS):
            lines.append(
                f"{level}: {sum(map(verification.is_verified, members))} of {len(members)} verified by tests"
            )
    return lines
