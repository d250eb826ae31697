"""Both methods rank the very same candidates: python -m benchmarks.commits_speed

The candidates are those of `alacritty`'s newest 15 commits at commit time, and the times are CPU times. An
encoder takes as long before fine-tuning as after, so it gets none.
"""

from time import process_time

import numpy as np

from benchmarks.commits_corpus import projects
from benchmarks.commits_paper import SMALL
from eltor.commits.query import CommitQuery
from eltor.commits.ranking.ranker import shipped
from eltor.study.linkformer.inputs import read, with_metadata
from eltor.study.linkformer.methods import cross_encoder

if __name__ == "__main__":
    known = projects(["alacritty"])["alacritty"].past()
    ranker, encoder = shipped(live=True), cross_encoder(SMALL)
    start = process_time()
    issues, commits, _ = ranker.rank(CommitQuery(known, np.arange(len(known.has_issue))[-15:], live=True))
    middle = process_time()
    encoder.logits(read(with_metadata, known.index, issues, commits))
    print(
        f"{len(issues)} pairs: default {middle - start:.2f} s, {SMALL.model} {process_time() - middle:.2f} s"
    )
