"""The links that a requirement states, and what the words for them mean."""

from functools import lru_cache
from typing import NamedTuple

from eltor.core.source import Span
from eltor.core.stated import Mention
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import column_key

REALISES, DERIVES, REFINES, VERIFIES = "realises", "derives", "refines", "verifies"
TRACE_TYPES = (REALISES, DERIVES, REFINES, VERIFIES)

_STEMS = {
    DERIVES: lazy_pattern(r"\b(?:deriv|parent|child|abgeleitet|dériv)"),
    REFINES: lazy_pattern(r"\b(?:refin|verfeiner|raffin)"),
    VERIFIES: lazy_pattern(r"\b(?:verif|vérif|validat|test(?:s|ed|et)?\b)"),
    REALISES: lazy_pattern(r"\b(?:satisf|r[eé]ali[sz]|impl[eé]ment|fulfil|cover|erfüll)"),
}
_DOWNWARD = lazy_pattern(
    r" (?:by|durch|von|par|in|into|back)$|\bchild(?:ren)?$|\bparent of$|^derived requirements?$"
)
_WORD_BORDER = lazy_pattern(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_UPWARD_FIELD = lazy_pattern(
    r"parents?(?:u?ids?|req(?:uirement)?s?(?:ids?)?)?|covers|satisfies|refines|derive[ds]from|implements|"
    r"reali[sz]es|fulfill?s|verifies|tracesto"
)
_OTHER_FIELD = lazy_pattern(
    r"links|depends(?:on)?|tests|derives|specifies|validates|includes|"
    r"(?:satisfied|refined|implemented|reali[sz]ed|fulfilled|verified|tested|covered)by"
)


class LinkMeaning(NamedTuple):
    """What a file's word for a link says."""

    type: str
    is_upward: bool = True
    """Whether the requirement that states it is the lower end."""


FILE_LINK = LinkMeaning(REALISES, is_upward=False)
"""From a requirement to a source file that it names."""


class OwnLink(NamedTuple):
    """A link as one requirement states it."""

    meaning: LinkMeaning
    other: Mention
    span: Span


@lru_cache(maxsize=1024)
def link_meaning(word: str) -> LinkMeaning:
    """A word that means none of the four types is a type of its own."""
    spaced = _WORD_BORDER.sub(" ", word).strip().lower()
    for type, stem in _STEMS.items():
        if stem.search(spaced):
            return LinkMeaning(type, not _DOWNWARD.search(spaced) or spaced == "abgeleitet von")
    return LinkMeaning(" ".join(word.lower().split()))


@lru_cache(maxsize=4096)
def names_upward_link(name: str) -> bool:
    """For fields of any document. "Verified by" and "Related" may name a method, a team or a standard."""
    return _UPWARD_FIELD.fullmatch(column_key(name)) is not None


@lru_cache(maxsize=4096)
def names_link(name: str) -> bool:
    """For the fields of a requirements tool, which hold nothing but ids."""
    return names_upward_link(name) or _OTHER_FIELD.fullmatch(column_key(name)) is not None
