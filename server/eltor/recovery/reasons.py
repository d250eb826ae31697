"""Why an element is suggested, in words."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from eltor.core.grouping import grouped
from eltor.learning.arrays import Ints
from eltor.recovery.features.comparison import Comparison
from eltor.recovery.index.structure import Relation
from eltor.text.terms import WORD

_TOKEN = re.compile(r"\w+(?:[-./]\w+)*")
_TELLING = re.compile(r"[^\W\d_]{2}")
"""A bare number or letter is no reason."""
_MAX_REASONS = 3
_MAX_WORDS = 4
_FIELDS = {
    "text": "its text has",
    "body": "its content has",
    "used": "what it refers to has",
    "contents": "what it contains has",
}
_RELATIONS = {
    Relation.OWNER: "belongs to",
    Relation.MEMBER: "contains",
    Relation.USED: "refers to",
    Relation.USER: "is used by",
    Relation.SUPERTYPE: "specialises",
    Relation.SUBTYPE: "generalises",
    Relation.NEXT: "is connected to",
    Relation.PREVIOUS: "is connected to",
}


class Reasons:
    """For the candidates of one requirement, which go by their rows."""

    def __init__(self, pair: Comparison) -> None:
        self._pair, self._statement = pair, pair.statement
        self._token_of_word = [
            token.span() for token in _TOKEN.finditer(pair.statement.text) for _ in WORD.findall(token[0])
        ]
        self._place_of_term = {
            term: place
            for place, term, strength in reversed(pair.statement.matches)
            if strength > 0.75 and not pair.statement.is_function_word[place]
        }
        self._terms_at = grouped((place, term) for place, term, _ in pair.statement.matches)
        self._bearing = pair.precedents.weights.mean(axis=1)[pair.precedents.voter_of]
        self._own_reasons: dict[int, list[str]] = {}

    def of(self, row: int, fragment: Ints) -> tuple[str, ...]:
        if row not in self._own_reasons:
            self._own_reasons[row] = list(islice(self._own(row), _MAX_REASONS + 1))
        reasons = (reason or self._tie(row, fragment) for reason in self._own_reasons[row])
        found = tuple(islice(filter(None, reasons), _MAX_REASONS))
        return found or ("it is among the closest elements, though they share no words",)

    def _tie(self, row: int, fragment: Ints) -> str:
        pair = self._pair
        source, related, relation = pair.ties
        edges = np.flatnonzero((source == row) & (relation < Relation.OPPOSITE))
        if not len(edges := edges[(related[edges, None] == fragment).any(axis=1)]):
            return ""
        other = pair.targets.artifacts[pair.candidates[related[edges[0]]]]
        return f"it {_RELATIONS[relation[edges[0]]]} {other.label}"

    def _own(self, row: int) -> Iterator[str]:
        """The strongest first. An empty one keeps the place of a tie to another member of the fragment."""
        pair, requirements = self._pair, self._pair.index.requirements
        target, precedents = int(pair.candidates[row]), pair.precedents
        if target in pair.retrieval.citers:
            yield f"its comment cites {requirements[pair.requirement].id}"
        told = np.flatnonzero(pair.mentions.words[row] > 0.5).tolist()
        if words := self._quoted(told):
            yield f"its name matches {words}"
        if pair.referent[row] > 0.6:
            yield f"the requirement refers back to it in {requirements[pair.retrieval.antecedent].id}"
        if holder := self._precedent(precedents.voted == target, 0.01):
            yield f"it is linked to the related requirement {holder}"
        for field, lead in _FIELDS.items():
            if words := self._quoted(places := self._shared(field, target, told)):
                yield f"{lead} {words}"
                told += places
        yield ""
        container = pair.targets.groups["kind_in_container"]
        if not holder and (
            neighbour := self._precedent(container[precedents.voted] == container[target], 0.25)
        ):
            yield f"it lies beside an element that is linked to {neighbour}"
        if words := self._quoted(self._shared("place", target, told)):
            yield f"it lies in a part named for {words}"
        if "meaning" in pair.across and pair.across["meaning"][row, pair.here] > 0.45:
            yield "it is close in meaning"
        kind = pair.targets.groups["kind"]
        if len(precedents.rows) > 2 and precedents.lift("kind", kind[[target]])[0] > 0.7:
            yield f"this workspace often links the kind {pair.targets.artifacts[target].kind}"

    def _precedent(self, is_meant: np.ndarray, least: float) -> str:
        """The id of the requirement whose link, among those meant, bears most on this one."""
        precedents = self._pair.precedents
        bearing = self._bearing * is_meant
        if bearing.max(initial=0) < least:
            return ""
        return self._pair.index.requirements[int(precedents.voters[precedents.voter_of[bearing.argmax()]])].id

    def _shared(self, field: str, target: int, told: Iterable[int]) -> list[int]:
        """The places of the most telling words that an element's field shares with the requirement."""
        matrix, places = self._pair.targets.fields[field], self._place_of_term
        cells = slice(*matrix.indptr[target : target + 2])
        terms = matrix.indices[cells].tolist()
        if places.keys().isdisjoint(terms):
            return []
        worth = (matrix.data[cells] * self._pair.index.term_weights[terms]).tolist()
        said = {term for place in told for term in self._terms_at.get(place, ())}
        shared = [
            (-w, places[term])
            for term, w in zip(terms, worth, strict=True)
            if term in places and term not in said
        ]
        return [place for _, place in sorted(shared)[:_MAX_WORDS]]

    def _quoted(self, places: list[int]) -> str:
        """As the requirement writes them: identifiers and numbers whole, and adjacent words as one phrase."""
        if not places:
            return ""
        text = self._statement.text
        spans: list[list[int]] = []
        for start, end in sorted({self._token_of_word[place] for place in places}):
            if spans and text[spans[-1][1] : start] == " ":
                spans[-1][1] = end
            else:
                spans.append([start, end])
        written = (text[start:end] for start, end in spans)
        phrases = {phrase.casefold(): phrase for phrase in written if _TELLING.search(phrase)}
        distinct = (phrases[key] for key in phrases if not any(key in other != key for other in phrases))
        return ", ".join(f"“{phrase}”" for phrase in islice(distinct, _MAX_WORDS))
