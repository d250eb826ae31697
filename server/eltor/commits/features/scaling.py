"""Features on the scales that suit a network, without gaps."""

import numpy as np

from eltor.commits.keys import DAY
from eltor.learning.arrays import Features

_SPANS = ("lifetime", "review_time", "earlier_seconds")
_SIGNED_SPANS = ("age", "until_resolved", "age_when_authored", "authored_until_resolved")
_OFTEN_UNKNOWN = (
    "until_resolved",
    "earlier_seconds",
    "assignee_is_author",
    "reporter_is_author",
    "assignee_by_author",
)
_SIMILARITIES = ("_of_", "cosine", "_shared")


def scaled(features: Features) -> Features:
    columns = {f"{name}_unknown": np.isnan(features[name]) for name in _OFTEN_UNKNOWN if name in features}
    for name, given in features.items():
        values = np.nan_to_num(np.asarray(given, np.float32))
        if name in _SIGNED_SPANS:
            columns[f"{name}_is_negative"] = values < 0
            columns[f"{name}_negative_days"] = np.log1p(np.maximum(-values, 0) / DAY)
            columns[f"{name}_days"] = np.log1p(np.maximum(values, 0) / DAY)
        elif name in _SPANS:
            columns[f"{name}_days"] = np.log1p(np.abs(values) / DAY)
        if name in _SPANS + _SIGNED_SPANS:
            columns[f"{name}_minutes"] = np.log1p(np.abs(values) / 60)
        elif name.startswith("rough"):
            columns[name] = values
        else:
            columns[name] = np.arcsinh(values * (8 if any(part in name for part in _SIMILARITIES) else 1))
    return columns
