"""Which findings someone has declared to be no fault."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from unicodedata import normalize

from eltor.core.grouping import grouped
from eltor.core.record import Finding, Record
from eltor.core.source import Code, Problem
from eltor.core.strings.wording import canonical, digest

# All holders of a repeated id share one long subject.
_canonical = lru_cache(maxsize=16)(canonical)


def finding_of(problem: Problem) -> Finding:
    return Finding(str(problem.code), normalize("NFC", problem.file), problem.subject)


def finding_key(finding: Finding) -> str:
    return digest(["dismiss", finding.code, finding.file, canonical(finding.text)])


class Dismissals:
    """A dismissal holds for the same text in the same file. Once that file is gone, it follows the text."""

    def __init__(self, records: Sequence[Record], files: Collection[str]) -> None:
        """`files` are those that the workspace reads."""
        self._findings = [(record.finding, record) for record in records if record.finding]
        self._files = {normalize("NFC", file) for file in files} if records else set()
        self._by_text = grouped(
            ((f.code, canonical(f.text)), (f.file, record)) for f, record in self._findings
        )

    def of(self, problem: Problem) -> Record | None:
        if not (problem.subject and self._by_text):
            return None
        file = normalize("NFC", problem.file)
        for home, record in self._by_text.get((problem.code, _canonical(problem.subject)), ()):
            if home == file or (home not in self._files and problem.code is Code.STRAY):
                return record
        return None

    @property
    def repeated_ids(self) -> frozenset[tuple[str, str]]:
        """Each with its file. The holders keep their numbered names when the finding returns."""
        return frozenset(
            (f.file, f.text.partition("\n")[0]) for f, _ in self._findings if f.code == Code.DUPLICATE_ID
        )
