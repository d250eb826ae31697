"""The requirements of a ReqIF file, in the order of its specifications, and the relations among them."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from eltor.core.source import FILE_START, Span
from eltor.core.stated import Mention
from eltor.formats.archive import Archive
from eltor.formats.documents.common.attributes import judged
from eltor.formats.documents.common.draft import Reading, RequirementDraft
from eltor.formats.documents.common.ids import ids_for
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.relations import TRACE_TYPES, OwnLink, link_meaning
from eltor.formats.documents.common.strays import Stray, is_binding, stray_text
from eltor.formats.documents.common.vocabulary import reads_like_title
from eltor.formats.documents.reqif.objects import SpecObject, Types, read_objects, reference
from eltor.formats.extras import OTHER_TEXT, Extra
from eltor.formats.patterns import lazy_pattern
from eltor.formats.unreadable import UnreadableError
from eltor.formats.xml import XmlReader, read_tree

IDENTIFIER = "IDENTIFIER"
"""The attribute that holds an object's identifier, by which the relations of other files name it."""
_WHY_EMPTY = "it has no SPEC-OBJECT with text, other than headings and deleted objects"
_RELATIONS = "relations"
_UNNAMED = lazy_pattern(r"^$|^_|[0-9a-f]{8}-[0-9a-f]{4}-")


class _Place(NamedTuple):
    module: str = ""
    prefix: str = ""
    headings: tuple[str, ...] = ()
    above: tuple[Element, ...] = ()


@dataclass(slots=True)
class _Content:
    """What one file or several give, before the relations are resolved."""

    drafts: list[RequirementDraft] = field(default_factory=list)
    by_identifier: dict[str, RequirementDraft] = field(default_factory=dict)
    others: dict[str, SpecObject] = field(default_factory=dict)
    """The objects that are no requirements, by identifier."""
    relations: list[tuple[str, str, str, str, Span]] = field(default_factory=list)
    """The source, the word and the target of each."""
    prose: list[str] = field(default_factory=list)
    strays: list[Stray] = field(default_factory=list)


def read_reqif(source: XmlReader, options: ReadOptions) -> Reading:
    return _reading(_content(source, options))


def read_reqif_archive(data: bytes, options: ReadOptions) -> Reading:
    archive = Archive(data)
    names = [
        n
        for n in archive.names
        if n.lower().endswith(".reqif") and not posixpath.basename(n).startswith("._")
    ]
    whole = _Content()
    seen: dict[object, RequirementDraft] = {}
    for name in names:
        try:
            content = _content(XmlReader(archive.read(name) or b""), options)
        except UnreadableError as error:
            raise UnreadableError(f"{name}, line {error.line + 1}: {error}") from error
        # Several members may carry the same object.
        for draft in content.drafts:
            if earlier := seen.get((draft.id, draft.text)):
                earlier.extras += [extra for extra in draft.extras if extra not in earlier.extras]
            else:
                whole.drafts.append(draft)
        for draft in content.drafts:
            seen.setdefault((draft.id, draft.text), draft)
        whole.by_identifier |= {
            key: seen[draft.id, draft.text] for key, draft in content.by_identifier.items()
        }
        whole.others |= content.others
        whole.relations += content.relations
        whole.prose += content.prose
        whole.strays += [
            s._replace(message=f"{name}, line {s.span.line + 1}: {s.message}", span=FILE_START)
            for s in content.strays
        ]
    reading = _reading(whole)
    folders = dict.fromkeys(["", *map(posixpath.dirname, names)])

    def read_embedded(target: str) -> bytes | None:
        paths = (
            posixpath.normpath(posixpath.join(folder, path))
            for folder in folders
            for path in (target, unquote(target).replace("\\", "/"))
        )
        return next(filter(None, map(archive.read, paths)), None)

    reading.read_embedded = read_embedded
    reading.why_empty = _WHY_EMPTY if names else "the archive holds no .reqif file"
    return reading


def _reading(content: _Content) -> Reading:
    """A relation's source is the lower end, unless its word says "refined by" or the like."""
    drafts, others = content.by_identifier, content.others
    links = []
    for source, word, target, values, span in content.relations:
        meaning = link_meaning(word)
        ends = [drafts.get(end) or others.get(end) for end in (source, target)]
        lower, upper = (end.id if end else key for end, key in zip(ends, (source, target), strict=True))
        if source in drafts:
            drafts[source].extras.append(Extra(_RELATIONS, f"{word} {upper}{values}"))
        # A cross-reference to a heading or a figure is no link. A trace to one points nowhere.
        if meaning.type not in TRACE_TYPES and any(isinstance(end, SpecObject) for end in ends):
            continue
        if source in drafts:
            drafts[source].add_link(meaning, Mention(upper), span)
        elif target in drafts:
            drafts[target].extras += [Extra(_RELATIONS, f"{lower} {word}{values}")] if values else []
            drafts[target].add_link(meaning._replace(is_upward=not meaning.is_upward), Mention(lower), span)
        elif ends == [None, None]:
            links.append((Mention(lower), OwnLink(meaning, Mention(upper), span)))
    return Reading(content.drafts, content.prose, _WHY_EMPTY, strays=content.strays, foreign_links=links)


def _content(source: XmlReader, options: ReadOptions) -> _Content:
    root, spans = read_tree(source, {"SPEC-OBJECT", "SPEC-RELATION"})
    if root.tag != "REQ-IF":
        raise UnreadableError(f"the root element is {root.tag}, where ReqIF has REQ-IF")
    types = Types(root)
    objects = list(read_objects(list(root.iter("SPEC-OBJECT")), types, options))
    placed = list(_placed(root, objects, types))
    uses = Counter(
        id
        for id, _ in {(place.prefix + item.id, place.module) for item, place in placed if not item.is_heading}
    )
    ids = ids_for(options.id_pattern)
    content = _Content(others={item.element.get(IDENTIFIER, ""): item for item in objects})
    drafts: dict[Element, RequirementDraft] = {}
    latest = None
    for item, place in placed:
        id = place.prefix + item.id
        if uses[id] > 1 and place.module:
            # DOORS numbers the objects of each module from 1.
            id = f"{place.module}/{id}"
        parent = next((drafts[above] for above in reversed(place.above) if above in drafts), None)
        is_other = item.is_heading or item.is_prose or not ids.allows(id)
        if not is_other and (item.text or item.title or item.chapter):
            latest = drafts[item.element] = _draft(item, id, place, parent, spans[item.element])
            content.by_identifier[item.element.get(IDENTIFIER, "")] = latest
            continue
        content.prose += [item.text] * is_other
        extras = [extra for value in item.values for extra in value.extras]
        if item.is_heading or not place.module:
            latest = None
        # A note below a requirement belongs to it, and so does a figure or table that follows it.
        if owner := (latest if extras and not item.is_heading else None) or parent:
            owner.extras += [
                *(Extra(OTHER_TEXT, text) for text in (item.chapter, item.title, item.text) if text),
                *extras,
            ]
        texts = [item.text] if item.text else [value.text for value in item.values]
        if not parent and (text := next(filter(is_binding, texts), "")):
            cause = f"is in {id}, which is taken for a heading or a note; change its type"
            if not ids.allows(id) or not item.text:
                cause = f"is in {id}, which gives no requirement; check `id_pattern` and `[columns]`"
            content.strays.append(stray_text(text, spans[item.element], cause))
    content.drafts = list(drafts.values())
    relations = ((_relation(found, types), spans[found]) for found in root.iter("SPEC-RELATION"))
    content.relations = sorted((*relation, span) for relation, span in relations if all(relation[:3]))
    return content


def _relation(relation: Element, types: Types) -> tuple[str, str, str, str]:
    """Its source, word, target and other values. Polarion and DOORS may give the word as a value or a name."""
    type = reference(relation, "TYPE")
    words = [
        types.names.get(type, ""),
        relation.get("LONG-NAME", ""),
        *(v.text for v in types.values(relation)),
    ]
    meaningful = (word for word in words if link_meaning(word).type in TRACE_TYPES and reads_like_title(word))
    word = next(meaningful, "relates" if _UNNAMED.search(words[0]) else words[0])
    watched = ((value.name, judged(value.name, value.text)[0]) for value in types.values(relation))
    values = "".join(sorted(f"; {name}: {text}" for name, text in watched if text and text != word))
    return reference(relation, "SOURCE"), word, reference(relation, "TARGET"), values


def _draft(
    item: SpecObject, id: str, place: _Place, parent: RequirementDraft | None, span: Span
) -> RequirementDraft:
    draft = RequirementDraft(
        id,
        item.text,
        item.title or item.chapter,
        place.headings,
        parent.id if parent else None,
        span,
        is_id_delimited=True,
    )
    # The order of values in the file means nothing, and two attributes may share a name.
    for name, text, _, extras in sorted(item.values, key=itemgetter(0, 2)):
        if (name, text) in item.wording:
            draft.extras += extras
        else:
            draft.add_attribute(name, text, extras)
    if (identifier := item.element.get(IDENTIFIER, "")) != id:
        draft.add_attribute(IDENTIFIER, identifier, is_watched=False)
    return draft


def _placed(
    root: Element, objects: Sequence[SpecObject], types: Types
) -> Iterator[tuple[SpecObject, _Place]]:
    """Each object once, in the order of the specifications; those in none of them come last."""
    by_identifier: Mapping[str, SpecObject] = {item.element.get(IDENTIFIER, ""): item for item in objects}
    waiting = {item.element: item for item in objects if not item.is_deleted}
    for specification in root.iter("SPECIFICATION"):
        module = specification.get("LONG-NAME", "")
        prefix = next(
            (value.text for value in types.values(specification) if value.name == "ReqIF.Prefix"), ""
        )
        stack = [(specification, _Place(module, prefix, (module,) if module else ()))]
        while stack:
            node, place = stack.pop()
            children = [child for holder in node.findall("CHILDREN") for child in holder]
            if item := by_identifier.get(reference(node, "OBJECT")):
                # An object with only a name and others below it is a folder.
                item.is_heading |= (
                    bool(children)
                    and not item.text
                    and reads_like_title(item.title)
                    and not any(v.extras for v in item.values)
                )
                if waiting.pop(item.element, None):
                    yield item, place if item.id.isdigit() else place._replace(prefix="")
                heading = (item.chapter or item.title or item.text) if item.is_heading else ""
                place = _Place(
                    module, prefix, (*place.headings, *filter(None, [heading])), (*place.above, item.element)
                )
            stack += [(child, place) for child in reversed(children)]
    for item in waiting.values():
        yield item, _Place()
