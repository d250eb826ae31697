"""The files that `eltor init` writes."""

import glob
import json
from collections import Counter
from collections.abc import Sequence
from textwrap import indent

from eltor.core.level import Level
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.starting.proposing import Proposal, wide_globs

_MOST_NAMED_FILES = 8
_MOST_NAMED_KINDS = 10
_FILES = """\
# The requirement documents. While this is unset, they are discovered, honouring .gitignore.
# requirements = {requirements}

# The models. While this is unset, they are discovered too.
# models = {models}

"""
_LEVELS = """
# The levels, from the top down. Each artifact needs a link to each level in `needs`.
# With allow_orphans = false in a level, `eltor check` fails on what has no requirement above it.
"""
_TEMPLATE = """\
# Settings of eltor. All are optional. Globs start at this folder, and ** spans folders.

{files}# Files to leave out, written as in .gitignore.
# exclude = ["archive/"]

# The kinds of element that may be suggested. Each modelling language has a default.
# kinds = {kinds}

# Exports of an issue tracker, for links between issues and commits.
# issues = ["tracker/*.csv"]

# The language of the documents: a name, or its two-letter code.
# language = "english"

# A regular expression for a whole requirement id, in place of the usual shapes.
# id_pattern = 'SYS-\\d+'

# `eltor check` fails while fewer requirements than this percentage are traced.
# minimum_coverage = 80

# JUnit XML. `eltor check` fails on a linked test that failed, was skipped or has no result.
# results = ["build/junit/*.xml"]

# Attributes whose change makes no link suspect.
# unwatched = ["Owner"]

# Link types besides realises, derives, refines and verifies.
# link_types = ["mitigates"]

# "none" works without sentence embeddings, and a folder supplies them offline.
# encoder = "none"

# The columns of CSV and Excel documents, where their names are not the usual ones.
# [columns]
# id = "Number"
# text = "Statement"

# The sheets to read of a workbook, in place of those that look like requirements.
# [sheets]
# "docs/system.xlsx" = ["Doors", "Brakes"]

# In-house words with their synonyms.
# [glossary]
# pantograph = ["panto", "current collector"]
"""


def settings_text(snapshot: Snapshot, proposal: Proposal) -> str:
    """Every setting is a comment, so that files added later are still discovered, except levels that links show."""
    documents = [document.file for document in snapshot.documents if document.requirements]
    kinds = Counter(snapshot.graph.elements[index].kind for index in snapshot.graph.linkable)
    models = [
        *snapshot.sources.models,
        *(file for files in snapshot.sources.others.values() for file in files),
    ]
    files = _FILES.format(
        requirements=_toml(_globs(documents) or ["docs/**/*.md"]),
        models=_toml(_globs(models) or ["model/*.xmi"]),
    )
    text = _TEMPLATE.format(
        files="" if proposal.is_stated else files,
        kinds=_toml([kind for kind, _ in kinds.most_common(_MOST_NAMED_KINDS)] or ["Component"]),
    )
    tables = levels_text(proposal.levels)
    return text + _LEVELS + (tables if proposal.is_stated else indent(tables, "# ")) if tables else text


def levels_text(levels: Sequence[Level]) -> str:
    tables = []
    for level in levels:
        entries = {"files": level.files, "ids": level.ids, "needs": level.needs}
        lines = [f"{key} = {_toml(texts)}\n" for key, texts in entries.items() if texts]
        tables.append(f"[levels.{level.name}]\n{''.join(lines)}")
    return "\n".join(tables)


def _globs(files: Sequence[str]) -> list[str]:
    if len(files) <= _MOST_NAMED_FILES:
        return [glob.escape(file) for file in files]
    return wide_globs(files)


def _toml(texts: Sequence[str]) -> str:
    return json.dumps(texts, ensure_ascii=False)
