"""What the texts alone say about a requirement and each of its candidates."""

import numpy as np

from eltor.learning.arrays import TINY, Features, Floats, Ints, ranks
from eltor.recovery.likenesses import Likenesses
from eltor.recovery.meanings import Meanings
from eltor.recovery.mentions import Mentions
from eltor.recovery.overlap import overlap_features
from eltor.recovery.requirements import NONE, RequirementIndex
from eltor.recovery.rivals import Rivals
from eltor.recovery.similarity import Similarity
from eltor.recovery.statement import Statement
from eltor.recovery.structure import Relation


class Pairs:
    def __init__(self, index: RequirementIndex, meanings: Meanings | None) -> None:
        self.index, self.meanings = index, meanings
        self.likenesses = Likenesses(index, meanings)
        self._rivals = Rivals(index, meanings)

    def describe(
        self, requirement: int, similarity: Similarity, candidates: Ints
    ) -> tuple[Features, Mentions]:
        index, elements, meanings = self.index, self.index.elements, self.meanings
        statement = index.statements[requirement]
        mentions = Mentions(statement, candidates, elements, meanings)
        features = mentions.features()
        features |= {name: values[candidates] for name, values in elements.traits.items()}
        features |= {f"cue_{name}": value for name, value in statement.cues.items()}

        own = {
            "likeness": similarity.likeness,
            "lexical": similarity.lexical,
            "name_cover": similarity.name_cover,
        }
        if similarity.semantic is not None:
            own["semantic"] = similarity.semantic
        everywhere = own | {
            "relevance": similarity.relevance,
            "phrases": similarity.phrases,
            "name": similarity.field("name"),
            "antecedent": similarity.antecedent_likeness,
            "nearby": similarity.nearby_likeness,
            "heading": similarity.heading_likeness,
        }
        for name, values in everywhere.items():
            features[name] = values[candidates]
            features[f"{name}_gap"] = values[candidates] - values.max()
        for field in ("documentation", "body", "container"):
            features[field] = similarity.field(field)[candidates]
        features["heading_container"] = similarity.heading_container[candidates]
        features["support"] = similarity.support[candidates]
        features["cites"] = np.isin(candidates, similarity.citers)
        features["scope_relevance"] = similarity.scope_relevance[candidates]
        features["relevance_rank"] = ranks(features["relevance"])
        features["best_likeness"] = similarity.likeness.max()
        features["best_cover"] = features["own_cover"].max()
        features["names_mentioned"] = (features["own_cover"] > 0.8).sum()
        if meanings:
            features |= self._semantic(requirement, candidates, meanings)
        features |= self._competition(requirement, candidates, own)
        features |= self._reference(statement, similarity.antecedent, candidates, features)
        features |= overlap_features(requirement, candidates, index)
        features |= self._graph(candidates, similarity, features)
        features |= self._document(requirement, candidates, similarity)
        return features, mentions

    def _semantic(self, requirement: int, candidates: Ints, meanings: Meanings) -> Features:
        clauses = meanings.clauses(self.index.statements[requirement])
        features = {}
        for name, vectors in (("name", meanings.elements.names), ("whole", meanings.elements.wholes)):
            alike = vectors[candidates] @ clauses.T
            features[f"clause_{name}"] = alike.max(axis=1)
            features[f"clause_{name}_gap"] = (alike - alike.max(axis=0)).max(axis=1)
            if name == "name":
                features["semantic_name"] = alike[:, 0]
                features["semantic_name_gap"] = alike[:, 0] - alike[:, 0].max()
        return features

    def _competition(self, requirement: int, candidates: Ints, own: dict[str, Floats]) -> Features:
        rivals = self._rivals
        rivals.fill(candidates)
        features = {}
        for measure, everywhere in own.items():
            values, leaders = everywhere[candidates], rivals.leaders[measure][candidates]
            beaten_by = (leaders > values[:, None] + 1e-4).sum(axis=1)
            features[f"{measure}_margin"] = values - np.where(beaten_by, leaders[:, 0], leaders[:, 1])
            features[f"{measure}_beaten_by"] = beaten_by
            features[f"{measure}_lift"] = values - rivals.mean[measure][candidates]
        # An element that resembles every requirement is a poor match for any one of them.
        distinctive = features["likeness_lift"] + 0.5 * (
            own["likeness"][candidates] - rivals.leaders["likeness"][candidates].mean(axis=1)
        )
        return features | {
            "distinctive_gap": distinctive - distinctive.max(),
            "favourite_offset": np.clip(requirement - rivals.favourite[candidates], -10, 10),
            "first_mention_offset": np.clip(requirement - rivals.first_mention[candidates], -10, 10),
            "mention_share": rivals.mentions[candidates] / self.index.size,
            "mention_count": np.minimum(rivals.mentions[candidates], 10),
        }

    def _reference(
        self, statement: Statement, antecedent: int, candidates: Ints, features: Features
    ) -> Features:
        """Whether the requirement refers to a candidate at all: by its name, a short form of it, or a pronoun."""
        referent = np.zeros(len(candidates))
        if statement.refers_back and antecedent != NONE and self.index.statements[antecedent].stems:
            earlier = Mentions(
                self.index.statements[antecedent], candidates, self.index.elements, self.meanings
            )
            referent = statement.refers_back * np.sqrt(earlier.subject())
        named_somewhere = self._rivals.leaders["name_cover"][candidates, 0]
        short = np.maximum(features["head_alone"], 0.6 * features["short_form"]) * named_somewhere**2
        reference = np.maximum.reduce([features["own_phrase"] ** 2, 0.75 * short, 0.9 * referent])
        # "Recommendations" has the stem of the Recommender, but is an ordinary word.
        is_derived = (features["mention_other_form"] == 1) & (features["mention_capital"] == 0)
        return {
            "referent": referent,
            "named_somewhere": named_somewhere,
            "reference": reference,
            "derived": np.maximum(reference - referent, 0) * is_derived,
        }

    def _graph(self, candidates: Ints, similarity: Similarity, features: Features) -> Features:
        structure = self.index.elements.structure
        cover = np.zeros(structure.size, np.float32)
        cover[candidates] = np.maximum(
            (features["own_cover"] + features["soft_cover"]) / 2, features["reference"]
        )
        covers = structure.strongest(candidates, cover)
        relevance = structure.strongest(
            candidates, similarity.relevance / (similarity.relevance.max() + TINY)
        )
        graph = {f"cover_{relation.name.lower()}": covers[:, relation] for relation in Relation}
        graph["cover_ends"] = np.minimum(covers[:, Relation.OWNER], covers[:, Relation.USED])
        graph["related_relevance"] = relevance.max(axis=1)
        for relation in (Relation.OWNER, Relation.MEMBER, Relation.USED, Relation.USER):
            graph[f"relevance_{relation.name.lower()}"] = relevance[:, relation]
        peaks = np.maximum(similarity.relevance / (similarity.relevance.max() + TINY), 0) ** 4
        graph["related_peaks"] = structure.diffuse(candidates, peaks)
        # Of the two ends of an association, the one that is named first usually owns it.
        earliness = np.zeros(structure.size, np.float32)
        earliness[candidates] = (1 - features["mention_place"]) * (cover[candidates] > 0.5)
        early = structure.strongest(candidates, earliness)
        graph["owner_precedes_used"] = early[:, Relation.OWNER] - early[:, Relation.USED]
        graph["owner_earliness"] = early[:, Relation.OWNER] - earliness.max()
        graph["earliness"] = earliness[candidates] - earliness.max()
        return graph

    def _document(self, requirement: int, candidates: Ints, similarity: Similarity) -> Features:
        index = self.index
        statement = index.statements[requirement]
        near = index.around(requirement, 1)
        others = {"antecedent": similarity.antecedent, "previous": requirement - 1, "next": requirement + 1}
        features: Features = {
            f"{name}_cover": similarity.cover(other)[candidates]
            if other in near or (name == "antecedent" and other != NONE)
            else 0
            for name, other in others.items()
        }
        progress = index.progress(requirement)
        return features | {
            "progress": progress,
            "order_offset": index.elements.structure.order[candidates] - progress,
            "length": len(statement.stems),
            "typical_length": index.typical_length,
            "narrative": index.is_narrative,
            "sentences": statement.syntax.sentences,
            "elements_per_requirement": index.elements.size / index.size,
        }
