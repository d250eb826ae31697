"""A pretrained encoder that reads an issue and a commit together, with one output."""

import hashlib
import math
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from eltor.core.progress import Progress, silent
from eltor.core.source import EltorError
from eltor.learning.arrays import Floats, Mask
from eltor.study.linkformer.recipe import MODELS, Recipe

TextPairs = Sequence[tuple[str, str]]

_WARM_UP = 0.06
_CHECKPOINT_SECONDS = 120
_TOKENS_PER_PASS = 4096
"""A batch goes through in parts, so that the paper's 32 pairs of 512 tokens fit an ordinary machine."""


class CrossEncoder:
    """LinkFormer and T-BERT, which differ only in their input."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        name = MODELS.get(recipe.model, recipe.model)
        # Otherwise the library asks the hub to convert a model that has only pickled weights.
        os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        torch.manual_seed(recipe.seed)
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._model: Any = transformers.AutoModelForSequenceClassification.from_pretrained(
                name,
                num_labels=1,
                ignore_mismatched_sizes=True,
                use_safetensors=True,
                trust_remote_code=False,
                # A model's configuration could name a kernel on the hub, which is code.
                attn_implementation="eager",
                dtype=torch.float32,
            ).to(self._device)
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise EltorError(
                f"{name} cannot be loaded as an encoder with safetensors weights: {cause}"
            ) from error
        self._max_length = min(recipe.max_length, self._tokenizer.model_max_length)

    def fit(
        self, texts: TextPairs, labels: Mask, progress: Progress = silent, checkpoint: Path | None = None
    ) -> None:
        """Goes on from the checkpoint, if the same training left it."""
        recipe, model = self._recipe, self._model
        per_epoch = math.ceil(len(texts) / recipe.batch_size)
        steps = recipe.epochs * per_epoch
        optimiser = torch.optim.AdamW(model.parameters(), recipe.learning_rate, weight_decay=0, fused=True)
        identity = hashlib.sha256(repr((recipe, texts, labels.tolist())).encode()).hexdigest()[:16]
        saved_at = monotonic()
        model.train()
        for step in range(self._resume(checkpoint, identity, optimiser) if checkpoint else 0, steps):
            try:
                progress("Fine-tuning", step, steps)
            except BaseException:
                self._keep(checkpoint, identity, step, optimiser)
                raise
            if monotonic() - saved_at > _CHECKPOINT_SECONDS:
                self._keep(checkpoint, identity, step, optimiser)
                saved_at = monotonic()
            # Order and dropout follow from the step alone, so that a resumed training ends the same.
            epoch, place = divmod(step, per_epoch)
            order = np.random.default_rng([recipe.seed, epoch]).permutation(len(texts))
            batch = order[place * recipe.batch_size :][: recipe.batch_size]
            torch.manual_seed(recipe.seed + step)
            optimiser.zero_grad()
            for part in self._parts(batch):
                wanted = torch.tensor(labels[part], dtype=torch.float32, device=self._device)
                logits = self._logits([texts[row] for row in part])
                loss: Any = torch.nn.functional.binary_cross_entropy_with_logits(
                    logits, wanted, reduction="sum"
                )
                (loss / len(batch)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            rate = min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1)
            optimiser.param_groups[0]["lr"] = recipe.learning_rate * rate
            optimiser.step()
        optimiser.zero_grad()

    def logits(self, texts: TextPairs, progress: Progress = silent) -> Floats:
        self._model.eval()
        logits = np.zeros(len(texts), np.float32)
        parts = self._parts(np.argsort([len(issue) + len(commit) for issue, commit in texts]))
        with torch.inference_mode():
            for done, part in enumerate(parts):
                progress("Reading pairs", done, len(parts))
                logits[part] = self._logits([texts[row] for row in part]).cpu().numpy()
        return logits

    def save(self, folder: Path) -> None:
        """As a folder that `Recipe.model` can name."""
        self._tokenizer.model_max_length = self._max_length
        self._tokenizer.save_pretrained(folder)
        self._model.save_pretrained(folder)

    def _parts(self, rows: Any) -> list[Any]:
        size = max(_TOKENS_PER_PASS // self._max_length, 1)
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    def _logits(self, texts: TextPairs) -> Any:
        issues, commits = map(list, zip(*texts, strict=True))
        batch = self._tokenizer(
            issues, commits, truncation=True, max_length=self._max_length, padding=True, return_tensors="pt"
        )
        return self._model(**batch.to(self._device)).logits[:, 0]

    def _keep(self, checkpoint: Path | None, identity: str, step: int, optimiser: Any) -> None:
        if checkpoint is None:
            return
        tensors = {f"model/{name}": value.clone() for name, value in self._model.state_dict().items()}
        for place, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{place}/{name}": value for name, value in state.items()}
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        draft = checkpoint.with_suffix(".part")
        tensors = {identity: torch.tensor(step)} | {name: t.contiguous() for name, t in tensors.items()}
        save_file(tensors | {"checksum": torch.tensor(_checksum(tensors))}, draft)
        draft.replace(checkpoint)

    def _resume(self, checkpoint: Path, identity: str, optimiser: Any) -> int:
        """The step to go on with; 0 if the checkpoint is missing, damaged or another training's."""
        try:
            tensors = load_file(checkpoint)
            if tensors.pop("checksum").item() != _checksum(tensors):
                return 0
            step = int(tensors.pop(identity))
        except (OSError, SafetensorError, KeyError):
            return 0
        states: dict[str, dict[str, Any]] = {}
        for key, value in tensors.items():
            owner, _, name = key.partition("/")
            states.setdefault(owner, {})[name] = value
        self._model.load_state_dict(states.pop("model"))
        optimiser.load_state_dict(optimiser.state_dict() | {"state": {int(p): s for p, s in states.items()}})
        return step


def _checksum(tensors: dict[str, Any]) -> int:
    checksum = 0
    for name, tensor in sorted(tensors.items()):
        checksum = zlib.crc32(tensor.cpu().numpy().reshape(-1), zlib.crc32(name.encode(), checksum))
    return checksum
