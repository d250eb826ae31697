"""A card as the pieces of a screen."""

from collections.abc import Iterator, Sequence

from eltor.core.end import REQUIREMENTS, End, Ref, Side
from eltor.core.grouping import grouped
from eltor.core.link import Link
from eltor.core.state import State
from eltor.core.strings.phrases import listed, shortened
from eltor.core.strings.wording import canonical
from eltor.workspace.reviewing.card import SHORTCUTS, Card
from eltor.workspace.reviewing.marking import Marker, differing
from eltor.workspace.reviewing.naming import (
    further_parts,
    label_of,
    link_label,
    nearest_owners,
    owners_of,
    results_note,
    titled_text,
)
from eltor.workspace.reviewing.queue import links_at
from eltor.workspace.reviewing.screen import ComparedPart, Marked, Row, Subject

_NEIGHBOUR_LENGTH = 240
_DETAIL_LENGTH = 300
_MOST_DETAILS = 8
_NEAREST_OWNERS = 2


class Describer:
    """For one card."""

    def __init__(self, card: Card) -> None:
        self._card, self._snapshot = card, card.snapshot
        self._marker = Marker(card.snapshot.settings.language)
        stored = card.links[0].standing if card.item.is_gone and card.links else None
        self._lost = stored.latest.upper if stored else None
        self._parts = further_parts(card.snapshot, card.ref) if card.ref else []
        wording = (
            card.snapshot.artifacts[card.ref].wording
            if card.ref
            else self._lost.wording
            if self._lost
            else ""
        )
        self._terms = self._marker.terms(wording, *(text for _, text in self._parts))
        self._around = tuple(self._surroundings(card.ref)) if card.ref else ()
        self.comparisons = tuple(self._comparisons())

    def subject(self, beside: list[Ref]) -> Subject:
        """With the words marked that it shares with those artifacts."""
        card, snapshot = self._card, self._snapshot
        others = (snapshot.artifacts[ref] for ref in beside)
        terms = self._marker.terms(*(text for other in others for text in (other.caption, other.wording)))
        state = card.state.heading if card.state else "Gone"
        if card.ref is None:
            lost = self._lost or End("", "", "")
            text = lost.wording.removeprefix(lost.name).strip()
            place = f"no longer in {lost.file}" if lost.file else "not in the workspace now"
            return Subject(
                card.item.name,
                self._marker.mark(lost.name, terms),
                self._marker.mark(text, terms),
                state,
                place,
            )
        preposition = "to" if card.state in (State.UNTRACED, State.LINKED, State.NEEDS_NO_LINK) else "in"
        compared = {"".join(comparison.present) for comparison in self.comparisons}
        artifact, is_requirement = snapshot.artifacts[card.ref], card.ref.group == REQUIREMENTS
        return Subject(
            label_of(snapshot, card.ref),
            self._marker.mark(artifact.name if is_requirement else artifact.kind, terms),
            () if artifact.text in compared else self._marker.mark(artifact.text, terms),
            f"Retired: {artifact.retired}" if artifact.retired else state,
            " › ".join(dict.fromkeys([artifact.file, *owners_of(snapshot, card.ref)])),
            f"{preposition} {card.item.level}" if snapshot.levels.are_declared and card.item.level else "",
            artifact.attributes,
            tuple((name, self._marker.mark(text, terms)) for name, text in self._parts),
            self._around,
            card.ref,
        )

    def rows(self) -> Iterator[Row]:
        card, shortcuts = self._card, iter(SHORTCUTS)
        refs = [choice.ref for choice in card.choices if choice.ref]
        for at, choice in enumerate(card.choices):
            row = self.row(choice.ref, at == card.cursor, refs) if choice.ref else Row((choice.label,))
            is_first = at == 0 or card.choices[at - 1].heading != choice.heading
            yield row._replace(
                heading=choice.heading if is_first or (choice.link and choice.one_of) else "",
                shortcut=next(shortcuts, "") if choice.can_tick else "",
                ticked=at in card.ticked if choice.can_tick else None,
                tag=choice.tag,
                note=choice.note,
            )

    def row(self, ref: Ref, with_details: bool, shown_with: Sequence[Ref] = ()) -> Row:
        snapshot, artifact = self._snapshot, self._snapshot.artifacts[ref]
        owners = (
            owners_of(snapshot, ref)
            if with_details
            else nearest_owners(snapshot, ref, _NEAREST_OWNERS, shown_with)
        )
        text = titled_text(artifact) if ref.group == REQUIREMENTS else artifact.text
        return Row(
            self.marked(label_of(snapshot, ref)),
            kind=artifact.kind,
            owners=self.marked(" › ".join(owners)),
            documentation=self.marked(text if with_details else shortened(text, _DETAIL_LENGTH)),
            details=tuple(self._details(ref)) if with_details else (),
            ref=ref,
        )

    def marked(self, text: str) -> Marked:
        return self._marker.mark(text, self._terms)

    def _details(self, ref: Ref) -> Iterator[tuple[str, Marked]]:
        artifact, graph = self._snapshot.artifacts[ref], self._snapshot.artifacts.index(ref.group).graph
        said = {canonical(artifact.text), canonical(artifact.name), ""}
        facts = [(name, value) for name, value in artifact.attributes if canonical(value) not in said][
            :_MOST_DETAILS
        ]
        inside = (graph.elements[child] for child in graph.children.get(ref.number, ()))
        if names := [child.label for child in inside if child.name or child.caption]:
            facts.append(("contains", listed(names, _MOST_DETAILS)))
        above = (link.upper_name for link in self._snapshot.link_state.above(ref) if link.traces)
        if others := [name for name in above if name != self._card.item.name]:
            facts.append(("linked from", listed(others, _MOST_DETAILS)))
        return ((name, self.marked(shortened(value, _DETAIL_LENGTH))) for name, value in facts)

    def _surroundings(self, ref: Ref) -> Iterator[tuple[str, str]]:
        snapshot, artifacts = self._snapshot, self._snapshot.artifacts

        def brief(other: Ref) -> str:
            linked = listed(link_label(snapshot, link) for link in links_at(snapshot, other) if link.traces)
            text = shortened(artifacts[other].text or artifacts[other].name, _NEIGHBOUR_LENGTH)
            return f"{label_of(snapshot, other)}  {text}" + (f" → {linked}" if linked else "")

        for link in snapshot.link_state.above(ref):
            if link.traces and link.upper:
                yield (
                    "Above",
                    f"{link.upper_name}  {shortened(titled_text(artifacts[link.upper]), _NEIGHBOUR_LENGTH)}",
                )
        elsewhere = (link for link in links_at(snapshot, ref) if link not in self._card.links)
        for level, links in grouped(
            (snapshot.levels.of(link.lower), link) for link in elsewhere if link.lower
        ).items():
            yield f"In {level}", listed((link_label(snapshot, link) for link in links), _MOST_DETAILS)
        if results := results_note(snapshot, ref):
            yield "Tests", results
        if rejected := [
            link for link in snapshot.link_state.below(ref) if link.status == "rejected" and link.lower
        ]:
            yield "Rejected", listed((link_label(snapshot, link) for link in rejected), _MOST_DETAILS)
        if ref.group != REQUIREMENTS:
            return
        own, every = artifacts[ref], snapshot.requirements
        for parent in artifacts.requirements.names.in_file(own.file, own.parent)[:1] if own.parent else ():
            if parent != ref.number - 1:
                yield "Part of", brief(Ref(REQUIREMENTS, parent))
        for role, at in (("Before", ref.number - 1), ("After", ref.number + 1)):
            if 0 <= at < len(every) and every[at].file == own.file:
                yield "Part of" if every[at].id == own.parent else role, brief(Ref(REQUIREMENTS, at))

    def _comparisons(self) -> Iterator[ComparedPart]:
        """A change to the upper end shows once, however many links it made suspect."""
        card, snapshot = self._card, self._snapshot

        def whose(link: Link, side: Side) -> str:
            return card.item.name if side is Side.UPPER else link_label(snapshot, link)

        changes = (
            (whose(link, side), *found)
            for link in card.links
            for side, found in snapshot.link_state.differences(link)
        )
        for name, part, before, after in dict.fromkeys(changes):
            hidden = " (something inside it differs)" if before == after else ""
            yield ComparedPart(f"{name}: {part}{hidden}", *differing(before, after))
