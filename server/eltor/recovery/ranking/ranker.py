"""From a case to the odds of its candidates. Training and serving both go through these steps."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from eltor.core.installation.shipped import SHIPPED
from eltor.learning.arrays import Features, Floats, Mask, sigmoid
from eltor.learning.linear import Linear
from eltor.learning.network import Perceptron
from eltor.learning.online import Belief
from eltor.learning.table import Table
from eltor.recovery.index.kinds import DESCRIBED
from eltor.recovery.ranking.case import Case

_NOTHING = Linear({})
_WEIGHT_VARIANCE = 0.007
"""How far a team's weight for a feature is expected to lie from the general one, in units of the feature's spread."""
_CALIBRATION_VARIANCES = (0.1, 0.01)
_GATE_VARIANCES = {
    "one": 1.5,
    "total": 0.1,
    "requirement.informative": 4,
    "unrelated": 9,
    "team.similar_unlinked": 4,
    "team.near_unlinked": 2,
}
_SURPRISE_DAMPING = 0.3
_LEAST_CURVATURE = 1e-3
_TYPICAL_LOGIT = -2
_SIZE_FEATURES = (
    *(f"team.{name}" for name in ("trust", "size", "near_size", "similar_size", "likest", "nearest")),
    *("requirement.length", "requirement.best_likeness"),
)
_GATE_FEATURES = (
    *(f"team.{name}" for name in ("trust", "unlinked", "similar_unlinked", "near_unlinked")),
    *("requirement.best_likeness", "requirement.informative"),
)


class Odds(NamedTuple):
    """What the ranker makes of one case."""

    if_linked: Floats
    """For each candidate: its probability, given that the requirement has any link."""
    linked: float


class TeamWeights(NamedTuple):
    """What one workspace's decisions add to the general ranker."""

    scores: Belief
    calibration: Belief
    gate: Belief


@dataclass(frozen=True)
class Ranker:
    """Each field is one step, and is fitted after those above it."""

    spreads: Mapping[str, float]
    """Of the features that a team's decisions can weigh anew."""
    scorer: Linear = _NOTHING
    """Orders the candidates."""
    sizer: Linear = _NOTHING
    """Turns that order into logits, by how clear it is and how many elements such a requirement gets."""
    level: Linear = _NOTHING
    """What is added to the logit of a candidate that is a requirement or a file."""
    network: Perceptron | None = None
    blend: Linear = _NOTHING
    """What the network and plain naming add to the logits of each described category."""
    gate: Linear = _NOTHING
    """Whether the requirement has any link."""
    fitness: Linear = _NOTHING
    """Of whole fragments."""

    def odds(self, case: Case, team: TeamWeights) -> Odds:
        if_linked = sigmoid(self.calibrated(self.logits(case, self.scores(case, team)), team))
        return Odds(if_linked, self._linked(gate_table(case, if_linked), team))

    def _linked(self, gate: Table, team: TeamWeights) -> float:
        return float(sigmoid(self.gate(gate) + gate.pick(tuple(_GATE_VARIANCES)) @ team.gate.mean)[0])

    def scores(self, case: Case, team: TeamWeights) -> Floats:
        return self.scorer(case.table) + self.standardised(case) @ team.scores.mean

    def logits(self, case: Case, scores: Floats) -> Floats:
        logits = self.sizer(size_table(case, scores))
        logits = logits + self.level(level_table(case, logits))
        if self.network and case.index.described_share:
            logits = logits + self.blend(blend_table(case, logits, self.network(case.table)))
        return logits

    def calibrated(self, logits: Floats, team: TeamWeights) -> Floats:
        return logits + _calibration_rows(logits) @ team.calibration.mean

    def standardised(self, case: Case) -> Floats:
        names, spreads = self._spreads
        return case.table.pick(names) / spreads

    @cached_property
    def unknown_team(self) -> TeamWeights:
        variances = [_WEIGHT_VARIANCE] * len(self.spreads), _CALIBRATION_VARIANCES, _GATE_VARIANCES.values()
        return TeamWeights(*(Belief.prior(np.fromiter(each, float)) for each in variances))

    def after_decision(self, team: TeamWeights, case: Case, labels: Mask, is_linked: bool) -> TeamWeights:
        """`case` is a requirement as it looked before it was decided; `labels` mark its links among the candidates."""
        scores = self.scores(case, team)
        logits = self.logits(case, scores)
        chances, rows = sigmoid(self.calibrated(logits, team)), _calibration_rows(logits)
        linked = self._linked(gate := gate_table(case, chances), team)
        facts, surprise = gate.pick(tuple(_GATE_VARIANCES)), is_linked - linked
        steepness = (linked * (1 - linked) + _SURPRISE_DAMPING * surprise**2) ** 0.5
        team = team._replace(gate=team.gate.after(surprise * facts[0], steepness * facts))
        if not is_linked:
            return team
        moments = (rows.T * chances * (1 - chances)) @ rows + 1e-9 * np.eye(2)
        team = team._replace(
            calibration=team.calibration.after((labels - chances) @ rows, np.linalg.cholesky(moments).T)
        )
        if not labels.any():
            return team
        shares, rows = np.exp(log_shares(scores)), self.standardised(case)
        rows = rows - shares @ rows
        gradient = labels @ rows / labels.sum()
        likely = shares > _LEAST_CURVATURE
        # A link that was thought unlikely has a steep slope and little curvature, and would be overrated.
        curvature = np.vstack(
            [rows[likely] * np.sqrt(shares[likely, None]), _SURPRISE_DAMPING**0.5 * gradient]
        )
        return team._replace(scores=team.scores.after(gradient, curvature))

    def to_json(self) -> str:
        return (
            "{\n"
            + ",\n".join(f'"{name}": {json.dumps(step)}' for name, step in asdict(self).items())
            + "\n}\n"
        )

    @classmethod
    def from_json(cls, text: str) -> "Ranker":
        steps = json.loads(text)
        linear = {
            name: Linear(**steps[name]) for name in ("scorer", "sizer", "level", "blend", "gate", "fitness")
        }
        return cls(**steps | linear | {"network": steps["network"] and Perceptron(**steps["network"])})

    @cached_property
    def _spreads(self) -> tuple[tuple[str, ...], Floats]:
        return tuple(self.spreads), np.array(list(self.spreads.values()), np.float32)


def shipped_name(with_encoder: bool) -> str:
    return "general-minilm.json" if with_encoder else "general-lexical.json"


@cache
def shipped_ranker(with_encoder: bool) -> Ranker:
    return Ranker.from_json((SHIPPED / shipped_name(with_encoder)).read_text(encoding="utf-8"))


def log_shares(scores: Floats) -> Floats:
    shifted = scores - scores.max()
    logs: Floats = shifted - np.log(np.exp(shifted).sum())
    return logs


def size_table(case: Case, scores: Floats) -> Table:
    """Each fact about the requirement shifts the logits, and changes their slope."""
    logs = log_shares(scores)
    facts: Features = {name: case.context(name) for name in _SIZE_FEATURES}
    facts["requirement.length"] -= 2.5
    facts |= {"one": 1, "entropy": -np.exp(logs) @ logs - 2.5}
    slopes = {f"{name}.slope": 0.3 * value * np.maximum(logs + 3, -8) for name, value in facts.items()}
    return Table.of(facts | slopes | {"share": logs + 3}, len(logs))


def level_table(case: Case, logits: Floats) -> Table:
    """Before a team has linked much, requirements and files are linked otherwise than model elements.

    A lower requirement derives from the one that it is likest, however many that one has already.
    """
    table, categories = case.table, case.index.category[case.targets]
    shared = {"one": 1, "logit": logits / 2}
    inputs = {
        "requirement": shared
        | {"margin": 10 * table["competition.blend_margin"], "rank": table["similarity.rank"]},
        "file": shared,
    }
    columns = {
        f"{category}.{name}": (categories == category) * (1 - case.context("team.trust")) * values
        for category, own in inputs.items()
        for name, values in own.items()
    }
    return Table.of(columns, len(logits))


def blend_table(case: Case, logits: Floats, network: Floats) -> Table:
    """A few classes among many functions are not linked as a class diagram is, so their share weighs in."""
    table, categories = case.table, case.index.category[case.targets]
    inputs = {
        "one": 1,
        "logit": logits / 2,
        "network": network / 2,
        "reference": 6 * table["naming.reference"],
        "sure_reference": 6 * sigmoid(12 * table["naming.reference"] - 7),
    }
    weights = {name: (categories == name) * case.index.described_weight for name in DESCRIBED}
    # A component with a comment can be meant without being named.
    weights["component"] *= 1 - table["traits.is_documented"]
    # Too few documents describe components for the network to have learnt them.
    weights["all"] = np.sum([weight for name, weight in weights.items() if name != "component"], axis=0)
    columns = {
        f"{c}.{name}": weight * values for c, weight in weights.items() for name, values in inputs.items()
    }
    return Table.of(columns, len(logits))


def gate_table(case: Case, if_linked: Floats) -> Table:
    best = float(if_linked.max())
    facts = {name: case.context(name) for name in _GATE_FEATURES}
    facts |= {"reference": 3 * float(case.table["naming.reference"].max()) * case.index.described_weight}
    facts |= {"one": 1, "best": best, "total": float(np.log(if_linked.sum() + 0.05))}
    described = {f"{name}.described": value * case.index.described_weight for name, value in facts.items()}
    # Right after a linked requirement, one may well go on about the same element in other words.
    unrelated = case.context("requirement.unrelated") * (1 - case.context("team.nearest"))
    unrelated *= 1 - case.index.described_weight
    return Table.of(
        facts | described | {"cites": case.table["similarity.cites"].max(), "unrelated": unrelated}, 1
    )


def _calibration_rows(logits: Floats) -> Floats:
    return np.stack([np.ones(len(logits)), logits - _TYPICAL_LOGIT], axis=1)
