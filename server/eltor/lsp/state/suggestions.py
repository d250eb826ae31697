"""The finished searches of one workspace. An old result is shown until a newer one replaces it."""

from collections.abc import Collection
from typing import NamedTuple

from eltor.core.suggestion import Suggestion
from eltor.lsp.state.layout import Layout


class SearchInputs(NamedTuple):
    """Which ranker and which layout a search saw. Both are counted up."""

    ranker: int = 0
    layout: int = 0


class _Found(NamedTuple):
    wording: str
    suggestion: Suggestion
    inputs: SearchInputs


class Suggestions:
    """By the requirement's name. Changed on the event loop only."""

    def __init__(self) -> None:
        self.inputs = SearchInputs()
        self._found: dict[str, _Found] = {}
        self._graph_stamp = ""

    def move_to(self, layout: Layout) -> None:
        """Keeps the results whose requirement and models are unchanged."""
        self.inputs = self.inputs._replace(layout=self.inputs.layout + 1)
        if layout.graph_stamp != self._graph_stamp:
            self._graph_stamp, self._found = layout.graph_stamp, {}
        self._found = {name: found for name, found in self._found.items() if _fits(layout, name, found)}

    def note_better_ranker(self) -> None:
        self.inputs = self.inputs._replace(ranker=self.inputs.ranker + 1)

    def store(
        self, searched: Layout, requirement: int, suggestion: Suggestion, inputs: SearchInputs, now: Layout
    ) -> None:
        name = searched.names[requirement]
        found = _Found(searched.requirements[requirement].wording, suggestion, inputs)
        if searched.graph_stamp == now.graph_stamp and _fits(now, name, found):
            self._found[name] = found

    def is_fresh(self, name: str) -> bool:
        return name in self._found and self._found[name].inputs == self.inputs

    def is_from_this_ranker(self, name: str) -> bool:
        return name in self._found and self._found[name].inputs.ranker == self.inputs.ranker

    def latest(self, name: str) -> Suggestion | None:
        """None before the first search."""
        return self._found[name].suggestion if name in self._found else None

    def of(self, name: str, decided: Collection[int]) -> Suggestion | None:
        """The latest, less the elements that were linked or rejected since."""
        found = self.latest(name)
        return found.without(decided) if found and decided else found


def _fits(layout: Layout, name: str, found: _Found) -> bool:
    index = layout.index_of.get(name)
    return index is not None and layout.requirements[index].wording == found.wording
