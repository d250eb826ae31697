"""How far an upper end is traced. A module of its own, as the command line names the states before it loads any."""

from enum import StrEnum


class State(StrEnum):
    """In the order in which they need attention."""

    BROKEN = "broken"
    SUSPECT = "suspect"
    UNCHECKED = "unchecked"
    UNTRACED = "untraced"
    UNREVIEWED = "unreviewed"
    UNAPPROVED = "unapproved"
    LINKED = "linked"
    NEEDS_NO_LINK = "needs-no-link"

    @property
    def heading(self) -> str:
        return _HEADINGS.get(self) or self.replace("-", " ").capitalize()


_HEADINGS = {
    State.UNCHECKED: "Cannot be checked",
    State.UNTRACED: "Not linked",
    State.UNREVIEWED: "Accepted in bulk",
    State.UNAPPROVED: "To approve",
}
