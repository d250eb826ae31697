"""Measuring methods on a workspace. No method sees a decision on a requirement that it is scored on."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from eltor.core.progress import Progress, silent
from eltor.core.project import ElementsByRequirement
from eltor.core.source import EltorError
from eltor.core.suggestion import OWN_METHODS
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.team import learn as learn_team
from eltor.study.tlr.evaluation.splits import section_folds, without
from eltor.study.tlr.evaluation.trials import DefaultSolver, MethodResult, more_requirements, more_runs, trial
from eltor.study.tlr.methods import NETWORKS, MethodSpec, learn, solver
from eltor.study.tlr.solvers import Solver
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.suggesting.published import Published
from eltor.workspace.suggesting.suggester import Suggester


def own_folds(snapshot: Snapshot, count: int) -> list[ElementsByRequirement]:
    """The workspace's reviewed links, and its marks of needing none."""
    evidence = snapshot.project.evidence
    links = {**dict.fromkeys(evidence.needs_no_link, frozenset[int]()), **evidence.accepted}
    folds = section_folds(snapshot.requirements, links, count)
    if sum(any(fold.values()) for fold in folds) < 2:
        raise EltorError(
            "cross-validation needs reviewed links on two or more requirements that are not parts of one; "
            "accept some links, or name a file of right links with --gold"
        )
    return folds


class Evaluation:
    """Each fold is scored in turn, and the rest of the workspace's decisions are there to learn from."""

    def __init__(
        self,
        snapshot: Snapshot,
        folds: Sequence[ElementsByRequirement],
        notify: Callable[[str], None],
        progress: Progress = silent,
    ) -> None:
        if not snapshot.graph.linkable:
            raise EltorError("no linkable model elements were found; `eltor init` shows what was looked at")
        self._snapshot, self._folds, self._notify, self._progress = snapshot, folds, notify, progress
        self._recoverers: dict[int, Recoverer] = {}
        self.names = [snapshot.name_of(requirement) for fold in folds for requirement in fold]
        """Of the requirements, in the order of every outcome."""

    def check(self, method: MethodSpec) -> None:
        """Raises `EltorError` at once where `run` would, perhaps after other methods have run for long."""
        if method.name not in OWN_METHODS and not method.learns:
            solver(method, self._published.subject, None)
        for fold in self._folds if method.learns else ():
            self._published.knowledge(method, fold)

    def run(self, method: MethodSpec, seeds: Sequence[int]) -> MethodResult:
        seeds, outcomes = seeds if method.is_random else seeds[:1], []
        for number, gold in enumerate(self._folds):
            title = f"{method.name}, fold {number + 1}" if len(self._folds) > 1 else method.name
            runs = [
                trial(ready, self._snapshot.graph, gold, its_seeds, title, self._progress)
                for ready, its_seeds in self._solvers(method, number, seeds)
            ]
            outcomes.append(more_runs(runs))
        return more_requirements(outcomes)

    def _solvers(
        self, method: MethodSpec, fold: int, seeds: Sequence[int]
    ) -> Iterator[tuple[Solver, Sequence[int]]]:
        """Each with the seeds that it runs with. A network's seed takes effect in its training."""
        if method.name in OWN_METHODS:
            yield DefaultSolver(method.name, self._recoverer(fold)), seeds
            return
        base = self._published.knowledge(method, self._folds[fold]) if method.learns else None
        for batch in [[seed] for seed in seeds] if method.name in NETWORKS else [seeds]:
            learnt = learn(method, base, batch[0], self._progress) if base else None
            yield solver(method, self._published.subject, learnt), batch

    def _recoverer(self, fold: int) -> Recoverer:
        if fold not in self._recoverers:
            evidence = without(self._snapshot.project.evidence, self._folds[fold])
            general = Recoverer(self._own.index, self._own.embeddings, evidence)
            self._recoverers[fold] = general.with_team(learn_team(general, progress=self._progress))
        return self._recoverers[fold]

    @cached_property
    def _own(self) -> Recoverer:
        return Suggester(self._notify).untaught(self._snapshot)

    @cached_property
    def _published(self) -> Published:
        return Published(self._snapshot)
