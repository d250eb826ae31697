"""When to learn from a workspace's decisions, and where the result is kept.

What is learnt depends on the workspace's files alone, so every clone arrives at the same ranker.
"""

from collections import defaultdict
from functools import lru_cache
from importlib.metadata import version

from eltor.cache import Cache, cache_key, shipped_key
from eltor.core.model import ModelGraph
from eltor.core.progress import Progress
from eltor.core.project import ElementsByRequirement, Evidence
from eltor.recovery.ranker import shipped_name
from eltor.recovery.scoring import Scorer
from eltor.recovery.training.adapting import MIN_REQUIREMENTS, Training, adapt
from eltor.workspace.loading.snapshot import Snapshot

_GROWTH = 1.1
_RANKERS = Cache("rankers", 1)


def settled_evidence(snapshot: Snapshot) -> Evidence:
    """The decisions up to the last moment at which they had grown by a tenth.

    Training on these, not on all, spares a new training after every click. Later decisions count as precedents.
    """
    evidence = snapshot.project.evidence
    first_decided = defaultdict(list)
    for requirement in {*evidence.accepted, *evidence.needs_no_link}:
        moments = (
            link.standing.decided.clock if link.standing else 0 for link in snapshot.links_of(requirement)
        )
        first_decided[min(moments)].append(requirement)
    decided: list[int] = []
    count = 0
    for moment in sorted(first_decided):
        decided += first_decided[moment]
        if len(decided) >= count * _GROWTH:
            count = len(decided)
    settled = frozenset(decided[:count])

    def of_settled(links: ElementsByRequirement) -> ElementsByRequirement:
        return {requirement: links[requirement] for requirement in sorted(settled.intersection(links))}

    return Evidence(
        of_settled(evidence.accepted), {}, of_settled(evidence.rejected), evidence.needs_no_link & settled
    )


def learn(
    snapshot: Snapshot, evidence: Evidence, scorer: Scorer, progress: Progress, again: bool = False
) -> Training:
    if len(evidence.accepted) < MIN_REQUIREMENTS:
        return Training(len(evidence.accepted), len(evidence.needs_no_link))
    key = _inputs_digest(snapshot, evidence, scorer)
    if not again and (stored := _RANKERS.get(key)):
        return Training.from_json(stored.decode())
    training = adapt(scorer, evidence, progress)
    _RANKERS.put(key, training.to_json().encode())
    return training


def _inputs_digest(snapshot: Snapshot, evidence: Evidence, scorer: Scorer) -> str:
    project, meanings = snapshot.project, scorer.pairs.meanings
    inputs = (
        version("eltor"),
        shipped_key(shipped_name(with_encoder=meanings is not None)),
        meanings and meanings.elements.encoder.identity,
        _graph_digest(project.graph),
        [(r.id, r.file, r.wording, r.headings, r.parent) for r in project.requirements],
        (project.language, sorted(project.glossary.items()), project.prose),
        [
            [(key, sorted(value)) for key, value in links.items()]
            for links in (evidence.accepted, evidence.rejected)
        ],
        sorted(evidence.needs_no_link),
    )
    return cache_key(inputs)


@lru_cache(maxsize=1)
def _graph_digest(graph: ModelGraph) -> str:
    """Positions are left out: a model that is only laid out anew teaches nothing new."""
    content = [(e.kind, e.name, e.text, e.attributes) for e in graph.elements]
    return cache_key((content, list(graph.parents), list(map(tuple, graph.references)), list(graph.linkable)))
