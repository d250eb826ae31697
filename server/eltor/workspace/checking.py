"""What is wrong in a workspace, and how much of it is traced. No search runs here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from eltor.core.end import REQUIREMENTS, Ref, Side
from eltor.core.grouping import grouped
from eltor.core.link import Link, Status
from eltor.core.record import LINK_FILE, person
from eltor.core.source import FILE_START, Code, Problem, Span
from eltor.links.chain.coverage import Coverage
from eltor.workspace.gaps import chain_findings, unchecked_levels, unmet_findings
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.overlooked import Surroundings, overlooked

_CODES = {Status.BROKEN: Code.BROKEN, Status.UNCHECKED: Code.UNREADABLE}


def coverage(snapshot: Snapshot, requirements: Iterable[int] | None = None) -> Coverage:
    """Of all requirements that need anything, or of these."""
    among = None if requirements is None else (Ref(REQUIREMENTS, number) for number in requirements)
    return snapshot.chain.overall(among)


def findings(
    snapshot: Snapshot, minimum_coverage: float | None = None, around: list[Problem] | None = None
) -> list[Problem]:
    """All that fails a check. Unmet needs do so only while their coverage is under the minimum.

    `around` is what `overlooked` gave, where that is known.
    """
    around = overlooked(Surroundings.of(snapshot)) if around is None else around
    # A link file that cannot be read is not gone.
    lacking = [problem for problem in around if not (problem.file == LINK_FILE and snapshot.log.problems)]
    lacking += [*_empty_documents(snapshot), *unchecked_levels(snapshot)]
    found = [
        *snapshot.problems,
        *(problem for problem in lacking if not snapshot.dismissals.of(problem)),
    ]
    links = troubled_links(snapshot)
    # As a rule a file's own finding explains why a link is unchecked. No such link may pass without one.
    if not any(problem.code in (Code.UNREADABLE, Code.DUPLICATE_ID) for problem in found):
        links += [link for link in snapshot.links if link.status is Status.UNCHECKED]
    found += [_link_problem(snapshot, link) for link in links]
    found += unadopted(snapshot)
    found += _unapproved(snapshot)
    found += chain_findings(snapshot)
    found += _nothing_to_check(snapshot, minimum_coverage)
    found += unmet_findings(snapshot, minimum_coverage)
    return sorted(found, key=lambda problem: (problem.file, problem.span))


def troubled_links(snapshot: Snapshot) -> list[Link]:
    """Suspect and broken links, and rejections that another branch disputes."""
    return [link for link in snapshot.links if link.detail and link.status is not Status.UNCHECKED]


def unadopted(snapshot: Snapshot) -> Iterator[Problem]:
    """One for each file that states links with nothing to compare them with."""
    # An approval is a record of the link, so a tag then needs one of its own.
    new = (
        link
        for link in snapshot.links
        if link.standing is None
        and link.status is Status.OWNED
        and (link.baseline is None or snapshot.settings.approvals)
    )
    for file, links in grouped((link.stated_in, link) for link in new).items():
        first = f"{links[0].upper_name} -> {links[0].lower_name}"
        what = (
            f"{first} and {len(links) - 1:,} more links that this file states are"
            if links[1:]
            else f"{first} is"
        )
        span = snapshot.link_state.judge.stated[links[0].upper, links[0].lower].span
        yield Problem(Code.UNADOPTED, file, f"{what} not watched yet; run `eltor links adopt`", span)


def problem_at(snapshot: Snapshot, link: Link, message: str) -> Problem:
    """For a troubled link: at its upper end, else at its record in the link file."""
    code = _CODES.get(link.status, Code.SUSPECT)
    if ref := link.upper if link.upper_name else link.lower:
        return Problem(code, snapshot.artifacts[ref].file, message, snapshot.artifacts[ref].id_span)
    if link.standing is None:
        return Problem(code, link.stated_in, message, FILE_START)
    line = snapshot.log.line_of[link.standing.latest.id]
    return Problem(code, LINK_FILE, message, Span(line, 0, line + 1, 0))


def _empty_documents(snapshot: Snapshot) -> Iterator[Problem]:
    named = {PurePosixPath(pattern).as_posix() for pattern in snapshot.settings.globs}
    for document in snapshot.documents:
        if document.file in named and not (document.requirements or document.problems):
            message = f"the settings name this file, and it gives no requirements: {document.why_empty}"
            yield Problem(Code.SKIPPED, document.file, message, subject="no requirements")


def _arrow(link: Link) -> str:
    return f"{link.upper_name or 'no link needed'} -> {link.lower_name or 'no link needed'}"


def _unapproved(snapshot: Snapshot) -> Iterator[Problem]:
    wanted, state = snapshot.settings.approvals, snapshot.link_state
    for link in snapshot.links if wanted else ():
        if link.standing and state.lacks_approval(link, wanted):
            lasting = {person(record.who) for record in state.approvals(link)}
            lapsed = {r.who: None for r in link.standing.approvals if person(r.who) not in lasting}
            message = f"{_arrow(link)}: {len(lasting)} of {wanted} approvals"
            message += f"; that of {' and '.join(lapsed)} lapsed" if lapsed else ""
            yield replace(problem_at(snapshot, link, message), code=Code.UNAPPROVED)


def _link_problem(snapshot: Snapshot, link: Link) -> Problem:
    detail = f"it is rejected, but {link.detail}" if link.status is Status.REJECTED else link.detail
    message = f"{_arrow(link)}: {detail}"
    if link.status is Status.BROKEN and link.stated_in:
        message += f"; delete it in {link.stated_in}"
    for successor in snapshot.successors(link)[:1]:
        moved = (ref for side, ref in zip(Side, successor[:2], strict=True) if ref and side in link.changed)
        message += f"; the likely successor is {' -> '.join(map(snapshot.artifacts.name_of, moved))}"
    return problem_at(snapshot, link, message)


def _nothing_to_check(snapshot: Snapshot, minimum: float | None) -> list[Problem]:
    settings = snapshot.settings
    minimum = settings.minimum_coverage if minimum is None else minimum
    if minimum and not snapshot.levels.hops:
        return [
            Problem(Code.UNTRACED, SETTINGS_FILE, "a minimum of coverage is set, and no level needs another")
        ]
    if snapshot.requirements or any(snapshot.levels.subjects(hop.upper) for hop in snapshot.levels.hops):
        return []
    if not minimum and (settings.requirements == () or snapshot.problems):
        return []
    return [
        Problem(
            Code.UNTRACED, SETTINGS_FILE, "no requirements were found; `eltor init` shows what was looked at"
        )
    ]
