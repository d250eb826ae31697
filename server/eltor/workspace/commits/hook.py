"""The prepare-commit-msg hook, and the file in which git asks for a message."""

import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from eltor.core.source import EltorError
from eltor.git.repository import git_folder, hook_path, repository_of, setting, top_folder
from eltor.workspace.loading.paths import relative_name

if TYPE_CHECKING:
    from eltor.workspace.commits.suggester import CommitSuggester

_MARK = "# Written by `eltor commits install-hook`."
_CUT = "------------------------ >8 ------------------------"


def install_hook(root: Path) -> Path:
    hook = hook_path(root, "prepare-commit-msg")
    # Hooks run at the top of the working tree. -P keeps that folder off Python's path, and its code with it.
    workspace = relative_name(top_folder(root), root)
    run = shlex.join(
        [Path(sys.executable).as_posix(), "-P", "-m", "eltor", "-C", workspace, "commits", "hook"]
    )
    line = f'{run} "$(git rev-parse --absolute-git-dir)/${{1##*/}}" "$2" || true'
    if setting(root, "core.hooksPath"):
        raise EltorError(
            f"core.hooksPath is set, and others may share its hooks; add this line to {hook}: {line}"
        )
    if hook.exists() and _MARK.encode() not in hook.read_bytes():
        raise EltorError(f"{hook} exists already; add this line to it: {line}")
    hook.parent.mkdir(parents=True, exist_ok=True)
    hook.write_text(f"#!/bin/sh\n{_MARK} It never stops a commit.\n{line}\n", "utf-8", newline="\n")
    hook.chmod(0o755)
    return hook


def annotate_message(file: Path, source: str, suggester: Callable[[], "CommitSuggester"]) -> None:
    """Adds comments only where git will take them out again: in a message that goes to an editor."""
    if os.environ.get("GIT_EDITOR") == ":" or source in ("merge", "squash", "commit"):
        return
    ready = suggester()
    comment = comment_mark(ready.root)
    if not comment or setting(ready.root, "commit.cleanup") not in ("", "default", "strip"):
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
    return folder.resolve() in (git_folder(root).resolve(), top_folder(root).resolve())


def comment_mark(root: Path) -> str:
    """What starts a comment. Empty where git picks one for each message."""
    mark = setting(root, "core.commentString") or setting(root, "core.commentChar") or "#"
    return "" if mark == "auto" else mark


def written_part(text: str, comment: str) -> str:
    """Without git's comments, and without the diff that `git commit -v` appends."""
    lines = text.partition(f"{comment} {_CUT}")[0].splitlines()
    return "\n".join(line for line in lines if not line.startswith(comment)).strip()
