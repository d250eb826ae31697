"""The files that `eltor init` writes."""

import glob
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from eltor.workspace.loading.snapshot import Snapshot

_MOST_NAMED_FILES = 8
_MOST_NAMED_KINDS = 10
_TEMPLATE = """\
# Settings of eltor. All are optional. Globs start at this folder, and ** spans folders.

# The requirement documents. While this is unset, they are discovered, honouring .gitignore.
# requirements = {requirements}

# The models. While this is unset, they are discovered too.
# models = {models}

# Files to leave out, written as in .gitignore.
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


def settings_text(snapshot: Snapshot) -> str:
    """Every setting is a comment, so that files added later are still discovered."""
    documents = [document.file for document in snapshot.documents if document.requirements]
    kinds = Counter(snapshot.graph.elements[index].kind for index in snapshot.graph.linkable)
    return _TEMPLATE.format(
        requirements=_toml(_globs(documents) or ["docs/**/*.md"]),
        models=_toml(_globs(snapshot.sources.models) or ["model/*.xmi"]),
        kinds=_toml([kind for kind, _ in kinds.most_common(_MOST_NAMED_KINDS)] or ["Component"]),
    )


def _globs(files: Sequence[str]) -> list[str]:
    if len(files) <= _MOST_NAMED_FILES:
        return [glob.escape(file) for file in files]
    paths = map(PurePosixPath, files)
    folders = ((f"{glob.escape(path.parts[0])}/**/" if path.parts[1:] else "", path.suffix) for path in paths)
    return sorted({f"{folder}*{suffix}" for folder, suffix in folders})


def _toml(texts: Sequence[str]) -> str:
    return json.dumps(texts, ensure_ascii=False)
