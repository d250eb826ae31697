"""What the first ranker's scores say about a candidate's surroundings, in the model and in the document."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from eltor.learning.arrays import TINY, Features, Floats, Ints, logit, ranks, sigmoid
from eltor.recovery.structure import Relation, Structure

REACH = 6
"""How many requirements on either side are looked at."""


class Scores(NamedTuple):
    targets: Ints
    values: Floats


def context_features(
    own: Scores, words: Floats, nearby: Mapping[int, Scores], structure: Structure
) -> Features:
    """`nearby` holds the scores of other requirements by their offset; `words` is `Mentions.words`."""
    candidates, scores = own

    def spread(weights: Mapping[int, float]) -> Floats:
        total = np.zeros(structure.size, np.float32)
        for offset, weight in weights.items():
            if other := (own if offset == 0 else nearby.get(offset)):
                total[other.targets] += weight * other.values
        return total

    here = spread({0: 1})
    features: Features = {
        "first": logit(scores),
        "first_rank": ranks(scores),
        "first_ratio": scores / (scores.max() + TINY),
        "first_best": scores.max(),
        "first_total": scores.sum(),
    }
    strongest = structure.strongest(candidates, here)
    features |= {f"first_{relation.name.lower()}": strongest[:, relation] for relation in Relation}
    features["first_ends"] = strongest[:, Relation.OWNER] * strongest[:, Relation.USED]
    position, neighbour, tie = structure.related(candidates)
    features["first_members"] = np.bincount(
        position, here[neighbour] * (tie == Relation.MEMBER), len(candidates)
    )
    features["first_users"] = np.bincount(position, here[neighbour] * (tie == Relation.USER), len(candidates))
    features["first_rest"] = scores.sum() - scores
    features["first_related"] = structure.diffuse(candidates, here)
    for name, labels in (("family", structure.family), ("scope", structure.scope)):
        features[f"first_{name}"] = np.bincount(labels[candidates], scores)[labels[candidates]] - scores

    # Words that a likelier candidate accounts for are no evidence for this one.
    claims = words * scores[:, None]
    total = words.sum(axis=1) + TINY
    features["words_won"] = (words * claims / (claims.max(axis=0) + TINY)).sum(axis=1) / total
    features["words_unshared"] = (words**2 * np.exp(claims - claims.sum(axis=0))).max(axis=1)

    others = np.zeros((2 * REACH + 1, len(candidates)), np.float32)
    for offset in nearby:
        others[REACH + offset] = spread({offset: 1})[candidates]
    features |= {
        "previous_score": others[REACH - 1],
        "next_score": others[REACH + 1],
        "best_before": others[:REACH].max(axis=0),
        "best_after": others[REACH + 1 :].max(axis=0),
        "nearby_total": others.sum(axis=0),
        "nearby_share": scores / (scores + others.sum(axis=0) + TINY),
        "nearby_margin": scores - others.max(axis=0),
    }
    for side, sign in (("before", -1), ("after", 1)):
        there = spread({sign: 1, 2 * sign: 0.5})
        related = structure.strongest(candidates, there)
        for relation in (Relation.OWNER, Relation.MEMBER, Relation.NEXT, Relation.PREVIOUS):
            features[f"{relation.name.lower()}_{side}"] = related[:, relation]
        weights = there**2
        expected = (weights @ structure.order + 0.01 * (sign > 0)) / (weights.sum() + 0.01)
        features[f"order_{side}"] = structure.order[candidates] - expected

    topic = spread({offset: 0.8 ** abs(offset) for offset in nearby})
    topic /= topic.sum() + TINY
    features["topic"] = topic[candidates]
    features["topic_related"] = structure.diffuse(candidates, topic)
    for name, labels in (
        ("family", structure.family),
        ("scope", structure.scope),
        ("region", structure.region),
    ):
        features[f"topic_{name}"] = np.bincount(labels, topic)[labels[candidates]]
    return features


def contest_features(logits: Scores, others: Sequence[Scores]) -> Features:
    """How strongly the other requirements claim each candidate. `others` hold probabilities."""
    size = 1 + max(scores.targets.max() for scores in (logits, *others))
    total, strongest = np.zeros((2, size))
    for targets, values in others:
        total[targets] += values
        strongest[targets] = np.maximum(strongest[targets], values)
    own, rest = sigmoid(logits.values), total[logits.targets]
    return {
        "logit": logits.values,
        "claims": np.log(rest + 0.3),
        "strongest_claim": strongest[logits.targets],
        "share_of_claims": np.log((own + 0.01) / (own + rest + 0.05)),
    }
