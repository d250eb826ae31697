"""Which other requirements bear on one requirement's scores, and how closely they are read."""

from collections.abc import Callable

import numpy as np

from eltor.learning.arrays import Floats, best
from eltor.recovery.context import REACH, Scores
from eltor.recovery.pairs import Pairs
from eltor.recovery.requirements import RequirementIndex

_LONGEST_STORY = 160
"""A longer document is no one account that introduces each thing once, and too slow to read after each edit."""
_GLANCED = 30
_TOP_ODDS, _FALL = 0.4, 0.03


def nearby_scores(pairs: Pairs, requirement: int, first: Callable[[int], Scores]) -> dict[int, Scores]:
    """By offset. For unfamiliar kinds, likeness says nearly as much as the first ranker, and far sooner."""
    index = pairs.index
    near = [other for other in index.around(requirement, REACH) if index.statements[other].stems]
    if index.elements.is_familiar:
        scores = map(first, near)
    else:
        likenesses = pairs.likenesses.of_requirements([*near, requirement])[:-1]
        scores = map(_glance, (likeness.blended for likeness in likenesses))
    return {other - requirement: found for other, found in zip(near, scores, strict=True)}


def story(index: RequirementIndex, requirement: int) -> list[int]:
    """The other requirements of a short document."""
    others = index.around(requirement, _LONGEST_STORY)
    return (
        [other for other in others if index.statements[other].stems] if len(others) < _LONGEST_STORY else []
    )


def _glance(likeness: Floats) -> Scores:
    targets = best(likeness, _GLANCED)
    return Scores(targets, _TOP_ODDS * np.exp((likeness[targets] - likeness[targets[0]]) / _FALL))
