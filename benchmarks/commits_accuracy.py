"""The default issue-commit ranker on the corpus's scored period: python -m benchmarks.commits_accuracy

`shipped` has learnt from every project's earlier time. `unseen` is trained here, the same way, on the other
projects only. Neither is adapted.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

import numpy as np

from benchmarks.commits_corpus import CorpusProject, projects
from benchmarks.commits_train import Examples, past_examples
from eltor.commits.features.table import candidate_pairs
from eltor.commits.index.people import NOBODY
from eltor.commits.query import CommitQuery
from eltor.commits.ranking.ranker import LEAST_CONFIDENCE, CommitRanker, shipped
from eltor.commits.training.fitting import train
from eltor.learning.arrays import sigmoid
from eltor.study.metrics import reciprocal_ranks


def figures(
    project: CorpusProject, rankers: dict[bool, dict[str, CommitRanker]]
) -> Iterator[tuple[str, float]]:
    known, truth = project.whole()
    index, scored = known.index, project.scored(known.index)
    keyless = np.flatnonzero(~known.has_issue)
    recent = keyless[index.commit["committed"][keyless] >= project.cutoff]
    nobody = np.full(len(index.issue_table), NOBODY)
    queries = {
        "by issue, resolved": CommitQuery(known, keyless),
        "by issue, unresolved": CommitQuery(
            known.unresolved(known.issue["created"] >= project.cutoff), keyless
        ),
        "commit time, earlier keys written": CommitQuery(truth, recent, live=True),
        "commit time, no recent keys": CommitQuery(known, recent, live=True),
        "commit time, no recent keys, no assignee": CommitQuery(
            known.with_issues(assignee=nobody), recent, live=True
        ),
    }
    linked = recent[truth.has_issue[recent]]
    for title, query in queries.items():
        issues, commits, _ = pairs = candidate_pairs(query)
        labels = truth.holds(issues, commits)
        for name, ranker in rankers[query.live].items():
            logits = ranker.logits(pairs)
            lists, asked = (commits, linked) if query.live else (issues, scored)
            first = reciprocal_ranks(lists, logits, labels, asked) == 1
            yield f"{title}: {name}, P@1", first.mean()
            if query.live:
                shown = commits[sigmoid(logits) >= LEAST_CONFIDENCE]
                yield f"{title}: {name}, first and shown", (first & np.isin(linked, shown)).mean()
                yield (
                    f"{title}: {name}, quiet without a link",
                    1 - np.isin(np.setdiff1d(recent, linked), shown).mean(),
                )


def report(corpus: dict[str, CorpusProject], examples: Examples) -> None:
    table = defaultdict(list)
    for name, project in corpus.items():
        rankers = {
            live: {
                "shipped": shipped(live),
                "unseen": train([some for other, some in examples.items() if other != name]),
            }
            for live, examples in examples.items()
        }
        for title, value in figures(project, rankers):
            table[title].append(value)
    print(f"{'':75}", *(f"{name[:9]:>9}" for name in (*corpus, "mean")))
    for title, values in table.items():
        print(f"{title:75}", *(f"{value:9.3f}" for value in (*values, mean(values))))


if __name__ == "__main__":
    everything = projects()
    report(everything, past_examples(everything))
