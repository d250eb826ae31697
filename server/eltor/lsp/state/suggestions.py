"""The finished searches of one workspace. An old result is shown until a newer one replaces it."""

from typing import NamedTuple

from eltor.core.level import Need
from eltor.core.suggestion import Suggestion
from eltor.lsp.state.layout import Layout


class Question(NamedTuple):
    """A need by name, so that it outlasts a layout."""

    name: str
    level: str

    @classmethod
    def of(cls, layout: Layout, need: Need) -> "Question":
        return cls(layout.artifacts.name_of(need.upper), need.level)

    def need(self, layout: Layout) -> Need | None:
        ref = layout.ref_of(self.name)
        return Need(ref, self.level) if ref and self.level in layout.levels.needs(ref) else None


class SearchInputs(NamedTuple):
    """Which ranker and which layout a search saw. Both are counted up."""

    ranker: int = 0
    layout: int = 0


class _Found(NamedTuple):
    wording: str
    level_stamp: str
    suggestion: Suggestion
    inputs: SearchInputs


class Suggestions:
    """Changed on the event loop only."""

    def __init__(self) -> None:
        self.inputs = SearchInputs()
        self._found: dict[Question, _Found] = {}

    def move_to(self, layout: Layout) -> None:
        self.inputs = self.inputs._replace(layout=self.inputs.layout + 1)
        self._found = {
            q: found for q, found in self._found.items() if found.level_stamp == layout.level_stamp(q.level)
        }

    def note_ranker(self, ranker: int) -> bool:
        """Whether it is a new one."""
        is_new = ranker != self.inputs.ranker
        self.inputs = self.inputs._replace(ranker=ranker)
        return is_new

    def store(self, searched: Layout, need: Need, suggestion: Suggestion, inputs: SearchInputs) -> None:
        wording, stamp = searched.artifacts[need.upper].wording, searched.level_stamp(need.level)
        self._found[Question.of(searched, need)] = _Found(wording, stamp, suggestion, inputs)

    def is_fresh(self, layout: Layout, need: Need) -> bool:
        found = self._fitting(layout, need)
        return found is not None and found.inputs == self.inputs

    def is_from_this_ranker(self, layout: Layout, need: Need) -> bool:
        found = self._fitting(layout, need)
        return found is not None and found.inputs.ranker == self.inputs.ranker

    def latest(self, layout: Layout, need: Need) -> Suggestion | None:
        """None before the first search of this wording among these artifacts."""
        found = self._fitting(layout, need)
        return found and found.suggestion

    def _fitting(self, layout: Layout, need: Need) -> _Found | None:
        found = self._found.get(Question.of(layout, need))
        if found is None or found.level_stamp != layout.level_stamp(need.level):
            return None
        return found if found.wording == layout.artifacts[need.upper].wording else None
