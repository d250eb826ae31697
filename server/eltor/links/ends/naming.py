"""The names by which people and listings know artifacts: a requirement's id, and `file#id` for all else."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from unicodedata import normalize

from eltor.core.artifact import Artifact
from eltor.core.grouping import grouped
from eltor.core.source import Code, EltorError, Problem

_NAMES_IN_A_HINT = 5
_LINES_IN_A_MESSAGE = 10
_ITEM_ID = re.compile(r"(([A-Za-z]+)~.+~)\d+")
"""As OpenFastTrace writes it: a type, a name and a revision."""


class UnknownNameError(EltorError):
    """Its hint takes a look at every name, so it is made only when the message is shown."""

    def __init__(self, message: str, hint: Callable[[], str]) -> None:
        super().__init__(message)
        self._hint = hint

    def __str__(self) -> str:
        return super().__str__() + self._hint()


class UriNames:
    """Artifacts by their URIs."""

    def __init__(self, artifacts: Sequence[Artifact], find: Callable[[str], int | None]) -> None:
        self._artifacts = artifacts
        self._find = find

    def of(self, at: int) -> str:
        return self._artifacts[at].uri

    def lookup(self, name: str) -> list[int]:
        file, separator, id = name.rpartition("#") if "#" in name else (name, "", "")
        file = self.on_disk(file.replace("\\", "/").removeprefix("./"))
        found = (self._find(spelling) for spelling in (name, f"{file}{separator}{id}"))
        return next(([at] for at in found if at is not None), [])

    def hint(self, name: str) -> str:
        id = name.rpartition("#")[2]
        last = id.rpartition("/")[2].casefold()
        near = [a.uri for a in self._artifacts if a.id == id or (last and a.name.casefold() == last)]
        return f"; did you mean {' or '.join(near[:_NAMES_IN_A_HINT])}?" if near else ""

    def in_file(self, file: str, id: str) -> list[int]:
        file = self.on_disk(file)
        at = self._find(f"{file}#{id}" if id else file)
        return [] if at is None else [at]

    def on_disk(self, file: str) -> str:
        """macOS decomposes the accents in file names, and other systems do not."""
        return file if file.isascii() else self._spellings.get(normalize("NFC", file), file)

    @cached_property
    def with_id(self) -> Mapping[str, list[int]]:
        return grouped((artifact.id, at) for at, artifact in enumerate(self._artifacts))

    @cached_property
    def with_file(self) -> Mapping[str, list[int]]:
        return grouped((artifact.file, at) for at, artifact in enumerate(self._artifacts))

    @cached_property
    def _spellings(self) -> Mapping[str, str]:
        return {normalize("NFC", file): file for file in self.with_file}


class IdNames(UriNames):
    """Artifacts by their ids, and by `file#id` where two files use one.

    The holders of an id that a file repeats have no name of their own, until the finding is dismissed: then they
    are `ID@1`, `ID@2` and so on.
    """

    def __init__(self, artifacts: Sequence[Artifact], tolerated: Collection[tuple[str, str]]) -> None:
        """`tolerated` has the file and the id of each dismissed repetition."""
        super().__init__(artifacts, lambda uri: None)
        self.tolerated = tolerated
        self.all = [artifact.id for artifact in artifacts]
        self.repeated: dict[tuple[str, str], list[int]] = {}
        """By file and id."""
        for id, holders in self.with_id.items():
            by_file = grouped((artifacts[at].file, at) for at in holders) if len(holders) > 1 else {}
            for file, own in by_file.items():
                is_numbered = len(own) > 1 and self.is_tolerated(own[0])
                for number, at in enumerate(own, 1):
                    self.all[at] = f"{file}#" * (len(by_file) > 1) + id + f"@{number}" * is_numbered
                if len(own) > 1:
                    self.repeated[file, id] = own
        uses = Counter(self.all)
        self.index_of = {name: at for at, name in enumerate(self.all) if uses[name] == 1}
        """Without the ids that a file repeats."""

    def of(self, at: int) -> str:
        return self.all[at]

    def lookup(self, name: str) -> list[int]:
        if name in self.index_of:
            return [self.index_of[name]]
        # Both a file name and an id may hold the separator.
        cuts = [cut for cut, character in enumerate(name) if character == "#"]
        qualified = (
            at for cut in cuts for at in self.in_file(name[:cut].replace("\\", "/"), name[cut + 1 :])
        )
        return self.with_id.get(name) or list(qualified)

    def hint(self, name: str) -> str:
        return "".join(f"; the nearest is {near}" for near in get_close_matches(name, self.with_id, 1, 0.75))

    def in_file(self, file: str, id: str) -> list[int]:
        file = self.on_disk(file)
        return [at for at in self.with_id.get(id, ()) if self._artifacts[at].file == file]

    def other_revisions(self, id: str) -> list[int]:
        """Those whose ids differ from this one of OpenFastTrace in their revision at most."""
        match = _ITEM_ID.fullmatch(id)
        return self._by_item.get(match[1], []) if match else []

    @cached_property
    def _by_item(self) -> Mapping[str, list[int]]:
        matches = (_ITEM_ID.fullmatch(artifact.id) for artifact in self._artifacts)
        return grouped((match[1], at) for at, match in enumerate(matches) if match)

    def is_tolerated(self, at: int) -> bool:
        return (normalize("NFC", self._artifacts[at].file), self._artifacts[at].id) in self.tolerated


def item_type(id: str) -> str:
    """Of an id such as `dsn~door~1`; empty for any other."""
    return match[2] if "~" in id and (match := _ITEM_ID.fullmatch(id)) else ""


def repetition(artifacts: Sequence[Artifact], holders: Sequence[int]) -> str:
    first, more = artifacts[holders[0]], len(holders) - _LINES_IN_A_MESSAGE
    lines = ", ".join(str(artifacts[at].id_span.line + 1) for at in holders[:_LINES_IN_A_MESSAGE])
    lines += f" and {more} more" if more > 0 else ""
    return f"the id {first.id} is repeated in {first.file}, at lines {lines}; give each its own"


def repetitions(artifacts: Sequence[Artifact], names: IdNames) -> list[Problem]:
    """The first line of a subject is the id."""
    problems = []
    for (file, id), holders in names.repeated.items():
        message, subject = (
            repetition(artifacts, holders),
            "\n".join([id, *(artifacts[at].wording for at in holders)]),
        )
        problems += [
            Problem(Code.DUPLICATE_ID, file, message, artifacts[at].id_span, subject) for at in holders
        ]
    return problems
