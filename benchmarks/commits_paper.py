"""LinkFormer's experiments, scaled to one core: python -m benchmarks.commits_paper RESULTS.jsonl [RUN...]

Each result is appended as it comes. Without a RUN, the means in RESULTS.jsonl are printed. Only the time before
the corpus's scored period is used, as later messages have lost their keys.
"""

import json
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks.commits_corpus import projects
from eltor.study.linkformer.experiment import Experiment
from eltor.study.linkformer.recipe import Recipe

SMALL = Recipe("cross-encoder/ms-marco-MiniLM-L6-v2", 1, 1e-4, batch_size=8, max_length=72, max_pairs=240)
ROBERTA = Recipe("roberta", 1, 3e-5, batch_size=8, max_length=56, max_pairs=320)
WITHIN = ("temporal", "random")
TRANSFERS = ("cross-project", "intermediate")
FOLD = ["activemq", "alloy", "maven"]
"""One of the two folds of the settings that transfer."""

# Method, recipe, settings, whether the author rule holds, and the projects if not all.
RUNS = {
    "eltor": ("eltor", SMALL, ("temporal", "cross-project"), True, None),
    "eltor-more": ("eltor", SMALL, ("random", "intermediate"), True, None),
    "eltor-any-author": ("eltor", SMALL, ("temporal",), False, None),
    "linkformer": ("linkformer", SMALL, ("temporal", *TRANSFERS), True, FOLD),
    "linkformer-random": ("linkformer", SMALL, ("random",), True, FOLD),
    "linkformer-any-author": ("linkformer", SMALL, ("temporal",), False, FOLD),
    "roberta": ("linkformer", ROBERTA, ("temporal",), True, ["alloy"]),
    "t-bert": ("t-bert", SMALL, ("temporal",), True, FOLD),
    "deeplink": ("deeplink", replace(SMALL, max_pairs=1000), WITHIN, True, None),
    "hybrid-linker": ("hybrid-linker", SMALL, WITHIN, True, None),
    "hybrid-linker-any-author": ("hybrid-linker", SMALL, ("temporal",), False, None),
    "same-author": ("same-author", SMALL, ("temporal",), True, None),
    "same-author-any-author": ("same-author", SMALL, ("temporal",), False, None),
}


def run(results: Path, names: list[str]) -> None:
    pasts = {name: project.past() for name, project in projects().items()}
    for name in names:
        method, recipe, settings, author_rule, tested = RUNS[name]
        experiment = Experiment(pasts, recipe, author_rule, max_test_pairs=100, max_ranked_issues=5, folds=2)
        for result in experiment.run(method, settings, tested or list(pasts)):
            with results.open("a", encoding="utf-8") as file:
                print(json.dumps({"run": name} | result._asdict()), file=file)


def summarise(results: Path) -> None:
    grouped = defaultdict(dict)
    for row in map(json.loads, results.read_text(encoding="utf-8").splitlines()):
        grouped[row["run"], row["setting"]][row["project"]] = row
    for (name, setting), by_project in grouped.items():
        rows = by_project.values()
        means = (
            f"{key} {mean(row[key] for row in rows):.2f}"
            for key in ("precision", "recall", "f1", "p_at_1", "mrr")
        )
        totals = (
            f"{key} {sum(row[key] for row in rows):.4g}"
            for key in ("test_pairs", "ranked_pairs", "ranking_seconds")
        )
        each = " ".join(f"{project[:4]} {row['f1']:.2f}" for project, row in sorted(by_project.items()))
        print(f"{name:25}{setting:14}projects {len(rows)}", *means, *totals, each, sep="  ")


if __name__ == "__main__":
    file, *wanted = sys.argv[1:] or sys.exit(f"{__doc__}\nRuns: {', '.join(RUNS)}")
    run(Path(file), wanted) if wanted else summarise(Path(file))
