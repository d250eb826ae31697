"""The words of code, for the ranker."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eltor.core.artifact import Artifact
from eltor.core.grouping import grouped
from eltor.core.model import Reference
from eltor.formats.code import kinds
from eltor.formats.code.comments import CODE, prose_of
from eltor.formats.code.file import SourceFile
from eltor.formats.code.languages import language_of
from eltor.formats.code.tags import Tags
from eltor.formats.code.tokens import is_string, is_word
from eltor.formats.code.units import Owners

NAMES = "names"
"""The feature of a reference from code to an artifact whose name it uses."""
_MAX_NAMESAKES = 3
_KEYWORDS = frozenset(
    """None Self True False and as assert async auto await begin bool boolean break case catch char class const
    constexpr continue crate def default define do double elif else elsif end endif enum except extends extern
    false final finally float fn for from function if ifdef ifndef impl implements import in include inline
    instanceof int is lambda let long loop match mod mut namespace new not null nullptr of or out override package
    pass private procedure protected pub public raise return self short signed sizeof static struct super switch
    template then this throw throws true try typedef typename unsigned use using virtual void volatile when while
    with yield""".split()  # noqa: SIM905
)


class Body(NamedTuple):
    """What stands directly in an artifact, and not in one that it holds. Repeats are kept."""

    identifiers: str
    comments: str
    """Its documentation too; no explicit tags."""
    strings: str


def bodies(source: SourceFile) -> list[Body]:
    if not source.artifacts:
        return []
    language = language_of(source.file)
    tokens = language.scan(source.details.text)
    remarks = Tags(prose_of(tokens), tokens, language.is_known).remarks
    docstrings = {comment.start for comment in tokens.comments if comment.is_inner}
    found: list[tuple[list[str], list[str], list[str]]] = [([], [], []) for _ in source.artifacts]
    for owner, extent in Owners(source.details.extents):
        identifiers, comments, strings = found[owner]
        within = tokens.within(extent)
        comments += remarks[slice(*extent)].replace(CODE, " ").split()
        for start, value in zip(tokens.starts[within], tokens.values[within], strict=True):
            if is_word(value):
                if value not in _KEYWORDS:
                    identifiers.append(value)
            elif len(value) > 3 and is_string(value) and start not in docstrings:
                strings += value.lstrip("rRbfLu8#").strip("\"'`#").replace("\\n", " ").split()
    return [Body(*map(" ".join, lists)) for lists in found]


def references(
    elements: Sequence[Artifact], parents: Sequence[int], all_bodies: Sequence[Body]
) -> Iterator[Reference]:
    """By name alone: one in the same file, else one of a type that the file names, else one of a few."""
    by_name = grouped(
        (one.name, index) for index, one in enumerate(elements) if one.kind not in (kinds.FILE, kinds.TEST)
    )
    for file, indexes in grouped((one.file, index) for index, one in enumerate(elements)).items():
        used = {index: dict.fromkeys(all_bodies[index].identifiers.split()) for index in indexes}
        names = {name for own in used.values() for name in own}
        targets = {}
        for name in names & by_name.keys():
            namesakes = by_name[name]
            near = [index for index in namesakes if elements[index].file == file]
            near = near or [
                index
                for index in namesakes
                if not elements[index].parent or elements[parents[index]].name in names
            ]
            targets[name] = near if len(near) <= _MAX_NAMESAKES else []
        for index, own in used.items():
            for name in own:
                if name != elements[index].name:
                    yield from (Reference(index, NAMES, target) for target in targets.get(name, ()))
