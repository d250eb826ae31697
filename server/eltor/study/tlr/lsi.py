"""The baseline `ir`: latent semantic indexing, with the paper's threshold."""

import numpy as np
from scipy.sparse.linalg import svds

from eltor.core.progress import Progress, silent
from eltor.core.project import Project
from eltor.core.suggestion import Member, Suggestion
from eltor.learning.arrays import Floats, counts, inverse_frequency, unit_rows
from eltor.study.solvers import answer
from eltor.study.tlr.encoding import element_texts
from eltor.text.terms import analyser

THRESHOLD = 0.7
_MAX_DIMENSIONS = 300


class LatentSemantics:
    def __init__(self, project: Project) -> None:
        self._project, self._words = project, analyser(project.language)
        self._vocabulary: dict[str, int] = {}
        documents = [
            [self._vocabulary.setdefault(term, len(self._vocabulary)) for term in self._words.terms(text)]
            for text in element_texts(project.graph)
        ]
        frequencies = counts(documents, len(self._vocabulary))
        rarity = inverse_frequency(frequencies)
        matrix = unit_rows(frequencies.multiply(rarity).tocsr())
        # The paper names no number of dimensions. Too many leave no cosine above the threshold.
        dimensions = min(round(2 * len(documents) ** 0.5), _MAX_DIMENSIONS)
        if min(matrix.shape) > _MAX_DIMENSIONS:
            _, strengths, axes = svds(matrix, dimensions, random_state=0)
        else:
            _, strengths, axes = np.linalg.svd(matrix.toarray(), full_matrices=False)
            strengths[dimensions:] = 0
        axes = axes[strengths > 1e-4].T
        self._terms, self._documents = rarity[:, None] * axes, _unit(matrix @ axes)

    def suggest(self, requirement: int, seed: int = 0, progress: Progress = silent) -> Suggestion:
        terms = dict.fromkeys(self._words.terms(self._project.requirements[requirement].wording))
        query = self._terms[[self._vocabulary[term] for term in terms if term in self._vocabulary]].sum(
            axis=0
        )
        cosines = self._documents @ _unit(query)
        similar = (
            (target, float(cosines[target])) for target in np.flatnonzero(cosines >= THRESHOLD).tolist()
        )
        linkable = self._project.graph.linkable
        return answer(
            Member(linkable[at], round(cosine, 3), (f"a cosine of {cosine:.2f}",)) for at, cosine in similar
        )


def _unit(vectors: Floats) -> Floats:
    """A vector that the kept dimensions hardly hold stays short, or its rounding errors would give it a direction."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-3)
    return scaled
