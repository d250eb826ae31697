"""Issue keys in text: the links that they state, and the text without them."""

import re
from collections.abc import Sequence

from eltor.core.commit import Commit
from eltor.core.issue import Issue

_URL_START = r"(?:https?://[^\s/]{1,200}(?:/[^\s/]{0,100}){0,8}?/)"
_NUMBER = (
    r"(?:(?:https?://[^\s/]{1,200}/)?(?P<repository>\b[\w.-]{1,100}/[\w.-]{1,100})(?:#|(?:/-)?/(?:issues|pull)/)"
    r"|(?<!&)#|\bGH-|\b(?P<word>issue) )(?P<number>\d{1,9})\b"
)
# Left behind, these words would tell a model that the message had a key.
_LEAD_IN = (
    r"(?:\b(?:fix(?:e[sd])?|clos(?:e[sd]?)|resolve[sd]?|refs?|see|pr|issue|jira)(?: (?:for|of))?[: ]{1,4})?"
)
# "Issue" is also a verb, and the edition of a document: "issue 3 requests", "Subset-026 issue 3".
_ISSUE_AS_REFERENCE = re.compile(
    r"(?:\b(?:fix(?:e[sd])?|clos(?:e[sd]?)|resolve[sd]?|address(?:e[sd])?|refs?|see|for|of|in|from|github):? +"
    r"|(?:^|[\[(,;:.]) *(?=issue \d+(?! +\w)))issue (\d{1,9})\b(?!\.\d)",
    re.IGNORECASE | re.MULTILINE,
)
_DAY = 86_400


class Keys:
    """Recognises the keys of one tracker's issues."""

    def __init__(self, issues: Sequence[Issue]) -> None:
        self._issues = issues
        self._places = {issue.id: place for place, issue in enumerate(issues)}
        self.projects = sorted({issue.id.rpartition("-")[0] for issue in issues} - {""})
        names = "|".join(map(re.escape, self.projects)) or "(?!)"
        key = rf"{_URL_START}?(?<![^\W\d_])(?P<project>{names})(?P<joint>[-_ ]?)(?P<serial>\d{{1,9}})(?!\d|\.\d)"
        self._mention = re.compile(rf"{_LEAD_IN}[\[(]?(?:{key}|{_NUMBER})[\])]?[:.]?", re.IGNORECASE)
        # Most text holds no key, and this is far quicker to find out.
        self._hint = re.compile(rf"(?:{names}|gh|issue)[-_ ]?\d|#\d|/(?:issues|pull)/\d".lower())

    def remove(self, text: str) -> str:
        """Also removes what only resembles a key, such as `DOOR12Test`, since it could give a link away."""
        return "\n".join(
            self._mention.sub(" ", line) if self._hint.search(line.lower()) else line
            for line in text.split("\n")
        )

    def ids_in(self, text: str) -> list[str]:
        """The issues that a text names. A key of a known project counts even if the export lacks it."""
        if not self._hint.search(text.lower()):
            return []
        ids, referred = [], set(_ISSUE_AS_REFERENCE.findall(text))
        for match in self._mention.finditer(text):
            if match["project"]:
                # Without the hyphen it is as likely prose or an identifier: "door 100 ms", `door_2`, `CAN1`.
                if match["joint"] == "-":
                    ids.append(f"{match['project'].upper()}-{int(match['serial'])}")
            elif match["word"] and match["number"] not in referred:
                continue
            elif (place := self._places.get(match["number"])) is not None:
                repository = match["repository"]
                if not repository or f"/{repository}/".lower() in self._issues[place].url.lower():
                    ids.append(match["number"])
        return list(dict.fromkeys(ids))

    def stated_by(self, commit: Commit) -> list[str]:
        """A bare number counts only once its issue exists: before, it numbered something else."""
        return [
            key
            for key in self.ids_in(commit.message)
            if not key.isdecimal()
            or (created := self._issues[self._places[key]].created) is None
            or created.timestamp() <= commit.committed + _DAY
        ]

    def places_in_branch(self, branch: str) -> list[int]:
        """Trackers name a branch `feature/DOOR-12-obstacle` or `12-obstacle`."""
        ids = self.ids_in(branch.replace("_", "-")) + re.findall(r"(?:^|/)(\d+)-[^\W\d]", branch)
        return [self._places[key] for key in ids if key in self._places]

    def place(self, key: str) -> int | None:
        return self._places.get(key)
