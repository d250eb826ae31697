"""What a person knows an element by when it has no name: `Idle → Running: start [closed] / release brake`."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from itertools import compress
from operator import itemgetter

from eltor.core.artifact import Artifact
from eltor.core.model import NO_PARENT
from eltor.formats.models.dialects import ECORE
from eltor.formats.models.resolving.assembly import Assembly

_MAX_PHRASE = 120
_MAX_HOPS = 5
_CAPTION = Artifact._fields.index("caption")
# Diagram tools name a new element after its kind, with a counter.
_MADE_UP_NAME = re.compile(r"(?P<kind>[A-Za-z]+) ?\d+|<anonymous>")
_LINK_IN_TEXT = re.compile(r"""<a href=["'](?:hlink://)?([^"'<>]+)["']\s*/>""")

_SOURCES = ("source", "sourceRef", "src", "from", "sourceState", "informationSource", "sendEvent")
_TARGETS = ("target", "targetRef", "dst", "to", "destination", "targetState", "informationTarget")
_TRIGGERS = ("trigger", "triggers", "triggerDescription", "event", "conveyed", "signature", "specification")
_GUARDS = ("guard", "condition", "conditionExpression", "cond")
_EFFECTS = ("effect", "effects", "action", "actions")
_INSCRIPTION = frozenset((*_TRIGGERS, *_GUARDS, *_EFFECTS))
_BODIES = ("body", "bodies", "value", "text", "expression", "script")
# What an element without words of its own stands for.
_DELEGATES = (
    *("specification", "ownedSpecification", "expression", "expr", "changeExpression", "when", "event"),
    *("signal", "operation", "behavior", "trigger", "instance", "structuralFeature", "variable", "role"),
    *("covered", "represents", "refersTo", "type", "min", "max", "action"),
)
_STATE_BEHAVIOURS = {"entry": "entry", "exit": "exit", "doActivity": "do"}


def add_captions(assembly: Assembly) -> None:
    captions = _Captions(assembly)
    for resource in assembly.resources:
        if resource.model.dialect is ECORE:
            continue
        forms = {kind: form for kind in resource.all_kinds if (form := _form_of(kind))}
        for index in compress(resource.indexes, map(forms.__contains__, resource.kinds)) if forms else ():
            element = assembly.elements[index]
            if not captions.name(index) and (caption := forms[element.kind](captions, index)):
                assembly.elements[index] = tuple.__new__(
                    Artifact, (*element[:_CAPTION], caption, *element[_CAPTION + 1 :])
                )


class _Captions:
    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        self._elements = assembly.elements

    def name(self, index: int) -> str:
        element = self._elements[index]
        if not (name := element.name.strip()):
            return ""
        made_up = _MADE_UP_NAME.fullmatch(name)
        return "" if made_up and made_up["kind"] in (element.kind, None) else name

    def arrow(self, index: int) -> str:
        sources = self._ends(index, _SOURCES)
        targets = self._ends(index, (*_TARGETS, "receiveEvent"))
        # Many state machine languages keep a transition inside the state that it leaves.
        if not sources and (container := self._assembly.parents[index]) != NO_PARENT:
            sources = self._end(container) if "state" in self._elements[container].kind.lower() else ""
        ends = _spaced(sources, "→", targets) if sources or targets else ""
        written = {
            *dict(self._elements[index].attributes),
            *map(itemgetter(1), self._assembly.outgoing.get(index, ())),
        }
        if written.isdisjoint(_INSCRIPTION) and not self._assembly.children(index):
            return ends
        guard, effect = self._said(index, _GUARDS), self._said(index, _EFFECTS)
        guard = "" if guard.lower() == "true" else guard.removeprefix("[").removesuffix("]")
        inscription = _spaced(self._said(index, _TRIGGERS), guard and f"[{guard}]", effect and f"/ {effect}")
        return ": ".join(filter(None, (ends, inscription)))

    def connector(self, index: int) -> str:
        ends = [
            ".".join(filter(None, (self._said(end, ("partWithPort",)), self._said(end, ("role",)))))
            for end in self._related(index, ("end",))
        ]
        return " — ".join(filter(None, ends)) or self.arrow(index)

    def constraint(self, index: int) -> str:
        phrase = self._said(index, ("invariant",)) or self._phrase(index)
        return phrase and f"{{{phrase.removeprefix('{').removesuffix('}')}}}"

    def combined_fragment(self, index: int) -> str:
        operands = self._related(index, ("operand", "referencedOperands"))
        guards = filter(None, (self._said(operand, _GUARDS) for operand in operands))
        operator = self._said(index, ("interactionOperator", "operator")).lower() or "seq"
        shown = [f"[{guard.removeprefix('[').removesuffix(']')}]" for guard in guards]
        return _spaced(operator, *shown or [f"in {self._place(index)}"])

    def behaviour(self, index: int) -> str:
        element, phrase = self._elements[index], self._phrase(index)
        if element.role in _STATE_BEHAVIOURS:
            return phrase and f"{self._place(index)}: {_STATE_BEHAVIOURS[element.role]} / {phrase}"
        is_plain = element.kind.endswith("Behavior") or element.kind in ("Action", "OpaqueAction")
        verb = "" if is_plain else _in_words(element.kind.removesuffix("Action"))
        return phrase and _spaced(verb, phrase)

    def node(self, index: int) -> str:
        """By its neighbours in the flow."""
        kind = _in_words(self._elements[index].kind)
        if host := self._said(index, ("attachedToRef",)):
            return f"{kind} on {host}"
        places = []
        for word, near, far in (("after", _TARGETS, _SOURCES), ("before", _SOURCES, _TARGETS)):
            flows = (flow for flow, feature in self._flows.get(index, ()) if feature in near)
            names = (self.name(node) for flow in flows for node in self._related(flow, far))
            if listed := _listed(names):
                places.append(f"{word} {listed}")
        return f"{kind} {', '.join(places)}" if places else ""

    @cached_property
    def _flows(self) -> dict[int, list[tuple[int, str]]]:
        flows: dict[int, list[tuple[int, str]]] = {}
        ends = {*_SOURCES, *_TARGETS}
        for source, feature, target in self._assembly.references:
            if feature in ends:
                flows.setdefault(target, []).append((source, feature))
        return flows

    def _place(self, index: int) -> str:
        container = self._assembly.parents[index]
        while container != NO_PARENT and not self.name(container):
            container = self._assembly.parents[container]
        return "the model" if container == NO_PARENT else _listed([self.name(container)])

    def _ends(self, index: int, features: tuple[str, ...]) -> str:
        return _listed(map(self._end, self._related(index, features)))

    def _end(self, index: int) -> str:
        element = self._elements[index]
        if element.kind.endswith("OccurrenceSpecification"):
            return self._said(index, ("covered",))
        # A pseudostate that states no kind is an initial one.
        kind = self._said(index, ("kind",)) or "initial" if element.kind == "Pseudostate" else element.kind
        return element.name.strip() or self._phrase(index) or f"({_in_words(kind)})"

    def _related(self, index: int, features: tuple[str, ...]) -> list[int]:
        """Tools differ in whether they contain a guard or a trigger, or refer to it."""
        found = []
        for _, feature, target in self._assembly.outgoing.get(index, ()):
            if feature in features:
                found.append(target)
        for child in self._assembly.children(index):
            if self._elements[child].role in features:
                found.append(child)
        return found

    def _said(self, index: int, features: tuple[str, ...], hops: int = 0) -> str:
        """The values of these features, and the phrases of the elements in them."""
        phrases = []
        for feature, value in self._elements[index].attributes:
            if feature in features:
                phrases.append(self._with_linked_names(index, value) if "<a " in value else value)
        for other in self._related(index, features):
            phrases.append(self._phrase(other, hops + 1))
        return _listed(phrases) if phrases else ""

    def _phrase(self, index: int, hops: int = 0) -> str:
        element = self._elements[index]
        if hops > _MAX_HOPS:
            return ""
        # The name of a guard or a trigger is often the tool's, and says less than what it holds.
        is_holder = element.kind.endswith(("Constraint", "Trigger", "Event", "Expression", "Behavior"))
        name = self.name(index)
        if name and not is_holder and not element.kind.startswith("Literal"):
            return name
        phrase = self._said(index, _BODIES, hops) or self._said(index, _DELEGATES, hops)
        if phrase and element.kind in ("TimeEvent", "ChangeEvent"):
            is_relative = ("isRelative", "true") in element.attributes or (
                "kind",
                "AFTER",
            ) in element.attributes
            phrase = (
                f"{'when' if element.kind == 'ChangeEvent' else 'after' if is_relative else 'at'} {phrase}"
            )
        return phrase or name or _listed([element.text])

    def _with_linked_names(self, index: int, text: str) -> str:
        """Capella writes an element in an expression as a link without text."""

        def name(link: re.Match[str]) -> str:
            target = self._assembly.resource_of(index).find(link[1])
            return "…" if target is None else self._elements[target].name

        return _LINK_IN_TEXT.sub(name, text)


_FORMS = {
    r"transitions?$|(control|object|information|sequence|message)flow$|^message$|edge$": _Captions.arrow,
    r"^(connector|connection)s?$": _Captions.connector,
    r"^(time|duration)?constraint$|^stateinvariant$": _Captions.constraint,
    r"^combinedfragment$": _Captions.combined_fragment,
    r"(opaque|function)behavior$|^activity$|^actions?$|(?-i:Action)$|^interactionuse$": _Captions.behaviour,
    r"gateway$|(start|end|catch|throw|boundary)event$|task$|^decisionnode$": _Captions.node,
}


@lru_cache(maxsize=1024)
def _form_of(kind: str) -> Callable[[_Captions, int], str] | None:
    return next((form for pattern, form in _FORMS.items() if re.search(pattern, kind, re.IGNORECASE)), None)


def _listed(phrases: Iterable[str]) -> str:
    text = " ".join(", ".join(dict.fromkeys(filter(None, phrases))).split())
    return text if len(text) <= _MAX_PHRASE else f"{text[: _MAX_PHRASE - 1]}…"


def _spaced(*words: str) -> str:
    return " ".join(filter(None, words))


@lru_cache
def _in_words(kind: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind).lower()
