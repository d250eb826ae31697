"""Trains the two issue-commit rankers in `models/`: python -m benchmarks.commits_train

They learn from all projects of the corpus, and only from the time before each one's scored period.
"""

from pathlib import Path

from benchmarks.commits_corpus import Project, projects
from eltor.commits.lessons import Lesson, all_lessons
from eltor.commits.ranker import shipped_name
from eltor.commits.training import train
from eltor.learning.storage import to_json

Lessons = dict[bool, dict[str, list[Lesson]]]
"""By whether they are live, and by project."""


def past_lessons(corpus: dict[str, Project]) -> Lessons:
    pasts = {name: project.past() for name, project in corpus.items()}
    return {live: {name: all_lessons(past, live) for name, past in pasts.items()} for live in (False, True)}


def ship(lessons: Lessons) -> None:
    for live, by_project in lessons.items():
        path = Path(__file__).parents[1] / "models" / shipped_name(live)
        path.write_text(to_json(train(list(by_project.values()))), encoding="utf-8")
        print(f"Wrote {path}", flush=True)


if __name__ == "__main__":
    ship(past_lessons(projects()))
