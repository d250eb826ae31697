"""Where new lines go, so that git merges the link file without a driver.

Git finds a conflict where two branches add lines at the same place. So a clone starts at a random line, and goes on
from where it last wrote: however much it decides, it uses one short stretch of the file. After each commit it steps
over one older line, which lets git revert or cherry-pick that commit alone.
"""

import json
import secrets
from contextlib import suppress
from pathlib import Path

from eltor.git.repository import head_commit, repository_of
from eltor.links.file.log import Log

LAST_WRITE = "last-write"


class Placement:
    """For one write. Its note in the work folder only improves merges: any order of lines means the same."""

    def __init__(self, work_folder: Path) -> None:
        self._note = work_folder / LAST_WRITE
        # A copy of the workspace must not go on from the same line as its original.
        self._folder = str(work_folder)
        self._head = head_commit(work_folder.parent) if repository_of(work_folder) else ""

    def line(self, log: Log) -> int:
        """How many lines of the file come before the new ones. Never 0 in a file that may start with a mark."""
        count = log.lines[-1][0] + 1 if log.lines else 0
        with suppress(OSError, ValueError, TypeError, KeyError):
            folder, head, record = json.loads(self._note.read_bytes())
            line = log.line_of[record] + (1 if head == self._head else 2)
            if folder == self._folder and line <= count:
                return line
        return 1 + secrets.randbelow(count) if count else 0

    def remember(self, last_record: str) -> None:
        with suppress(OSError):
            self._note.write_text(json.dumps([self._folder, self._head, last_record]))
