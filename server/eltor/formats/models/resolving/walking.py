"""From a path such as `//@regions.3/@states[name='Open']` to the element that it leads to."""

import re
from functools import cached_property
from itertools import count
from urllib.parse import unquote

from eltor.core.grouping import grouped
from eltor.core.model import NO_PARENT
from eltor.formats.models.parsing.file import ModelFile
from eltor.formats.models.resolving import naming

_STEP = re.compile(r"@([^.\[]+)(?:\.(\d{1,9})|\[(.*)\])?")
_KEY = re.compile(r"""(\w+)=(?:'([^']*)'|"([^"]*)")""")


class PathWalker:
    """Gives indexes into the file."""

    def __init__(self, model: ModelFile) -> None:
        self.model = model
        self._keyed_contents: dict[tuple[str, ...], dict[tuple[object, ...], int]] = {}
        """Filled on demand: for some key attributes, the element with each parent, role and values."""

    def find(self, path: str) -> int | None:
        root, *steps = path[1:].split("/")
        found = self._child(NO_PARENT, "", root) if re.fullmatch(r"\d{0,9}", root) else None
        for step in steps:
            if found is None:
                break
            match = _STEP.fullmatch(step)
            if match is None:
                found = self._named_contents.get((found, step))
            elif match[3] is None:
                found = self._child(found, match[1], match[2])
            else:
                found = self._keyed_child(found, match[1], match[3])
        return found

    def _child(self, parent: int, role: str, place: str | None) -> int | None:
        siblings = self._contents.get((parent, role), ())
        return siblings[int(place or 0)] if int(place or 0) < len(siblings) else None

    def _keyed_child(self, parent: int, role: str, predicates: str) -> int | None:
        wanted = {key: unquote(single or double) for key, single, double in _KEY.findall(predicates)}
        keys = tuple(wanted)
        if keys not in self._keyed_contents:
            columns = [self.model.values(key) for key in keys]
            self._keyed_contents[keys] = {
                (*place, *(column.get(index) for column in columns)): index
                for place, siblings in self._contents.items()
                for index in reversed(siblings)
            }
        return self._keyed_contents[keys].get((parent, role, *wanted.values()))

    @cached_property
    def _contents(self) -> dict[tuple[int, str], list[int]]:
        return grouped(zip(zip(self.model.parents, self.model.roles, strict=True), count()))

    @cached_property
    def _named_contents(self) -> dict[tuple[int, str], int]:
        segments = naming.named_segments(self.model)
        return {(self.model.parents[index], segment): index for index, segment in segments.items()}
