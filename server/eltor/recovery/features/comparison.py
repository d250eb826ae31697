"""One requirement beside its candidates: what several families of features share."""

from functools import cached_property, reduce

import numpy as np

from eltor.learning.arrays import Floats, entries, products
from eltor.recovery.features.mentions import Mentions
from eltor.recovery.features.precedents import Precedents
from eltor.recovery.features.retrieval import Retrieval
from eltor.recovery.index.embeddings import Embeddings
from eltor.recovery.index.requirements import NONE, StatementIndex
from eltor.recovery.index.structure import Relation

WINDOW = 60
"""How many requirements on either side compete for the candidates."""

_BLEND = {"own": 0.45, "subtree": 0.15, "cover": 0.15, "meaning": 0.35}
_TEMPERATURE = 0.05


class Comparison:
    """Its arrays have a row per candidate."""

    def __init__(
        self, requirement: int, index: StatementIndex, embeddings: Embeddings | None, precedents: Precedents
    ) -> None:
        self.requirement, self.index, self.embeddings, self.precedents = (
            requirement,
            index,
            embeddings,
            precedents,
        )
        self.targets, self.statement = index.targets, index.statement(requirement)
        self.retrieval = Retrieval(requirement, index, embeddings)
        self.candidates = candidates = self.retrieval.candidates(precedents.favour())
        self.count = len(candidates)
        self.labels = {group: labels[candidates] for group, labels in self.targets.groups.items()}
        """In each group of targets."""
        self.mentions = Mentions(self.statement, candidates, self.targets, embeddings)
        self.ties = self.targets.structure.ties(candidates, candidates)
        self.vectors = embeddings.of_targets(candidates) if embeddings else None

        self.window = window = index.window(requirement, WINDOW)
        self.here = requirement - window.start
        self.cells = {field: entries(matrix, candidates) for field, matrix in self.targets.fields.items()}
        """Of each field."""
        rows, shape = np.arange(window.start, window.stop), (self.count, len(window))
        queries = entries(index.queries, rows)
        sides = {
            "own": (self.cells["own"], queries),
            "subtree": (self.cells["subtree"], queries),
            "cover": (entries(self.targets.name_shares, candidates), entries(index.strengths, rows)),
        }
        self.across = {name: products(*both, shape, self.targets.width) for name, both in sides.items()}
        """Measures of likeness, with a column for each requirement of the window."""
        if embeddings and self.vectors is not None:
            self.across["meaning"] = self.vectors @ embeddings.of_texts(index.texts(window)).T
        blend = reduce(np.add, (_BLEND[name] * values for name, values in self.across.items()))
        self.across["blend"] = blend
        self.likeness: Floats = blend[:, self.here]
        shares = np.exp((blend - blend.max(axis=0)) / _TEMPERATURE)
        self.shares: Floats = shares / shares.sum(axis=0)
        """A first guess at the links of each requirement of the window."""

    @cached_property
    def closeness(self) -> Floats:
        """Of each requirement of the window to this one."""
        return 0.75 ** np.abs(np.arange(len(self.window)) - self.here)

    @cached_property
    def referent(self) -> Floats:
        """How surely the requirement's "it" stands for each candidate."""
        antecedent = self.retrieval.antecedent
        if not self.statement.refers_back or antecedent == NONE or not self.index.has_words[antecedent]:
            return np.zeros(self.count)
        earlier = Mentions(self.index.statement(antecedent), self.candidates, self.targets, self.embeddings)
        return self.statement.refers_back * np.sqrt(earlier.subject())

    @cached_property
    def reference(self) -> Floats:
        """Whether the requirement refers to each candidate: by its name, a short form of it, or a pronoun."""
        found = self.mentions.measures
        short = (
            np.maximum(found["head_alone"], 0.6 * found["short_form"]) * self.across["cover"].max(axis=1) ** 2
        )
        around = self.mentions.surroundings
        # "Recommendations" has the stem of the Recommender, but is an ordinary word.
        is_derived = around["other_form"] * (around["capital"] == 0)
        named = np.maximum(found["own_phrase"] ** 2, 0.75 * short) * (1 - 0.5 * is_derived)
        reference: Floats = np.maximum(named, 0.9 * self.referent)
        return reference

    def alike_in(self, group: str) -> np.ndarray:
        """For each pair of candidates, whether they are in one group."""
        labels = self.labels[group]
        return np.asarray(labels[:, None] == labels)

    def strongest(self, values: Floats) -> Floats:
        """For each candidate and relation, the largest of `values` among the candidates so related."""
        source, related, relation = self.ties
        found = np.zeros(self.count * len(Relation))
        np.maximum.at(found, source * len(Relation) + relation, values[related].astype(float))
        return found.reshape(self.count, -1)
