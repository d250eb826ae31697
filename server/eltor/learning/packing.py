"""Plain data and arrays as bytes, in a form that cannot carry code."""

import json
from io import BytesIO
from typing import Any

import numpy as np
from scipy import sparse


def packed(value: object) -> bytes:
    """Takes what JSON takes, numpy's arrays and sparse rows: a line of JSON, then the arrays that it points to."""
    arrays = BytesIO()

    def encode(array: Any) -> object:
        if sparse.issparse(array):
            return {"$sparse": [[array.data, array.indices, array.indptr], list(map(int, array.shape))]}
        start = arrays.tell()
        np.save(arrays, array, allow_pickle=False)
        return {"$array": start}

    return b"\n".join([json.dumps(value, default=encode).encode(), arrays.getbuffer()])


def unpacked(data: bytes) -> Any:
    """Tuples come back as lists."""
    outline = (file := BytesIO(data)).readline()

    def decode(found: dict[str, Any]) -> object:
        if "$sparse" in found:
            return sparse.csr_array(*map(tuple, found["$sparse"]))
        if "$array" not in found:
            return found
        file.seek(len(outline) + found["$array"])
        return np.load(file)

    return json.loads(outline, object_hook=decode)
