"""Footnotes, substitutions and link targets: what a requirement refers to and its file says elsewhere."""

from collections.abc import Mapping, Sequence

from eltor.formats.documents.common.draft import RequirementDraft
from eltor.formats.extras import Extra
from eltor.formats.patterns import lazy_pattern

Definitions = Mapping[str, Sequence[Extra]]
"""By the `key` of a reference, or by a requirement's id."""
EVERY_REQUIREMENT = "*"
"""The key of what may be about any requirement of the file."""

DEFINITION = lazy_pattern(
    r"(\[\^[^\[\]]+\]):\s*|(\[[^\[\]]+\]):\s*<?([^\s>]*[./#][^\s>]+)>?(?=$|\s+[\"'(\[])"
)
"""Markdown's, of a footnote or of a link."""
REFERENCE = lazy_pattern(r"\[[^\[\]]{1,200}\]|\|[^\s|][^|]{0,100}\||\{\{[^{}]{1,100}\}\}")


def key(reference: str) -> str:
    return "".join(reference.casefold().split())


def add_definitions(draft: RequirementDraft, definitions: Definitions) -> None:
    """Also those that the definitions refer to in turn."""
    draft.extras += [*definitions.get(draft.id, ()), *definitions.get(EVERY_REQUIREMENT, ())]
    texts = [draft.title, draft.text, *(extra.text for extra in draft.extras)]
    seen = set()
    for text in texts:
        for name in map(key, REFERENCE.findall(text)):
            if name in definitions and name not in seen:
                seen.add(name)
                draft.extras += definitions[name]
                texts += (extra.text for extra in definitions[name])
