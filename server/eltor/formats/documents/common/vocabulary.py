"""The words by which specifications name their columns and fields, and state obligations."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import column_key

FieldRole = Literal["id", "text", "title", "heading", "parent", "kind", "attribute", "remark"]
"""What a column or a label is for. An attribute is a short value and a remark is prose; neither is the statement."""


class FieldName(NamedTuple):
    """What a name says about its field."""

    role: FieldRole
    rank: int
    """Lower is the likelier name for its role."""


_REQUIREMENT = (
    "requirements?|anforderung(?:en|s)?|exigences?|requisit[oi]s?|requerimientos?|krav|vereisten?|"
    "wymagani[ae]|požadav[ek]k?y?|требовани[еяй]|要求事項|要求|要件|需求"
)
_NAMES: dict[FieldRole, str] = {
    "id": "foreignid documentkey id uid identifier puid iepuid objectidentifier objectid ident identifiant "
    "identificador identificativo kennung itemid legacyid absolutenumber key number no nr num nummer n nº "
    "numéro numero número code código ref reference référence réf tag # номер 番号 编号",
    "text": "text objecttext primarytext statement shallstatement plaintext richtext txt wording "
    "requirement description desc beschreibung texte énoncé libellé descripción descrição descrizione "
    "texto testo omschrijving beschrijving beskrivning beskrivelse opis popis specification definition "
    "content contents inhalt details detail userstory story описание текст 内容 描述 説明",
    "title": "title name header summary shortname shorttext shortdescription objectshorttext titel "
    "bezeichnung titre intitulé nom título titulo nombre nome titolo naam название 名称 标题",
    "heading": "chaptername objectheading heading section chapter überschrift kapitel chapitre",
    "parent": "parent parentid parentuid",
    "kind": "objecttype ieobjecttype artifacttype itemtype workitemtype type kind typ objekttyp tipo",
    "attribute": "status priority priorität priorité prioridad source sources quelle owner author "
    "version mid tags needs covers depends dependson dependencies relations satisfies refines derivedfrom "
    "derivesfrom tracesto trace traces traceability links related references verification verificationmethod "
    "verifiedby verify allocation allocatedto asil sil dal criticality category level date "
    "created updated modified lastupdated lastmodified assignee responsible reviewer state stability release",
    "remark": "rationale justification comment comments remark remarks begründung kommentar commentaire",
}
_FIELDS = {
    name: FieldName(role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_LONGEST_TITLE = 80
_DECORATION = lazy_pattern(r"^(?:customfield|reqif)")
_QUALIFIER = lazy_pattern(
    rf"^(?:system|software|functional|sw|sys)?(?:{_REQUIREMENT}|rqmt|reqt?|anf)"
    rf"|(?:of|de?|del|dell?a?|der|do)?l?(?:{_REQUIREMENT})$"
)
_SPECIFICATION = lazy_pattern(
    rf"{_REQUIREMENT}|specifica[tcz]|spécifica|spezifika|lastenheft|pflichtenheft|cahier.des.charges"
    r"|(?<![a-z])(?:reqs?|specs?|s[yw]?rs|s[rs]d|sss|prd|frd|[hl]lrs?|n?frs?|eisen)(?![a-z])"
)
_REQUIREMENTS = lazy_pattern(_REQUIREMENT)
_RECORD = lazy_pattern(
    r"(?<![a-z])(?:change.?log|(?:change|revision|document|version).?history|release.?notes|"
    r"table.of.contents)(?![a-z])(?!.*requirements)"
)
_MAYBE_RECORD = lazy_pattern(r"^history$|^contents$|(?:change|revision|document|version).?record")
_ENTRY = lazy_pattern(
    r"(?im)^\W*v?\d|\d{4}-\d\d|\b(?:(?:version|rev|issue)\.? \w\b|added|changed|removed|replaced|reworded|was|now)"
    r"(?![a-z])|\.{4}"
)
_LICENCE = lazy_pattern(r"(?<![a-z])(?:licen[cs]es?|copying|copyright)(?![a-z])(?!.*requirements)")
_LEGAL = lazy_pattern(
    r"(?i)©|\b(?:copyright|licensor|licensee|hereby|herein|warrant(?:y|ies)|liable|liability|rights reserved"
    r"|terms and conditions|licen[cs]ed under|redistribut\w+|reproduced)\b"
)
_CITING = lazy_pattern(
    r"(?<![a-z])(?:traceability|trace.?matrix|tracing|matrix|coverage|rtm|change.?log|changes|history|news|"
    r"release.?notes|revisions?|references|contents|glossary|licen[cs]es?|copying|copyright|adrs?|decisions?|"
    r"tests?[ _-]?(?:plan|report|case|result|spec)s?|todo|tasks|roadmap|backlog|assumptions|risks|actors|"
    r"stakeholders|abbreviations|definitions|(?:applicable|referenced?|related).documents|"
    r"open.(?:issues|points|questions))(?![a-z])(?!.?requirements)"
)
_HEADING_KIND = lazy_pattern(
    r"(?<![a-z])(?:heading|headline|header|chapter|section|folder|überschrift|kapitel|titre)|^document$",
    re.IGNORECASE,
)
_INFORMATIVE_KINDS = ("info", "information", "informative", "informational", "note", "comment", "hinweis")
_NEUTRAL_KINDS = ("figure", "table", "image", "placeholder")
_PROSE_KIND = lazy_pattern(
    r"(?:descriptive|informative|informational|explanatory|free)? ?text|prose|description"
)
SHALL = "(?:shall|muss|müssen|doit|doivent|devra|deberán?|skall?)"
_OBLIGATION = (
    "(?:shall|must|should|is required to|muss|müssen|soll|sollen|sollte|darf|dürfen|doit|doivent|devra"
    "|debe|deben|deberán?|deve|devem|devono|deverá|moet|moeten|dient|skall?|måste|musi|musí|долж[ен][наоы])"
)
# These search text in lower case, for a word behind a separator: `\b` and IGNORECASE take four times as long.
_find_shall = re.compile(rf"\W{SHALL}\b").search
_find_obligation = re.compile(rf"\W{_OBLIGATION}\b").search
_find_eastern_obligation = re.compile("必须|应|なければ|すること").search


@lru_cache(maxsize=4096)
def field_named(name: str) -> FieldName | None:
    """What a column, attribute or label is for. "Requirement ID" outranks a plain "ID"."""
    key = _DECORATION.sub("", column_key(name))
    if key in _FIELDS:
        return _FIELDS[key]
    rest = _QUALIFIER.sub("", key)
    if key and not rest:
        return _FIELDS["requirement"]
    if rest in _FIELDS:
        role, rank = _FIELDS[rest]
        return FieldName(role, rank - len(_FIELDS))
    # A remark after the name, as in "Description (English)".
    bare = name.partition("(")[0]
    return field_named(bare) if bare != name else None


@lru_cache(maxsize=4096)
def role_named(name: str) -> FieldRole | None:
    field = field_named(name)
    return field.role if field else None


@lru_cache(maxsize=4096)
def names_requirements(name: str) -> bool:
    """Whether a path, heading or column says that it holds requirements."""
    return _SPECIFICATION.search(name.lower()) is not None


@lru_cache(maxsize=4096)
def cites_requirements(name: str) -> bool:
    """Whether a file name or heading announces text that numbers things, but defines no requirement."""
    return _CITING.search(name.lower()) is not None


def says_requirements(name: str) -> bool:
    """By that very word: a "specification" has a purpose and a scope too."""
    return _REQUIREMENTS.search(name.lower()) is not None


def names_record(name: str, content: Iterable[str]) -> bool:
    """Whether a heading announces text whose "shall" is quoted or legal, such as a change history.

    "Licences" or "History" may be a chapter about the product, so there the content has to read that way too.
    """
    name = name.lower()
    if _RECORD.search(name):
        return True
    sign = _LEGAL if _LICENCE.search(name) else _ENTRY if _MAYBE_RECORD.search(name) else None
    return sign is not None and any(map(sign.search, content))


def states_obligation(text: str) -> bool:
    return (
        " shall " in text
        or _find_obligation(f" {text.lower()}") is not None
        or (not text.isascii() and _find_eastern_obligation(text) is not None)
    )


def says_shall(text: str) -> bool:
    """The form of obligation that, unlike "must" and "should", is rare outside specifications."""
    return " shall " in text or _find_shall(f" {text.lower()}") is not None


def reads_like_title(text: str) -> bool:
    return (
        0 < len(text) <= _LONGEST_TITLE
        and not text.endswith((".", ":", ";", ",", "。"))
        and not states_obligation(text)
    )


@lru_cache(maxsize=4096)
def is_heading_kind(kind: str) -> bool:
    return _HEADING_KIND.search(kind) is not None


def is_informative(kind: str, text: str, has_requirement_kind: bool = False) -> bool:
    """Whether an object's type says that it is no requirement.

    A table may still state one, and so may a text, unless the document has a type for requirements.
    """
    kind = kind.lower()
    if kind in _INFORMATIVE_KINDS:
        return True
    if _PROSE_KIND.fullmatch(kind):
        return has_requirement_kind or not states_obligation(text)
    return kind in _NEUTRAL_KINDS and not states_obligation(text)
