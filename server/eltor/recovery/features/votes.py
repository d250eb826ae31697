"""What the decisions on other requirements say about a candidate."""

import numpy as np

from eltor.learning.arrays import Features, Floats, Ints, entries, products
from eltor.recovery.features.comparison import Comparison
from eltor.recovery.features.precedents import WEIGHTINGS
from eltor.recovery.index.structure import Relation

_COARSE_GROUPS = ("name", "shape", "level", "outer_package")
_TIES = {
    "owner": (Relation.OWNER,),
    "member": (Relation.MEMBER,),
    "used": (Relation.USED, Relation.SUPERTYPE),
    "user": (Relation.USER, Relation.SUBTYPE),
    "flow": (Relation.NEXT, Relation.PREVIOUS),
}
_SIZE_TRAITS = ("contents", "body", "text", "used", "users", "name")
_SAMPLE = 100


def votes(pair: Comparison) -> Features:
    """The precedents' links to a candidate, or into its kind or container, as a share and against chance."""
    precedents, targets = pair.precedents, pair.targets
    voted = np.array([targets.groups[group][precedents.voted] for group in pair.labels])
    is_voted = np.array(list(pair.labels.values()))[:, None, :] == voted[:, :, None]
    shares = precedents.votes.T.astype(np.float32) @ is_voted
    sizes = np.array([targets.group_sizes[group][own] for group, own in pair.labels.items()], np.float32)
    lifts = np.log1p(shares * (min(targets.size, 1000) / sizes)[:, None, :])
    features: Features = {}
    for group, *own in zip(pair.labels, shares, lifts, strict=True):
        for weighting, share, lift in zip(WEIGHTINGS, *own, strict=True):
            if group not in _COARSE_GROUPS or weighting == "similar_near":
                features[f"{group}_{weighting}"], features[f"{group}_{weighting}_lift"] = share, lift
    return features


def related_votes(pair: Comparison) -> Features:
    """The precedents' links to elements that are tied to a candidate, stand near it or resemble it."""
    precedents, targets = pair.precedents, pair.targets
    voted, slot = np.unique(precedents.voted, return_inverse=True)
    ahead = pair.candidates[:, None] - voted
    kernels = {name: np.zeros(ahead.shape, np.float32) for name in _TIES}
    source, related, relation = targets.structure.ties(pair.candidates, voted)
    for name, relations in _TIES.items():
        tied = (relation == relations[0]) | (relation == relations[-1])
        kernels[name][source[tied], related[tied]] = targets.structure.damping[voted[related[tied]]] ** 0.5
    distance = np.abs(ahead).astype(np.float32)
    close = np.exp(distance / -5)
    kernels |= {"after": close * (ahead > 0), "before": close * (ahead < 0), "around": np.exp(distance / -40)}
    for field in ("own", "used"):
        shared = products(
            pair.cells[field], entries(targets.fields[field], voted), ahead.shape, targets.width
        )
        kernels[f"{field}_words"] = np.minimum(shared, 1)
    if pair.embeddings and pair.vectors is not None:
        kernels["meaning"] = np.maximum(pair.vectors @ pair.embeddings.of_targets(voted).T, 0) ** 2
    stacked = np.array(list(kernels.values()), np.float32)
    stacked[:, ahead == 0] = 0
    totals = np.sqrt(
        stacked @ ((np.arange(len(voted))[:, None] == slot) @ precedents.votes).astype(np.float32)
    )
    return {
        f"{name}_{weighting}": total[:, column]
        for name, total in zip(kernels, totals, strict=True)
        for column, weighting in enumerate(WEIGHTINGS)
        if weighting != "kin"
    }


def habits(pair: Comparison) -> Features:
    """What sort of element the team links, whatever the requirement."""
    precedents, targets = pair.precedents, pair.targets
    features: Features = {}
    shares = 1 / precedents.sizes[precedents.rows]
    for group, labels in pair.labels.items():
        features[f"{group}_lift"] = np.maximum(precedents.lift(group, labels), -4)
        links = _count(pair, group, precedents.targets, shares)
        features[f"{group}_share"] = links / (len(precedents.linked) + 1)
    linked = precedents.targets[:: 1 + len(precedents.targets) // _SAMPLE]
    for trait in (*(f"{field}_length" for field in _SIZE_TRAITS), "depth", "namesakes"):
        values = targets.traits[trait]
        usual = values[:: 1 + targets.size // _SAMPLE]
        nearness = np.exp(
            (values[pair.candidates] - np.concatenate([values[linked], usual])[:, None]) ** 2 / -0.4
        )
        among_linked, among_all = nearness[: len(linked)].sum(axis=0), nearness[len(linked) :].sum(axis=0)
        features[trait] = np.log((among_linked / (among_all / len(usual) + 0.02) + 2) / (len(linked) + 2))
    return features


def holders(pair: Comparison) -> Features:
    """The requirements that have a candidate already, and those that turned it down."""
    precedents = pair.precedents
    holds, voters = pair.candidates[:, None] == precedents.voted, precedents.voters[precedents.voter_of]
    likest = (holds * precedents.likeness[voters]).max(axis=1, initial=0)
    bearing = precedents.likeness[precedents.rejecters] + np.exp(
        -precedents.distance[precedents.rejecters] / 5
    )
    features: Features = {
        "likeness": likest,
        "likeness_gap": likest - likest.max(),
        "nearness": (holds / precedents.distance[voters]).max(axis=1, initial=0),
        "reuse": (_count(pair, "element", precedents.targets) > 0) * precedents.reuse,
        "stickiness": holds @ precedents.votes[:, WEIGHTINGS.index("last")] * precedents.stickiness,
        "rejections": -np.log1p(_count(pair, "element", precedents.rejected, bearing)),
    }
    for group in ("element", "level"):
        wrong, right = (_count(pair, group, ends) for ends in (precedents.rejected, precedents.targets))
        features[f"{group}_rejected"] = -wrong / (wrong + right + 2)
    return features


def use(pair: Comparison) -> Features:
    """Some teams link an element once, and others again and again."""
    links, distinct = _count(pair, "element", pair.precedents.targets), pair.precedents.distinct
    features: Features = {"is_linked": links > 0, "links": np.log1p(links)}
    for group in ("level", "kind_in_container"):
        sizes = pair.targets.group_sizes[group][pair.labels[group]]
        features[f"{group}_linked"] = _count(pair, group, distinct) / (sizes + 1)
    return features


def team(pair: Comparison) -> Features:
    """How many elements comparable requirements were given, if any."""
    precedents = pair.precedents
    linked, is_unlinked = precedents.linked, precedents.is_unlinked
    sizes = dict(
        zip(WEIGHTINGS, np.log(precedents.sizes[precedents.voters]) @ precedents.weights, strict=True)
    )
    features: Features = {
        "trust": precedents.trust,
        "reuse": precedents.reuse,
        "stickiness": precedents.stickiness,
        "size": np.log(precedents.sizes[linked]).sum() / (len(linked) + 1),
        "near_size": sizes["near"],
        "similar_size": sizes["similar"],
        "nearest": 1 / precedents.distance[linked].min(initial=1000),
        "likest": precedents.likeness[linked].max(initial=0),
        "unlinked": is_unlinked.sum() / (is_unlinked.sum() + len(linked) + 2),
    }
    for name, bearing in (("similar", precedents.likeness**3), ("near", np.exp(-precedents.distance / 3))):
        unlinked = bearing[is_unlinked].sum()
        features[f"{name}_unlinked"] = unlinked / (unlinked + bearing[linked].sum() + 0.05)
    return features


def _count(pair: Comparison, group: str, ends: Ints, weights: Floats | None = None) -> Floats:
    """How many of `ends` are in the group of each candidate."""
    labels, sizes = pair.targets.groups[group], pair.targets.group_sizes[group]
    return np.bincount(labels[ends], weights, len(sizes))[pair.labels[group]].astype(float)
