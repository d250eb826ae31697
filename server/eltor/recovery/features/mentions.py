"""Where and how a requirement mentions the names of its candidates."""

import re
from functools import cached_property
from itertools import pairwise

import numpy as np

from eltor.learning.arrays import TINY, Features, Floats, Ints
from eltor.recovery.index.embeddings import Embeddings
from eltor.recovery.index.statement import Statement
from eltor.recovery.index.targets import TargetIndex
from eltor.text.grammar import SORTS
from eltor.text.variants import AS_GOOD_AS_EXACT

_UNRELATED = 0.35
"""Two words that have nothing to do with each other are about this alike to the encoder."""
_SYNONYMOUS = 0.62
_PLURAL = re.compile(r"(?<=\w\w)(?:ies|es|s)$")


class Mentions:
    """Its arrays run over candidates, the words of their names and the words of the requirement."""

    def __init__(
        self, statement: Statement, candidates: Ints, targets: TargetIndex, embeddings: Embeddings | None
    ):
        self._statement, self._candidates, self._targets = statement, candidates, targets
        longest = max(1, int((targets.name_terms[candidates] > 0).sum(axis=1).max()))
        self._weights = np.asfortranarray(targets.name_weights[candidates, :longest])
        self._is_content = np.asfortranarray(targets.is_name_content[candidates, :longest])
        terms, slots = np.unique(targets.name_terms[candidates, :longest], return_inverse=True)
        length = len(statement.words)

        by_term = np.zeros((len(terms), length), np.float32)
        if statement.matches:
            places, matched, strengths = map(np.array, zip(*statement.matches, strict=True))
            slot = np.minimum(np.searchsorted(terms, matched), len(terms) - 1)
            used = terms[slot] == matched
            np.maximum.at(by_term, (slot[used], places[used]), strengths[used])
        soft = by_term
        if embeddings:
            alike = embeddings.likeness_to_names(statement.content_words)[:, terms].T
            spelt = by_term[:, statement.content]
            # A short form that the encoder knows to mean the same is as good as the word.
            spelt = np.where((spelt > 0) & (alike > _SYNONYMOUS), np.maximum(spelt, AS_GOOD_AS_EXACT), spelt)
            by_term[:, statement.content] = spelt
            soft = by_term.copy()
            soft[:, statement.content] = np.maximum(spelt, 0.9 * (alike - _UNRELATED) / (1 - _UNRELATED))
        # With the candidates adjacent in memory, a maximum over a few words is quicker.
        self._lexical, self._soft = (matches.T.take(slots.T, axis=1).T for matches in (by_term, soft))

        # phrase[c, w]: the share of name c that is found in order when its first word is laid on word w - longest.
        weighted = _spaced_out(self._lexical) * self._weights[:, :, None]
        self._phrase: Floats = np.zeros((len(candidates), length + longest), np.float32, "F")
        self._in_phrase = np.empty_like(self._lexical)
        covered = [self._phrase[:, longest - word : longest - word + length] for word in range(longest)]
        for word, shares in enumerate(covered):
            shares += weighted[:, word]
        for word, shares in enumerate(covered):
            self._in_phrase[:, word] = self._lexical[:, word] * shares

        # A word belongs to the longest name that it completes: "aircraft model" is no mention of Aircraft.
        claims = self._in_phrase**2 * np.sqrt(targets.name_mass[candidates])[:, None, None]
        self._own = self._lexical * np.minimum(1, claims / (claims.max(axis=(0, 1)) + TINY)) ** 2
        self._own_phrase = (self._own * self._in_phrase * self._is_content[:, :, None]).max(axis=1)
        self.words: Floats = (self._soft * self._is_content[:, :, None]).max(axis=1)
        """How well each candidate's name accounts for each word of the requirement."""
        bounds = pairwise([*statement.syntax.clause_starts, length])
        by_word = np.array([self._soft[:, :, start:end].max(axis=2).T for start, end in bounds]).T
        self.clauses: Floats = (by_word * self._weights[:, :, None]).sum(axis=1)
        """The share of each candidate's name that each clause holds."""

    @cached_property
    def measures(self) -> Features:
        weights, is_content, targets = self._weights, self._is_content, self._targets
        rows = np.arange(len(self._candidates))
        found, soft = self._lexical.max(axis=2), self._soft.max(axis=2)
        first = is_content.argmax(axis=1)
        last = is_content.shape[1] - 1 - is_content[:, ::-1].argmax(axis=1)
        phrase = self._phrase.max(axis=1)
        mass = targets.name_mass[self._candidates]

        own = self._own
        # "The client" stands for the Web Client, if no other name holds that word and no other name claims it.
        free = self._lexical * (1 - self._own_phrase.max(axis=0) ** 2 * (self._own_phrase < 0.8)[:, None, :])
        terms = targets.name_terms[self._candidates, : weights.shape[1]]
        short = free.max(axis=2) * is_content / targets.names_per_term[terms]
        starts, by_clause = self._statement.syntax.clause_starts, self.clauses
        # The same contest between names, for words in any order within a clause.
        in_clause = np.repeat(by_clause, np.diff([*starts, self._soft.shape[2]]), axis=1)
        claims = (self.words > 0.6) * in_clause**3 * np.sqrt(mass)[:, None]
        loose = self._soft * (claims / (claims.max(axis=0) + TINY))[:, None, :] ** 2
        exact = found == 1
        return {
            "exact_cover": (exact * weights).sum(axis=1),
            "soft_cover": (soft * weights).sum(axis=1),
            "own_cover": (own.max(axis=2) * weights).sum(axis=1),
            "loose_cover": (loose.max(axis=2) * weights).sum(axis=1),
            "clause_cover": by_clause.max(axis=1),
            "clause_lead": (by_clause - by_clause.max(axis=0)).max(axis=1),
            "phrase_cover": phrase,
            "own_phrase": self._own_phrase.max(axis=1),
            "short_form": short.max(axis=1),
            "head_alone": short[rows, last],
            "subject": self.subject(),
            "phrase_count": np.log1p((self._phrase >= phrase[:, None] - 0.05).sum(axis=1) * (phrase > 0.5)),
            "found_mass": (found * weights).sum(axis=1) * mass,
            "missing_mass": ((soft - 1) * weights).sum(axis=1) * mass,
            "weakest_word": np.where(is_content, soft, 1).min(axis=1) * is_content.any(axis=1),
            "strongest_word": (soft * is_content).max(axis=1),
            "first_word": soft[rows, first],
            "first_word_lexical": found[rows, first],
            "last_word": soft[rows, last],
            "rarest_word": soft[rows, weights.argmax(axis=1)],
        }

    def subject(self) -> Floats:
        """How surely each candidate is the first thing that the requirement names."""
        named = self._own_phrase**2
        before = np.maximum.accumulate(np.r_[0, named.max(axis=0)[:-1]])
        first: Floats = (named * (1 - before) * 0.9**self._statement.syntax.lead).max(axis=1)
        return first

    @cached_property
    def surroundings(self) -> Features:
        """The grammar around each candidate's best mention; 0 where it has none."""
        statement, syntax, own = self._statement, self._statement.syntax, self._own
        length = len(statement.words)
        rows = np.arange(len(self._candidates))
        credit = ((own + 0.1 * self._soft) * self._is_content[:, :, None]).max(axis=1)
        is_mentioned = self.words.max(axis=1) > 0.4
        start = (credit >= 0.98 * credit.max(axis=1, keepdims=True)).argmax(axis=1)
        continues = np.zeros((len(rows), length + 1), bool)
        continues[:, :-1] = self._lexical.max(axis=1) > 0.4
        end = (~continues & (np.arange(length + 1) > start[:, None])).argmax(axis=1) - 1
        names = [self._targets.artifacts[target].name for target in self._candidates.tolist()]
        singular = {place: _PLURAL.sub("", statement.words[place].lower()) for place in set(end.tolist())}
        same_form = np.array([singular[w] in n.lower() for w, n in zip(end.tolist(), names, strict=True)])
        at = {
            "place": start / length,
            "lead": np.log1p(syntax.lead[start]),
            **{f"after_{name}": syntax.before[start] == sort for sort, name in enumerate(SORTS)},
            **{f"before_{name}": syntax.after[end] == sort for sort, name in enumerate(SORTS)},
            "subordinate": syntax.subordinate[start],
            "bracketed": syntax.bracketed[start],
            "quoted": syntax.quoted[start],
            "glued": syntax.glued_before[start] + syntax.glued_after[end],
            "capital": (syntax.capital * (credit > 0.5 * credit[rows, start][:, None])).max(axis=1),
            "defined": syntax.defined[end],
            "same_spelling": np.array([name in statement.text for name in names]),
            "same_form": same_form,
            "other_form": ~same_form & (self._lexical[rows, :, end].max(axis=1) == 1),
        }
        return {name: is_mentioned * values for name, values in at.items()} | {"is_mentioned": is_mentioned}


def _spaced_out(matches: Floats) -> Floats:
    """Where one word of the text is two of a name, as "pubsub" in `PubSub`, each also stands one place aside."""
    joined = (matches[:, :-1] == AS_GOOD_AS_EXACT) & (matches[:, 1:] == AS_GOOD_AS_EXACT)
    if not joined.any():
        return matches
    spaced = matches.copy("K")
    spaced[:, :-1, :-1][joined[:, :, 1:]] = AS_GOOD_AS_EXACT
    spaced[:, 1:, 1:][joined[:, :, :-1]] = AS_GOOD_AS_EXACT
    return spaced
