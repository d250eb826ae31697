"""Every family of features, and what may be learnt about it. After a change here, train the rankers again."""

from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from itertools import chain
from typing import NamedTuple

from eltor.learning.arrays import Features
from eltor.learning.table import Table
from eltor.recovery.features import context, similarity, votes
from eltor.recovery.features.comparison import Comparison


class Use(Enum):
    """How the linear ranker may weigh a feature."""

    SUPPORT = auto()
    """More speaks for a link, so its weight is never negative. That is what carries over to other projects."""
    TRAIT = auto()
    """Either way."""
    LOCAL = auto()
    """Either way, but only from a workspace's own links: it means different things to different teams."""
    NONE = auto()


class Family(NamedTuple):
    """Features that are computed together."""

    compute: Callable[[Comparison], Features]
    use: Use
    for_network: bool = True


FAMILIES = {
    "similarity": Family(similarity.similarity, Use.SUPPORT),
    "competition": Family(similarity.competition, Use.SUPPORT),
    "naming": Family(context.naming, Use.SUPPORT),
    "relations": Family(context.relations, Use.SUPPORT),
    "alignment": Family(context.alignment, Use.SUPPORT),
    "votes": Family(votes.votes, Use.SUPPORT, for_network=False),
    "related_votes": Family(votes.related_votes, Use.SUPPORT, for_network=False),
    "habits": Family(votes.habits, Use.SUPPORT, for_network=False),
    "holders": Family(votes.holders, Use.SUPPORT),
    "use": Family(votes.use, Use.TRAIT),
    "traits": Family(lambda pair: pair.targets.traits_of(pair.candidates, general=True), Use.TRAIT),
    "details": Family(lambda pair: pair.targets.traits_of(pair.candidates, general=False), Use.LOCAL),
    "neighbours": Family(context.neighbours, Use.LOCAL),
    "grammar": Family(lambda pair: pair.mentions.surroundings, Use.NONE),
    "requirement": Family(context.requirement, Use.NONE),
    "team": Family(votes.team, Use.NONE),
}


def describe(pair: Comparison) -> Table:
    """A row for each candidate. A column is named `family.feature`."""
    families = [family.compute(pair) for family in FAMILIES.values()]
    columns = chain.from_iterable(features.values() for features in families)
    return Table.of_columns(_names(tuple(map(tuple, families))), columns, pair.count)


@cache
def _names(features: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    return tuple(f"{family}.{name}" for family, own in zip(FAMILIES, features, strict=True) for name in own)


def family_of(feature: str) -> Family:
    return FAMILIES[feature.partition(".")[0]]
