"""From a requirement to the odds of its candidates."""

from collections.abc import Collection, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Ints, sigmoid
from eltor.learning.table import Table
from eltor.recovery.context import REACH, Scores, context_features
from eltor.recovery.fragments import Odds
from eltor.recovery.neighbours import nearby_scores, story
from eltor.recovery.pairs import Pairs
from eltor.recovery.precedents import Precedents
from eltor.recovery.ranker import Adaptation, Ranker, summary
from eltor.recovery.roles import Genre, genres
from eltor.recovery.similarity import Similarity

CANDIDATES = 80
_KEPT_CASES = 2 * REACH + 2


class Case(NamedTuple):
    """A requirement's candidates, with a row of features for each."""

    targets: Ints
    table: Table
    words: Floats


def text_case(pairs: Pairs, requirement: int, similarity: Similarity, more: Ints | None = None) -> Case:
    targets = similarity.candidates(CANDIDATES)
    if more is not None:
        targets = np.union1d(targets, more)
    features, mentions = pairs.describe(requirement, similarity, targets)
    return Case(targets, Table.of(features, len(targets)), mentions.words)


class Scorer:
    """Keeps the scores from the texts, which no decision changes."""

    def __init__(self, pairs: Pairs, ranker: Ranker) -> None:
        self.pairs, self.ranker, self.index = pairs, ranker, pairs.index
        self._first_scores: dict[int, Scores] = {}
        self._final_scores: dict[int, Scores] = {}
        self._recent: dict[int, Case] = {}

    def for_another_thread(self) -> "Scorer":
        return Scorer(Pairs(self.index, self.pairs.meanings), self.ranker)

    def fetch(self, requirements: Iterable[int], progress: Progress) -> None:
        """Embeds at once what the cases of these requirements will need."""
        if meanings := self.pairs.meanings:
            reach = REACH if self.index.elements.is_familiar else 0
            read = {other for row in requirements for other in (row, *self.index.around(row, reach))}
            meanings.fetch_parts((self.index.statements[row] for row in sorted(read)), progress)

    def case(self, requirement: int, precedents: Precedents | None, progress: Progress = silent) -> Case:
        """With every feature, and the general ranker's verdict."""
        case = self._in_context(requirement, precedents, progress)
        logits = self.ranker.logits(case.table)
        if (contested := genres(case.table) == Genre.NARRATED_CLASSES).any():
            others = [self._final(other, progress) for other in story(self.index, requirement)]
            logits = np.where(contested, self.ranker.contested(Scores(case.targets, logits), others), logits)
        if precedents:
            logits += self.ranker.precedents(case.table)
        return case._replace(table=self.ranker.verdict(case.table, logits))

    def _in_context(self, requirement: int, precedents: Precedents | None, progress: Progress) -> Case:
        nearby = nearby_scores(self.pairs, requirement, partial(self._first, progress=progress))
        if precedents and self.index.elements.size > CANDIDATES:
            similarity = Similarity(requirement, self.pairs.likenesses)
            more = precedents.candidates(similarity.relevance, CANDIDATES)
            case = text_case(self.pairs, requirement, similarity, more)
            own = self._score_texts(case)
        else:
            case, own = self._text(requirement), self._first(requirement, progress)
        table = case.table | context_features(own, case.words, nearby, self.index.elements.structure)
        table |= {"second": self.ranker.second(table)}
        if precedents:
            table |= precedents.features(case.targets, own.values)
        return case._replace(table=table)

    def _final(self, requirement: int, progress: Progress) -> Scores:
        if requirement not in self._final_scores:
            case = self._in_context(requirement, None, progress)
            self._final_scores[requirement] = Scores(case.targets, sigmoid(self.ranker.logits(case.table)))
        return self._final_scores[requirement]

    def _first(self, requirement: int, progress: Progress) -> Scores:
        if requirement not in self._first_scores:
            progress("Reading the document", len(self._first_scores), self.index.size)
            self._first_scores[requirement] = self._score_texts(self._text(requirement))
        return self._first_scores[requirement]

    def _score_texts(self, case: Case) -> Scores:
        return Scores(case.targets, sigmoid(self.ranker.first(case.table)))

    def _text(self, requirement: int) -> Case:
        if requirement not in self._recent:
            if len(self._recent) == _KEPT_CASES:
                del self._recent[next(iter(self._recent))]
            similarity = Similarity(requirement, self.pairs.likenesses)
            self._recent[requirement] = text_case(self.pairs, requirement, similarity)
        return self._recent[requirement]


def odds(case: Case, adaptation: Adaptation | None = None, rejected: Collection[int] = ()) -> Odds:
    table = case.table
    if adaptation:
        if_linked = adaptation.if_linked(table)
        linked = float(sigmoid(adaptation.gate(summary(table, if_linked)))[0])
    else:
        if_linked, linked = sigmoid(table["general"]), float(sigmoid(table["general_linked"])[0])
    genre = str(genres(table)[if_linked.argmax()])
    kept = ~np.isin(case.targets, list(rejected))
    # Rejections make "no link" likelier, by Bayes' rule. The rest inherit only part of the lost odds.
    left = max(float(if_linked[kept].sum() / if_linked.sum()), 1e-3)
    linked = linked * left / (linked * left + 1 - linked)
    remaining = np.minimum(if_linked[kept].astype(float) / np.sqrt(left), 0.999)
    return Odds(case.targets[kept], remaining, linked, case.words[kept], genre)
