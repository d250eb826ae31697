"""The paper's text processing: nltk's tokens and stems, and scikit-learn's TF-IDF."""

from collections.abc import Sequence
from functools import cache

from nltk.stem.snowball import SnowballStemmer
from nltk.tokenize import RegexpTokenizer
from sklearn.feature_extraction.text import TfidfVectorizer

from eltor.core.model import ModelGraph
from eltor.text.terms import WORD, Analyser

_TOKENISER = RegexpTokenizer(WORD.pattern)
_LONGEST_ACRONYM = 5
"""With a plural s."""


class NltkAnalyser(Analyser):
    """The stop words are eltor's own, since nltk's need a download."""

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self._snowball = SnowballStemmer(language) if language in SnowballStemmer.languages else None
        self._snowball_stems: dict[str, str] = {}

    def stem(self, word: str) -> str:
        """Acronyms, and the languages that nltk lacks, are left to the default method's stemmer."""
        if not self._snowball or (word[:2].isupper() and len(word) <= _LONGEST_ACRONYM):
            return super().stem(word)
        if word not in self._snowball_stems:
            self._snowball_stems[word] = self._snowball.stem(word)
        return self._snowball_stems[word]

    def terms(self, text: str) -> list[str]:
        return [self.stem(word) for word in _TOKENISER.tokenize(text) if not self.is_function_word(word)]


@cache
def nltk_analyser(language: str) -> NltkAnalyser:
    return NltkAnalyser(language)


def element_texts(graph: ModelGraph) -> list[str]:
    return [f"{graph.elements[at].name} {graph.elements[at].text}" for at in graph.linkable]


def fit_tf_idf(documents: Sequence[Sequence[str]]) -> TfidfVectorizer:
    """For lists of terms. The empty term keeps the vocabulary from being empty, which scikit-learn refuses."""
    return TfidfVectorizer(analyzer=list, vocabulary=sorted({""}.union(*documents))).fit(documents)
