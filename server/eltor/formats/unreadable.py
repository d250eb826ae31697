"""How a reader says that it cannot go on."""

import re

from eltor.core.source import Code, EltorError, Problem, Span

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+(?:ext-.*\s+)*oid sha256:([0-9a-f]*)")


class UnreadableError(EltorError):
    """The message gives the cause. Whoever knows the file's name turns it into a problem."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line
        """Zero-based."""

    def problem(self, file: str) -> Problem:
        return Problem(Code.UNREADABLE, file, str(self), Span(self.line, 0, self.line + 1, 0))


def lfs_object(data: bytes) -> str:
    """The SHA-256 of the file that `data` stands in for, if it is a Git LFS pointer."""
    pointer = _LFS_POINTER.match(data)
    return pointer[1].decode() if pointer else ""


def refuse_lfs_pointer(data: bytes) -> None:
    if data.startswith(b"version https://git-lfs"):
        raise UnreadableError("the file is only a Git LFS pointer; fetch its content with `git lfs pull`")
