"""Everything learnt, from a candidate's features to a fragment's fitness."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from eltor.core.shipped import SHIPPED
from eltor.learning.arrays import Floats, best, logit, sigmoid
from eltor.learning.learners import Linear, Trees
from eltor.learning.storage import from_json, to_json
from eltor.learning.table import Table
from eltor.recovery.context import Scores, contest_features
from eltor.recovery.fragments import Fragments
from eltor.recovery.roles import Genre, genres
from eltor.recovery.search import Fitness


@dataclass(frozen=True)
class Choice:
    """How a fragment is chosen, once the candidates have their odds."""

    fitness: Linear
    threshold: float
    """The cut of the method `threshold`."""
    stake: float = 0.0
    """How much each element counts by itself. The F-measure alone pads a fragment with doubtful elements."""
    break_even: float = 0.0
    """The confidence at which an element neither raises nor lowers the F-measure of all links: half of it."""

    def fitness_of(self, fragments: Fragments) -> Fitness:
        return fragments.fitness(self.fitness, self.stake, self.break_even)


@dataclass(frozen=True)
class Adaptation:
    """What a workspace's own decisions add to the general ranker."""

    habits: Linear
    corrections: Sequence[Trees]
    """One per fold of the cross-validation; their mean is added."""
    calibration: Linear
    gate: Linear
    choice: Choice

    def logits(self, table: Table) -> Floats:
        return self.habits(table) + sum(trees(table) / len(self.corrections) for trees in self.corrections)

    def if_linked(self, table: Table) -> Floats:
        return sigmoid(self.calibration(Table.of({"logit": self.logits(table)}, len(table))))


@dataclass(frozen=True)
class Specialist:
    """What is particular to one genre."""

    trees: Trees | None
    """None where the genre had too few examples."""
    blend: Linear
    """Weighs the trees against plain measures, which hold up better on what is unlike the corpus."""
    precedents: Linear
    """What the decisions on other requirements add, without any training on the workspace."""
    gate: Linear
    """Whether the requirement has any link."""
    choice: Choice

    def logits(self, table: Table) -> Floats:
        return self.blend(table | {"specialist": self.trees(table)} if self.trees else table)


@dataclass(frozen=True)
class Ranker:
    first: Trees
    """Scores a candidate from the texts."""
    second: Trees
    """Scores it again, knowing the first scores of its neighbours in the model and the document."""
    specialists: Mapping[str, Specialist]
    """By genre. That of the unfamiliar stands in for one that is missing."""
    contest: Linear
    """A running text is linked to a class where it introduces it, so its sentences compete for each."""

    def logits(self, table: Table) -> Floats:
        return self._by_genre(table, Specialist.logits)

    def precedents(self, table: Table) -> Floats:
        return self._by_genre(table, lambda specialist, rows: specialist.precedents(rows))

    def contested(self, logits: Scores, others: Sequence[Scores]) -> Floats:
        if not others:
            return logits.values
        return self.contest(Table.of(contest_features(logits, others), len(logits.targets)))

    def verdict(self, table: Table, logits: Floats) -> Table:
        """Adds two columns of logits: whether the requirement has any link, and if so, whether each row is one."""
        probabilities = sigmoid(logits)
        overview = summary(table, probabilities)
        linked = float(sigmoid(self.specialist(genres(overview)[0]).gate(overview))[0])
        # Given any link, the candidates' probabilities add up to one or more.
        if_linked = probabilities / max(min(linked, probabilities.sum()), probabilities.max() * 1.001, 0.01)
        return table | {"general": logit(if_linked), "general_linked": logit(np.array(linked))}

    def specialist(self, genre: str) -> Specialist:
        return self.specialists.get(genre) or self.specialists[Genre.UNFAMILIAR]

    def _by_genre(self, table: Table, score: Callable[[Specialist, Table], Floats]) -> Floats:
        of_rows, scores = genres(table), np.zeros(len(table))
        for genre in set(of_rows.tolist()):
            scores[of_rows == genre] = score(self.specialist(genre), table.rows(of_rows == genre))
        return scores

    def to_json(self) -> str:
        return to_json(self)

    @classmethod
    def from_json(cls, text: str) -> "Ranker":
        ranker: Ranker = from_json(text, (cls, Specialist, Choice))
        return ranker


def shipped_name(with_encoder: bool) -> str:
    return "general-minilm.json" if with_encoder else "general-lexical.json"


@cache
def shipped_ranker(with_encoder: bool) -> Ranker:
    return Ranker.from_json((SHIPPED / shipped_name(with_encoder)).read_text(encoding="utf-8"))


def summary(table: Table, probabilities: Floats) -> Table:
    """One row for a gate: the likeliest candidate's features, and the odds of all."""
    return table.rows(best(probabilities, 1)) | {
        "best_odds": logit(probabilities).max(),
        "all_odds": np.log(probabilities.sum() + 0.01),
    }
