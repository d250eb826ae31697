"""The default method in the settings of `paper_tables`."""

from collections.abc import Iterator
from functools import cache

from benchmarks.accuracy import held_out_rankers
from benchmarks.corpus import SMALL_SETS, default_encoder, indexed, set_of, training_projects
from benchmarks.outcomes import taught
from benchmarks.paper_settings import railway, scored_cases, with_links
from eltor.core.project import Evidence
from eltor.recovery.ranking.ranker import Ranker
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.training.reviews import TrainingProject

_encoder = cache(default_encoder)


@cache
def _held_out() -> list[tuple[TrainingProject, Ranker]]:
    return sorted(held_out_rankers(list(training_projects(_encoder()))), key=lambda pair: pair[0].name)


def recoverers(setting: str) -> Iterator[Recoverer]:
    """The default method for each case. A part is a workspace of its own, with the known links into it."""
    if setting in SMALL_SETS:
        yield from (taught(p, ranker, Evidence()) for p, ranker in _held_out() if set_of(p) == setting)
        return
    known = railway()[1]
    # Every note beside a seventeenth of the links would teach that most requirements have no link.
    notes = frozenset(known.keys() - with_links(known).keys() if setting == "railway" else ())
    for project in (case.case_study.project for case in scored_cases(setting)):
        linkable = set(project.graph.linkable)
        accepted = with_links({requirement: elements & linkable for requirement, elements in known.items()})
        yield taught(indexed(project, {}, _encoder()), None, Evidence(accepted, needs_no_link=notes))
