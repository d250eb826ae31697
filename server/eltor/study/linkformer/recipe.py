"""How a transformer is fine-tuned. The defaults are the paper's."""

from dataclasses import dataclass

MODELS = {
    "roberta": "FacebookAI/roberta-base",
    "distilbert": "distilbert/distilbert-base-uncased",
    "albert": "albert/albert-base-v2",
}


@dataclass(frozen=True)
class Recipe:
    """The pretrained model and the hyperparameters."""

    model: str = "roberta"
    """One of `MODELS`, a name on Hugging Face, or a folder."""
    epochs: int = 6
    learning_rate: float = 3e-5
    batch_size: int = 32
    max_length: int = 512
    max_pairs: int | None = None
    """Of each project, to train on."""
    seed: int = 0
