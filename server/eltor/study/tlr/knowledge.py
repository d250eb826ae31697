"""The knowledge base: requirements with assessed fragments, and the training set that is made of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from eltor.core.progress import Progress, silent
from eltor.core.project import ElementsByRequirement
from eltor.learning.arrays import Floats, Ints, Mask, Sparse, best
from eltor.study.tlr.encoding import COMPARISONS, EncodedRequirement, Encoding, FragmentVectoriser
from eltor.study.tlr.rankboost import RankingSamples

_MAX_REQUIREMENTS = 1500
_LOOKALIKES = 10
_PROPOSALS = 12


class AssessedFragment(NamedTuple):
    """One row of the knowledge base."""

    requirement: int
    elements: frozenset[int]
    assessment: float = 1.0
    """From 0 to 1: how well the elements realise the requirement."""


def traces_of(links: ElementsByRequirement) -> list[AssessedFragment]:
    return [
        AssessedFragment(requirement, elements) for requirement, elements in sorted(links.items()) if elements
    ]


class KnownRequirement(NamedTuple):
    """All that the knowledge base says of one requirement, the best fragment first."""

    encoding: Encoding
    requirement: int
    fragments: Sequence[Ints]
    """As targets."""
    assessments: Sequence[float]

    def f_measures(self, masks: Mask) -> Floats:
        """Of each fragment, against the best known one."""
        right = self.fragments[0]
        values: Floats = 2 * masks[:, right].sum(axis=1) / (masks.sum(axis=1) + len(right))
        return values


def knowledge_base(encoding: Encoding, traces: Iterable[AssessedFragment]) -> list[KnownRequirement]:
    """Elements that are not linkable are left out, and so is a requirement without any good fragment."""
    target_of = encoding.target_of
    assessed = defaultdict(list)
    for trace in sorted(traces, key=lambda trace: -trace.assessment):
        if targets := sorted(target_of[element] for element in trace.elements if element in target_of):
            assessed[trace.requirement].append((np.array(targets), trace.assessment))
    base = [
        KnownRequirement(encoding, row, *zip(*found, strict=True)) for row, found in sorted(assessed.items())
    ]
    good = [known for known in base if known.assessments[0] > 0]
    return good[:: len(good) // _MAX_REQUIREMENTS + 1]


def random_fragments(sizes: Ints, width: int, random: np.random.Generator) -> Mask:
    """Each has about as many elements as `sizes` says: one that is drawn twice counts once."""
    masks = np.zeros((len(sizes), width), bool)
    masks[np.repeat(np.arange(len(sizes)), sizes), random.integers(width, size=sizes.sum())] = True
    return masks


def feature_names(base: Sequence[KnownRequirement], compared: bool) -> list[str]:
    encodings = dict.fromkeys(known.encoding for known in base)
    names = (name for one in encodings for name in (*one.fragment_names, *one.requirement_names))
    return [*COMPARISONS * compared, *dict.fromkeys(names)]


def encoded(
    base: Sequence[KnownRequirement], names: Sequence[str]
) -> Iterator[tuple[KnownRequirement, EncodedRequirement, FragmentVectoriser]]:
    vectors = {
        encoding: FragmentVectoriser(encoding, names) for encoding in {known.encoding for known in base}
    }
    return ((known, known.encoding.query(known.requirement), vectors[known.encoding]) for known in base)


def training_set(
    base: Sequence[KnownRequirement],
    compared: bool,
    progress: Progress = silent,
    found: Sequence[Sequence[Mask]] = (),
) -> RankingSamples:
    """Links give only right answers. A ranker needs graded ones: proposals, assessed by their F-measure.

    `found` holds more fragments to assess, for each requirement of `base`.
    """
    names, random = feature_names(base, compared), np.random.default_rng(0)
    blocks: list[Sparse] = []
    assessments = []
    for known, query, vectors in encoded(base, names):
        progress("Encoding the knowledge base", len(blocks), len(base))
        masks = np.vstack([_proposals(query, random), *(found[len(blocks)] if found else ())])
        grades = known.assessments[0] * known.f_measures(masks)
        # The right fragment alone among proposals would teach that whatever is unlike a proposal is right.
        if len(known.fragments) > 1:
            given = [np.isin(np.arange(known.encoding.size), targets) for targets in known.fragments]
            masks, grades = np.vstack([masks, *given]), np.r_[grades, known.assessments]
        blocks.append(sparse.csr_array(vectors.of_fragments(query, masks)))
        assessments.append(grades)
    queries = np.repeat(np.arange(len(base)), [len(grades) for grades in assessments])
    return RankingSamples(names, sparse.vstack(blocks, "csr"), np.concatenate(assessments), queries)


def _proposals(query: EncodedRequirement, random: np.random.Generator) -> Mask:
    """What a search meets: elements that resemble the requirement, the same among random ones, and random ones."""
    width, pool = len(query.affinities), best(query.affinities, _LOOKALIKES)
    alike = np.zeros((_PROPOSALS, width), bool)
    alike[:, pool] = random.random((_PROPOSALS, len(pool))) < 0.7 / np.arange(1, len(pool) + 1)
    few, many = random.geometric(0.5, _PROPOSALS), np.array([4, 8, 16, 32])
    masks = np.vstack(
        [
            alike,
            alike | random_fragments(few, width, random),
            alike[: len(many)] | random_fragments(many, width, random),
            random_fragments(np.array([1, 1, 2, 3, 6, 12, 30]), width, random),
        ]
    )
    filled: Mask = masks[masks.any(axis=1)]
    return filled
