"""Suggestions for one workspace."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from eltor.core.progress import Progress, silent
from eltor.core.source import EltorError
from eltor.core.suggestion import CANDIDATES_SHOWN, OWN_METHODS, Suggestion
from eltor.learning.batches import each_requirement
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.team import Accuracy, accuracies
from eltor.text.encoder import Encoder
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.suggesting.encoders import Choice, chosen_encoder, open_encoder
from eltor.workspace.suggesting.session import RecoverySession

_PER_WORKER = 600
"""Suggestions that repay starting a worker process and sending it the indexes."""


class Suggester:
    """One thread may be in `prepare` or `embed_all` while another is in `suggest`."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._encoders: dict[Choice, Encoder | None] = {}
        self._session = RecoverySession()

    def suggest(
        self,
        snapshot: Snapshot,
        requirement: int,
        *,
        method: str = "eltor",
        seed: int = 0,
        candidates: int = CANDIDATES_SHOWN,
        progress: Progress = silent,
    ) -> Suggestion:
        """Uses whatever is ready: before `prepare`, the general lexical ranker."""
        return self._method(snapshot, method, seed)(requirement, progress=progress, candidates=candidates)

    def suggest_all(
        self,
        snapshot: Snapshot,
        requirements: Sequence[int],
        *,
        method: str = "eltor",
        seed: int = 0,
        progress: Progress = silent,
    ) -> Iterator[Suggestion]:
        """What `suggest` gives for each, in parallel where `joblib.parallel_config` allows it."""
        work = self._method(snapshot, method, seed)
        return each_requirement(work, requirements, "Searching", progress, _PER_WORKER)

    def prepare(self, snapshot: Snapshot, progress: Progress = silent) -> bool:
        """Opens the encoder and learns from new decisions. True if suggestions may now differ."""
        if not (snapshot.graph.linkable and snapshot.requirements):
            return False
        return self._session.prepare(snapshot.project, self._encoder(snapshot), progress)

    def embed_all(self, snapshot: Snapshot, progress: Progress = silent) -> None:
        """For idle time after `prepare`. It changes no suggestion, and makes later ones quicker."""
        self._session.embed_all(snapshot.project, progress)

    def train(self, snapshot: Snapshot, progress: Progress = silent) -> tuple[Accuracy, Accuracy]:
        """Learns, and measures the general weights and the team's."""
        self.prepare(snapshot, progress)
        return accuracies(self.untaught(snapshot), progress)

    def untaught(self, snapshot: Snapshot) -> Recoverer:
        """With the encoder, and the general weights."""
        return self._session.general(snapshot.project, self._encoder(snapshot))

    def _encoder(self, snapshot: Snapshot) -> Encoder | None:
        choice = chosen_encoder(snapshot.settings.encoder)
        if choice not in self._encoders:
            self._encoders[choice] = open_encoder(choice, snapshot.root, self._notify)
        return self._encoders[choice]

    def _method(self, snapshot: Snapshot, method: str, seed: int) -> Callable[..., Suggestion]:
        if method not in OWN_METHODS:
            raise EltorError(f'there is no method "{method}"; the methods are {", ".join(OWN_METHODS)}')
        return partial(
            self._session.recoverer(snapshot.project).suggest, seed=seed, with_search=method != "threshold"
        )
