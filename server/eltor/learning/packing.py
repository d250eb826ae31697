"""Plain data and arrays as bytes, in a form that cannot carry code."""

import json
from io import BytesIO
from typing import Any

import numpy as np
from scipy import sparse


def packed(value: object) -> bytes:
    """Takes what JSON takes, numpy's arrays and sparse rows."""
    arrays: list[np.ndarray] = []

    def encode(array: Any) -> object:
        if sparse.issparse(array):
            return {"$sparse": [[array.data, array.indices, array.indptr], list(map(int, array.shape))]}
        arrays.append(array)
        return {"$array": f"arr_{len(arrays) - 1}"}

    outline = np.frombuffer(json.dumps(value, default=encode).encode(), np.uint8)
    np.savez(file := BytesIO(), *arrays, outline=outline, allow_pickle=False)
    return file.getvalue()


def unpacked(data: bytes) -> Any:
    """Tuples come back as lists."""
    arrays = np.load(BytesIO(data))

    def decode(found: dict[str, Any]) -> object:
        if "$sparse" in found:
            return sparse.csr_array(*map(tuple, found["$sparse"]))
        return arrays[found["$array"]] if "$array" in found else found

    return json.loads(arrays["outline"].tobytes(), object_hook=decode)
