"""Trains the two issue-commit rankers in `models/`: python -m benchmarks.commits_train

They learn from all projects of the corpus, and only from the time before each one's scored period.
"""

from pathlib import Path

from benchmarks.commits_corpus import CorpusProject, projects
from eltor.commits.ranking.ranker import shipped_name
from eltor.commits.training.examples import LabelledPairs, all_examples
from eltor.commits.training.fitting import train

Examples = dict[bool, dict[str, list[LabelledPairs]]]
"""By whether they are live, and by project."""


def past_examples(corpus: dict[str, CorpusProject]) -> Examples:
    pasts = {name: project.past() for name, project in corpus.items()}
    return {live: {name: all_examples(past, live) for name, past in pasts.items()} for live in (False, True)}


def ship(examples: Examples) -> None:
    for live, by_project in examples.items():
        path = Path(__file__).parents[1] / "models" / shipped_name(live)
        path.write_text(train(list(by_project.values())).to_json(), encoding="utf-8")
        print(f"Wrote {path}", flush=True)


if __name__ == "__main__":
    ship(past_examples(projects()))
