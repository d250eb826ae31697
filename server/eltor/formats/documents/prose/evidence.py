"""Whether numbered things are requirements. Changelogs, test reports and manuals number theirs too."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from eltor.formats.documents.common.draft import RequirementDraft
from eltor.formats.documents.common.ids import has_requirement_prefix, is_other_series, series_of
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.vocabulary import (
    cites_requirements,
    names_requirements,
    reads_like_title,
    says_requirements,
    says_shall,
    states_obligation,
)
from eltor.formats.documents.prose.blocks import Block
from eltor.formats.documents.prose.citations import is_under_citing_heading, without_citations
from eltor.formats.documents.prose.marks import Style
from eltor.formats.documents.prose.outline import RequirementCandidate
from eltor.formats.documents.tabular.columns import share

_SAMPLE = 200
_OPENING = 300
SOME = 0.3
"""The share of statements with "shall" that marks a specification; the rest are notes and list items."""
_MOST = 0.6


class _IdSeries:
    """Candidates whose ids start alike. They stand or fall together."""

    def __init__(self, file: str, members: Sequence[RequirementCandidate]) -> None:
        self.members = members = members[:_SAMPLE]
        self.ids = ids = [member.draft.id for member in members]
        self.is_readme = _is_readme(file)
        self.style = members[0].style
        self.shall = share(map(_opening, members), says_shall)
        self.obligation = share(map(_opening, members), states_obligation)
        self.is_several = len(set(ids)) > 1
        self.is_lettered = bool(series_of(ids[0]))
        self.is_separated = re.search(r"[-_.]", ids[0]) is not None
        self.is_set_off = sum(m.is_set_off or m.style is Style.HEADING for m in members) * 2 >= len(members)
        # Test cases say "shall" too.
        is_test = re.search(
            r"(?<![a-z])tests?(?![a-z])", PurePosixPath(file).name, re.IGNORECASE
        ) and series_of(ids[0]) in ("T", "TC")
        self.is_other = bool(is_test) or all(map(is_other_series, ids))
        self.is_cited = cites_requirements(PurePosixPath(file).name) or all(
            map(is_under_citing_heading, members)
        )
        self.is_bare = self.style is not Style.HEADING and not any(map(_opening, members))
        # Steps and acceptance criteria count from 1 again below each requirement.
        places = {(member.draft.id, member.draft.parent) for member in members}
        self.restarts = all(parent for _, parent in places) and len(set(ids)) * 1.4 < len(places)

    def speaks_for_itself(self) -> bool:
        """By its wording, or by a prefix such as REQ."""
        if "~" in self.ids[0]:
            return self.style is not Style.ROW
        if not self.is_lettered:
            return self.shall > 0.5 and not self.is_cited
        has_prefix = share(self.ids, has_requirement_prefix) > 0.5
        # "SRS-Analysis" at the top of a README is the name of a project.
        if self.is_readme and not (self.is_several or self.shall or re.search(r"\d", self.ids[0])):
            return False
        if (
            self.is_other
            or self.restarts
            or not (has_prefix or self.is_several or re.search(r"\d", self.ids[0]))
        ):
            return False
        if self.shall >= SOME:
            return has_prefix or self.is_several or self.is_set_off or self.is_separated
        is_binding = self.is_several and self.is_separated and self.is_set_off and self.obligation >= _MOST
        if self.is_cited:
            return is_binding and self.style >= Style.PARAGRAPH
        return is_binding or (has_prefix and not self.is_bare and (self.is_set_off or self.obligation > 0))

    def is_in_place(self, in_specification: bool, others: Sequence["_IdSeries"]) -> bool:
        """By where it stands. `others` are the file's series that speak for themselves."""
        if self.is_cited or self.is_other or self.is_bare or self.restarts:
            return False
        if not self.is_several and not (self.is_set_off and re.search(r"[-_]\d", self.ids[0])):
            return False
        if not self.is_lettered:
            return self._is_announced(slice(-1, None)) or (
                not others and in_specification and self.obligation > 0.5
            )
        if others:
            return any(
                self.style is other.style and self.is_separated == other.is_separated for other in others
            )
        return in_specification or self._is_announced(slice(None))

    def _is_announced(self, headings: slice) -> bool:
        return all(any(map(names_requirements, member.draft.headings[headings])) for member in self.members)


def choose(
    file: str, candidates: Sequence[RequirementCandidate], options: ReadOptions
) -> Sequence[RequirementCandidate]:
    """The candidates that are requirements."""
    candidates = without_citations(candidates)
    if options.id_pattern or not candidates:
        return candidates
    if _is_document_number(candidates):
        candidates = candidates[1:]
    names = [series_of(candidate.draft.id) for candidate in candidates]
    members: dict[str, list[RequirementCandidate]] = defaultdict(list)
    for name, candidate in zip(names, candidates, strict=True):
        members[name].append(candidate)
    all_series = {name: _IdSeries(file, found) for name, found in members.items()}
    certain = {name: series for name, series in all_series.items() if series.speaks_for_itself()}
    chosen = set(certain)
    in_specification = options.named or names_requirements(file)
    # The "Requirements" of a README are what one must install.
    if in_specification or certain or not _is_readme(file):
        others = list(certain.values())
        chosen.update(
            name for name, series in all_series.items() if series.is_in_place(in_specification, others)
        )
    return [
        candidate
        for name, candidate in zip(names, candidates, strict=True)
        if name in chosen or candidate.style is Style.DECLARED
    ]


def is_normative(candidates: Sequence[RequirementCandidate]) -> bool:
    return share(map(_opening, candidates[:_SAMPLE]), states_obligation) >= SOME


def is_specification(file: str, title: str, options: ReadOptions) -> bool:
    """Whether each "shall" in a file without requirements was meant as one."""
    is_announced = options.named or names_requirements(f"{file} {title[:200]}")
    return (
        is_announced
        and not cites_requirements(file)
        and not _is_readme(file)
        and "template" not in file.lower()
    )


def may_have_clauses(file: str, title: str, options: ReadOptions) -> bool:
    """Bare numbers are ids only in a specification: licences and manuals have them too."""
    is_announced = options.named or names_requirements(f"{file} {title}")
    return is_announced and not cites_requirements(PurePosixPath(file).name)


def choose_clauses(
    file: str, candidates: Sequence[RequirementCandidate], has_other_ids: bool
) -> list[RequirementCandidate]:
    """Numbers that start again in each list are no ids."""
    clauses = [candidate for candidate in candidates if _is_clause(candidate)]
    plain = Counter(clause.draft.id for clause in clauses if "." not in clause.draft.id)
    if len(plain) * 2 < len(clauses) or max(plain.values(), default=0) > 1:
        clauses = [clause for clause in clauses if "." in clause.draft.id]
    texts = [_opening(clause) for clause in clauses]
    is_binding = len(texts) > 2 and share(texts, states_obligation) >= _MOST and not _is_readme(file)
    chosen = {clause.draft for clause in clauses} if is_binding or share(texts, says_shall) >= SOME else set()
    if not _is_readme(file) and not has_other_ids:
        chosen |= _announced_clauses(candidates)
    return [candidate for candidate in candidates if candidate.draft in chosen]


def _announced_clauses(candidates: Sequence[RequirementCandidate]) -> set[RequirementDraft]:
    """The innermost clauses of a chapter such as "3 Functional requirements", however they are worded."""
    drafts = [candidate.draft for candidate in candidates]
    chapters = {draft.id for draft in drafts if says_requirements(draft.title)}
    outer = {draft.id.rpartition(".")[0] for draft in drafts}
    return {
        draft
        for draft in drafts
        if "." in draft.id
        and draft.text.endswith(".")
        and draft.id not in outer
        and not cites_requirements(draft.title)
        and any(draft.id[: dot.start()] in chapters for dot in re.finditer(r"\.", draft.id))
    }


def without_groups(
    chosen: Sequence[RequirementCandidate], blocks: Sequence[Block], watched: Sequence[Block]
) -> Sequence[RequirementCandidate]:
    """A numbered heading with nothing but requirements below it is a section."""
    groups = {
        id(blocks[found.block]): blocks[below.block]
        for found, below in pairwise(chosen)
        if not found.draft.text
        and below.draft.parent == found.draft.id
        and found.style is Style.HEADING
        and reads_like_title(found.draft.title)
    }
    if not groups:
        return chosen
    bare = {
        id(block) for block, below in pairwise(watched) if groups.get(id(block)) is below and not block.extras
    }
    return [found for found in chosen if id(blocks[found.block]) not in bare]


def _is_clause(candidate: RequirementCandidate) -> bool:
    draft = candidate.draft
    is_sentence = candidate.style is not Style.HEADING and "." in draft.id and draft.text.endswith(".")
    return is_sentence or states_obligation(draft.text or draft.title)


def _is_readme(file: str) -> bool:
    return PurePosixPath(file).stem.lower() == "readme"


def _opening(candidate: RequirementCandidate) -> str:
    """Any long section has a "should" somewhere."""
    return f"{candidate.draft.title} {candidate.draft.text[:_OPENING]}".strip()


def _is_document_number(candidates: Sequence[RequirementCandidate]) -> bool:
    """Whether the first is the document's own, as in "# SRS-12 Door control"."""
    first = candidates[0]
    if (
        first.block
        or first.style is not Style.HEADING
        or not first.draft.title
        or states_obligation(_opening(first))
    ):
        return False
    others = [other.draft for other in candidates[1:]]
    if others:
        return all(other.parent and not other.id.startswith(f"{first.draft.id}.") for other in others)
    return not first.draft.text
