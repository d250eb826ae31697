"""An issue as its file writes it."""

from typing import NamedTuple

from eltor.core.tracker.issue import Person


class IssueFields(NamedTuple):
    """Dates stay text until the whole file has shown whether it writes the day or the month first."""

    line: int
    id: str
    title: str
    description: str
    kind: str
    status: str
    reporter: Person
    assignee: Person
    created: str
    resolved: str
    url: str = ""


def person(*names: str) -> Person:
    """Jira writes a word, and the login -1, where there is nobody."""
    if "-1" in names:
        return ()
    return tuple(dict.fromkeys(name for name in names if name.casefold() not in ("", "unassigned")))
