"""An issue and a commit as the texts that the neural methods read."""

from collections.abc import Callable
from datetime import UTC, datetime

from eltor.commits.index.history import HistoryIndex
from eltor.commits.index.tables import kind_of
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue
from eltor.learning.arrays import Ints
from eltor.text.terms import analyser

PairFormatter = Callable[[HistoryIndex, Issue, Commit], tuple[str, str]]


def text_only(index: HistoryIndex, issue: Issue, commit: Commit) -> tuple[str, str]:
    """Without keys and stop words. Identifiers and file names stand for the diff."""
    files = (path.rpartition("/")[2] for path in commit.paths[:20])
    code = index.texts.keys.remove(" ".join((*commit.identifiers, *files)))
    return _content(" ".join(index.texts.of_issue(issue))), _content(
        f"{index.texts.of_commit(commit)} {code}"
    )


def with_metadata(index: HistoryIndex, issue: Issue, commit: Commit) -> tuple[str, str]:
    """The metadata comes first, where truncation leaves it alone. Dates are whole days."""
    issue_text, commit_text = text_only(index, issue, commit)
    dates = (moment.date().isoformat() for moment in (issue.created, issue.resolved) if moment)
    authored = datetime.fromtimestamp(commit.authored, UTC).date().isoformat()
    return (
        " ".join((*issue.reporter[:1], kind_of(issue), issue.status.lower(), *dates, issue_text)),
        " ".join((*dict.fromkeys(commit.author[:1] + commit.committer[:1]), authored, commit_text)),
    )


def read(formatter: PairFormatter, index: HistoryIndex, issues: Ints, commits: Ints) -> list[tuple[str, str]]:
    exported = index.read_issues()
    pairs = zip(issues.tolist(), index.commits_at(commits), strict=True)
    return [formatter(index, exported[issue], commit) for issue, commit in pairs]


def _content(text: str) -> str:
    return " ".join(word for word in text.split() if not analyser().is_function_word(word))
