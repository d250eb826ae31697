"""The embeddings of a workspace's elements and requirements."""

from collections.abc import Iterable

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats
from eltor.recovery.elements import ElementIndex
from eltor.recovery.requirements import RequirementIndex
from eltor.recovery.statement import Statement
from eltor.text.encoder import Encoder

_MAX_CLAUSES = 12


class ElementMeanings:
    def __init__(self, elements: ElementIndex, encoder: Encoder, progress: Progress = silent) -> None:
        self.elements, self.encoder = elements, encoder
        words = [word.lower() for word in elements.spellings[: elements.name_term_count]]
        self.words = encoder.embed(words, progress, "Embedding the words of the models")
        # To the encoder all numbers are alike, but 6 is no synonym of 7.
        self.words[[not word.isalpha() for word in words]] = 0
        # Only a few rows are read at a time, and half precision holds the encoder's steps exactly.
        self.names = encoder.embed(elements.name_texts(), progress, "Embedding element names").astype(
            np.float16
        )
        self.wholes = encoder.embed(elements.whole_texts(), progress, "Embedding elements")


class Meanings:
    def __init__(
        self,
        requirements: RequirementIndex,
        elements: ElementMeanings,
        earlier: "Meanings | None" = None,
        progress: Progress = silent,
    ) -> None:
        self.elements = elements
        wordings = [statement.text for statement in requirements.statements]
        kept = earlier._vectors if earlier and earlier.elements.encoder is elements.encoder else {}
        self._vectors: dict[str, Floats] = {
            text: kept[text] for text in (*wordings, *requirements.heading_texts) if text in kept
        }
        self.wordings = self._of(wordings, progress, "Embedding requirements")
        self.headings = self._of(requirements.heading_texts, progress, "Embedding headings")

    def clauses(self, statement: Statement) -> Floats:
        return self._of(_clauses(statement))

    def words(self, statement: Statement) -> Floats:
        """One vector per content word."""
        return self._of(_words(statement))

    def fetch_parts(self, statements: Iterable[Statement], progress: Progress) -> None:
        """Embeds in large batches what `clauses` and `words` would embed a few texts at a time."""
        parts = {
            part: None for statement in statements for part in (*_clauses(statement), *_words(statement))
        }
        self._of(list(parts), progress, "Embedding phrases")

    def _of(self, texts: list[str], progress: Progress = silent, title: str = "") -> Floats:
        if missing := [text for text in texts if text not in self._vectors]:
            self._vectors.update(
                zip(missing, self.elements.encoder.embed(missing, progress, title), strict=True)
            )
        vectors = np.array([self._vectors[text] for text in texts], np.float32)
        return vectors.reshape(len(texts), self.elements.words.shape[1])


def _clauses(statement: Statement) -> list[str]:
    return [statement.text, *[clause for clause in statement.syntax.clauses if " " in clause][:_MAX_CLAUSES]]


def _words(statement: Statement) -> list[str]:
    return [statement.words[place].lower() for place in statement.content]
