"""The findings along the chain: links that point nowhere, unmet needs, orphans, and tests that did not pass."""

from collections.abc import Iterator

from eltor.core.end import CODE, REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.link import Status
from eltor.core.source import Code, Problem
from eltor.formats.results import Outcome
from eltor.links.chain.verification import TestResult
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot

_TESTS_IN_A_MESSAGE = 3
_QUOTED_LENGTH = 100
_VERDICTS = {Outcome.FAILED: "failed", Outcome.SKIPPED: "was skipped", Outcome.MISSING: "has no result"}


def chain_findings(snapshot: Snapshot) -> list[Problem]:
    """Those that do not depend on a minimum of coverage. Only the age of test results takes git."""
    return [*_stated_problems(snapshot), *_orphans(snapshot), *_unverified(snapshot)]


def unmet_findings(snapshot: Snapshot, minimum: float | None = None) -> Iterator[Problem]:
    """The unmet needs of each hop whose coverage is too low. `minimum` overrules the settings."""
    levels, chain = snapshot.levels, snapshot.chain
    for hop in levels.hops:
        choices = (minimum, levels[hop.upper].minimum_coverage, snapshot.settings.minimum_coverage)
        least = next(choice for choice in choices if choice is not None)
        if least and (reached := chain.coverage(hop)).percent < least:
            shortfall = f"coverage is {reached.rounded} and the minimum is {least:g}%"
            for ref in levels.subjects(hop.upper):
                if hop.lower in chain.unmet(ref):
                    to = f" to {what_is_needed(snapshot, ref, hop.lower)}" if levels.are_declared else ""
                    yield _at(snapshot, ref, Code.UNTRACED, f"has no link{to}; {shortfall}")


def unchecked_levels(snapshot: Snapshot) -> Iterator[Problem]:
    """Where the settings ask nothing of a requirement, or ask something of nothing."""
    levels = snapshot.levels
    if not levels.are_declared:
        return
    outside = (snapshot.artifacts[ref] for ref in levels.members("", REQUIREMENTS))
    for file, lost in grouped((requirement.file, requirement) for requirement in outside).items():
        more = f" and {len(lost) - 1:,} more are" if lost[1:] else " is"
        message = f"{lost[0].id}{more} in no level, so no link is asked for; mend the levels' files or ids"
        yield Problem(Code.SKIPPED, file, message, lost[0].id_span, " ".join(r.id for r in lost))
    for name in levels.names:
        if levels[name].needs and not levels.subjects(name) and not snapshot.problems:
            message = (
                f"the level {name} holds nothing that could have its needs; `eltor init` shows what is read"
            )
            yield Problem(Code.SKIPPED, SETTINGS_FILE, message, subject=f"the level {name} is empty")


def what_is_needed(snapshot: Snapshot, ref: Ref, level: str) -> str:
    types = [type for type in snapshot.chain.lacking_types(ref, level) if type != level]
    return f"{level} ({', '.join(types)})" if types else level


def _stated_problems(snapshot: Snapshot) -> list[Problem]:
    problems = [problem for problem in snapshot.stated.problems() if not snapshot.dismissals.of(problem)]
    if not problems:
        return []
    # An end that is nowhere may be in a file that cannot be read, which is a finding already.
    damaged = snapshot.link_state.judge.damaged.intersection(snapshot.sources.files)
    if damaged.difference(snapshot.sources.others.get(CODE, ())):
        return [
            problem for problem in problems if problem.code is not Code.DANGLING or problem.file in damaged
        ]
    broken = {
        f"{link.upper_name} -> {link.lower_name}" for link in snapshot.links if link.status is Status.BROKEN
    }
    return [problem for problem in problems if problem.subject not in broken]


def _orphans(snapshot: Snapshot) -> Iterator[Problem]:
    for level in snapshot.levels.names:
        for ref in () if snapshot.levels[level].allow_orphans else snapshot.chain.orphans(level):
            yield _at(snapshot, ref, Code.ORPHAN, "has no requirement above it")


def _unverified(snapshot: Snapshot) -> Iterator[Problem]:
    verification = snapshot.verification
    uppers = dict.fromkeys(link.upper for link in snapshot.links if verification.is_expected and link.traces)
    for ref in filter(None, uppers):
        # What a model or code needs a test for may have no requirement above it to show that at.
        if ref.group == REQUIREMENTS or not snapshot.chain.ancestors(ref):
            bad = [result for result in verification.tests(ref) if result.outcome is not Outcome.PASSED]
            said = [_verdict(snapshot, result) for result in bad[:_TESTS_IN_A_MESSAGE]]
            said += [f"and {more:,} more"] if (more := len(bad) - len(said)) else []
            if said:
                yield _at(snapshot, ref, Code.UNVERIFIED, f"is not verified: {'; '.join(said)}")


def _verdict(snapshot: Snapshot, result: TestResult) -> str:
    cause = " ".join(result.message.split())
    cause = cause if len(cause) <= _QUOTED_LENGTH else f"{cause[:_QUOTED_LENGTH]}..."
    return f"{snapshot.artifacts.name_of(result.test)} {_VERDICTS[result.outcome]}" + f' ("{cause}")' * bool(
        cause
    )


def _at(snapshot: Snapshot, ref: Ref, code: Code, predicate: str) -> Problem:
    artifact = snapshot.artifacts[ref]
    return Problem(code, artifact.file, f"{snapshot.artifacts.name_of(ref)} {predicate}", artifact.id_span)
