"""The paper's four settings."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from time import process_time
from typing import NamedTuple

import numpy as np

from eltor.commits.known_links import KnownLinks
from eltor.core.progress import Progress, silent
from eltor.core.source import EltorError
from eltor.learning.arrays import Floats
from eltor.study.linkformer.methods import WITHIN_ONE_PROJECT, PairScorer, SameAuthor, make_method
from eltor.study.linkformer.recipe import Recipe
from eltor.study.linkformer.sampling import DataSplit, PairSample, commits_near, split
from eltor.study.metrics import best_threshold, precision_recall_f1, reciprocal_ranks

_TRANSFERS = ("cross-project", "intermediate")


class ExperimentResult(NamedTuple):
    """One method in one setting on one project."""

    project: str
    method: str
    setting: str
    author_rule: bool
    precision: float
    recall: float
    f1: float
    p_at_1: float | None
    mrr: float | None
    test_pairs: int
    ranked_issues: int
    ranked_pairs: int
    ranking_seconds: float
    """Of CPU time."""


@dataclass(frozen=True)
class Experiment:
    """The projects and the limits that all methods are run with."""

    projects: Mapping[str, KnownLinks]
    recipe: Recipe
    author_rule: bool = True
    max_test_pairs: int | None = None
    """Bounds the validation pairs too."""
    max_ranked_issues: int | None = None
    folds: int = 5
    progress: Progress = silent

    def run(self, method: str, settings: Sequence[str], tested: Sequence[str]) -> Iterator[ExperimentResult]:
        for setting in settings:
            for project in tested if setting not in _TRANSFERS else ():
                own = self._split(project, temporal=setting == "temporal")
                learner = make_method(method, self.recipe)
                learner.fit([own], self.progress)
                yield self._test(project, method, setting, learner, own, self._threshold(learner, [own]))
        if (
            transfers := [setting for setting in settings if setting in _TRANSFERS]
        ) and method not in WITHIN_ONE_PROJECT:
            yield from self._transfer(method, transfers, tested)

    def _transfer(
        self, method: str, settings: Sequence[str], tested: Sequence[str]
    ) -> Iterator[ExperimentResult]:
        names = list(self.projects)
        if len(names) < 2:
            raise EltorError(
                f"the setting {settings[0]} needs other projects to learn from; name them with --with"
            )
        for fold in (names[start :: self.folds] for start in range(self.folds)):
            if not (projects := [name for name in fold if name in tested]):
                continue
            others = [self._split(name, temporal=True) for name in names if name not in projects]
            generic = make_method(method, self.recipe)
            generic.fit(others, self.progress)
            # An unseen project has no validation data of its own, and no links.
            threshold = (
                self._threshold(generic, list(map(_unseen, others))) if "cross-project" in settings else 0
            )
            for project in projects:
                own = self._split(project, temporal=True)
                if "cross-project" in settings:
                    yield self._test(project, method, "cross-project", generic, _unseen(own), threshold)
                if "intermediate" in settings:
                    learner = deepcopy(generic)
                    learner.fit([own], self.progress)
                    yield self._test(
                        project, method, "intermediate", learner, own, self._threshold(learner, [own])
                    )

    def _split(self, project: str, temporal: bool) -> DataSplit:
        truth = self.projects[project]
        try:
            return split(truth, self.author_rule, self.recipe.seed, temporal)
        except EltorError as error:
            raise EltorError(f"{project}: {error}") from error

    def _threshold(self, learner: PairScorer, splits: Sequence[DataSplit]) -> float:
        if isinstance(learner, SameAuthor):
            return 1
        samples = [one.validation.at_most(self.max_test_pairs, self.recipe.seed) for one in splits]
        scores = [self._score(learner, one, pairs) for one, pairs in zip(splits, samples, strict=True)]
        return best_threshold(np.concatenate(scores), np.concatenate([pairs.labels for pairs in samples]))[0]

    def _test(
        self, project: str, method: str, setting: str, learner: PairScorer, own: DataSplit, threshold: float
    ) -> ExperimentResult:
        test = own.test.at_most(self.max_test_pairs, self.recipe.seed)
        given = self._score(learner, own, test) >= threshold
        lists = self._candidates(self.projects[project], own)
        asked, start = np.unique(lists.issues), process_time()
        scores = self._score(learner, own, lists) if len(lists) else np.zeros(0)
        seconds = process_time() - start
        ranks = reciprocal_ranks(lists.issues, scores, lists.labels, asked)
        p_at_1, mrr = (float(values.mean()) if len(asked) else None for values in (ranks == 1, ranks))
        pairwise = precision_recall_f1(given, test.labels)
        sizes = len(test), len(asked), len(lists)
        return ExperimentResult(
            project, method, setting, self.author_rule, *pairwise, p_at_1, mrr, *sizes, seconds
        )

    def _score(self, learner: PairScorer, own: DataSplit, pairs: PairSample) -> Floats:
        return learner.score(
            own, PairSample(pairs.issues, pairs.commits, np.zeros(len(pairs), bool)), self.progress
        )

    def _candidates(self, truth: KnownLinks, own: DataSplit) -> PairSample:
        """For each issue of the test: its test commits, and every commit near it that is not its own."""
        links = own.test[own.test.labels]
        asked = np.random.default_rng(self.recipe.seed).permutation(np.unique(links.issues))[
            : self.max_ranked_issues
        ]
        near = np.array([(issue, commit) for issue in asked for commit in commits_near(truth, issue)], int)
        issues, commits = near.reshape(-1, 2).T
        wrong, right = ~truth.holds(issues, commits), links[np.isin(links.issues, asked)]
        labels = np.arange(len(right) + wrong.sum()) < len(right)
        return PairSample(np.r_[right.issues, issues[wrong]], np.r_[right.commits, commits[wrong]], labels)


def _unseen(own: DataSplit) -> DataSplit:
    return DataSplit(
        own.known.without_keys(np.ones(len(own.known.has_issue), bool)),
        own.training,
        own.validation,
        own.test,
    )


def overstatements(results: Sequence[ExperimentResult]) -> Iterator[str]:
    """For each method run both ways, how far the random split's F1 is from the temporal one's."""
    temporal = {(r.project, r.method, r.author_rule): r.f1 for r in results if r.setting == "temporal"}
    for result in (r for r in results if r.setting == "random"):
        if (fair := temporal.get((result.project, result.method, result.author_rule))) is not None:
            rule = "with" if result.author_rule else "without"
            yield f"{result.method}, {rule} the author rule: a random split changes F1 by {result.f1 - fair:+.3f}."
