"""Training the general ranker on workspaces whose links are known.

Each step learns from what the step before says of workspaces that it was not trained on.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from eltor.core.project import Evidence
from eltor.learning.arrays import Floats, Mask, sigmoid
from eltor.learning.learners import BIAS, Bounds, Linear, Trees
from eltor.learning.table import Table
from eltor.recovery.context import Scores, contest_features, context_features
from eltor.recovery.fragments import Fragments
from eltor.recovery.neighbours import nearby_scores, story
from eltor.recovery.precedents import Decisions, Precedents
from eltor.recovery.ranker import Ranker, Specialist, summary
from eltor.recovery.roles import Genre, genres
from eltor.recovery.scoring import odds
from eltor.recovery.training.fitness import SHAPELESS, UNTRAINED, Solved, fit_choice
from eltor.recovery.training.lessons import FOLDS, Lesson, Syllabus

_NAMING = ("reference", "own_phrase", "referent")
_SCALE_FREE = (
    "relevance_gap",
    "likeness_margin",
    "likeness_lift",
    "scope_relevance",
    "related_peaks",
    "first_related",
    "topic_scope",
)
_TRUST_IN_TREES = 0.2
"""At most, for kinds of element that the trees have never seen."""
_STAKE = 0.8
_MIN_LINKS_FOR_TREES = 200
_PLAUSIBLE = -5.5
"""A first logit below this marks a candidate from which a specialist has nothing to learn."""
_SPECIALIST_BOOSTING = {
    "rounds": 400,
    "learning_rate": 0.04,
    "num_leaves": 12,
    "min_data_in_leaf": 10,
    "feature_fraction": 0.2,
    "bagging_fraction": 0.6,
    "bagging_freq": 1,
    "extra_trees": True,
}

# Starting points that the corpus then corrects. It has no note, and no element with a comment.
_CITES = {"cites": 5.0}
_COMMENTED = {"documentation": 8.0}
_GATE = Linear({BIAS: 1.0, "best_odds": 0.5, "all_odds": 1.0, "cue_informative": -2.5} | _CITES)
_UNFAMILIAR_GATE = Linear({BIAS: -1.0, "best_likeness": 5.0, "cue_informative": -3.0} | _CITES)
_PRECEDENTS = Linear(
    {
        "similar_votes": 1.5,
        "kindred_votes": 1.5,
        "near_votes": 0.3,
        "holder_likeness": 0.5,
        "holder_nearness": 0.0,
        "kindred_scope": 0.5,
        "kindred_related": 1.0,
        "kindred_family": 0.5,
        "kind_habit": 0.2,
        "rejections": -3.0,
    }
)


def train_general(lessons: Sequence[Lesson]) -> Ranker:
    syllabus = Syllabus(lessons)
    table = Table.stacked([entry.case.table for entry in syllabus.entries])
    real = syllabus.is_scored & ~syllabus.is_pooled
    # Component diagrams are a tenth of the corpus, and would be drowned.
    weights = np.where(genres(table) == Genre.COMPONENTS, 3.0, 1.0)
    first, logits = _cross_fit(syllabus, table, real, weights, rounds=200, learning_rate=0.075)
    table = _with_context(syllabus, sigmoid(logits))
    second, logits = _cross_fit(
        syllabus, table, real, weights, rounds=300, learning_rate=0.075, extra_trees=True
    )
    table |= {"second": logits}

    of_rows = genres(table)
    rows = {str(genre): syllabus.is_scored & (of_rows == genre) for genre in Genre if genre in of_rows}
    specialists = {}
    for genre, own in rows.items():
        specialists[genre], judged = _fit_specialist(genre, syllabus, table, own)
        logits = np.where(of_rows == genre, judged, logits)
    contest, logits = _fit_contest(syllabus, logits, of_rows == Genre.NARRATED_CLASSES)

    tables = [table.rows(places) for places in syllabus.split(np.arange(len(table)))]
    overviews = Table.stacked(
        [summary(t, sigmoid(v)) for t, v in zip(tables, syllabus.split(logits), strict=True)]
    )
    is_scored = np.array([entry.links is not None for entry in syllabus.entries])
    is_linked = np.array([bool(entry.links) for entry in syllabus.entries])
    precedents = _simulated_precedents(syllabus, logits)
    for genre, own in rows.items():
        start, asked = specialists[genre], is_scored & (genres(overviews) == genre)
        specialists[genre] = replace(start, gate=start.gate.refit(overviews.rows(asked), is_linked[asked], 2))
        # The pooled workspace mixes habits that cancel out, so unfamiliar kinds keep the starting point.
        if genre != Genre.UNFAMILIAR:
            bounds: dict[str, Bounds] = {"rejections": (None, -1)}
            if genre == Genre.COMPONENTS:
                # A component has many requirements, so a link never speaks against another.
                bounds |= _not_negative("similar_votes", "kindred_votes", "kind_habit")
            learnt = _PRECEDENTS.refit(
                precedents.rows(own), syllabus.labels[own], 10, logits[own], bounds=bounds
            )
            specialists[genre] = replace(specialists[genre], precedents=learnt)

    ranker = Ranker(first, second, specialists, contest)
    solved = defaultdict(list)
    for entry, rows_of_entry, values in zip(syllabus.entries, tables, syllabus.split(logits), strict=True):
        if entry.links is not None:
            chances = odds(entry.case._replace(table=ranker.verdict(rows_of_entry, values)))
            solved[chances.genre].append(Solved(Fragments(chances, entry.pairs.index.elements), entry.links))
    for genre, examples in solved.items():
        # What shape a fragment has is a habit, and the habits of a stranger are not the corpus's.
        is_strange = genre == Genre.UNFAMILIAR
        untrained, stiffness = (SHAPELESS, 10_000) if is_strange else (replace(UNTRAINED, stake=_STAKE), 30)
        choice = fit_choice(examples, untrained, stiffness)
        specialists[genre] = replace(specialists[genre], choice=choice)
    return Ranker(first, second, specialists, contest)


def _cross_fit(
    syllabus: Syllabus, table: Table, usable: Mask, weights: Floats, **settings: Any
) -> tuple[Trees, Floats]:
    """Trees fitted on the usable rows, and for each row the logit of trees that never saw its workspace."""

    def fit(rows: Mask) -> Trees:
        return Trees.fit(table.rows(rows), syllabus.labels[rows], weights=weights[rows], **settings)

    logits = np.zeros(len(table))
    for fold in range(FOLDS):
        held_out = syllabus.fold == fold
        if held_out.any():
            logits[held_out] = fit(usable & ~held_out)(table.rows(held_out))
    return fit(usable), logits


def _with_context(syllabus: Syllabus, probabilities: Floats) -> Table:
    tables = []
    for entry, scores in syllabus.scores(probabilities):
        nearby = nearby_scores(entry.pairs, entry.requirement, scores.__getitem__)
        structure = entry.pairs.index.elements.structure
        context = context_features(scores[entry.requirement], entry.case.words, nearby, structure)
        tables.append(entry.case.table | context)
    return Table.stacked(tables)


def _fit_contest(syllabus: Syllabus, logits: Floats, narrated: Mask) -> tuple[Linear, Floats]:
    """Also gives the logits, with those of the narrated rows contested."""
    tables, is_story = [], []
    for (entry, scores), own in zip(syllabus.scores(sigmoid(logits)), syllabus.split(logits), strict=True):
        others = [scores[other] for other in story(entry.pairs.index, entry.requirement)]
        tables.append(Table.of(contest_features(Scores(entry.case.targets, own), others), len(own)))
        is_story += [bool(others)] * len(own)
    table, rows = Table.stacked(tables), narrated & np.array(is_story)
    contest = Linear({BIAS: 0.0} | dict.fromkeys(table.names, 0.0) | {"logit": 1.0})
    if (taught := rows & syllabus.is_scored).any():
        contest = contest.refit(table.rows(taught), syllabus.labels[taught], 3)
    return contest, np.where(rows, contest(table), logits)


def _fit_specialist(genre: str, syllabus: Syllabus, table: Table, rows: Mask) -> tuple[Specialist, Floats]:
    """Only its trees and its blend are fitted yet. The logits are those of held-out trees."""
    trees, gate, start = None, _GATE, {"second": 1.0} | dict.fromkeys(_NAMING, 0.0)
    bounds = _not_negative(*_NAMING, *_SCALE_FREE)
    weights = np.ones(len(table))
    if genre == Genre.UNFAMILIAR:
        # Unfamiliar models come in all sizes, so the small workspaces count beside the pooled one.
        weights, rows = np.where(rows, 1, 0.5), syllabus.is_scored
        gate, start = _UNFAMILIAR_GATE, {"second": 0.0} | dict.fromkeys(_SCALE_FREE, 0.0)
        bounds["second"] = 0, _TRUST_IN_TREES
    elif genre == Genre.COMPONENTS:
        # A few documents are too few for trees: what those learn from two of them misleads on the third.
        start = dict.fromkeys(("reference", "derived", "relevance_gap"), 0.0) | _COMMENTED
    elif syllabus.labels[rows].sum() >= _MIN_LINKS_FOR_TREES and len(set(syllabus.fold[rows])) > 1:
        plausible = rows & (table["first"] > _PLAUSIBLE)
        trees, logits = _cross_fit(syllabus, table, plausible, weights, **_SPECIALIST_BOOSTING)
        table |= {"specialist": logits}
        start |= {"second": 0.5, "specialist": 0.5}
        bounds |= _not_negative("second", "specialist")
    blend = Linear({BIAS: 0.0} | start | _CITES).refit(
        table.rows(rows), syllabus.labels[rows], 3, weights=weights[rows], bounds=bounds
    )
    return Specialist(trees, blend, _PRECEDENTS, gate, UNTRAINED), blend(table)


def _not_negative(*features: str) -> dict[str, Bounds]:
    return dict.fromkeys(features, (0, None))


def _simulated_precedents(syllabus: Syllabus, logits: Floats) -> Table:
    """Each requirement sees a random share of the others as decided, with their false suggestions rejected."""
    random = np.random.default_rng(0)
    suggested = iter(syllabus.split(logits > -1))
    tables = []
    for lesson in syllabus.lessons:
        index = lesson.pairs.index
        linkable = np.array(index.elements.graph.linkable)
        offered = [frozenset(linkable[case.targets[next(suggested)]].tolist()) for case in lesson.cases]
        rejected = {requirement: offered[requirement] - links for requirement, links in lesson.links.items()}
        decisions = Decisions(Evidence(lesson.links, rejected=rejected), index, lesson.pairs.meanings)
        for requirement, case in enumerate(lesson.cases):
            hidden = np.flatnonzero(random.random(lesson.size) < random.random()).tolist()
            features = Precedents(requirement, decisions, hidden).features(
                case.targets, np.zeros(len(case.targets))
            )
            tables.append(Table.of({name: features[name] for name in _PRECEDENTS.weights}, len(case.targets)))
    return Table.stacked(tables)
