"""A table of contents or a verification table repeats ids without defining them again."""

from collections import Counter
from collections.abc import Sequence

from eltor.formats.documents.common.vocabulary import cites_requirements, states_obligation
from eltor.formats.documents.prose.marks import Style
from eltor.formats.documents.prose.outline import RequirementCandidate


def without_citations(candidates: Sequence[RequirementCandidate]) -> Sequence[RequirementCandidate]:
    """Real repetitions stay, to be reported."""
    counts = Counter(candidate.draft.id for candidate in candidates)
    if len(counts) == len(candidates):
        return candidates
    repeated = (candidate for candidate in reversed(candidates) if counts[candidate.draft.id] > 1)
    definitions = {candidate.draft.id: candidate for candidate in sorted(repeated, key=_weight)}
    return [found for found in candidates if not _cites(found, definitions.get(found.draft.id, found))]


def is_under_citing_heading(candidate: RequirementCandidate) -> bool:
    return any(map(cites_requirements, candidate.draft.headings[-2:]))


def _weight(candidate: RequirementCandidate) -> tuple[bool, bool, Style]:
    return not is_under_citing_heading(candidate), states_obligation(candidate.draft.text), candidate.style


def _cites(candidate: RequirementCandidate, definition: RequirementCandidate) -> bool:
    if candidate is definition or candidate.style is Style.DECLARED:
        return False
    if is_under_citing_heading(candidate) and not is_under_citing_heading(definition):
        return True
    is_same_table = candidate.style is not Style.ROW or candidate.block == definition.block
    if candidate.style is definition.style and is_same_table:
        return False
    text = candidate.draft.text or candidate.draft.title
    return not states_obligation(text) or text == definition.draft.title
