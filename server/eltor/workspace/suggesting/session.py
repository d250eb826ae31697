"""Recovery on a project that changes, with everything kept that a change did not touch."""

from threading import Lock
from weakref import WeakSet

import numpy as np

from eltor.core.progress import Progress
from eltor.core.project import Project
from eltor.recovery.index.embeddings import Embeddings
from eltor.recovery.index.requirements import StatementIndex
from eltor.recovery.index.targets import TargetIndex
from eltor.recovery.recoverer import Recoverer
from eltor.text.encoder import Encoder
from eltor.workspace.suggesting.indexes import cached_index, models_key, texts_key
from eltor.workspace.suggesting.learning import Learnt, up_to_date


class RecoverySession:
    """One thread may be in `prepare` or `embed_all` while another uses `recoverer`."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._indexed: tuple[Project, StatementIndex] | None = None
        self._keyed: tuple[Project, str] | None = None
        self._embeddings: Embeddings | None = None
        self._prepared: tuple[Encoder | None, Learnt | None] = None, None
        """Set together, because what was learnt with an encoder does not fit the lexical ranker."""
        self._learnt_from: WeakSet[Project] = WeakSet()
        """The project of the last `prepare` that finished, while anything else keeps it."""
        self._recoverer: Recoverer | None = None

    def recoverer(self, project: Project) -> Recoverer:
        """With the encoder and the team's weights as `prepare` last left them."""
        encoder, learnt = self._prepared
        general, last = self.general(project, encoder), self._recoverer
        current = general.with_team(learnt.team) if learnt else general
        parts = ("index", "embeddings", "evidence", "team")
        if last is None or any(getattr(last, part) is not getattr(current, part) for part in parts):
            last = self._recoverer = current
        return last

    def prepare(self, project: Project, encoder: Encoder | None, progress: Progress) -> bool:
        """Learns from the decisions. True if suggestions may now differ."""
        before, last = self._prepared
        if encoder is before and project in self._learnt_from:
            return False
        self._learnt_from = WeakSet()
        if encoder is not before:
            self._prepared = encoder, (last := None)
        learnt = up_to_date(
            project,
            self.general(project, encoder),
            lambda: texts_key(project, self._models_key(project)),
            last,
            progress,
        )
        self._prepared = encoder, learnt
        self._learnt_from.add(project)
        return encoder is not before or (learnt and learnt.team) is not (last and last.team)

    def embed_all(self, project: Project, progress: Progress) -> None:
        """Changes no suggestion, but spares later ones the wait for the encoder."""
        recoverer = self.recoverer(project)
        index = recoverer.index
        statements = list(map(index.statement, range(index.size)))
        if embeddings := recoverer.embeddings:
            words = {word for statement in statements for word in statement.content_words}
            headings = {index.heading(row).text for row in range(index.size)}
            embeddings.of_texts([*(statement.text for statement in statements), *headings, *words], progress)
            embeddings.fetch(np.arange(index.targets.size), progress)

    def _models_key(self, project: Project) -> str:
        if (keyed := self._keyed) is None or not _same_models(keyed[0], project):
            keyed = self._keyed = project, models_key(project)
        return keyed[1]

    def general(self, project: Project, encoder: Encoder | None) -> Recoverer:
        with self._lock:
            if self._indexed is None:
                index = cached_index(project, self._models_key(project))
            elif not _same_models(self._indexed[0], project):
                # At industrial size, the old index and the new must not be in memory together.
                self._indexed = self._keyed = self._embeddings = self._recoverer = None
                # Not cached, as a model that is being edited does not stay the same for long.
                index = StatementIndex(project, TargetIndex(project))
            else:
                read, index = self._indexed
                if not _same_texts(read, project):
                    index = StatementIndex(project, index.targets, index)
            self._indexed = project, index
            if encoder and (self._embeddings is None or self._embeddings.encoder is not encoder):
                self._embeddings = Embeddings(index.targets, encoder)
            return Recoverer(index, self._embeddings if encoder else None, project.evidence)


def _same_models(one: Project, other: Project) -> bool:
    return one.graph is other.graph and one.language == other.language


def _same_texts(one: Project, other: Project) -> bool:
    return one is other or all(
        getattr(one, part) == getattr(other, part) for part in ("requirements", "glossary", "prose")
    )
