"""The prepare-commit-msg hook, and the file in which git asks for a message."""

import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from eltor.core.source import EltorError
from eltor.git.run import repository_of, run_git
from eltor.workspace.loading.paths import relative_name

if TYPE_CHECKING:
    from eltor.workspace.commits.suggester import CommitSuggester

_MARK = "# Written by `eltor commits install-hook`."
_CUT = "------------------------ >8 ------------------------"


def install(root: Path) -> Path:
    hook = root / _answer(root, "rev-parse", "--git-path", "hooks/prepare-commit-msg")
    # Hooks run at the top of the working tree. -P keeps that folder off Python's path, and its code with it.
    workspace = relative_name(Path(_answer(root, "rev-parse", "--show-toplevel")), root)
    run = shlex.join(
        [Path(sys.executable).as_posix(), "-P", "-m", "eltor", "-C", workspace, "commits", "hook"]
    )
    line = f'{run} "$(git rev-parse --absolute-git-dir)/${{1##*/}}" "$2" || true'
    if _setting(root, "core.hooksPath"):
        raise EltorError(
            f"core.hooksPath is set, and others may share its hooks; add this line to {hook}: {line}"
        )
    if hook.exists() and _MARK.encode() not in hook.read_bytes():
        raise EltorError(f"{hook} exists already; add this line to it: {line}")
    hook.parent.mkdir(parents=True, exist_ok=True)
    hook.write_text(f"#!/bin/sh\n{_MARK} It never stops a commit.\n{line}\n", "utf-8", newline="\n")
    hook.chmod(0o755)
    return hook


def annotate(file: Path, source: str, suggester: Callable[[], "CommitSuggester"]) -> None:
    """Adds comments only where git will take them out again: in a message that goes to an editor."""
    if os.environ.get("GIT_EDITOR") == ":" or source in ("merge", "squash", "commit"):
        return
    ready = suggester()
    comment = comment_mark(ready.root)
    if not comment or _setting(ready.root, "commit.cleanup") not in ("", "default", "strip"):
        return
    text = file.read_bytes().decode(errors="surrogateescape")
    if found := ready.for_draft(written_part(text, comment)):
        lines = [
            "Likely issues:",
            *(f"  {s.issue.key}  {s.confidence:.0%}  {s.issue.title}" for s in found),
            "",
        ]
        block = "".join(f"{comment} {line}".rstrip() + "\n" for line in lines)
        if first_comment := re.search(rf"^{re.escape(comment)}", text, re.MULTILINE):
            text = text[: first_comment.start()] + block + text[first_comment.start() :]
        else:
            text = f"{text}\n{block}"
        file.write_bytes(text.encode(errors="surrogateescape"))


def belongs_to(folder: Path, root: Path) -> bool:
    """Whether a git folder, or the top of a working tree, is that of a workspace."""
    if repository_of(root) is None:
        return False
    own = _answer(root, "rev-parse", "--absolute-git-dir", "--show-toplevel").splitlines()
    return folder.resolve() in (Path(path).resolve() for path in own)


def comment_mark(root: Path) -> str:
    """What starts a comment. Empty where git picks one for each message."""
    mark = _setting(root, "core.commentString") or _setting(root, "core.commentChar") or "#"
    return "" if mark == "auto" else mark


def written_part(text: str, comment: str) -> str:
    """Without git's comments, and without the diff that `git commit -v` appends."""
    lines = text.partition(f"{comment} {_CUT}")[0].splitlines()
    return "\n".join(line for line in lines if not line.startswith(comment)).strip()


def _setting(root: Path, name: str) -> str:
    return _answer(root, "config", "--default", "", name)


def _answer(root: Path, *arguments: str) -> str:
    return os.fsdecode(run_git(root, *arguments)).rstrip("\r\n")
