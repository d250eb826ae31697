"""The baselines `fnn` and `rnn`: neural networks that judge a model element by element."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from eltor.core.progress import Progress, silent
from eltor.core.suggestion import Member, Suggestion
from eltor.learning.arrays import Floats, Ints, Mask, best
from eltor.study.tlr.encoding import Encoding, FragmentVectoriser
from eltor.study.tlr.knowledge import KnownRequirement, encoded, feature_names
from eltor.study.tlr.solvers import answer

_WINDOW = 8
"""The LSTM reads a model in document order, this many elements at a time."""
_KEPT_WINDOWS = 6
_BATCH = 64
_STEPS = 300
_MAX_THRESHOLD_REQUIREMENTS = 100
_THRESHOLDS = np.arange(1, 50) / 50


class _Feedforward(nn.Sequential):
    LEARNING_RATE = 0.0035

    def __init__(self, inputs: int) -> None:
        super().__init__(nn.Linear(inputs, 128), nn.RReLU(), nn.Linear(128, 2))


class _Recurrent(nn.Module):
    """The paper's LSTM has a sigmoid where `nn.LSTM` has a tanh that cannot be changed."""

    LEARNING_RATE = 0.02
    _CELLS = 223

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.reading = nn.Linear(inputs, 4 * self._CELLS)
        self.feedback = nn.Linear(self._CELLS, 4 * self._CELLS, bias=False)
        self.output = nn.Linear(self._CELLS, 2)

    def forward(self, windows: Tensor) -> Tensor:
        states: list[Tensor] = []
        memory = torch.zeros(len(windows), self._CELLS)
        for step in windows.unbind(1):
            signals = self.reading(step) + self.feedback(states[-1]) if states else self.reading(step)
            candidate, remember, keep, show = signals.sigmoid().chunk(4, dim=1)
            memory = keep * memory + remember * candidate
            states.append(show * memory.sigmoid())
        logits: Tensor = self.output(torch.stack(states, dim=1))
        return logits


_LAYOUTS: dict[str, type[_Feedforward | _Recurrent]] = {"fnn": _Feedforward, "rnn": _Recurrent}


@dataclass(frozen=True)
class NetworkWeights:
    """A trained network, in a form that JSON can hold."""

    layout: str
    names: Sequence[str]
    parameters: str
    """Little-endian 32-bit floats, in base64."""
    threshold: float
    f_measure: float
    """At that threshold, on the requirements that chose it."""


class ElementClassifier:
    """Suggests every element whose output reaches the threshold."""

    def __init__(self, encoding: Encoding, weights: NetworkWeights) -> None:
        self._encoding, self._threshold = encoding, weights.threshold
        self._vectors = FragmentVectoriser(encoding, weights.names)
        self._network = _LAYOUTS[weights.layout](len(weights.names))
        parameters = np.frombuffer(base64.b64decode(weights.parameters), "<f4").astype(np.float32)
        nn.utils.vector_to_parameters(torch.from_numpy(parameters), self._network.parameters())

    def suggest(self, requirement: int, seed: int = 0, progress: Progress = silent) -> Suggestion:
        probabilities = _probabilities(
            self._network, self._vectors.of_elements(self._encoding.query(requirement))
        )
        linkable = self._encoding.project.graph.linkable
        return answer(
            Member(
                linkable[target], round(float(probabilities[target]), 3), ("above the network's threshold",)
            )
            for target in np.flatnonzero(probabilities >= self._threshold).tolist()
        )


def fit(
    layout: str, base: Sequence[KnownRequirement], compared: bool, seed: int, progress: Progress = silent
) -> NetworkWeights:
    names, random = feature_names(base, compared), np.random.default_rng(seed)
    examples: list[tuple[Floats, Ints]] = []
    for known, query, vectors in encoded(base, names):
        progress("Encoding the knowledge base", len(examples), len(base))
        labels = _windows(np.isin(np.arange(known.encoding.size), known.fragments[0]).astype(int), -1)
        kept = _training_windows(labels, _windows(query.affinities), random)
        examples.append((np.log1p(_windows(vectors.of_elements(query))[kept]), labels[kept]))
    inputs, targets = (torch.from_numpy(np.concatenate(parts)) for parts in zip(*examples, strict=True))

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = _LAYOUTS[layout](len(names))
        for parameter in network.parameters():
            if parameter.dim() == 2:
                nn.init.xavier_normal_(parameter)
        _optimise(network, inputs, targets, progress)
    sample = base[:: len(base) // _MAX_THRESHOLD_REQUIREMENTS + 1]
    f_measures = np.zeros(len(_THRESHOLDS))
    for done, (known, query, vectors) in enumerate(encoded(sample, names)):
        progress("Choosing the threshold", done, len(sample))
        chosen = _probabilities(network, vectors.of_elements(query)) >= _THRESHOLDS[:, None]
        f_measures += known.f_measures(chosen) / len(sample)
    vector = nn.utils.parameters_to_vector(network.parameters()).detach().numpy()
    parameters = base64.b64encode(vector.astype("<f4").tobytes()).decode()
    return NetworkWeights(
        layout, names, parameters, float(_THRESHOLDS[f_measures.argmax()]), float(f_measures.max())
    )


def _training_windows(labels: Ints, affinities: Floats, random: np.random.Generator) -> Mask:
    """The windows with a link, those that most resemble the requirement, and some others."""
    kept: Mask = (labels == 1).any(axis=1)
    kept[best(affinities.max(axis=1), _KEPT_WINDOWS)] = True
    kept[random.integers(len(kept), size=_KEPT_WINDOWS)] = True
    return kept


def _optimise(network: _Feedforward | _Recurrent, inputs: Tensor, labels: Tensor, progress: Progress) -> None:
    optimiser = torch.optim.Adam(network.parameters(), network.LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, _STEPS)
    for step in range(_STEPS):
        progress("Training the network", step, _STEPS)
        batch = torch.randint(len(inputs), (_BATCH,))
        optimiser.zero_grad()
        logits = network(inputs[batch]).flatten(end_dim=1)
        torch.autograd.backward(nn.functional.cross_entropy(logits, labels[batch].flatten(), ignore_index=-1))
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()


def _probabilities(network: nn.Module, vectors: Floats) -> Floats:
    with torch.inference_mode():
        batches = torch.split(torch.from_numpy(np.log1p(_windows(vectors))), 4 * _BATCH)
        logits = torch.cat([network.eval()(batch) for batch in batches])
    return logits.softmax(dim=-1)[..., 1].numpy().reshape(-1)[: len(vectors)]


def _windows(rows: np.ndarray, padding: int = 0) -> np.ndarray:
    filler = np.full((-len(rows) % _WINDOW, *rows.shape[1:]), padding, rows.dtype)
    return np.concatenate([rows, filler]).reshape(-1, _WINDOW, *rows.shape[1:])
