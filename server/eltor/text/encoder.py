"""Sentence embeddings from an ONNX model, cached on disk by content."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from eltor.cache import Cache
from eltor.core.progress import Progress, silent
from eltor.core.source import EltorError
from eltor.learning.arrays import Floats

_MAX_TOKENS = 128
_TEXTS_PER_STEP = 128
_MAX_THREADS = 8

# Components are multiples of 1/1024. Their dot products are then exact in single precision, so that a
# similarity does not depend on what else was computed with it.
STEPS = 1024
_VECTORS = Cache("embeddings", 1, 1 << 30)


def runtime_fault() -> str:
    """Why no encoder can run on this machine. Empty if one can."""
    for library in ("onnxruntime", "tokenizers"):
        try:
            import_module(library)
        except Exception as error:  # A library that was built for another system can raise anything.
            if isinstance(error, ModuleNotFoundError) and error.name == library:
                return f"{library} is not installed; there may be none for this Python on this system."
            fault = f"{library} does not load: {' '.join(str(error).split()).rstrip('.')}."
            return f"{fault} It needs Microsoft's Visual C++ Redistributable." if os.name == "nt" else fault
    return ""


class Encoder:
    """A sentence encoder with mean pooling."""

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
        for start in range(0, len(missing), _TEXTS_PER_STEP):
            some = missing[start : start + _TEXTS_PER_STEP]
            fresh = dict(zip(map(keys.__getitem__, some), self._compute(some), strict=True))
            _VECTORS.put_many(fresh)
            vectors |= fresh
            progress(title, start + len(some), len(missing))
        steps = np.frombuffer(b"".join(vectors[keys[text]] for text in texts), "<i2")
        unit: Floats = steps.reshape(len(texts), -1) / np.float32(STEPS)
        return unit

    def _compute(self, texts: Sequence[str]) -> list[bytes]:
        """One text at a time: a quantised model scales by its whole batch, which would change a text's vector."""
        tokenizer, session = self._runtime
        inputs = [declared.name for declared in session.get_inputs()]

        def vector(text: str) -> bytes:
            ids = np.array([tokenizer.encode(text).ids], np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            pooled = session.run(None, {name: feed[name] for name in inputs})[0][0].mean(axis=0)
            return bytes(np.rint(pooled / np.linalg.norm(pooled) * STEPS).astype("<i2"))

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as threads:
            return list(threads.map(vector, texts))

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        """The model is loaded only when a text is not in the cache."""
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            session = onnxruntime.InferenceSession(self.files[0], options, providers=["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(self.files[1]))
        except Exception as error:  # Neither library has a narrower type for a bad file.
            raise EltorError(f"{self.files[1].parent}: the encoder cannot be loaded: {error}") from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MAX_TOKENS)
        return tokenizer, session
