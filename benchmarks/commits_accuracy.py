"""The default issue-commit ranker on the corpus's scored period: python -m benchmarks.commits_accuracy

`shipped` has learnt from every project's earlier time. `unseen` is trained here, the same way, on the other
projects only. Neither is adapted.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

import numpy as np

from benchmarks.commits_corpus import Project, projects
from benchmarks.commits_train import Lessons, past_lessons
from eltor.commits.candidates import candidates
from eltor.commits.features import pair_table
from eltor.commits.people import NOBODY
from eltor.commits.question import Question
from eltor.commits.ranker import LEAST_CONFIDENCE, Ranker, shipped
from eltor.commits.training import train
from eltor.learning.arrays import sigmoid
from eltor.study.metrics import reciprocal_ranks


def figures(project: Project, rankers: dict[bool, dict[str, Ranker]]) -> Iterator[tuple[str, float]]:
    known, truth = project.whole()
    archive, scored = known.archive, project.scored(known.archive)
    keyless = np.flatnonzero(~known.settled)
    recent = keyless[archive.commit["committed"][keyless] >= project.cutoff]
    nobody = np.full(len(archive.issues), NOBODY)
    questions = {
        "by issue, resolved": Question(known, keyless),
        "by issue, unresolved": Question(known.unresolved(known.issue["created"] >= project.cutoff), keyless),
        "commit time, earlier keys written": Question(truth, recent, live=True),
        "commit time, no recent keys": Question(known, recent, live=True),
        "commit time, no recent keys, no assignee": Question(
            known.with_issues(assignee=nobody), recent, live=True
        ),
    }
    linked = recent[truth.settled[recent]]
    for title, question in questions.items():
        issues, commits = candidates(question)
        table, labels = pair_table(question, issues, commits), truth.holds(issues, commits)
        for name, ranker in rankers[question.live].items():
            logits = ranker.logits(table, commits)
            lists, asked = (commits, linked) if question.live else (issues, scored)
            first = reciprocal_ranks(lists, logits, labels, asked) == 1
            yield f"{title}: {name}, P@1", first.mean()
            if question.live:
                shown = commits[sigmoid(logits) >= LEAST_CONFIDENCE]
                yield f"{title}: {name}, first and shown", (first & np.isin(linked, shown)).mean()
                yield (
                    f"{title}: {name}, quiet without a link",
                    1 - np.isin(np.setdiff1d(recent, linked), shown).mean(),
                )


def report(corpus: dict[str, Project], lessons: Lessons) -> None:
    table = defaultdict(list)
    for name, project in corpus.items():
        rankers = {
            live: {
                "shipped": shipped(live),
                "unseen": train([some for other, some in taught.items() if other != name]),
            }
            for live, taught in lessons.items()
        }
        for title, value in figures(project, rankers):
            table[title].append(value)
    print(f"{'':75}", *(f"{name[:9]:>9}" for name in (*corpus, "mean")))
    for title, values in table.items():
        print(f"{title:75}", *(f"{value:9.3f}" for value in (*values, mean(values))))


if __name__ == "__main__":
    everything = projects()
    report(everything, past_lessons(everything))
