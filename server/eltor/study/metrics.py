"""Precision, recall, F-measure and MCC, where each linkable element is one classification."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from eltor.learning.arrays import Floats, Ints

MEASURES = ("precision", "recall", "f_measure", "mcc")


class Confusion(NamedTuple):
    hits: int
    extra: int
    missed: int
    left_out: int
    """Rightly so."""


def confusion(suggested: Set[int], gold: Set[int], linkable: Set[int]) -> Confusion:
    """A gold element that is not linkable counts as missed."""
    chosen = suggested | gold
    left_out = len(linkable) - sum(element in linkable for element in chosen)
    return Confusion(len(suggested & gold), len(suggested - gold), len(gold - suggested), left_out)


def measures(confusions: Ints) -> Floats:
    """The last axis turns from a `Confusion` into the `MEASURES`. One that is undefined counts as 0."""
    hits, extra, missed, left_out = np.moveaxis(confusions.astype(float), -1, 0)
    margins = (hits + extra) * (hits + missed) * (left_out + extra) * (left_out + missed)
    above = np.stack([hits, hits, 2 * hits, hits * left_out - extra * missed], axis=-1)
    below = np.stack([hits + extra, hits + missed, 2 * hits + extra + missed, np.sqrt(margins)], axis=-1)
    values: Floats = np.divide(above, below, out=np.zeros_like(above), where=below > 0)
    return values
