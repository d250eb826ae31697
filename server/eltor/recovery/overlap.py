"""How much of a requirement an element's words cover, and the reverse."""

import numpy as np

from eltor.learning.arrays import TINY, Features, Ints, entries, weighted_rows
from eltor.recovery.requirements import RequirementIndex

_NEARBY = 5


def overlap_features(requirement: int, candidates: Ints, index: RequirementIndex) -> Features:
    elements, count = index.elements, len(candidates)
    said = weighted_rows(index.strengths, np.array([requirement]), np.ones(1)) ** 2
    near = np.array(index.around(requirement, _NEARBY), int)
    said_nearby = weighted_rows(index.strengths, near, np.ones(len(near)))
    asked = said * index.term_weights
    features: Features = {}
    for field in ("documentation", "body", "whole"):
        position, terms, values = entries(elements.fields[field], candidates)
        shares = values**2 / (np.bincount(position, values**2, count)[position] + 0.05)
        features[f"{field}_covered"] = np.bincount(position, shares * said[terms], count)
        features[f"{field}_covers"] = np.bincount(position, asked[terms], count) / (asked.sum() + TINY)
    features["whole_covered_nearby"] = np.bincount(
        position, shares * (said + said_nearby > 0.5)[terms], count
    )

    # What sets the requirement apart from its neighbours, and a candidate from the other candidates.
    holders = np.bincount(terms, minlength=elements.width)
    contrasts = {"novel": asked / (1 + said_nearby), "telling": asked * np.log((count + 1) / (holders + 0.5))}
    for name, weights in contrasts.items():
        agreement = np.bincount(position, values * weights[terms], count) / (np.linalg.norm(weights) + TINY)
        features[name], features[f"{name}_gap"] = agreement, agreement - agreement.max()
    return features
