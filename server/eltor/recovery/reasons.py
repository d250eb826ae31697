"""Why an element is suggested, in words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from eltor.learning.arrays import entries
from eltor.recovery.precedents import Precedents
from eltor.recovery.requirements import NONE, RequirementIndex
from eltor.recovery.scoring import Case
from eltor.recovery.structure import Relation
from eltor.text.terms import WORD

_TOKEN = re.compile(r"\w+(?:[-./]\w+)*")
_MAX_REASONS = 3
_MAX_WORDS = 4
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
    def __init__(
        self, requirement: int, case: Case, index: RequirementIndex, precedents: Precedents | None
    ) -> None:
        self._requirement, self._case, self._index, self._precedents = requirement, case, index, precedents
        self._statement = index.statements[requirement]
        self._token_of_word = [
            token.span() for token in _TOKEN.finditer(self._statement.text) for _ in WORD.findall(token[0])
        ]

    def of(self, target: int, fragment: Sequence[int]) -> tuple[str, ...]:
        found = tuple(islice(self._all(target, fragment), _MAX_REASONS))
        return found or ("it is among the closest elements, though they share no words",)

    def _all(self, target: int, fragment: Sequence[int]) -> Iterator[str]:
        index, table = self._index, self._case.table
        row = int(np.searchsorted(self._case.targets, target))
        requirements = index.requirements
        if table["cites"][row]:
            yield f"its comment cites {requirements[self._requirement].id}"
        named = np.flatnonzero(self._case.words[row] > 0.5).tolist()
        if named:
            yield f"its name matches {self._quoted(named)}"
        if table["referent"][row] > 0.6:
            yield f"the requirement refers back to it in {requirements[index.antecedent(self._requirement)].id}"
        if self._precedents and (voter := self._precedents.strongest_voter(target)) != NONE:
            yield f"it is linked to the related requirement {requirements[voter].id}"
        for field, holder in (("documentation", "its comment has"), ("body", "its content has")):
            if places := self._shared(field, target, named):
                yield f"{holder} {self._quoted(places)}"
                named += places
        _, related, relations = index.elements.structure.related(np.array([target]))
        ties = zip(related.tolist(), relations.tolist(), strict=True)
        for other, relation in islice(((t, r) for t, r in ties if t in fragment and r in _RELATIONS), 1):
            yield f"it {_RELATIONS[relation]} {index.elements.targets[other].label}"
        if places := self._shared("container", target, named):
            yield f"it lies in a part of the model named for {self._quoted(places)}"
        if "semantic" in table.names and table["semantic"][row] > 0.45:
            yield "it is close in meaning"
        if table["heading_container"][row] > 0.3:
            yield "its part of the model matches the section's heading"

    def _shared(self, field: str, target: int, told: Sequence[int]) -> list[int]:
        """The places of the most telling words that an element's field shares with the requirement."""
        _, terms, weights = entries(self._index.elements.fields[field], np.array([target]))
        worth = dict(zip(terms.tolist(), (weights * self._index.term_weights[terms]).tolist(), strict=True))
        statement = self._statement
        said = {term for place, term, _ in statement.matches if place in told}
        places = {
            term: place
            for place, term, strength in reversed(statement.matches)
            if term in worth
            and term not in said
            and strength > 0.75
            and not statement.is_function_word[place]
        }
        return [places[term] for term in sorted(places, key=lambda term: -worth[term])[:_MAX_WORDS]]

    def _quoted(self, places: Iterable[int]) -> str:
        """As the requirement writes them: identifiers and numbers whole, and adjacent words as one phrase."""
        text = self._statement.text
        spans: list[list[int]] = []
        for start, end in sorted({self._token_of_word[place] for place in places}):
            if spans and text[spans[-1][1] : start] == " ":
                spans[-1][1] = end
            else:
                spans.append([start, end])
        phrases = {text[start:end].casefold(): text[start:end] for start, end in spans}
        distinct = (phrases[key] for key in phrases if not any(key in other != key for other in phrases))
        return ", ".join(f"“{phrase}”" for phrase in islice(distinct, _MAX_WORDS))
