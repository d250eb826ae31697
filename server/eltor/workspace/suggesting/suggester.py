"""Suggestions for one workspace, with everything kept that a change did not touch."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from threading import Lock
from time import monotonic

from eltor.core.progress import Progress, silent
from eltor.core.project import Evidence, Project
from eltor.core.source import EltorError
from eltor.core.suggestion import OWN_METHODS, Suggestion
from eltor.learning.batches import each_requirement
from eltor.recovery.elements import ElementIndex
from eltor.recovery.meanings import ElementMeanings, Meanings
from eltor.recovery.pairs import Pairs
from eltor.recovery.ranker import shipped_ranker
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.requirements import RequirementIndex
from eltor.recovery.scoring import Scorer
from eltor.recovery.training.adapting import Training
from eltor.text.encoder import Encoder
from eltor.text.terms import analyser
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.suggesting.encoders import Choice, chosen_encoder, open_encoder
from eltor.workspace.suggesting.learning import learn, settled_evidence

_QUICK_TO_LEARN = 100
"""Up to this many linked requirements, training takes moments and follows every edit."""
_REST_SECONDS = 600
"""With more, edits to the texts alone start a training no more often than this."""


class Suggester:
    """One thread may be in `prepare` while another is in `suggest`."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._lock = Lock()
        self._encoders: dict[Choice, Encoder | None] = {}
        self._indexed: tuple[Project, RequirementIndex] | None = None
        self._element_meanings: ElementMeanings | None = None
        self._scorer: Scorer | None = None
        self._recoverer: Recoverer | None = None
        self._learnt: dict[bool, Training] = {}
        """By whether it was learnt with an encoder."""
        self._learnt_from: tuple[Evidence, float] | None = None

    def suggest(
        self,
        snapshot: Snapshot,
        requirement: int,
        *,
        method: str = "eltor",
        seed: int = 0,
        progress: Progress = silent,
    ) -> Suggestion:
        """Uses whatever is ready: before `prepare`, the general lexical ranker."""
        return self._method(snapshot, method, seed, progress)(requirement, progress=progress)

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
        work = self._method(snapshot, method, seed, progress)
        self._current_scorer(snapshot, progress).fetch(requirements, progress)
        return each_requirement(work, requirements, "Searching", progress)

    def prepare(self, snapshot: Snapshot, progress: Progress = silent) -> bool:
        """Embeds the models and learns from the links, where that is due. True if suggestions may now differ."""
        # First, or `before` would keep a changed model's old index in memory.
        self._index(snapshot.project)
        before = self._element_meanings, [training.adaptation for training in self._learnt.values()]
        self._embed(snapshot, progress)
        evidence = settled_evidence(snapshot)
        if self._element_meanings is not before[0] or not self._is_resting(evidence):
            self._learn(snapshot, evidence, progress)
        return before != (self._element_meanings, [training.adaptation for training in self._learnt.values()])

    def train(self, snapshot: Snapshot, progress: Progress = silent) -> Training:
        """Learns anew, whatever the cache holds."""
        self._embed(snapshot, progress)
        return self._learn(snapshot, settled_evidence(snapshot), progress, again=True)

    def scorer(self, snapshot: Snapshot, progress: Progress = silent) -> Scorer:
        """With the encoder, and knowing no decision."""
        self._embed(snapshot, progress)
        return self._current_scorer(snapshot, progress)

    def _method(
        self, snapshot: Snapshot, method: str, seed: int, progress: Progress
    ) -> Callable[..., Suggestion]:
        if method not in OWN_METHODS:
            raise EltorError(f'there is no method "{method}"; the methods are {", ".join(OWN_METHODS)}')
        scorer, evidence = self._current_scorer(snapshot, progress), snapshot.project.evidence
        training = self._learnt.get(scorer.pairs.meanings is not None)
        inputs = scorer, evidence, training.adaptation if training else None
        last = self._recoverer
        if last is None or inputs != (last.scorer, last.evidence, last.adaptation):
            last = self._recoverer = Recoverer(*inputs)
        return partial(last.suggest, seed=seed, with_search=method != "threshold")

    def _embed(self, snapshot: Snapshot, progress: Progress) -> None:
        choice = chosen_encoder(snapshot.settings.encoder)
        elements = self._index(snapshot.project).elements
        if not (elements.size and snapshot.requirements):
            return
        if choice not in self._encoders:
            self._encoders[choice] = open_encoder(choice, snapshot.root, self._notify)
        encoder, last = self._encoders[choice], self._element_meanings
        if encoder is None:
            self._element_meanings = None
        elif last is None or last.elements is not elements or last.encoder is not encoder:
            meanings = ElementMeanings(elements, encoder, progress)
            # Into the encoder's cache now, or the next suggestion would wait for them.
            Meanings(self._index(snapshot.project), meanings, None, progress)
            self._element_meanings = meanings

    def _is_resting(self, evidence: Evidence) -> bool:
        if self._learnt_from is None or len(evidence.accepted) <= _QUICK_TO_LEARN:
            return False
        earlier, when = self._learnt_from
        return len(earlier.accepted) == len(evidence.accepted) and monotonic() - when < _REST_SECONDS

    def _learn(
        self, snapshot: Snapshot, evidence: Evidence, progress: Progress, again: bool = False
    ) -> Training:
        current = self._current_scorer(snapshot, progress)
        training = learn(snapshot, evidence, current.for_another_thread(), progress, again)
        self._learnt = {current.pairs.meanings is not None: training}
        self._learnt_from = evidence, monotonic()
        return training

    def _current_scorer(self, snapshot: Snapshot, progress: Progress) -> Scorer:
        index, last = self._index(snapshot.project), self._scorer
        embedded = self._element_meanings
        if embedded and embedded.elements is not index.elements:
            embedded = None
        earlier = last.pairs.meanings if last else None
        if last is None or last.index is not index or (earlier and earlier.elements) is not embedded:
            meanings = Meanings(index, embedded, earlier, progress) if embedded else None
            last = self._scorer = Scorer(
                Pairs(index, meanings), shipped_ranker(with_encoder=meanings is not None)
            )
        return last

    def _index(self, project: Project) -> RequirementIndex:
        with self._lock:
            if self._indexed and not _same_models(self._indexed[0], project):
                # At industrial size, the old index and the new must not be in memory together.
                self._indexed = self._element_meanings = self._scorer = self._recoverer = None
            if self._indexed is None:
                index = RequirementIndex(project, ElementIndex(project.graph, analyser(project.language)))
            else:
                read, index = self._indexed
                if not _same_texts(read, project):
                    index = RequirementIndex(project, index.elements, index)
            self._indexed = project, index
            return index


def _same_models(one: Project, other: Project) -> bool:
    return one.graph is other.graph and one.language == other.language


def _same_texts(one: Project, other: Project) -> bool:
    return one is other or all(
        getattr(one, part) == getattr(other, part) for part in ("requirements", "glossary", "prose")
    )
