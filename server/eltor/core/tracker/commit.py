"""Commits, as far as finding their issues needs them."""

from dataclasses import dataclass

from eltor.core.tracker.issue import Person


@dataclass(frozen=True, slots=True)
class Commit:
    """One that is no merge."""

    hash: str
    """Empty for a commit that is still being written."""
    message: str
    author: Person
    committer: Person
    authored: int
    """Seconds since 1970."""
    committed: int
    paths: tuple[str, ...] = ()
    """From the top of the repository."""
    identifiers: tuple[str, ...] = ()
    """The compound names that its changed lines use most."""
    parent: str = ""
    """The hash of its first parent; empty where it has none."""

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]
