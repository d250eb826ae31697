"""Competition between requirements: how well the other requirements fit an element."""

import numpy as np

from eltor.learning.arrays import Floats, Ints
from eltor.recovery.likenesses import blend
from eltor.recovery.meanings import Meanings
from eltor.recovery.requirements import RequirementIndex

_CELLS_PER_BLOCK = 2_000_000
_LEADERS = 5
_MENTIONED = 0.9


class Rivals:
    """Filled for an element when it first becomes a candidate, so no requirements-by-elements matrix is kept."""

    def __init__(self, index: RequirementIndex, meanings: Meanings | None) -> None:
        self._index, self._meanings = index, meanings
        self._queries, self._strengths = index.queries.T.tocsr(), index.strengths.T.tocsr()
        size = index.elements.size
        self._filled = np.zeros(size, bool)
        measures = ["likeness", "lexical", "name_cover", *(["semantic"] if meanings else [])]
        self.leaders = {measure: np.zeros((size, _LEADERS), np.float32) for measure in measures}
        """Per measure and target, the best values that any requirements reach, descending."""
        self.mean = {measure: np.zeros(size, np.float32) for measure in measures}
        self.favourite = np.zeros(size, int)
        """The requirement that is most like each target."""
        self.mentions = np.zeros(size, int)
        self.first_mention = np.zeros(size, int)

    def fill(self, targets: Ints) -> None:
        missing = targets[~self._filled[targets]]
        block = max(1, _CELLS_PER_BLOCK // self._index.size)
        for start in range(0, len(missing), block):
            self._fill(missing[start : start + block])

    def _fill(self, targets: Ints) -> None:
        elements, meanings = self._index.elements, self._meanings
        values: dict[str, Floats] = {
            "lexical": (elements.fields["whole"][targets] @ self._queries).toarray(),
            "name_cover": (elements.name_shares[targets] @ self._strengths).toarray(),
        }
        if meanings:
            values["semantic"] = meanings.elements.wholes[targets] @ meanings.wordings.T
        values["likeness"] = blend(values["lexical"], values.get("semantic"))
        self.favourite[targets] = values["likeness"].argmax(axis=1)
        mentioned = values["name_cover"] >= _MENTIONED
        self.mentions[targets] = mentioned.sum(axis=1)
        self.first_mention[targets] = values["name_cover"].argmax(axis=1)
        for measure, rows in values.items():
            leaders = np.sort(rows, axis=1)[:, : -_LEADERS - 1 : -1]
            self.leaders[measure][targets, : leaders.shape[1]] = leaders
            self.mean[measure][targets] = rows.mean(axis=1)
        self._filled[targets] = True
