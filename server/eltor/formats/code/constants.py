"""The constants that code takes from other files, such as the macros of a header."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from eltor.core.artifact import Part
from eltor.core.grouping import grouped
from eltor.core.strings.wording import digest
from eltor.formats.code.file import Constant, SourceFile
from eltor.formats.code.languages import family_of
from eltor.formats.positions import excerpt

_WORD = re.compile(r"\w+")
_SELECTED = re.compile(r"(?:\.|->)\s*(\w+)")
_MAX_SHOWN = 50


class ImportedConstants:
    """No import is resolved. Of the files that define a name, those count that the code's file mentions, else all."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self._files = files
        self._words_of_files: dict[SourceFile, set[str]] = {}
        self._modules: dict[SourceFile, list[str]] = {}

    def part(self, source: SourceFile, index: int) -> Part | None:
        """Also those that its own file's constants name, and those that these name in turn."""
        parts = source.details.parts[index]
        pending = [(source, extents) for name, _, extents in parts if name in ("code", "constants")]
        found: dict[Constant, SourceFile] = {}

        def add(named: Iterable[tuple[SourceFile, Constant]]) -> None:
            for definer, constant in named:
                if definer is not source and constant not in found:
                    found[constant] = definer
                    pending.extend([] if constant.is_record else [(definer, [constant.extent])])

        add(self._fields(source, index))
        for user, extents in pending:
            add(self._named(user, extents))
        if not found:
            return None
        shown = sorted(excerpt(definer.details.text, *one.extent) for one, definer in found.items())
        whole = digest(sorted({constant.digest for constant in found}))
        return Part("imported constants", "\n".join(shown[:_MAX_SHOWN]), whole, is_source=True)

    def _named(
        self, user: SourceFile, extents: Iterable[tuple[int, int]]
    ) -> Iterator[tuple[SourceFile, Constant]]:
        family, text = family_of(user.file), user.details.text
        for name in _words(user, " ".join(text[start:end] for start, end in extents)):
            definers = self._definers.get((family, name), ())
            if user in definers:
                definers = [user]
            elif len(definers) > 1:
                definers = [one for one in definers if self._mentions(user, one)] or definers
            for definer in definers:
                yield from ((definer, constant) for constant in definer.shared_constants[name])

    def _fields(self, user: SourceFile, index: int) -> Iterator[tuple[SourceFile, Constant]]:
        """Their names are common, so a file counts only if it is mentioned, or has a type that the code names."""
        family, text, artifact = family_of(user.file), user.details.text, user.artifacts[index]
        code = " ".join(text[start:end] for start, end in user.details.parts[index][0][2])
        words = _words(user, code)
        typed = {one for word in words for one in self._definers.get((family, f"{word}."), ())}
        # A method that is defined apart from its class names its fields without a dot.
        owners = _words(user, artifact.id.partition("(")[0].rpartition(".")[0])
        homes = {one for word in owners for one in self._definers.get((family, f"{word}."), ())}
        selected = _words(user, " ".join(_SELECTED.findall(code)))
        for name in words:
            for definer in self._definers.get((family, f".{name}"), ()):
                is_meant = name in selected and (definer in typed or self._mentions(user, definer))
                if is_meant or (definer in homes and user not in homes):
                    yield from ((definer, field) for field in definer.shared_constants[f".{name}"])

    def _mentions(self, user: SourceFile, other: SourceFile) -> bool:
        if user not in self._words_of_files:
            self._words_of_files[user] = set(_WORD.findall(user.details.text.lower()))
        if other not in self._modules:
            path = PurePosixPath(other.file.lower())
            self._modules[other] = _WORD.findall(
                path.parent.name if path.stem in ("__init__", "mod") else path.stem
            )
        return self._words_of_files[user].issuperset(self._modules[other])

    @cached_property
    def _definers(self) -> Mapping[tuple[str, str], Sequence[SourceFile]]:
        families = ((family_of(one.file), one) for one in self._files if one.shared_names)
        return grouped(((family, name), one) for family, one in families for name in one.shared_names.split())


def _words(source: SourceFile, text: str) -> set[str]:
    return set(_WORD.findall(text.lower() if family_of(source.file) == "ada" else text))
