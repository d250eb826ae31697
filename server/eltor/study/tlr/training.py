"""The ranker of `paper` and `ltor` learns from proposed fragments, and then from what its own search finds."""

from collections.abc import Sequence

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Mask, best
from eltor.study.tlr import rankboost
from eltor.study.tlr.fragment_search import FragmentSearch, Plan
from eltor.study.tlr.knowledge import KnownRequirement, training_set
from eltor.study.tlr.rankboost import RankingSamples

_ROUNDS = 3
_SEARCHES_PER_ROUND = 300
_PLAN = Plan(generations=50)
_LONGEST_PREFIX = 4
_REMOVALS = 3


def searched_training_set(
    base: Sequence[KnownRequirement], compared: bool, progress: Progress = silent
) -> RankingSamples:
    """A search ends where its ranker is most wrong, in fragments unlike any proposal. So these are graded too."""
    random = np.random.default_rng(0)
    found: list[list[Mask]] = [[] for _ in base]
    encodings = dict.fromkeys(known.encoding for known in base)
    for _ in range(_ROUNDS):
        stumps = rankboost.fit(training_set(base, compared, progress, found), progress=progress)
        searches = {encoding: FragmentSearch(encoding, stumps, _PLAN, guided=True) for encoding in encodings}
        chosen = random.permutation(len(base))[:_SEARCHES_PER_ROUND]
        for done, row in enumerate(chosen.tolist()):
            progress("Grading what the search finds", done, len(chosen))
            encoding, requirement, *_ = base[row]
            last, _ = searches[encoding].search(requirement, random)
            affinities = encoding.query(requirement).affinities
            found[row] += _with_parts(last.masks[last.scores.argmax()], affinities, random)
    return training_set(base, compared, progress, found)


def _with_parts(fragment: Mask, affinities: Floats, random: np.random.Generator) -> list[Mask]:
    """A fragment and smaller ones inside it, whose grades show which members were too many."""
    members = np.flatnonzero(fragment)
    ranked = members[best(affinities[members], _LONGEST_PREFIX + 1)]
    parts = [ranked[:count] for count in range(1, len(ranked))]
    if len(members) > 1:
        parts += [members[members != dropped] for dropped in random.permutation(members)[:_REMOVALS]]
    return [fragment.copy(), *(np.bincount(part, minlength=len(fragment)) > 0 for part in parts)]
