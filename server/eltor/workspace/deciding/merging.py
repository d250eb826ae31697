"""How git merges the link file: the rule, the driver, and settling a conflict where neither was in place."""

import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from eltor.core.record import LINK_FILE
from eltor.core.source import EltorError
from eltor.git.repository import read_blobs, repository_of, set_setting, setting
from eltor.links.file import store
from eltor.links.file.merging import merged, without_conflict_marks

_RULE = f"{LINK_FILE} merge=eltor"
_DRIVER = "merge.eltor.driver"
_RULE_IN_FILE = re.compile(rb"^[^#\s]*%b[ \t].*?\bmerge=(\w+)" % re.escape(LINK_FILE).encode(), re.MULTILINE)


def set_up_merging(root: Path) -> list[str]:
    """Says what it did. In a clone without the driver, git takes the rule for none and merges by lines."""
    done = []
    path = root / ".gitattributes"
    data = path.read_bytes() if path.exists() else b""
    if (rule := _RULE_IN_FILE.search(data)) is None:
        path.write_bytes(
            data + (b"\n" if data and not data.endswith(b"\n") else b"") + _RULE.encode() + b"\n"
        )
        done.append(f'Added "{_RULE}" to .gitattributes.')
    elif rule[1] == b"union":
        path.write_bytes(data[: rule.start(1)] + b"eltor" + data[rule.end(1) :])
        done.append("Replaced merge=union in .gitattributes, which kept git from reverting a decision.")
    if _install_driver(root, again=True):
        done.append("Told git how to merge the link file in this clone.")
    return done


def install_driver_if_wanted(root: Path) -> None:
    """A fresh clone has the rule, and git lets no repository bring a driver along."""
    if _rule(root) == b"eltor":
        _install_driver(root, again=False)


def merges_by_union(root: Path) -> bool:
    """Whether the rule of earlier releases is in place."""
    return _rule(root) == b"union"


def merge_versions(base: Path, ours: Path, theirs: Path) -> None:
    """What the driver does: the result replaces `ours`."""
    ours.write_bytes(merged(base.read_bytes(), ours.read_bytes(), theirs.read_bytes()))


def settle_conflict(root: Path) -> None:
    """From git's three versions while it has them. Marks that were committed keep the records of both sides."""
    stages = [f":{stage}:./{LINK_FILE}" for stage in (1, 2, 3)]
    base, ours, theirs = read_blobs(root, stages) if repository_of(root) else (None, None, None)

    def settled(now: bytes) -> bytes:
        if ours is None and theirs is None:
            if not re.search(rb"^[<=>]{7}", now, re.MULTILINE):
                raise EltorError(f"{LINK_FILE} has no merge conflict")
            return without_conflict_marks(now)
        result = merged(base or b"", ours or b"", theirs or b"")
        # What was decided since git stopped is in none of its versions.
        return merged(b"\n".join(filter(None, (base, ours, theirs, result))), result, result + now)

    store.rewrite(root, settled)


def _rule(root: Path) -> bytes:
    with suppress(OSError):
        if rule := _RULE_IN_FILE.search((root / ".gitattributes").read_bytes()):
            return rule[1]
    return b""


def _install_driver(root: Path, again: bool) -> bool:
    """Whether it did."""
    # Git runs this at the top of the working tree. -P keeps that folder off Python's path, and its code with it.
    python = shlex.quote(Path(sys.executable).as_posix()).replace("%", "%%")
    driver = f"{python} -P -m eltor links merge %O %A %B || git merge-file %A %O %B"
    with suppress(EltorError):
        if repository_of(root) and (known := setting(root, _DRIVER)) != driver and (again or not known):
            set_setting(root, _DRIVER, driver)
            return True
    return False
