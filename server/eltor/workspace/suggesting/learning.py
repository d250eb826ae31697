"""Keeping what a workspace's decisions have taught, so that a new decision costs one step of learning."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from eltor.cache import Cache, cache_key, shipped_key
from eltor.core.progress import Progress
from eltor.core.project import Project
from eltor.learning.online import Belief
from eltor.learning.packing import packed, unpacked
from eltor.recovery.ranking.ranker import TeamWeights, shipped_name
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.team import history, learn

_WEIGHTS = Cache("team-weights", 3)
_QUICK_TO_LEARN = 100
"""Up to this many linked requirements, learning takes a second and follows every edit."""
_WRITES_LOOKED_BACK = 50


class Learnt(NamedTuple):
    """A team's weights, and what they follow from."""

    team: TeamWeights
    texts: str
    """A digest of the documents, the models and the ranker."""
    decisions: str


def up_to_date(
    project: Project,
    general: Recoverer,
    texts_key: Callable[[], str],
    last: Learnt | None,
    progress: Progress,
) -> Learnt | None:
    """Goes on from `last`, or from the cache, where the earlier decisions are still the same.

    With many links, `last` also serves after an edit of the texts, which changes the weights very little.
    """
    writes = history(general)
    if not writes:
        return None
    chain = list(
        accumulate(writes, lambda key, write: cache_key((key, _decisions(project, write))), initial="")
    )
    encoder = general.embeddings and general.embeddings.encoder.identity
    current = cache_key((shipped_key(shipped_name(with_encoder=bool(encoder))), encoder, texts_key()))
    start, team, texts = 0, general.team, current
    is_slow = len(project.evidence.accepted) > _QUICK_TO_LEARN
    if last and last.decisions in chain and (last.texts == current or is_slow):
        start, team, texts = chain.index(last.decisions), last.team, last.texts
    else:
        for count in range(len(writes), max(0, len(writes) - _WRITES_LOOKED_BACK), -1):
            if stored := _WEIGHTS.get(current + chain[count]):
                start, team = count, _load(stored)
                break
    if start < len(writes):
        team = learn(general.with_team(team), start, progress)
        if texts == current:
            _WEIGHTS.put(current + chain[-1], _dump(team))
    return Learnt(team, texts, chain[-1])


def _decisions(project: Project, write: Sequence[int]) -> object:
    """By name, so that an edit elsewhere leaves them the same."""
    evidence, elements = project.evidence, project.graph.elements
    return [
        (
            project.requirements[row].uri,
            row in evidence.needs_no_link,
            [
                sorted(elements[e].uri for e in links.get(row, ()))
                for links in (evidence.accepted, evidence.rejected, evidence.unreviewed)
            ],
        )
        for row in write
    ]


def _dump(team: TeamWeights) -> bytes:
    return packed([(belief.mean, belief.covariance) for belief in team])


def _load(data: bytes) -> TeamWeights:
    return TeamWeights(*(Belief(*belief) for belief in unpacked(data)))
