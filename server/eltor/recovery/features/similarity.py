"""How alike a requirement is to each field of a candidate, and whether other requirements are more so."""

import numpy as np

from eltor.learning.arrays import TINY, Features, Floats, among, dense_row, ranks, weighted_rows
from eltor.recovery.features.comparison import Comparison

_QUERIES_OF_FIELD = {
    "name": ("text", "title", "synonyms"),
    "text": ("text",),
    "body": ("text",),
    "used": ("text",),
    "users": ("text",),
    "contents": ("text",),
    "kind": ("text",),
    "place": ("text", "heading", "nearby"),
    "own": ("text", "heading", "antecedent", "nearby", "children", "usual", "synonyms"),
    "subtree": ("text", "title", "heading", "antecedent", "nearby", "usual", "synonyms"),
    "path": ("text", "title", "heading", "antecedent", "nearby", "usual"),
}
_NEARBY = 5


def similarity(pair: Comparison) -> Features:
    """Each measure as it is, and against the other candidates, since its scale differs from model to model."""
    retrieval = pair.retrieval
    measures = _field_measures(pair) | {
        "relevance": retrieval.relevance[pair.candidates],
        "phrases": retrieval.phrases[pair.candidates],
        "support": retrieval.support[pair.candidates],
        "blend": pair.likeness,
    }
    if pair.embeddings and pair.vectors is not None:
        meaning, others = pair.across["meaning"], pair.closeness * (pair.closeness < 1)
        measures["meaning"] = meaning[:, pair.here]
        measures["meaning_nearby"] = meaning @ others / (others.sum() + TINY)
        heading = pair.embeddings.of_texts([pair.index.heading(pair.requirement).text])
        measures["meaning_heading"] = pair.vectors @ heading[0]
    stacked = np.array(list(measures.values()))
    standard = (stacked - stacked.mean(axis=1, keepdims=True)) / (stacked.std(axis=1, keepdims=True) + 0.02)
    features = measures | {f"{name}_z": values for name, values in zip(measures, standard, strict=True)}
    for name in measures.keys() & {"relevance", "blend", "own_text", "subtree_text", "phrases", "meaning"}:
        features[f"{name}_gap"] = measures[name] - measures[name].max()
    same_kind = pair.alike_in("kind")
    return dict(sorted(features.items())) | {
        "rank": -np.log1p(ranks(pair.likeness)),
        "gap_in_kind": pair.likeness - np.where(same_kind, pair.likeness, -1).max(axis=1),
        "rank_in_kind": -np.log1p((same_kind & (pair.likeness > pair.likeness[:, None])).sum(axis=1)),
        "cites": among(pair.candidates, retrieval.citers),
    }


def _field_measures(pair: Comparison) -> dict[str, Floats]:
    index, count = pair.index, pair.count
    said = dense_row(index.strengths, pair.requirement) ** 2
    near = np.array(index.around(pair.requirement, _NEARBY), int)
    asked = said * index.term_weights
    novel = asked / (1 + weighted_rows(index.strengths, near, np.ones(len(near))))
    measures: Features = {}
    for field, queries in _QUERIES_OF_FIELD.items():
        position, terms, values = pair.cells[field]
        cells = {query: values * pair.retrieval.queries[query][terms] for query in queries}
        if field in ("text", "own", "subtree"):
            shares = values**2 / (np.bincount(position, values**2, count)[position] + 0.05)
            cells |= {"covered": shares * said[terms], "covers": asked[terms] / (asked.sum() + TINY)}
        if field in ("own", "subtree"):
            # What sets the requirement apart from its neighbours, and a candidate from the other candidates.
            telling = asked * np.log((count + 1) / (np.bincount(terms, minlength=len(asked)) + 0.5))
            for name, weights in (("novel", novel), ("telling", telling)):
                cells[name] = values * weights[terms] / (np.linalg.norm(weights) + TINY)
        measures |= {f"{field}_{name}": np.bincount(position, cell, count) for name, cell in cells.items()}
    return measures


def competition(pair: Comparison) -> Features:
    """An element that resembles every requirement is a poor match for any one of them."""
    features: Features = {}
    for name, values in pair.across.items():
        own = values[:, pair.here]
        others = np.delete(values.T, pair.here, axis=0) if len(pair.window) > 1 else 0 * values.T
        others = np.ascontiguousarray(others)
        usual, spread = others.mean(axis=0), others.std(axis=0)
        features |= {
            f"{name}_margin": own - others.max(axis=0),
            f"{name}_lift": own - usual,
            f"{name}_z": (own - usual) / (spread + 0.05),
            f"{name}_rank": -np.log1p((others > own + 1e-4).sum(axis=0)),
        }
    blend, shares, same_kind = pair.across["blend"], pair.shares, pair.alike_in("kind")
    # A soft assignment, in which each requirement and each candidate is used about once.
    assigned = np.exp((blend - blend.max()) / 0.06) + 1e-12
    for _ in range(4):
        assigned /= assigned.sum(axis=0)
        assigned /= assigned.sum(axis=1, keepdims=True) + 0.05
    return features | {
        "share": shares[:, pair.here],
        "unclaimed": -np.log(shares.sum(axis=1) - shares[:, pair.here] + 0.3),
        "kind_claimed": np.log((same_kind @ shares.mean(axis=1) + 0.02) / (same_kind.mean(axis=1) + 0.02)),
        "assigned": np.log(assigned[:, pair.here] + 0.003),
    }
