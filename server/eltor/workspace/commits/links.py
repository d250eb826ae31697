"""The links between issues and commits as they stand: keys in messages, overruled by decisions."""

from collections.abc import Sequence
from typing import NamedTuple

from eltor.commits.keys import Keys
from eltor.core.end import End, commit_end, issue_end
from eltor.core.record import Decision
from eltor.core.source import EltorError
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue
from eltor.git.repository import commit_named, subject_of
from eltor.workspace.commits.tracker import NO_ISSUES, Tracker, issue_id
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.workspace import Workspace, Written


class CommitLink(NamedTuple):
    """A row of `eltor commits list`."""

    issue: End
    commit: End
    status: str
    """`named` by the message, `accepted`, `rejected`, or `missing`: accepted, and not in this history."""
    who: str = ""
    why: str = ""

    @property
    def holds(self) -> bool:
        return self.status in ("named", "accepted")


def commit_links(snapshot: Snapshot, issues: Sequence[Issue], commits: Sequence[Commit]) -> list[CommitLink]:
    keys, titles = Keys(issues), {issue.id: issue.title for issue in issues}
    links = {
        (key, commit.hash): CommitLink(
            issue_end(key, titles.get(key, "")), commit_end(commit.hash, commit.subject), "named"
        )
        for commit in commits
        for key in keys.stated_by(commit)
    }
    present = {commit.hash for commit in commits}
    for standing in snapshot.commit_links:
        record = standing.decided
        issue, commit = record.upper, record.lower
        if issue and commit:
            accepted = "accepted" if commit.id in present else "missing"
            status = "rejected" if record.decision is Decision.REJECT else accepted
            issue = issue_end(issue.id, titles.get(issue.id, issue.name))
            links[issue.id, commit.id] = CommitLink(issue, commit, status, record.who, record.why)
    return list(links.values())


def decide_on_commits(
    workspace: Workspace, decision: Decision, name: str, revisions: Sequence[str], why: str
) -> Written:
    """A removal goes by the stored decisions, whose issue or commit may be gone."""
    snapshot, tracker, key = workspace.snapshot, Tracker(workspace.root), issue_id(name)
    if decision is Decision.REMOVE:
        pairs = [_stored(snapshot, tracker, key, revision) for revision in revisions]
        return workspace.decide_commits(decision, pairs, why=why)
    issues = tracker.issues(snapshot.settings).issues
    titles = {issue.id: issue.title for issue in issues}
    if key not in titles:
        raise EltorError(f"the exported issues do not include {name}" if issues else NO_ISSUES)
    pairs = [(issue_end(key, titles[key]), _end(tracker, revision)) for revision in revisions]
    return workspace.decide_commits(decision, pairs, why=why)


def _end(tracker: Tracker, revision: str) -> End:
    full = commit_named(tracker.root, revision)
    return commit_end(full, subject_of(tracker.root, full))


def _stored(snapshot: Snapshot, tracker: Tracker, key: str, revision: str) -> tuple[End, End]:
    records = (standing.decided for standing in snapshot.commit_links)
    pairs = [(r.upper, r.lower) for r in records if r.upper and r.lower and r.upper.id == key]
    found = [pair for pair in pairs if len(revision) >= 4 and pair[1].id.startswith(revision.lower())]
    if len(found) != 1:
        full = commit_named(tracker.root, revision)
        found = [pair for pair in pairs if pair[1].id == full]
    if not found:
        raise EltorError(
            f"there is no decision on {key} and {revision}; `reject` overrules a key in a message"
        )
    return found[0]
