"""A candidate among its neighbours in the model, and a requirement among its neighbours in the document."""

import numpy as np

from eltor.learning.arrays import TINY, Features, Floats
from eltor.recovery.features.comparison import Comparison
from eltor.recovery.index.structure import Relation

_SIDES = {"previous": -1, "next": 1}
_GOOD_MATCH = 0.55


def naming(pair: Comparison) -> Features:
    return pair.mentions.measures | {"referent": pair.referent, "reference": pair.reference}


def relations(pair: Comparison) -> Features:
    """How well the requirement names, or resembles, what a candidate is related to."""
    found = pair.mentions.measures
    named = np.maximum((found["own_cover"] + found["soft_cover"]) / 2, pair.reference)
    covers, relevant = pair.strongest(named), pair.strongest(pair.retrieval.relevance[pair.candidates])
    # Of the two ends of an association, the one that is named first usually owns it.
    earliness = (1 - pair.mentions.surroundings["place"]) * (named > 0.5)
    early = pair.strongest(earliness)
    return {
        **{f"named_{r.name.lower()}": covers[:, r] for r in Relation if r < Relation.OPPOSED},
        **{f"relevant_{r.name.lower()}": relevant[:, r] for r in Relation if r <= Relation.USER},
        "named_ends": np.minimum(covers[:, Relation.OWNER], covers[:, Relation.USED]),
        "owner_precedes_used": early[:, Relation.OWNER] - early[:, Relation.USED],
        "owner_earliness": early[:, Relation.OWNER] - earliness.max(),
        "earliness": earliness - earliness.max(),
    }


def alignment(pair: Comparison) -> Features:
    """Documents and models tend to go through their subjects in the same order, one at a time."""
    topic = pair.shares @ pair.closeness / pair.closeness.sum()
    order = pair.targets.structure.order[pair.candidates]
    return {
        "order": -np.abs(order - pair.index.progress(pair.requirement)),
        **{f"order_{side}": -np.sqrt(np.abs(_order_offset(pair, step))) for side, step in _SIDES.items()},
        **{f"topic_{g}": pair.alike_in(g) @ topic for g in ("container", "package", "outer_package")},
    }


def neighbours(pair: Comparison) -> Features:
    """What the requirements before and after seem to be about."""
    cover, here = pair.across["cover"], pair.here
    named = (cover * cover * cover) ** 2
    features: Features = {
        "named_before": named[:, :here].max(axis=1, initial=0),
        "times_named_before": np.log1p(named[:, :here].sum(axis=1)),
        "times_named_after": np.log1p(named[:, here + 1 :].sum(axis=1)),
        "share_naming": named.mean(axis=1),
        **{f"best_{name}": values.max(axis=1) for name, values in pair.across.items()},
    }
    for side, step in _SIDES.items():
        guess = _guess(pair, step)
        related = pair.strongest(guess)
        features[f"{side}_cover"] = cover[:, here + step] if 0 <= here + step < len(pair.window) else 0
        features |= {f"{side}_share": guess, f"{side}_order": _order_offset(pair, step)}
        for relation in (Relation.OWNER, Relation.MEMBER, Relation.NEXT, Relation.PREVIOUS):
            features[f"{side}_{relation.name.lower()}"] = related[:, relation]
    return features


def requirement(pair: Comparison) -> Features:
    index, covers = pair.index, pair.mentions.measures["own_cover"]
    # Against what the best matches of this document reach, as long or foreign texts reach less.
    # Interpolated here, as `np.quantile` is slow to set up for so few values.
    peaks = np.sort(pair.across["blend"].max(axis=0))
    attainable = (
        min(float(np.interp(0.95 * (len(peaks) - 1), np.arange(len(peaks)), peaks)), _GOOD_MATCH) + TINY
    )
    return pair.statement.cues | {
        "unrelated": np.clip((0.58 - pair.likeness.max() / attainable) / 0.16, 0, 1),
        "best_likeness": pair.likeness.max(),
        "best_cover": covers.max(),
        "names": np.log1p((covers**4).sum()),
        "length": np.log1p(len(pair.statement.stems)),
        "sentences": np.log1p(pair.statement.syntax.sentences),
        "progress": index.progress(pair.requirement),
        "is_first": pair.here == 0,
        "is_last": pair.here == len(pair.window) - 1,
        "typical_length": index.typical_length,
        "pronoun_share": index.pronoun_share,
        "named_share": pair.across["cover"].max(axis=0).mean(),
        "targets": np.log(min(pair.targets.size, 1500)),
        "targets_each": np.clip(np.log(pair.targets.size / index.size), -2, 3),
    }


def _guess(pair: Comparison, step: int) -> Floats:
    """At the links of the two nearest requirements on one side."""
    offsets = step * (np.arange(len(pair.window)) - pair.here)
    guess: Floats = pair.shares @ ((offsets == 1) + 0.5 * (offsets == 2))
    return guess


def _order_offset(pair: Comparison, step: int) -> Floats:
    weights, order = _guess(pair, step) ** 2, pair.targets.structure.order[pair.candidates]
    offset: Floats = order - (weights @ order + 0.01 * (step > 0)) / (weights.sum() + 0.01)
    return offset
