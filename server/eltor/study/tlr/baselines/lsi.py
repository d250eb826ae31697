"""The baseline `ir`: latent semantic indexing, with the paper's threshold."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from eltor.core.progress import Progress, silent
from eltor.core.project import Project
from eltor.core.suggestion import Member, Suggestion
from eltor.learning.arrays import Floats
from eltor.study.tlr.preprocessing import element_texts, fit_tf_idf, nltk_analyser
from eltor.study.tlr.solvers import answer

THRESHOLD = 0.7
_MAX_DIMENSIONS = 300


class LatentSemantics:
    """Each linkable element is a document, and a requirement is the query."""

    def __init__(self, project: Project) -> None:
        self._project, self._words = project, nltk_analyser(project.language)
        documents = list(map(self._words.terms, element_texts(project.graph)))
        self._tf_idf = fit_tf_idf(documents)
        matrix = self._tf_idf.transform(documents)
        # The paper names no number of dimensions. Too many leave no cosine above the threshold.
        dimensions = min(round(2 * len(documents) ** 0.5), _MAX_DIMENSIONS)
        _, strengths, axes = randomized_svd(matrix, dimensions, n_oversamples=dimensions, random_state=0)
        self._axes = axes[strengths > 1e-4].T
        self._documents = _unit(matrix @ self._axes)

    def suggest(self, requirement: int, seed: int = 0, progress: Progress = silent) -> Suggestion:
        keywords = set(self._words.terms(self._project.requirements[requirement].wording))
        cosines = self._documents @ _unit(self._tf_idf.transform([keywords]) @ self._axes)[0]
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
