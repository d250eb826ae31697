"""Trains the two general rankers in `models/`: python -m benchmarks.train_rankers"""

import json
from pathlib import Path

from joblib import Parallel, delayed

from benchmarks.corpus import default_encoder, training_projects
from benchmarks.probe import STORED, probe
from eltor.recovery.ranking.ranker import shipped_name
from eltor.recovery.training.fitting import fit_ranker
from eltor.recovery.training.reviews import simulate
from eltor.text.encoder import Encoder


def train(encoder: Encoder | None) -> None:
    reviews = [review for project in training_projects(encoder) for review in simulate(project)]
    path = Path(__file__).parents[1] / "models" / shipped_name(with_encoder=encoder is not None)
    path.write_text(fit_ranker(reviews).to_json(), encoding="utf-8")
    print(f"Wrote {path}")


if __name__ == "__main__":
    Parallel(n_jobs=2)(delayed(train)(encoder) for encoder in (default_encoder(), None))
    STORED.write_text(json.dumps(probe(), indent=0) + "\n", encoding="utf-8")
