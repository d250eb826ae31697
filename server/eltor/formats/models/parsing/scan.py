"""The one streaming reader, for every dialect."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from eltor.core.model import NO_PARENT
from eltor.core.source import Span
from eltor.formats.limits import MAX_NESTING
from eltor.formats.models.dialects import GENERIC, LAYOUT, dialect_of
from eltor.formats.models.parsing import extensions
from eltor.formats.models.parsing.file import FeatureColumn, ModelFile, local_name
from eltor.formats.xml import XmlReader

Attributes = dict[str, str]

_XMI_NAMESPACE = re.compile(r"omg\.org/(spec/)?XMI")


class Scan:
    """Expat's handlers. `_start` and `_end` run for every element, so all rare work is elsewhere."""

    def __init__(self) -> None:
        self.dialect = GENERIC
        self.namespaces: dict[str, str] = {}
        self.schema_locations: dict[str, str] = {}
        self.xmi = "xmi"
        self.id_key, self.type_key, self.idref_key = "xmi:id", "xmi:type", "xmi:idref"

        self.roles: list[str] = []
        self.types: list[str] = []
        self.ids: list[str] = []
        self.parents: list[int] = []
        self.spans: list[Span] = []
        self.features: defaultdict[str, FeatureColumn] = defaultdict(FeatureColumn)
        self.child_values: defaultdict[str, FeatureColumn] = defaultdict(FeatureColumn)
        self.pointers: set[str] = set()
        self.described: list[tuple[str, str, str]] = []
        """Id, feature and value, from extensions."""
        self.foreign: defaultdict[str, FeatureColumn] = defaultdict(FeatureColumn)
        self.excerpts: list[tuple[list[int | str], bytes]] = []
        """With the index or id of the element that each is about, then those of the enclosing excerpts."""

        self.open = [NO_PARENT]
        self.skipped: list[str] = []
        """For each open tag of a part that is left out, the id of the element that it describes."""
        self.open_excerpts: list[tuple[int, int | str, int]] = []
        """The depth in `skipped`, the element that it is about, and where it starts."""
        self.text: list[str] = []
        self.leaf: Attributes | None = None
        """The attributes of the last element, while it has no children."""
        self.role_of_tag: dict[str, str] = {}
        self.type_names: dict[str, str] = {}

    def read(self, data: bytes) -> None:
        self.xml = XmlReader(data)
        self._listen()
        try:
            self.xml.run()
        finally:
            del self.xml

    def result(self, file: str, *, is_text: bool) -> ModelFile:
        has_subjects = self.described or self.excerpts
        index_of = {own: index for index, own in enumerate(self.ids)} if has_subjects else {}
        for subject, feature, value in dict.fromkeys(self.described):
            if subject in index_of:
                self.child_values[feature].add(index_of[subject], value)
        for feature, column in self.child_values.items():
            self.features[feature] = _joined(self.features[feature], column)
        return ModelFile(
            file,
            dialect=self.dialect,
            is_text=is_text,
            namespaces=self.namespaces,
            schema_locations=self.schema_locations,
            roles=self.roles,
            types=self.types,
            ids=self.ids,
            parents=self.parents,
            spans=self.spans,
            # Prefixed attributes belong to XML, XMI or a tool's extension.
            features={
                name: column.compact()
                for name, column in self.features.items()
                if ":" not in name and name != "xmlns"
            },
            pointers=frozenset(self.pointers),
            foreign=[
                (local_name(name), column)
                for name, column in (*self.features.items(), *self.foreign.items())
                if self._is_foreign(name)
            ],
            excerpts=list(self._owned_excerpts(index_of)),
        )

    def _owned_excerpts(self, index_of: dict[str, int]) -> Iterator[tuple[int, bytes]]:
        """Enterprise Architect describes a return parameter under an id that no element has, or several."""
        uses = Counter(self.ids) if self.excerpts else Counter()
        for owners, excerpt in self.excerpts:
            for owner in owners:
                if not isinstance(owner, str) or uses[owner] == 1 or (uses[owner] and len(owners) == 1):
                    yield index_of[owner] if isinstance(owner, str) else owner, excerpt
                    break

    def _is_foreign(self, name: str) -> bool:
        prefix, colon, _ = name.rpartition(":")
        return bool(colon) and prefix not in ("xmlns", "xml", "xsi", self.xmi)

    def _listen(self) -> None:
        parser = self.xml.parser
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self.text.append

    def _start(self, tag: str, attributes: Attributes) -> None:
        stack = self.open
        parent = stack[-1]
        role = self.role_of_tag.get(tag)
        if role is None or parent == NO_PARENT or "href" in attributes or self.idref_key in attributes:
            role = self._role_of_unusual(tag, attributes)
            if role is None:
                return
        index = len(self.roles)
        if len(stack) > MAX_NESTING:
            self.xml.refuse_nesting()
        stack.append(index)
        if text := self.text:
            if not text[0].isspace() or len(text) > 1:
                self._take_text_between(parent)
            text.clear()
        self.leaf = attributes
        self.roles.append(role)
        self.parents.append(parent)
        self.spans.append(self.xml.start_tag())
        self.ids.append(attributes.pop(self.id_key, ""))
        kind = attributes.pop("xsi:type", "") or attributes.pop(self.type_key, "")
        self.types.append(self.type_names.setdefault(kind, kind))
        features = self.features
        for feature, value in attributes.items():
            column = features[feature]
            column.owners.append(index)
            column.values.append(value)

    def _end(self, tag: str) -> None:
        index = self.open.pop()
        if self.leaf is not None:
            if self.text or self.roles[index] in self.dialect.text_tags or "xsi:nil" in self.leaf:
                self._end_leaf(index, self.leaf)
                self.text.clear()
            self.leaf = None
        elif text := self.text:
            if not text[0].isspace() or len(text) > 1:
                self._take_text_between(index)
            text.clear()

    def _take_text_between(self, owner: int) -> None:
        for piece in self.text:
            if not piece.isspace() and owner != NO_PARENT:
                self.foreign[":text"].add(owner, piece)

    def _end_leaf(self, index: int, attributes: Attributes) -> None:
        """A bare tag around text is a value of its parent. Any other tag keeps its text."""
        text, role = "".join(self.text).strip(), self.roles[index]
        is_bare = role and not self.ids[index] and all(":" in name for name in attributes)
        is_value = text or "xsi:nil" in attributes
        if (is_bare and is_value) or role in self.dialect.text_tags:
            parent = self.parents.pop()
            self.child_values[role].add(parent, text)
            del self.roles[-1], self.types[-1], self.ids[-1], self.spans[-1]
            for feature, value in attributes.items():
                if feature not in ("xmlns", "textFormat") and (
                    ":" not in feature or self._is_foreign(feature)
                ):
                    self.foreign[f":{role}.{local_name(feature)}"].add(parent, value)
                del self.features[feature].owners[-1], self.features[feature].values[-1]
        elif text:
            self.child_values["text"].add(index, text)

    def _role_of_unusual(self, tag: str, attributes: Attributes) -> str | None:
        """None for a tag that is no element."""
        if self.open[-1] == NO_PARENT:
            return "" if self._is_root(tag, attributes) else None
        role = local_name(tag)
        if tag.startswith(f"{self.xmi}:") or role in self.dialect.skipped:
            self._skip(self.open[-1] if role in ("Extension", "extensionElements") else None)
            return None
        # An element may have an `href` of its own, as a hyperlink has.
        target = attributes.get(self.idref_key) or attributes.get("href", "")
        if target and (self.idref_key in attributes or _is_pointer(attributes)):
            self.child_values[role].add(self.open[-1], target.replace(" ", "%20"))
            self.pointers.add(role)
            # Enterprise Architect writes an effect as a reference with a body of its own.
            self._skip(self.open[-1] if "body" in attributes else None)
            return None
        return self.role_of_tag.setdefault(tag, role)

    def _is_root(self, tag: str, attributes: Attributes) -> bool:
        self._declare(attributes)
        prefix, _, name = tag.rpartition(":")
        if name == "XMI" and len(self.open) == 1:
            self.open.append(NO_PARENT)
            return False
        dialect = dialect_of(self.namespaces.get(prefix, ""))
        if prefix == self.xmi or dialect is LAYOUT or name in dialect.skipped or "base_Diagram" in attributes:
            self._skip()
            return False
        if self.dialect is GENERIC and dialect is not GENERIC:
            self.dialect = dialect
            self.id_key = dialect.id_feature.replace("xmi", self.xmi)
            self.role_of_tag.clear()
        if "xsi:type" not in attributes:
            attributes.setdefault(self.type_key, tag)
        return True

    def _declare(self, attributes: Attributes) -> None:
        for name, value in attributes.items():
            if name.partition(":")[0] == "xmlns":
                prefix = name.partition(":")[2]
                self.namespaces[prefix] = value
                if prefix and _XMI_NAMESPACE.search(value):
                    self.id_key = self.id_key.replace(f"{self.xmi}:", f"{prefix}:")
                    self.xmi, self.type_key, self.idref_key = prefix, f"{prefix}:type", f"{prefix}:idref"
        locations = attributes.get("xsi:schemaLocation", "").split()
        self.schema_locations.update(zip(locations[::2], locations[1::2], strict=False))

    def _skip(self, about: int | str | None = None) -> None:
        """Leave the current tag and all that it holds out of the graph. With `about`, keep it as an excerpt."""
        self.leaf = None
        self.skipped.append("")
        if about is not None:
            self._open_excerpt(about)
        parser = self.xml.parser
        parser.StartElementHandler = self._start_skipped
        parser.EndElementHandler = self._end_skipped
        parser.CharacterDataHandler = None

    def _start_skipped(self, tag: str, attributes: Attributes) -> None:
        subject = extensions.subject_of(tag, attributes, self.skipped[-1])
        self.skipped.append(subject)
        if len(self.skipped) > MAX_NESTING:
            self.xml.refuse_nesting()
        if "xmi:idref" in attributes and extensions.describes_element(tag, attributes):
            self._open_excerpt(attributes["xmi:idref"])
        if subject and attributes:
            for feature, value in extensions.described_values(tag, attributes):
                if value:
                    self.described.append((subject, feature, value))

    def _open_excerpt(self, about: int | str) -> None:
        self.open_excerpts.append((len(self.skipped), about, self.xml.parser.CurrentByteIndex))

    def _end_skipped(self, tag: str) -> None:
        if self.open_excerpts and self.open_excerpts[-1][0] == len(self.skipped):
            owners = [about for _, about, _ in reversed(self.open_excerpts)]
            start = self.open_excerpts.pop()[2]
            self.excerpts.append((owners, self.xml.data[start : self.xml.parser.CurrentByteIndex]))
        self.skipped.pop()
        if not self.skipped:
            self._listen()


def _is_pointer(attributes: Attributes) -> bool:
    return all(":" in name or name == "href" for name in attributes)


def _joined(*columns: FeatureColumn) -> FeatureColumn:
    values_of = defaultdict(list)
    for column in columns:
        for owner, value in column:
            if value:
                values_of[owner].append(value)
    joined = FeatureColumn()
    for owner, values in values_of.items():
        joined.add(owner, "\n".join(values))
    return joined
