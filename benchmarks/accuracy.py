"""The figures of docs/accuracy.md: python -m benchmarks.accuracy [held-out] [railway] [--lexical]"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from benchmarks.corpus import (
    FOLDS,
    SMALL_SETS,
    default_encoder,
    folds_of,
    load,
    set_of,
    training_projects,
    workspaces,
)
from benchmarks.outcomes import SELECTIONS, Outcome, at_once, figures, in_review
from eltor.cache import Cache, cache_key, shipped_key
from eltor.core.grouping import grouped
from eltor.core.project import Evidence
from eltor.recovery.ranking.ranker import Ranker, shipped_name
from eltor.recovery.training.fitting import fit_ranker
from eltor.recovery.training.reviews import TrainingProject, simulate
from eltor.text.encoder import Encoder

MEASURES = dict.fromkeys(("systems", "railway"), "f_by_workspace") | dict.fromkeys(SMALL_SETS[1:], "f1")
"""Of the other sets, `f1_by_workspace`."""

_RANKERS = Cache("held-out-rankers", 1)
"""They take a quarter of an hour, and hold until the shipped ones are trained again."""


def held_out_rankers(projects: Sequence[TrainingProject]) -> Iterator[tuple[TrainingProject, Ranker]]:
    """Each project with a ranker that has seen no workspace of its group."""
    folds = folds_of(projects)
    reviews = cache(lambda: [review for project in projects for review in simulate(project)])

    def without(fold: int) -> bytes:
        kept = [project for project in projects if folds[project.group] != fold]
        # Each set keeps its share of the training, however much of it is left out.
        scale = {name: _weight(projects, name) / _weight(kept, name) for name in set(map(set_of, kept))}
        weighted = [
            review._replace(project=replace(project, weight=project.weight * scale[set_of(project)]))
            for review in reviews()
            if (project := review.project) in kept
        ]
        return fit_ranker(weighted).to_json().encode()

    shipped = shipped_key(shipped_name(with_encoder=projects[0].embeddings is not None))
    for fold in range(FOLDS):
        stored = _RANKERS.get_or_make(cache_key((shipped, folds, fold)), partial(without, fold))
        ranker = Ranker.from_json(stored.decode())
        yield from ((project, ranker) for project in projects if folds[project.group] == fold)


def _weight(projects: Sequence[TrainingProject], name: str) -> float:
    return sum(project.weight for project in projects if set_of(project) == name)


def held_out(encoder: Encoder | None) -> None:
    results = []
    for project, ranker in held_out_rankers(list(training_projects(encoder))):
        results.append(((set_of(project), "cold"), (project.name, at_once(project, ranker))))
        if set_of(project) not in SMALL_SETS:
            results.append(((set_of(project), "review"), (project.name, in_review(project, ranker))))
    for (name, setting), outcomes in sorted(grouped(results).items()):
        show(name, setting, dict(outcomes))


def railway(encoder: Encoder | None) -> None:
    """With the shipped ranker."""
    (folder,) = workspaces("railway")
    project, known = load(folder, encoder), load(folder, None, "known.csv").links
    unlinked = frozenset(row for row, links in known.items() if not links)
    evidence = Evidence({row: known[row] for row in known.keys() - unlinked}, needs_no_link=unlinked)
    show("railway", "cold", {"": at_once(project, None)})
    show("railway", "review", {"": in_review(project, None)})
    show("railway", "known links", {"": at_once(project, None, evidence)})


def show(name: str, setting: str, outcomes: dict[str, list[Outcome]]) -> None:
    measure, everything = MEASURES.get(name, "f1_by_workspace"), list(outcomes.values())
    print(
        f"{name}, {setting}:", ", ".join(f"{key} {value:.3f}" for key, value in figures(everything).items())
    )
    print(f"  {measure}:", ", ".join(f"{s} {figures(everything, s)[measure]:.3f}" for s in SELECTIONS))
    if 1 < len(outcomes) < 8:
        print(
            "  " + ", ".join(f"{key} {figures([own])[measure]:.2f}" for key, own in sorted(outcomes.items()))
        )


if __name__ == "__main__":
    parts = {"held-out": held_out, "railway": railway}
    for part in [name for name in sys.argv[1:] if name in parts] or parts:
        parts[part](None if "--lexical" in sys.argv else default_encoder())
