"""Fitting the general ranker to simulated reviews, one step after the other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from eltor.learning.arrays import Floats
from eltor.learning.linear import Linear, fit_logistic, fit_softmax
from eltor.learning.network import Perceptron
from eltor.learning.table import Table
from eltor.recovery.features.catalogue import Use, family_of
from eltor.recovery.ranking.ranker import (
    Odds,
    Ranker,
    TeamWeights,
    blend_table,
    gate_table,
    level_table,
    size_table,
)
from eltor.recovery.search.fragments import Fragments
from eltor.recovery.training.fitness import Solved, fit_fitness
from eltor.recovery.training.reviews import Example, SimulatedReview

_COLD_SHARE = 0.35
_DESCRIBED_DISCOUNT = 0.8
_SCORER_L2 = 0.4
_SIZER_L2 = 0.004
_BLEND_L2 = 0.0001
_LEVEL_L2 = 0.0005
_GATE_L2 = 0.0005
_NETWORK_FOLDS, _NETWORKS = 4, 3
_EASY_SHARE = 0.15
# Too few public projects cite ids in comments, or have headings or notes, for these to be learnt.
_SCORER_PRIOR = {
    "similarity.cites": 5.0,
    "similarity.path_heading_z": 0.2,
    "similarity.meaning_heading_z": 0.15,
}
_GATE_PRIOR = {"one": 1.0, "cites": 9.0, "requirement.informative": -6.0}
_FIXED_IN_BLEND = {"component.logit": -1.4, "component.network": 0.0}
"""Three documents can teach how plainly a component must be named, and little else."""
_UNRELATED = -7.0
"""Not learnt: the public systems projects score only the requirements that have links."""


def fit_ranker(reviews: Sequence[SimulatedReview]) -> Ranker:
    ranker = fit_scorer(reviews)
    ranker = replace(ranker, sizer=fit_sizer(ranker, reviews))
    ranker = replace(ranker, level=fit_level(ranker, reviews))
    ranker, held_out = fit_network(ranker, reviews)
    ranker = replace(ranker, gate=fit_gate(held_out, reviews))
    return replace(ranker, fitness=fit_fitness(list(solved(ranker, held_out, reviews))))


def example_weights(reviews: Sequence[SimulatedReview]) -> Floats:
    """They add up to 1. A project counts by its own weight, however many requirements it has."""
    weights = np.concatenate(
        [
            np.full(
                len(examples),
                project.weight
                / len(examples)
                * (_COLD_SHARE if is_cold else (1 - _COLD_SHARE) / project.reviews),
            )
            for project, examples, is_cold in reviews
        ]
    )
    return np.asarray(weights / weights.sum())


def _general_weights(reviews: Sequence[SimulatedReview]) -> Floats:
    """For the steps that serve all models. Described ones are many, easy, and have the network besides."""
    described = [review.project.index.targets.described_weight for review in reviews for _ in review.examples]
    weights = example_weights(reviews) * (1 - _DESCRIBED_DISCOUNT * np.array(described))
    return np.asarray(weights / weights.sum())


def _examples(reviews: Sequence[SimulatedReview]) -> list[Example]:
    return [example for review in reviews for example in review.examples]


def replay(ranker: Ranker, reviews: Sequence[SimulatedReview]) -> Iterator[tuple[Example, TeamWeights]]:
    """Each example, with what its review had taught by then."""
    for review in reviews:
        team = ranker.unknown_team
        for example in review.examples:
            yield example, team
            if not review.is_cold:
                team = ranker.after_decision(team, example.case, example.labels, example.links > 0)


def fit_scorer(reviews: Sequence[SimulatedReview]) -> Ranker:
    pairs = zip(_examples(reviews), _general_weights(reviews), strict=True)
    examples, weights = zip(
        *((example, weight) for example, weight in pairs if example.labels.any()), strict=True
    )
    names = tuple(name for name in examples[0].case.table.names if family_of(name).use is not Use.NONE)
    variances, peaks = np.zeros((2, len(names)))
    for example, weight in zip(examples, weights, strict=True):
        values = example.case.table.pick(names).astype(np.float32)
        variances, peaks = (
            variances + weight * values.var(axis=0),
            np.maximum(peaks, np.abs(values).max(axis=0)),
        )
    # A rare or absent feature has little spread, and must not be cheap to weigh heavily.
    least = 0.08 * np.where(peaks > 0, peaks.clip(0.1, 1), 10)
    spreads = dict(Linear.of(names, np.maximum(np.sqrt(variances / sum(weights)), least)).weights)

    general = tuple(name for name in names if family_of(name).use is not Use.LOCAL)
    scale = np.array([spreads[name] for name in general], np.float32)
    rows = np.concatenate([example.case.table.pick(general) for example in examples], dtype=np.float32)
    rows /= scale
    lists = np.repeat(np.arange(len(examples)), [len(example.labels) for example in examples])
    shares = np.concatenate([w * e.labels / e.labels.sum() for e, w in zip(examples, weights, strict=True)])
    is_support = np.array([family_of(name).use is Use.SUPPORT for name in general])
    fitted = fit_softmax(rows, lists, shares, _SCORER_L2, is_support) / scale
    return Ranker(spreads, Linear.of(general, fitted + [_SCORER_PRIOR.get(name, 0) for name in general]))


def _fit_logits(
    tables: Sequence[Table],
    examples: Sequence[Example],
    weights: Floats,
    l2: Floats | float,
    offsets: Floats | float = 0,
) -> Linear:
    """On the linked requirements. One with many links must not outweigh the others."""
    table = Table.stacked(tables)
    each = np.repeat(
        [w * bool(e.links) / max(e.links, 1) ** 0.5 for e, w in zip(examples, weights, strict=True)],
        list(map(len, tables)),
    )
    labels = np.concatenate([example.labels for example in examples])
    return Linear.of(table.names, fit_logistic(table.values.astype(float), labels, each, l2, offsets))


def fit_sizer(ranker: Ranker, reviews: Sequence[SimulatedReview]) -> Linear:
    tables = [
        size_table(example.case, ranker.scores(example.case, team))
        for example, team in replay(ranker, reviews)
    ]
    l2 = np.array([_SIZER_L2 * (name not in ("one", "share")) for name in tables[0].names])
    return _fit_logits(tables, _examples(reviews), _general_weights(reviews), l2)


def fit_level(ranker: Ranker, reviews: Sequence[SimulatedReview]) -> Linear:
    taught = [
        review for review in reviews if {"requirement", "file"} & {*review.project.index.targets.category}
    ]
    if not taught:
        return ranker.level
    logits = [ranker.logits(e.case, ranker.scores(e.case, team)) for e, team in replay(ranker, taught)]
    examples = _examples(taught)
    tables = [level_table(e.case, own) for e, own in zip(examples, logits, strict=True)]
    # Requirements with many lower requirements are the point; those with many files are the exception.
    powers = np.array([-1 if "file" in example.case.index.category else 0.5 for example in examples])
    weights = example_weights(taught) * np.maximum([example.links for example in examples], 1) ** powers
    return _fit_logits(tables, examples, weights, _LEVEL_L2, np.concatenate(logits))


def fit_network(ranker: Ranker, reviews: Sequence[SimulatedReview]) -> tuple[Ranker, list[Ranker]]:
    """Also gives, for each review, a ranker whose network has not seen its project."""
    taught = [review for review in reviews if review.project.index.targets.described_share > 0.5]
    groups = list(dict.fromkeys(review.project.group for review in taught))
    if len(groups) < _NETWORK_FOLDS:
        return ranker, [ranker] * len(reviews)
    fold_of = {group: number % _NETWORK_FOLDS for number, group in enumerate(groups)}
    networks = _fit_networks(taught, [fold_of[review.project.group] for review in taught])
    unseen = [networks[fold_of.get(review.project.group, 0)] for review in reviews]

    tables, offsets = [], []
    for review in taught:
        network = networks[fold_of[review.project.group]]
        for example, team in replay(ranker, [review]):
            offsets.append(ranker.logits(example.case, ranker.scores(example.case, team)))
            tables.append(blend_table(example.case, offsets[-1], network(example.case.table)))
    fixed, names = (
        Linear(_FIXED_IN_BLEND),
        tuple(name for name in tables[0].names if name not in _FIXED_IN_BLEND),
    )
    offset = np.concatenate([own + fixed(table) for own, table in zip(offsets, tables, strict=True)])
    free = [Table(names, table.pick(names)) for table in tables]
    blend = _fit_logits(free, _examples(taught), example_weights(taught), _BLEND_L2, offset)
    ranker = replace(ranker, blend=Linear({**blend.weights, **_FIXED_IN_BLEND}))
    return replace(ranker, network=Perceptron.mean_of(networks[_NETWORK_FOLDS:])), [
        replace(ranker, network=n) for n in unseen
    ]


def _fit_networks(reviews: Sequence[SimulatedReview], folds: Sequence[int]) -> list[Perceptron]:
    """One without each fold, then some that learn from all."""
    examples = _examples(reviews)
    names = tuple(name for name in examples[0].case.table.names if family_of(name).for_network)
    table = Table.stacked([example.case.table for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    sizes = [sum(len(example.labels) for example in review.examples) for review in reviews]
    # Most candidates are plainly wrong; a sample of those teaches as much as all of them.
    is_easy = ~labels & (table["similarity.rank"] < -2.5) & (table["naming.soft_cover"] < 0.6)
    chance = np.where(is_easy, _EASY_SHARE, 1) * np.repeat(
        [1 if review.is_cold else 0.4 for review in reviews], sizes
    )
    kept = np.random.default_rng(0).random(len(labels)) < chance
    sample, weights = Table(names, table.pick(names)[kept]), np.where(is_easy, 1 / _EASY_SHARE, 1)[kept]
    fold = np.repeat(folds, sizes)[kept]
    return [
        Perceptron.fit(sample, labels[kept], weights, fold != left, left)
        for left in range(_NETWORK_FOLDS + _NETWORKS)
    ]


def _odds(rankers: Sequence[Ranker], reviews: Sequence[SimulatedReview]) -> Iterator[tuple[Example, Odds]]:
    for ranker, review in zip(rankers, reviews, strict=True):
        yield from ((example, ranker.odds(example.case, team)) for example, team in replay(ranker, [review]))


def fit_gate(rankers: Sequence[Ranker], reviews: Sequence[SimulatedReview]) -> Linear:
    table = Table.stacked(
        [gate_table(example.case, odds.if_linked) for example, odds in _odds(rankers, reviews)]
    )
    prior = np.array([_GATE_PRIOR.get(name, 0) for name in table.names])
    labels = np.array([example.links > 0 for example in _examples(reviews)])
    fitted = fit_logistic(
        table.values.astype(float), labels, example_weights(reviews), _GATE_L2, table.values @ prior
    )
    return Linear({**Linear.of(table.names, prior + fitted).weights, "unrelated": _UNRELATED})


def solved(ranker: Ranker, rankers: Sequence[Ranker], reviews: Sequence[SimulatedReview]) -> Iterator[Solved]:
    gated = [replace(each, gate=ranker.gate) for each in rankers]
    for (example, odds), weight in zip(_odds(gated, reviews), example_weights(reviews), strict=True):
        fragments = Fragments(example.case, odds)
        yield Solved(fragments, example.labels[fragments.rows], example.links, weight)
