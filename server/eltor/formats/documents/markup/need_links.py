"""The link fields of sphinx-needs."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from eltor.core.stated import Mention
from eltor.formats.documents.common.draft import RequirementDraft
from eltor.formats.documents.common.options import ReadSibling
from eltor.formats.documents.common.relations import link_meaning, names_link
from eltor.formats.documents.prose.blocks import Block
from eltor.formats.patterns import lazy_pattern

_CONDITION = lazy_pattern(r"\[\[[^\[\]]*\]\]|(?<=\w)\[[^\[\]]*\]|\{\{[^{}]*\}\}")
"""A function that makes ids, or a condition on the need that is linked."""
_ID = lazy_pattern(r"[^\s,;|\"'\[\]]+")
_SETTINGS = ("conf.py", "ubproject.toml")
_DECLARED = lazy_pattern(rb"""\boption["']?\s*[:=]\s*["'](\w+)|^\[needs\.links\.(\w+)""", re.MULTILINE)
_DECLARED_TABLE = lazy_pattern(rb"^needs_links\s*=\s*\{.*?^\}", re.MULTILINE | re.DOTALL)
_TABLE_KEY = lazy_pattern(rb"""["'](\w+)["']\s*:\s*(?:\{|dict\()""")


def add_need_links(
    file: str, blocks: Sequence[Block], drafts: Sequence[RequirementDraft], read_sibling: ReadSibling
) -> None:
    """A field holds links if its name says so, or if the project's settings declare it."""
    by_line = {draft.span.line: draft for draft in drafts}
    declared = None
    draft = None
    for block in blocks:
        if not block.label:
            draft = by_line.get(block.span.line) if block.kind == "need" else None
        elif draft:
            declared = _declared(file, read_sibling) if declared is None else declared
            if names_link(block.label) or block.label in declared:
                for other in _ID.findall(_CONDITION.sub("", block.text)):
                    draft.add_link(link_meaning(block.label), Mention(other), block.span)


def _declared(file: str, read_sibling: ReadSibling) -> set[str]:
    """The nearest settings are searched as text, and never run."""
    for folder in PurePosixPath(file).parents:
        if settings := b"\n".join(filter(None, (read_sibling(str(folder / name)) for name in _SETTINGS))):
            names = [b"".join(groups) for groups in _DECLARED.findall(settings)]
            names += _TABLE_KEY.findall(b"".join(_DECLARED_TABLE.findall(settings)))
            return {name.decode() for name in names}
    return set()
