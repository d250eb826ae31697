"""Suggestions for one workspace."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from eltor.core.grouping import grouped
from eltor.core.level import Hop, Need
from eltor.core.progress import Progress, silent
from eltor.core.project import Evidence, Project
from eltor.core.source import EltorError
from eltor.core.suggestion import CANDIDATES_SHOWN, OWN_METHODS, Suggestion
from eltor.learning.batches import each_requirement
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.team import Accuracy, accuracies
from eltor.text.encoder import Encoder
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.suggesting.encoders import Choice, chosen_encoder, open_encoder
from eltor.workspace.suggesting.hops import HopProjects
from eltor.workspace.suggesting.session import RecoverySession

_PER_WORKER = 150
"""Suggestions that repay starting a worker process."""
_TARGETS_PER_SUGGESTION = 250
"""For each this many targets, sending the index to a worker needs one more."""


class Trained(NamedTuple):
    """What learning gave on one hop."""

    hop: Hop
    evidence: Evidence
    general: Accuracy
    own: Accuracy


class Suggester:
    """One thread may be in `prepare` or `embed_all` while another is in `suggest`."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._encoders: dict[Choice, Encoder | None] = {}
        self._projects = HopProjects()
        self._sessions: dict[Hop, RecoverySession] = {}

    def suggest(
        self,
        snapshot: Snapshot,
        need: Need,
        *,
        method: str = "eltor",
        seed: int = 0,
        candidates: int = CANDIDATES_SHOWN,
        progress: Progress = silent,
    ) -> Suggestion:
        """Uses whatever is ready: before `prepare`, the general lexical ranker."""
        hop, number = self._place(snapshot, need)
        if number is None:
            return Suggestion()
        work = self._method(snapshot, hop, method, seed)
        return self._projects.of(snapshot, hop).in_snapshot(
            work(number, progress=progress, candidates=candidates)
        )

    def suggest_all(
        self,
        snapshot: Snapshot,
        needs: Sequence[Need],
        *,
        method: str = "eltor",
        seed: int = 0,
        progress: Progress = silent,
    ) -> Iterator[Suggestion]:
        """What `suggest` gives for each, in parallel where `joblib.parallel_config` allows it."""
        places = [self._place(snapshot, need) for need in needs]
        found: dict[Hop, Iterator[Suggestion]] = {}
        for hop, numbers in grouped((hop, number) for hop, number in places if number is not None).items():
            title = f"Searching {hop.lower}" if snapshot.levels.are_declared else "Searching"
            work = self._method(snapshot, hop, method, seed)
            own = self._projects.of(snapshot, hop)
            share = _PER_WORKER + len(own.project.graph.linkable) // _TARGETS_PER_SUGGESTION
            results = each_requirement(work, numbers, title, progress, share)
            found[hop] = iter(list(map(own.in_snapshot, results)))
        return (Suggestion() if number is None else next(found[hop]) for hop, number in places)

    def prepare(
        self, snapshot: Snapshot, progress: Progress = silent, hops: Iterable[Hop] | None = None
    ) -> bool:
        """Opens the encoder and learns from new decisions, on these hops or all. True if suggestions may now differ."""
        changed = [
            session.prepare(project, self._encoder(snapshot), progress)
            for _, session, project in self._searchable(snapshot, hops)
        ]
        return any(changed)

    def embed_all(self, snapshot: Snapshot, progress: Progress = silent) -> None:
        """For idle time after `prepare`. It changes no suggestion, and makes later ones quicker."""
        for _, session, project in self._searchable(snapshot):
            session.embed_all(project, progress)

    def train(self, snapshot: Snapshot, progress: Progress = silent) -> list[Trained]:
        """Learns on each hop that has reviewed links, and measures the general weights and the team's."""
        found = []
        for hop, session, project in self._searchable(snapshot):
            if project.evidence.accepted:
                session.prepare(project, encoder := self._encoder(snapshot), progress)
                found.append(
                    Trained(hop, project.evidence, *accuracies(session.general(project, encoder), progress))
                )
        return found

    def untaught(self, snapshot: Snapshot) -> Recoverer:
        """For `snapshot.project`, with the encoder and the general weights."""
        return RecoverySession().general(snapshot.project, self._encoder(snapshot))

    def _searchable(
        self, snapshot: Snapshot, hops: Iterable[Hop] | None = None
    ) -> Iterator[tuple[Hop, RecoverySession, Project]]:
        for hop in self._sessions.keys() - {*snapshot.levels.hops} if hops is None else ():
            self._sessions.pop(hop, None)
        for hop in snapshot.levels.hops if hops is None else dict.fromkeys(hops):
            if not (found := self._projects.of(snapshot, hop)).is_empty:
                yield hop, self._session(hop), found.project

    def _session(self, hop: Hop) -> RecoverySession:
        return self._sessions.setdefault(hop, RecoverySession())

    def _place(self, snapshot: Snapshot, need: Need) -> tuple[Hop, int | None]:
        """Its hop, and its number there. None where there is nothing to search."""
        levels = snapshot.levels
        hop = Hop(levels.of(need.upper), need.level)
        if not (hop.upper and hop.lower) or (found := self._projects.of(snapshot, hop)).is_empty:
            return hop, None
        return hop, found.upper_number(levels.subject_of(need.upper))

    def _encoder(self, snapshot: Snapshot) -> Encoder | None:
        choice = chosen_encoder(snapshot.settings.encoder)
        if choice not in self._encoders:
            self._encoders[choice] = open_encoder(choice, snapshot.root, self._notify)
        return self._encoders[choice]

    def _method(self, snapshot: Snapshot, hop: Hop, method: str, seed: int) -> Callable[..., Suggestion]:
        if method not in OWN_METHODS:
            raise EltorError(f'there is no method "{method}"; the methods are {", ".join(OWN_METHODS)}')
        recoverer = self._session(hop).recoverer(self._projects.of(snapshot, hop).project)
        return partial(recoverer.suggest, seed=seed, with_search=method != "threshold")
