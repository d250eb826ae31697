"""Sentence embeddings from an ONNX model, cached on disk by content."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from eltor.cache import Cache
from eltor.core.progress import Progress, silent
from eltor.core.source import EltorError
from eltor.learning.arrays import Floats, Ints

_MAX_TOKENS = 128
_TOKENS_PER_BATCH = 1024

# Components are multiples of 1/1024. Their dot products are then exact in single precision, so that a
# similarity does not depend on what else was computed with it.
_STEPS = 1024
_VECTORS = Cache("embeddings", 1, 1 << 30)


class Encoder:
    def __init__(self, model: Path, tokenizer: Path, identity: str) -> None:
        """`identity` tells this model's vectors from those of others in the cache."""
        self.files, self.identity = (model, tokenizer), identity

    def __reduce__(self) -> tuple[type["Encoder"], tuple[Path, Path, str]]:
        """A worker process loads its own runtime."""
        return Encoder, (*self.files, self.identity)

    def embed(self, texts: Sequence[str], progress: Progress = silent, title: str = "Embedding") -> Floats:
        """One unit vector per text. What was done before a cancellation stays cached."""
        keys = {
            text: hashlib.blake2b((self.identity + text).encode(errors="replace"), digest_size=12).hexdigest()
            for text in texts
        }
        if not keys:
            return self.embed([""])[:0]
        vectors = _VECTORS.get_many(list(keys.values()))
        missing = [text for text, key in keys.items() if key not in vectors]
        for batch, rows in self._compute(missing):
            fresh = {keys[text]: row.tobytes() for text, row in zip(batch, rows, strict=True)}
            _VECTORS.put_many(fresh)
            vectors |= fresh
            progress(title, len(missing) + len(vectors) - len(keys), len(missing))
        steps = np.frombuffer(b"".join(vectors[keys[text]] for text in texts), "<i2")
        unit: Floats = steps.reshape(len(texts), -1) / np.float32(_STEPS)
        return unit

    def _compute(self, texts: Sequence[str]) -> Iterator[tuple[list[str], Ints]]:
        """Batches hold texts of one length: no padding is computed, and none can change a vector."""
        if not texts:
            return
        tokenizer, session = self._runtime
        tokens = {text: tokenizer.encode(text).ids for text in texts}
        inputs = [declared.name for declared in session.get_inputs()]
        by_length = sorted(texts, key=lambda text: len(tokens[text]))
        for length, group in groupby(by_length, key=lambda text: len(tokens[text])):
            alike = list(group)
            size = _TOKENS_PER_BATCH // length
            for start in range(0, len(alike), size):
                batch = alike[start : start + size]
                ids = np.array([tokens[text] for text in batch], np.int64)
                feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
                pooled = session.run(None, {name: feed[name] for name in inputs})[0].mean(axis=1)
                unit = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
                yield batch, np.rint(unit * _STEPS).astype("<i2")

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        """Loaded only when a text is not in the cache."""
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Idle threads that spin would take a core from the editor.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            session = onnxruntime.InferenceSession(self.files[0], options, providers=["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(self.files[1]))
        except Exception as error:  # Neither library has a narrower type for a bad file.
            raise EltorError(f"{self.files[1].parent}: the encoder cannot be loaded: {error}") from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MAX_TOKENS)
        return tokenizer, session
