"""The default method in the settings of `paper_tables`."""

from collections.abc import Iterator
from functools import cache

from benchmarks.accuracy import held_out_rankers
from benchmarks.corpus import SMALL_SETS, default_encoder, small_lessons
from benchmarks.paper_settings import railway, scored_cases, with_links
from eltor.core.project import Evidence
from eltor.recovery.ranker import shipped_ranker
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.scoring import Scorer
from eltor.recovery.training.adapting import adapt
from eltor.recovery.training.lessons import pairs_of

_encoder = cache(default_encoder)


def recoverers(setting: str) -> Iterator[Recoverer]:
    """The default method for each case. A part is a workspace of its own, with the known links into it."""
    if setting in SMALL_SETS:
        lessons = list(small_lessons(_encoder()))
        for lesson, ranker in zip(lessons, held_out_rankers(lessons), strict=True):
            if lesson.corpus == setting:
                yield Recoverer(Scorer(lesson.pairs, ranker), Evidence())
        return
    known = railway()[1]
    # Every note beside a seventeenth of the links would teach that most requirements have no link.
    notes = frozenset(known.keys() - with_links(known).keys() if setting == "railway" else ())
    for project in (case.case_study.project for case in scored_cases(setting)):
        linkable = set(project.graph.linkable)
        accepted = with_links({requirement: elements & linkable for requirement, elements in known.items()})
        evidence = Evidence(accepted, needs_no_link=notes)
        scorer = Scorer(pairs_of(project, _encoder()), shipped_ranker(with_encoder=True))
        yield Recoverer(scorer, evidence, adapt(scorer, evidence).adaptation)
