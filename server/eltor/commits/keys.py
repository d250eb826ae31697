"""Issue keys in text: the links that they state, and the text without them."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue

HOUR = 3600
DAY = 24 * HOUR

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


def projects_of(ids: Iterable[str]) -> list[str]:
    return sorted({id.rpartition("-")[0] for id in ids} - {""})


def seconds(moment: datetime | None) -> float:
    """Since 1970. A moment without a zone counts as UTC."""
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else math.nan


class KeyPattern:
    """Finds keys in a text. It depends on the tracker's projects only, not on their issues."""

    def __init__(self, projects: Sequence[str]) -> None:
        self.projects = list(projects)
        names = "|".join(map(re.escape, self.projects)) or "(?!)"
        key = rf"{_URL_START}?(?<![^\W\d_])(?P<project>{names})(?P<joint>[-_ ]?)(?P<serial>\d{{1,9}})(?!\d|\.\d)"
        self._mention = re.compile(rf"{_LEAD_IN}[\[(]?(?:{key}|{_NUMBER})[\])]?[:.]?", re.IGNORECASE)
        # Most text holds no key, and this is far quicker to find out.
        self._hint = re.compile(rf"(?:{names}|gh|issue)[-_ ]?\d|#\d|/(?:issues|pull)/\d".lower())

    def remove(self, text: str) -> str:
        """Also removes what only resembles a key, such as `DOOR12Test`, since it could give a link away."""
        return "\n".join(map(self._without_keys, text.split("\n")))

    def _without_keys(self, line: str) -> str:
        """Removing one key can uncover the next, as in `#7DOOR-12`."""
        removed = 1
        while removed and self._hint.search(line.lower()):
            line, removed = self._mention.subn(" ", line)
        return line

    def mentions(self, text: str) -> list[str]:
        """Each as `DOOR-12`, `12` or `owner/repository#12`."""
        if not self._hint.search(text.lower()):
            return []
        found, referred = [], set(_ISSUE_AS_REFERENCE.findall(text))
        for match in self._mention.finditer(text):
            if match["project"]:
                # Without the hyphen it is as likely prose or an identifier: "door 100 ms", `door_2`, `CAN1`.
                if match["joint"] == "-":
                    found.append(f"{match['project'].upper()}-{int(match['serial'])}")
            elif match["repository"]:
                found.append(f"{match['repository']}#{match['number']}")
            elif not match["word"] or match["number"] in referred:
                found.append(match["number"])
        return found

    def mentions_in_branch(self, branch: str) -> list[str]:
        """Trackers name a branch `feature/DOOR-12-obstacle` or `12-obstacle`."""
        return self.mentions(branch.replace("_", "-")) + re.findall(r"(?:^|/)(\d+)-[^\W\d]", branch)


class KeyResolver:
    """Says which issue of an export a mention means."""

    def __init__(self, ids: Sequence[str], urls: Sequence[str], created: Sequence[float]) -> None:
        self.places = dict(zip(ids, range(len(ids)), strict=True))
        self._urls, self._created = urls, created

    def resolve(self, mention: str) -> tuple[str, float] | None:
        """The id, and from when a commit can mean it: before its issue exists, a number numbered something else.

        A key of a known project counts even if the export lacks it.
        """
        repository, _, id = mention.rpartition("#")
        if not id.isdecimal():
            return id, -math.inf
        place = self.places.get(id)
        if place is None or (repository and f"/{repository}/".lower() not in self._urls[place].lower()):
            return None
        created = self._created[place]
        return id, -math.inf if math.isnan(created) else created - DAY

    def ids(self, mentions: Iterable[str], moment: float = math.inf) -> list[str]:
        meant = filter(None, map(self.resolve, mentions))
        return list(dict.fromkeys(id for id, earliest in meant if earliest <= moment))


class Keys(KeyPattern):
    """The keys of an export's issues."""

    def __init__(self, issues: Sequence[Issue]) -> None:
        ids = [issue.id for issue in issues]
        super().__init__(projects_of(ids))
        self._resolver = KeyResolver(ids, [i.url for i in issues], [seconds(i.created) for i in issues])

    def ids_in(self, text: str) -> list[str]:
        return self._resolver.ids(self.mentions(text))

    def stated_by(self, commit: Commit) -> list[str]:
        return self._resolver.ids(self.mentions(commit.message), commit.committed)
