"""The published methods by name: their options, what each learns, and how it is set to work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from eltor.core.installation.extras import require
from eltor.core.progress import Progress, silent
from eltor.core.project import Project
from eltor.core.source import EltorError
from eltor.core.suggestion import OWN_METHODS
from eltor.study.tlr import rankboost
from eltor.study.tlr.baselines.rules import LinguisticRule, default_rules_text, parse_rules
from eltor.study.tlr.encoding import Encoding
from eltor.study.tlr.fragment_search import FragmentSearch, Plan
from eltor.study.tlr.knowledge import KnownRequirement
from eltor.study.tlr.ontology import Ontology
from eltor.study.tlr.rankboost import Stumps
from eltor.study.tlr.solvers import Solver
from eltor.study.tlr.training import searched_training_set

if TYPE_CHECKING:
    from eltor.study.tlr.baselines.networks import NetworkWeights

SEARCHES = ("paper", "ltor")
NETWORKS = ("fnn", "rnn")
PUBLISHED = ("paper", "ir", "linguistic", "fnn", "rnn", "ltor")

_LIBRARIES = {"linguistic": "textblob", "fnn": "torch", "rnn": "torch"}
_LIMITS = ("generations", "seconds", "fitness")
_MAX_SIZE = 1000


@dataclass(frozen=True)
class MethodSpec:
    """A method as `--method` names it, with its options."""

    name: str
    plan: Plan = field(default_factory=Plan)
    compared: bool = True
    """Whether the paper's vector is extended by the `COMPARISONS`."""

    @property
    def learns(self) -> bool:
        """From a knowledge base."""
        return self.name in (*SEARCHES, *NETWORKS)

    @property
    def is_random(self) -> bool:
        return self.learns or self.name == "eltor"


def parse_method(written: str) -> MethodSpec:
    """Reads `paper` or `paper:seconds=2,fitness=0.9`, and makes sure that the method can run here."""
    name, colon, listed = written.partition(":")
    if name not in (*OWN_METHODS, *PUBLISHED):
        raise EltorError(
            f'there is no method "{name}"; the methods are {", ".join((*OWN_METHODS, *PUBLISHED))}'
        )
    options = dict(option.strip().partition("=")[::2] for option in listed.split(",") if colon)
    allowed = [*(*_LIMITS, "size") * (name in SEARCHES), *["encoding"] * MethodSpec(name).learns]
    for option in options.keys() - allowed:
        raise EltorError(
            f'the method "{name}" has no option "{option}"; it has {", ".join(allowed) or "none"}'
        )
    encoding = options.pop("encoding", "extended")
    if encoding not in ("extended", "literal"):
        raise EltorError(f'{written}: encoding must be "extended" or "literal"')
    numbers = {option: _positive(written, option, value) for option, value in options.items()}
    size = math.ceil(min(numbers.pop("size", Plan.size), _MAX_SIZE))
    # A fitness may be out of reach, so only a time lifts the limit on generations.
    limits = {"generations": math.inf if "seconds" in numbers else Plan.generations} | numbers
    if name in _LIBRARIES:
        require(_LIBRARIES[name], f'the method "{name}"')
    return MethodSpec(name, Plan(**limits, size=size), encoding == "extended")


def _positive(written: str, option: str, value: str) -> float:
    try:
        if 0 < float(value) < math.inf:
            return float(value)
    except ValueError:
        pass
    raise EltorError(f"{written}: {option} must be a number above 0")


@dataclass(frozen=True)
class CaseStudy:
    """A project with its ontology and rules. Where they are None, the derived and the general ones hold."""

    project: Project
    ontology: Ontology | None = None
    rules: Sequence[LinguisticRule] | None = None

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.project, self.ontology)


def learn(
    method: MethodSpec, base: Sequence[KnownRequirement], seed: int, progress: Progress = silent
) -> "Stumps | NetworkWeights":
    """RankBoost is deterministic: the seed matters only to a network."""
    if method.name in SEARCHES:
        return rankboost.fit(searched_training_set(base, method.compared, progress), progress=progress)
    from eltor.study.tlr.baselines import networks

    return networks.fit(method.name, base, method.compared, seed, progress)


def solver(method: MethodSpec, case_study: CaseStudy, learnt: "Stumps | NetworkWeights | None") -> Solver:
    if isinstance(learnt, Stumps):
        return FragmentSearch(case_study.encoding, learnt, method.plan, guided=method.name == "paper")
    if learnt:
        from eltor.study.tlr.baselines.networks import ElementClassifier

        return ElementClassifier(case_study.encoding, learnt)
    if method.name == "ir":
        from eltor.study.tlr.baselines.lsi import LatentSemantics

        return LatentSemantics(case_study.project)
    from eltor.study.tlr.baselines.linguistic import Linguistic

    return Linguistic(case_study.project, case_study.rules or parse_rules(default_rules_text()))
