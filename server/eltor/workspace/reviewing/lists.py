"""The lists that take the place of a card's choices for a while: search, tree, scope and help."""

from collections.abc import Sequence

from eltor.core.end import REQUIREMENTS, Ref
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.reviewing.browsing import Tree, matching
from eltor.workspace.reviewing.card import Card
from eltor.workspace.reviewing.describing import Describer
from eltor.workspace.reviewing.queue import Scope, narrowings
from eltor.workspace.reviewing.screen import Key, Mode, Row

_MOST_FOUND = 40
_BACK = Key("escape", "Back")
_HELP = {
    "a": "Accept: link what is ticked, and reject what was suggested and is not. Enter does the same",
    "1 … 0": "Tick or untick the row with that number",
    "space": "Tick or untick the row at the cursor",
    "o": "Tick only the row at the cursor",
    "r": "Reject what is ticked, or else the row at the cursor, and show the next suggestion",
    "n": "Mark as needing no link",
    "w": "Give a reason, which is stored with the next decision",
    "s": "Skip. The right arrow does the same",
    "b": "Go back. The left arrow does the same",
    "u": "Undo the last decision, and return to it",
    "/": "Search for what was not offered",
    "t": "Browse the tree, from the row at the cursor",
    "f": "Limit the queue to a state, document or section",
    "g": "In VS Code, show the row at the cursor in its file",
    "↑ ↓": "Move the cursor. So do k and j",
    "PgUp PgDn": "Scroll a long requirement",
    "q": "Quit. Each decision is stored already",
}


class HelpList:
    """Also what the other lists share."""

    mode = Mode.HELP
    prompt = ""
    keys: tuple[Key, ...] = (_BACK,)
    notice = ""
    cursor = 0

    def __len__(self) -> int:
        return len(_HELP)

    @property
    def ref(self) -> Ref | None:
        """The artifact at the cursor."""
        return None

    def row(self, at: int) -> Row:
        key = list(_HELP)[at]
        return Row((_HELP[key],), "" if at else "Keys", tag=key)

    def type(self, text: str) -> None:
        """What the input now holds."""


class _Picker(HelpList):
    def __init__(self, card: Card, describer: Describer) -> None:
        self._card, self._describer = card, describer
        levels = card.snapshot.levels
        uppers = [hop.upper for hop in levels.hops]
        self._levels = list(dict.fromkeys(uppers)) if card.item.is_gone else [card.item.level]

    def _row(self, ref: Ref, at: int, shown_with: Sequence[Ref] = ()) -> Row:
        card = self._card
        row = self._describer.row(ref, at == self.cursor, shown_with)
        own = next((place for place, choice in enumerate(card.choices) if choice.ref == ref), None)
        if own is None:
            return row._replace(ticked=False)
        return row._replace(
            ticked=own in card.ticked or bool(card.choices[own].link), tag=card.choices[own].tag
        )


class SearchList(_Picker):
    """What matches the words that are typed."""

    mode = Mode.SEARCH
    prompt = "Search by name, container, kind or text"
    keys = (Key("enter", "Tick"), Key("tab", "Show in the tree"), _BACK)
    notice = "Nothing holds all of these words."

    def __init__(self, card: Card, describer: Describer) -> None:
        super().__init__(card, describer)
        self._found: Sequence[Ref] = ()
        self.type("")

    def __len__(self) -> int:
        return len(self._found)

    @property
    def ref(self) -> Ref | None:
        return self._found[self.cursor] if self._found else None

    def row(self, at: int) -> Row:
        return self._row(self._found[at], at, self._found)

    def type(self, text: str) -> None:
        self._found, self.cursor = matching(self._card.snapshot, self._levels, text, _MOST_FOUND), 0


class TreeList(_Picker):
    """The level's artifacts inside one another."""

    mode = Mode.TREE
    keys = (Key("enter", "Tick"), Key("right", "Open"), Key("left", "Close"), Key("/", "Search"), _BACK)
    notice = "There is nothing to link to."

    def __init__(self, card: Card, describer: Describer, start: Ref | None) -> None:
        super().__init__(card, describer)
        self._tree = Tree(card.snapshot, self._levels)
        node = start and self._tree.reveal(start)
        self._shown = self._tree.visible()
        self.cursor = next((at for at, (other, _) in enumerate(self._shown) if other == node), 0)

    def __len__(self) -> int:
        return len(self._shown)

    @property
    def ref(self) -> Ref | None:
        return self._shown[self.cursor][0].ref if self._shown else None

    def row(self, at: int) -> Row:
        node, depth = self._shown[at]
        row = self._row(node.ref, at) if node.ref else Row((node.file,))
        brief = row if at == self.cursor else row._replace(documentation=())
        name = (
            self._card.snapshot.artifacts[node.ref].name
            if node.ref and node.ref.group != REQUIREMENTS
            else ""
        )
        label = self._describer.marked(" ".join(name.split())) if name else row.label
        return brief._replace(label=label, owners=(), depth=depth, is_open=self._tree.is_open(node))

    def fold(self, is_open: bool) -> None:
        """What is open already is entered, and what is closed already is left for its container."""
        if not self._shown:
            return
        node, depth = self._shown[self.cursor]
        if self._tree.is_open(node) is (not is_open):
            self._tree.fold(node, is_open)
            self._shown = self._tree.visible()
        elif not is_open:
            self.cursor = next(
                (at for at in range(self.cursor, -1, -1) if self._shown[at][1] < depth), self.cursor
            )
        elif self._tree.is_open(node):
            self.cursor += 1


class ScopeList(HelpList):
    """The states, levels, documents and sections that the queue can be limited to."""

    mode = Mode.SCOPE
    prompt = "Limit the queue to a state, document or section"
    keys = (Key("enter", "Review these"), _BACK)
    notice = "No state, document or section has these words."

    def __init__(self, snapshot: Snapshot, scope: Scope) -> None:
        self._shown = self._every = list(narrowings(snapshot, scope))

    def __len__(self) -> int:
        return len(self._shown)

    @property
    def scope(self) -> Scope | None:
        return self._shown[self.cursor].scope if self._shown else None

    def row(self, at: int) -> Row:
        one = self._shown[at]
        is_first = at == 0 or self._shown[at - 1].heading != one.heading
        return Row((one.label,), one.heading if is_first else "", tag=f"{one.size:,}", depth=one.depth)

    def type(self, text: str) -> None:
        words = text.casefold().split()
        self._shown = [one for one in self._every if all(word in one.label.casefold() for word in words)]
        self.cursor = 0
