"""One number for each person, under whichever name git or the tracker knows them."""

import re
import unicodedata
from collections.abc import Iterable

from eltor.core.tracker.issue import Person

NOBODY = -1

_MAILBOX = re.compile(r"(?:me|mail|e-?mail|git|github|dev|code|info|contact|hello|admin|root|no-?reply)@")
"""Many people have these, each at a domain of their own."""


class People:
    """Two people are one if any of their names or addresses is spelt alike."""

    def __init__(self, developers: Iterable[Person]) -> None:
        self._numbers: dict[str, int] = {}
        self._known: dict[Person, int] = {(): NOBODY}
        for developer in developers:
            self.number(developer)

    def number(self, person: Person) -> int:
        if (number := self._known.get(person)) is None:
            spellings = [spelling for name in person for spelling in _spellings(name) if spelling]
            new = len(self._known) if spellings else NOBODY
            number = next((self._numbers[s] for s in spellings if s in self._numbers), new)
            for spelling in spellings:
                self._numbers.setdefault(spelling, number)
            self._known[person] = number
        return number


def _spellings(name: str) -> list[str]:
    """`Müller, Anna`, `Anna Müller` and `anna.muller@example.org` come out the same."""
    if _MAILBOX.match(name):
        return [name.casefold()]
    # GitHub's private addresses put a number and a plus before the login.
    name = re.sub(r"^\d+\+|@.*|\(.*\)", "", name)
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c)
    )
    words = re.findall(r"[^\W_]+", letters)
    return ["".join(words), "".join(sorted(words))]
