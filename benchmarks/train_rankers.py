"""Trains the two general rankers in `models/`: python -m benchmarks.train_rankers

It reads the corpus's four small sets. `railway` is left out, so that it stays a true test.
"""

from pathlib import Path

from joblib import Parallel, delayed

from benchmarks.corpus import default_encoder, small_lessons
from eltor.recovery.ranker import shipped_name
from eltor.recovery.training.general import train_general
from eltor.text.encoder import Encoder


def train(encoder: Encoder | None) -> None:
    path = Path(__file__).parents[1] / "models" / shipped_name(with_encoder=encoder is not None)
    path.write_text(train_general(list(small_lessons(encoder))).to_json(), encoding="utf-8")
    print(f"Wrote {path}")


if __name__ == "__main__":
    Parallel(n_jobs=-1)(delayed(train)(encoder) for encoder in (default_encoder(), None))
