"""What each way of choosing a fragment makes of a requirement, and the measures over many."""

from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

import numpy as np

from eltor.learning.arrays import Mask
from eltor.recovery.fragments import Fragments
from eltor.recovery.recoverer import ELEMENTS_SHOWN, Recoverer
from eltor.recovery.search import Fitness
from eltor.recovery.selection import cut, search

SELECTIONS = ("search", "threshold", "greedy", "random")


class Outcome(NamedTuple):
    links: frozenset[int]
    chosen: dict[str, frozenset[int]]
    """By selection."""
    shown: list[int]
    """The elements of the best fragment, then those that the alternatives add."""
    confidences: dict[int, float]
    """Of the best fragment."""


def outcome(recoverer: Recoverer, requirement: int, links: frozenset[int]) -> Outcome:
    if not (found := recoverer.fragments(requirement)):
        return Outcome(links, dict.fromkeys(SELECTIONS, frozenset()), [], {})
    fragments, reasons = found
    suggestion = recoverer.choose(requirement, fragments, reasons)
    members = suggestion.best.members if suggestion.best else ()
    shown = [member.element for fragment in suggestion.fragments for member in fragment.members]
    choice, spent = recoverer.choice(fragments), []
    unmetered = choice.fitness_of(fragments)

    def fitness(masks: Mask) -> np.ndarray:
        spent.append(len(masks))
        return unmetered(masks)

    random = np.random.default_rng(requirement)
    search(fragments, fitness, random)
    masks = {
        "random": _random(fragments, fitness, sum(spent), random),
        "greedy": _greedy(fragments, fitness),
        "threshold": cut(fragments, choice.threshold)[0],
    }
    linkable = np.array(recoverer.scorer.index.elements.graph.linkable)
    chosen = {name: frozenset(linkable[fragments.targets[mask]].tolist()) for name, mask in masks.items()}
    chosen["search"] = frozenset(member.element for member in members)
    confidences = {member.element: member.confidence for member in members}
    return Outcome(links, chosen, list(dict.fromkeys(shown)), confidences)


def _greedy(fragments: Fragments, fitness: Fitness) -> Mask:
    """From nothing, adds the best element for as long as that helps."""
    singles = np.eye(len(fragments.targets), dtype=bool)
    mask = ~singles.any(axis=0)
    while (best := fitness(options := np.vstack([mask, mask | singles])).argmax()) and not mask[best - 1]:
        mask = options[best]
    return mask


def _random(fragments: Fragments, fitness: Fitness, budget: int, random: np.random.Generator) -> Mask:
    """Unguided fragments of the sizes that links have: up to about six elements."""
    count = len(fragments.targets)
    masks = random.random((budget, count)) < random.uniform(0, min(1, 5 / count), (budget, 1))
    return masks[fitness(masks).argmax()]


def figures(workspaces: Sequence[Sequence[Outcome]], selection: str) -> dict[str, float]:
    def pooled(outcomes: Sequence[Outcome]) -> tuple[float, float, float]:
        hits = sum(len(one.links & one.chosen[selection]) for one in outcomes)
        given, right = (
            sum(len(one.chosen[selection]) for one in outcomes),
            sum(len(o.links) for o in outcomes),
        )
        return hits / max(given, 1), hits / max(right, 1), 2 * hits / max(given + right, 1)

    everything = [one for workspace in workspaces for one in workspace]
    linked = [one for one in everything if one.links]
    return dict(zip(("precision", "recall", "f1"), pooled(everything), strict=True)) | {
        "f1_by_workspace": mean(pooled(workspace)[2] for workspace in workspaces),
        "f_by_requirement": mean(pooled([one])[2] for one in linked),
        "false_alarms": mean([bool(one.chosen[selection]) for one in everything if not one.links] or [0]),
        "among_five": mean(not one.links.isdisjoint(one.shown[:ELEMENTS_SHOWN]) for one in linked),
    }


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """Over the suggested elements, in ten bins of equal width."""
    pairs = [(value, element in one.links) for one in outcomes for element, value in one.confidences.items()]
    confidences, right = np.array(pairs).T
    bins = np.minimum(confidences * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / len(pairs))
