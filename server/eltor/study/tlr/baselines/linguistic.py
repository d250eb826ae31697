"""The baseline `linguistic`: phrases of a requirement that rules tie to the names in a model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from eltor.core.model import NO_PARENT
from eltor.core.progress import Progress, silent
from eltor.core.project import Project
from eltor.core.source import EltorError
from eltor.core.suggestion import Member, Suggestion
from eltor.study.tlr.baselines.rules import LinguisticRule
from eltor.study.tlr.baselines.tagging import tag
from eltor.study.tlr.preprocessing import nltk_analyser
from eltor.study.tlr.solvers import answer
from eltor.text.aliases import Aliases, glossary_pairs


class Linguistic:
    """Applies the rules to one English project."""

    def __init__(self, project: Project, rules: Sequence[LinguisticRule]) -> None:
        if project.language != "english":
            raise EltorError(
                f'the method "linguistic" reads only English, and the language is {project.language}'
            )
        self._project, self._rules, self._words = project, rules, nltk_analyser(project.language)
        self._synonyms = Aliases(glossary_pairs(project.glossary), self._words)
        self._holders = defaultdict(set)
        for element in project.graph.linkable:
            for term in self._name(element):
                self._holders[term].add(element)

    def suggest(self, requirement: int, seed: int = 0, progress: Progress = silent) -> Suggestion:
        """An element's confidence is its share of the least ambiguous phrase that names it."""
        words, parts = tag(self._project.requirements[requirement].wording)
        found: dict[int, Member] = {}
        for rule in self._rules:
            for chunk in rule.chunks(parts):
                phrase, *marked = (" ".join(words[place] for place in places) for places in chunk)
                name, owner = map(self._words.terms, marked)
                named = self._named(rule, name, owner)
                reason = f'{rule.relation.replace("-", " ")} "{phrase}"'
                for element in named if len(named) <= rule.most else ():
                    member = Member(element, round(1 / len(named), 3), (reason,))
                    if element not in found or member.confidence > found[element].confidence:
                        found[element] = member
        return answer(found.values())

    def _named(self, rule: LinguisticRule, name: list[str], owner: list[str]) -> set[int]:
        if not name or ("owner" in rule.marks and not owner):
            return set()
        graph = self._project.graph
        return {
            element
            for terms in self._readings(name)
            for element in set.intersection(*(self._holders.get(term, set()) for term in terms))
            if rule.kinds is None or graph.elements[element].kind in rule.kinds
            if not rule.whole or self._name(element) <= terms.union(owner)
            if not owner or any(way <= self._name(graph.parents[element]) for way in self._readings(owner))
        }

    def _readings(self, terms: list[str]) -> Iterator[set[str]]:
        yield set(terms)
        for run, synonym in self._synonyms.within(terms):
            yield {*terms[: run.start], *synonym, *terms[run.stop :]}

    def _name(self, element: int) -> set[str]:
        name = "" if element == NO_PARENT else self._project.graph.elements[element].name
        return set(self._words.terms(name))
