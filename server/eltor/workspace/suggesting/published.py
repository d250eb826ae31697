"""The published methods in a workspace: their editable files, and what they learn from its links."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, TypeVar

from eltor.cache import Cache, cache_key
from eltor.core.progress import Progress, silent
from eltor.core.source import EltorError
from eltor.core.suggestion import Suggestion
from eltor.formats.text import decode
from eltor.formats.unreadable import UnreadableError
from eltor.learning.batches import each_requirement
from eltor.study.tlr import rankboost
from eltor.study.tlr.baselines.rules import parse_rules
from eltor.study.tlr.knowledge import KnownRequirement, knowledge_base, traces_of
from eltor.study.tlr.methods import NETWORKS, CaseStudy, MethodSpec, learn, solver
from eltor.study.tlr.ontology import Ontology
from eltor.study.tlr.rankboost import Stumps
from eltor.study.tlr.training import searched_training_set
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.suggesting.traces import read_traces

if TYPE_CHECKING:
    from eltor.study.tlr.baselines.networks import NetworkWeights

ONTOLOGY_FILE = "eltor-ontology.toml"
RULES_FILE = "eltor-rules.toml"
KNOWLEDGE_FILE = "eltor-knowledge.csv"

_LEARNT = Cache("published-methods", 2)
_Value = TypeVar("_Value")


class Published:
    """For one snapshot, and the three files as they are now."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.subject = CaseStudy(
            snapshot.project,
            _read(snapshot, ONTOLOGY_FILE, lambda data: Ontology.from_toml(decode(data))),
            _read(snapshot, RULES_FILE, lambda data: parse_rules(decode(data))),
        )

    def knowledge(self, method: MethodSpec, hidden: Collection[int] = ()) -> list[KnownRequirement]:
        """Raises `EltorError` where there is none."""
        imported = _read(self.snapshot, KNOWLEDGE_FILE, lambda data: read_traces(self.snapshot, data)) or []
        traces = (*traces_of(self.snapshot.project.evidence.accepted), *imported)
        if base := knowledge_base(self.subject.encoding, (t for t in traces if t.requirement not in hidden)):
            return base
        raise EltorError(
            f'the method "{method.name}" needs a knowledge base, and there is none'
            f"{' besides the links that it is scored on' * bool(traces)}: "
            f"accept some links, or list assessed fragments in {KNOWLEDGE_FILE}"
        )

    def suggest_all(
        self, requirements: Sequence[int], method: MethodSpec, seed: int = 0, progress: Progress = silent
    ) -> Iterator[Suggestion]:
        """Without the elements on which someone has decided. Learns first, unless the cache has the result."""
        if not self.snapshot.graph.linkable:
            yield from [Suggestion()] * len(requirements)
            return
        learnt = self._learnt(method, seed * (method.name in NETWORKS), progress) if method.learns else None
        work = partial(solver(method, self.subject, learnt).suggest, seed=seed)
        found = each_requirement(work, requirements, "Searching", progress)
        for requirement, suggestion in zip(requirements, found, strict=True):
            yield suggestion.without(self.snapshot.decided_elements(requirement))

    def train(self, method: MethodSpec, progress: Progress = silent) -> tuple[int, list[tuple[str, float]]]:
        """Learns anew. Gives the number of requirements learnt from, and named figures on the result."""
        if not method.learns:
            return 0, []
        learnt, base = self._learnt(method, 0, progress, again=True), self.knowledge(method)
        if not isinstance(learnt, Stumps):
            return len(base), [("threshold", learnt.threshold), ("f_measure in training", learnt.f_measure)]
        folds = rankboost.cross_validate(searched_training_set(base, method.compared, progress), progress)
        return len(base), [(f"ERR@10 of fold {fold}", value) for fold, value in enumerate(folds, 1)]

    def _learnt(
        self, method: MethodSpec, seed: int, progress: Progress, again: bool = False
    ) -> "Stumps | NetworkWeights":
        base, project, encoding = self.knowledge(method), self.snapshot.project, self.subject.encoding
        inputs = (
            version("eltor"),
            (method.name if method.name in NETWORKS else "stumps", method.compared, seed),
            (project.language, encoding.ontology, encoding.texts, encoding.countable.tolist()),
            [
                (project.requirements[row].wording, [targets.tolist() for targets in fragments], assessments)
                for _, row, fragments, assessments in base
            ],
        )
        key = cache_key(inputs)
        if not again and (stored := json.loads(_LEARNT.get(key) or "{}")):
            if method.name not in NETWORKS:
                return Stumps(**stored)
            from eltor.study.tlr.baselines.networks import NetworkWeights

            return NetworkWeights(**stored)
        learnt = learn(method, base, seed, progress)
        _LEARNT.put(key, json.dumps(asdict(learnt)).encode())
        return learnt


def _read(snapshot: Snapshot, file: str, parse: Callable[[bytes], _Value]) -> _Value | None:
    if not (snapshot.root / file).exists():
        return None
    try:
        return parse(read_bytes(snapshot.root / file))
    except UnreadableError as error:
        raise EltorError(f"{file}:{error.line + 1}: {error}") from error
    except ValueError as error:
        raise EltorError(f"{file}: {error}") from error
