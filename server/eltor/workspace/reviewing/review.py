"""A sitting: the queue, the card at hand, and what each key does."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from eltor.core.end import Ref
from eltor.core.grouping import grouped
from eltor.core.level import Need
from eltor.core.source import EltorError
from eltor.core.state import State
from eltor.core.strings.phrases import listed
from eltor.core.suggestion import Suggestion
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.reviewing.card import SHORTCUTS, Card
from eltor.workspace.reviewing.describing import Describer
from eltor.workspace.reviewing.lists import HelpList, ScopeList, SearchList, TreeList
from eltor.workspace.reviewing.obstacles import obstacles
from eltor.workspace.reviewing.queue import DUE, Item, QueueEntry, Scope, entries, is_settled
from eltor.workspace.reviewing.screen import Key, Mode, Row, Screen
from eltor.workspace.reviewing.steps import History, Step, Verb, store_steps
from eltor.workspace.workspace import Workspace

_SYNONYMS = {"enter": "a", "right": "s", "left": "b", "j": "down", "k": "up", " ": "space"}
_ON_WHAT_WAS_SEEN = frozenset({"a", "r", "n", "o", "space", *SHORTCUTS})
_MOST_ROWS = 120
"""Of a long list, a screen holds those around the cursor."""
_PAGE = 10
_DONE = {
    Verb.LINK: "linked",
    Verb.REPAIR: "repaired with",
    Verb.CONFIRM: "confirmed",
    Verb.APPROVE: "approved",
    Verb.UNLINK: "unlinked",
    Verb.REJECT: "rejected",
}


class Review:
    """For one thread. It searches nothing itself: whoever drives it answers `card.is_searching` with `offer`."""

    def __init__(self, workspace: Workspace, scope: Scope, history: History, start: str = "") -> None:
        """The queue begins at `start`, which joins it. Raises `EltorError` for an unknown name."""
        self.workspace, self._history = workspace, history
        self.card: Card | None = None
        self.decided: set[Item] = set()
        self._describer: Describer | None = None
        self._list: HelpList | None = None
        self._draft: str | None = None
        """The reason, while it is being typed."""
        self._serial = 0
        self._message, self._is_refusal = "", False
        self._items: dict[str, Item] = {}
        """By the id of each change made here."""
        self._begin(scope, start)

    @property
    def obstacles(self) -> str:
        return "\n".join(
            f"{p.file}:{p.span.line + 1}: {p.message}" for p in obstacles(self.workspace.snapshot)[:5]
        )

    @property
    def upcoming(self) -> Need | None:
        """What will be searched after the card at hand, in that card's snapshot."""
        item = self._queue[at].item if self.card and (at := self._next()) < len(self._queue) else None
        ref = item.ref(self.card.snapshot) if item and self.card and item.level else None
        return Need(ref, item.level) if ref and item else None

    @property
    def left(self) -> int:
        return sum(map(self._is_left, self._queue))

    def press(self, serial: int, key: str) -> None:
        """`serial` is that of the screen on which the key was pressed."""
        try:
            if self._draft is not None:
                self._in_reason(key)
            elif self._list is not None:
                self._in_list(self._list, key)
            elif (key := _SYNONYMS.get(key, key)) not in _ON_WHAT_WAS_SEEN or serial == self._serial:
                self._on_card(key)
        except EltorError as error:
            self.tell(str(error).removesuffix("; nothing was changed"), is_refusal=True)

    def click(self, serial: int, row: int, key: str = "") -> None:
        """Moves the cursor to a row of the screen, and presses a key there."""
        holder = self.card if self._list is None else self._list
        if serial == self._serial and holder is not None and row in range(len(self._window())):
            holder.cursor = self._window()[row]
            self._serial += self._list is not None
            self.press(self._serial, key)

    def type(self, text: str) -> None:
        """What the text input holds now."""
        if self._draft is not None:
            self._draft = text
        elif self._list is not None:
            self._list.type(text)
            self._serial += 1

    def offer(self, card: Card, suggestion: Suggestion) -> None:
        if card is self.card:
            card.offer(suggestion)
            self._serial += card.state is State.UNTRACED

    def follow(self, snapshot: Snapshot) -> bool:
        """After the files changed. False if all that is shown is as it was."""
        if self.card is None:
            if snapshot is self._begun_on or self._queue:
                return False
            self._begin(self._scope)
        elif self.card.is_current(snapshot):
            return False
        else:
            name, reason = self.card.item.name, self.card.reason
            self._go(self._at if self.card.item.state(snapshot) or snapshot.problems else self._next())
            self.tell(f"{name} or what was offered for it has changed. Look again.", is_refusal=True)
            if self.card and self.card.item.name == name:
                self.card.reason = reason
        return True

    def tell(self, message: str, is_refusal: bool = False) -> None:
        self._message, self._is_refusal = message, is_refusal

    def screen(self) -> Screen:
        card, describer, shown = self.card, self._describer, self._list
        window = self._window()
        rows: Sequence[Row] = ()
        if shown is not None:
            rows, cursor, focus = [shown.row(at) for at in window], shown.cursor - window.start, shown.ref
        elif card and describer:
            rows, cursor = list(describer.rows()), card.cursor
            focus = card.choices[cursor].ref if rows else None
        else:
            cursor, focus = 0, None
        ticked = [card.choices[at] for at in sorted(card.ticked)] if card else []
        proposed = [choice.ref for choice in ticked if choice.ref and not choice.link]
        linked = [link.lower for link in card.links if link.lower and link.traces] if card else []
        beside: list[Ref] = [*filter(None, [focus]), *([] if shown else proposed)]
        return Screen(
            self._serial,
            Mode.REASON if self._draft is not None else Mode.CARD if shown is None else shown.mode,
            self._scope.title,
            self._at + 1 if card else 0,
            len(self._queue),
            sum(entry.item in self.decided for entry in self._queue),
            describer.subject(beside) if describer else None,
            describer.comparisons if describer else (),
            tuple(rows),
            cursor,
            "" if rows else self._notice(),
            "Why? It is stored with the next decision"
            if self._draft is not None
            else getattr(shown, "prompt", ""),
            card.reason if card else "",
            tuple(self._keys()),
            self._message,
            self._is_refusal,
            bool(card and card.is_searching),
            tuple(linked),
            tuple(ref for ref in dict.fromkeys(beside) if ref not in linked),
        )

    def _begin(self, scope: Scope, start: str = "") -> None:
        snapshot = self._begun_on = self.workspace.snapshot
        first = entries(snapshot, [start]) if start else []
        joining = {entry.item for entry in [entry for entry in first if entry.is_in(scope)] or first[:1]}
        every = entries(snapshot, scope.names)
        queue = [entry for entry in every if entry.is_in(scope) or entry.item in joining]
        at = next((at for at, entry in enumerate(queue) if entry.item in joining), 0)
        self._scope, self._queue = scope, queue[at:] + queue[:at]
        self.decided -= {entry.item for entry in queue if not is_settled(entry.state)}
        self._go(0)

    def _go(self, at: int) -> None:
        self._at, self._list, self._draft = at, None, None
        self._serial += 1
        workspace = self.workspace
        self.card = (
            Card(workspace.snapshot, self._queue[at].item, workspace.user) if at < len(self._queue) else None
        )
        self._describer = Describer(self.card) if self.card else None

    def _next(self) -> int:
        ahead = range(self._at + 1, len(self._queue))
        return next((at for at in ahead if self._is_left(self._queue[at])), len(self._queue))

    def _is_left(self, entry: QueueEntry) -> bool:
        """Whether nobody has settled it since it joined the queue."""
        state = entry.item.state(self.workspace.snapshot)
        return state in DUE or (state is entry.state and entry.item not in self.decided)

    def _on_card(self, key: str) -> None:
        card = self.card
        anywhere: dict[str, Callable[[], object]] = {
            "u": self._undo,
            "b": lambda: self._go(max(self._at - 1, 0)),
            "f": lambda: self._open(ScopeList(self.workspace.snapshot, self._scope)),
            "?": lambda: self._open(HelpList()),
        }
        if key in anywhere:
            self.tell("")
            anywhere[key]()
        elif card is None or self._describer is None:
            if key == "s":
                self._at = -1
                self._go(self._next())
        elif key == "a":
            self._accept(card)
        elif key == "r" and (rejected := card.rejecting()):
            self._store(card, [step for _, step in rejected], stays=True)
        elif key == "n":
            if not card.exempting():
                raise EltorError(
                    f"{card.item.name} is not waiting for a link; untick its links to remove them"
                )
            self._store(card, card.exempting())
        elif key == "s":
            self._go(self._next())
            self.tell(f"Skipped {card.item.name}.")
        elif key == "w":
            self._draft = card.reason
        elif key == "/":
            self._open(SearchList(card, self._describer))
        elif key == "t":
            self._open(
                TreeList(card, self._describer, card.choices[card.cursor].ref if card.choices else None)
            )
        elif card.choices:
            self._on_rows(card, key)

    def _on_rows(self, card: Card, key: str) -> None:
        numbered = dict(zip(SHORTCUTS, (at for at, c in enumerate(card.choices) if c.can_tick), strict=False))
        if key in ("up", "down"):
            card.cursor = (card.cursor + (1 if key == "down" else -1)) % len(card.choices)
        elif key == "o":
            card.tick_only()
        elif key == "space" or key in numbered:
            card.cursor = numbered.get(key, card.cursor)
            card.toggle()

    def _in_reason(self, key: str) -> None:
        if key == "enter" and self.card:
            self.card.reason = " ".join((self._draft or "").split())
        if key in ("enter", "escape"):
            self._draft = None

    def _in_list(self, shown: HelpList, key: str) -> None:
        card, describer = self.card, self._describer
        moves = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -_PAGE, "pagedown": _PAGE}
        if key in moves:
            shown.cursor = max(min(shown.cursor + moves[key], len(shown) - 1), 0)
            self._serial += 1
        elif key == "escape" or shown.mode is Mode.HELP:
            self._open(None if key else shown)
        elif isinstance(shown, ScopeList):
            if key == "enter" and shown.scope:
                self._begin(shown.scope)
        elif card and describer:
            if key in ("enter", "space", " ") and shown.ref:
                self._open(None)
                card.pick(shown.ref)
            elif key == "tab" and isinstance(shown, SearchList):
                self._open(TreeList(card, describer, shown.ref))
            elif key == "/":
                self._open(SearchList(card, describer))
            elif isinstance(shown, TreeList) and key in ("left", "right", "enter"):
                shown.fold(key != "left")
                self._serial += 1
            elif key == "enter":
                self._open(None)
                raise EltorError("Nothing was found, so nothing was ticked")

    def _open(self, shown: HelpList | None) -> None:
        self._list = shown
        self._serial += 1
        self.tell("")

    def _accept(self, card: Card) -> None:
        if steps := card.accepting():
            self._store(card, steps)
        elif card.state in DUE:
            raise EltorError("Nothing is ticked. Tick a row by its number, search with /, or skip with s")
        else:
            self._go(self._next())

    def _store(self, card: Card, steps: Sequence[Step], stays: bool = False) -> None:
        if self.follow(self.workspace.refresh()):
            return
        records = store_steps(self.workspace, steps, card.reason)
        self._history.add(self.workspace, records)
        self._items.update((record.id, card.item) for record in records[:1])
        snapshot = self.workspace.snapshot
        state = card.item.state(snapshot)
        if state is None and (successor := steps[0].upper):
            # Its links moved, and may be suspect where they arrived.
            moved = [entry for entry in entries(snapshot, [successor]) if entry.state is State.SUSPECT]
            self._queue[self._at + 1 : self._at + 1] = [e for e in moved if e not in self._queue[self._at :]]
        (self.decided.discard if state in DUE else self.decided.add)(card.item)
        self._go(self._at if state in DUE or (stays and not is_settled(state)) else self._next())
        self.tell(f"{card.item.name}: {_summary(card, steps)}.")

    def _undo(self) -> None:
        change = self._history.latest(lambda change: change.workspace is self.workspace)
        if change is None:
            raise EltorError("There is nothing to undo")
        self._history.undo(change)
        item = self._items.get(change.id)
        self.decided.discard(item)
        self._go(next((at for at, entry in enumerate(self._queue) if entry.item == item), self._at))
        self.tell(f"Undone: {change.title}.")

    def _window(self) -> range:
        if self._list is None:
            return range(len(self.card.choices) if self.card else 0)
        start = max(min(self._list.cursor - _MOST_ROWS // 2, len(self._list) - _MOST_ROWS), 0)
        return range(start, min(start + _MOST_ROWS, len(self._list)))

    def _notice(self) -> str:
        if self._list is not None:
            return self._list.notice
        if self.card and self.card.is_searching:
            return "Searching…"
        if self.card:
            return self.obstacles or "No candidate was found. Search with /, or browse the tree with t."
        if not self._queue:
            return self.obstacles or "Nothing to review here. Press f to choose other states or documents."
        left = self.left
        return f"End of the queue. You skipped {left:,}: press s to go through them." if left else "All done."

    def _keys(self) -> Iterator[Key]:
        card = self.card
        if self._draft is not None:
            yield from (Key("enter", "Keep the reason"), Key("escape", "Cancel"))
            return
        if self._list is not None:
            yield from self._list.keys
            return
        if card:
            counts = Counter(step.verb for step in card.accepting())
            label = ", ".join(f"{verb} ({counts[verb]})" for verb in _DONE if counts[verb])
            yield Key("a", label.capitalize() or ("Accept" if card.state in DUE else "Next"))
            if sum(choice.can_tick for choice in card.choices) > 1:
                yield from (Key("space", "Tick"), Key("o", "Only this"))
            if rejected := card.rejecting():
                yield Key("r", f"Reject ({len(rejected)})")
            if card.exempting():
                yield Key("n", "No link needed")
            yield from (Key("s", "Skip"), Key("/", "Search"), Key("t", "Tree"), Key("w", "Why"))
        elif any(map(self._is_left, self._queue)):
            yield Key("s", "Skipped ones")
        if self._history.latest(lambda change: change.workspace is self.workspace):
            yield Key("u", "Undo")
        if self._at:
            yield Key("b", "Back")
        yield from (Key("f", "Filter"), Key("?", "Help"), Key("q", "Quit"))


def _summary(card: Card, steps: Sequence[Step]) -> str:
    """What the steps did, by the names on the card."""
    labels = {step: c.label for c in card.choices for step in (*c.if_ticked, *c.if_unticked)}
    labels |= {step: choice.label for choice, step in card.rejecting()}
    labels |= {Step(Verb.UNLINK, link=c.link.key): c.label for c in card.choices if c.link}
    done = grouped((step.verb, labels.get(step, "")) for step in steps)
    said = (f"{word} {listed(dict.fromkeys(done[verb]))}" for verb, word in _DONE.items() if verb in done)
    return "; ".join(said) or "marked as needing no link"
