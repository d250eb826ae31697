"""The tests that a case of pytest or JUnit may mean. Both name a class, which may have inherited the test."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eltor.core.grouping import grouped
from eltor.core.model import ModelGraph
from eltor.formats.code import kinds
from eltor.formats.results.report import ReportedCase

_JUNIT_NAME = re.compile(r"([\w$]+)(?:[({](.*?)[)}](?:[\[ ].*)?|\[.*)?", re.DOTALL)
_GENERICS = re.compile(r"<.*>|\w+[.$](?=\w)|\s")


class Fit(NamedTuple):
    """An artifact that a case may mean."""

    artifact: int
    root: str = ""
    """The folder of the project that would then have written the report, with a closing slash."""


class Classes:
    """Where a case names no test of its class or module, that container is the candidate."""

    def __init__(self, graph: ModelGraph) -> None:
        self._graph = graph
        self._types = grouped(
            (one.name, at) for at, one in enumerate(graph.elements) if one.kind == kinds.TYPE
        )
        self._modules = grouped(
            (one.name[:-3], at)
            for at, one in enumerate(graph.elements)
            if not one.id and one.name.endswith(".py")
        )

    def pytest(self, case: ReportedCase) -> Iterator[Fit]:
        # A module that cannot be imported is reported as a case without a class.
        parts = (case.classname or case.name).split(".")
        name = case.name.partition("[")[0].partition(" ")[0] if case.classname else ""
        for position, stem in enumerate(parts):
            for module in self._modules.get(stem, ()):
                file = self._graph.elements[module].file
                tail = "/".join(parts[: position + 1]) + ".py"
                if f"/{file}".replace(".", "/").endswith(f"/{tail}".replace(".", "/")):
                    holders = [module]
                    for class_name in parts[position + 1 :]:
                        holders = [at for holder in holders for at in self.members(holder, class_name)]
                    tests = [
                        at for holder in holders for at in self.members(holder, name) if self._is_test(at)
                    ]
                    yield from (Fit(at, file[: -len(tail)]) for at in tests or holders)

    def junit(self, case: ReportedCase) -> Iterator[Fit]:
        classname = case.classname.replace("$", ".")
        for holder in self._types.get(classname.rpartition(".")[2], ()):
            type_ = self._graph.elements[holder]
            package = dict(type_.attributes).get(kinds.PACKAGE, "")
            if type_.file.endswith(".java") and classname in (f"{package}.{type_.id}", type_.id):
                root = f"/{type_.file}".rpartition("/src/")[0]
                tests = self._junit_tests(holder, case.name)
                yield from (Fit(at, f"{root}/"[1:]) for at in tests or [holder])

    def members(self, holder: int, name: str) -> list[int]:
        """Its own of that name, or else those that it inherits."""
        for one in self.lineage(holder):
            if own := [
                at for at in self._graph.children.get(one, ()) if self._graph.elements[at].name == name
            ]:
                return own
        return []

    def lineage(self, holder: int) -> list[int]:
        """A class and its bases, as far as their names are not in doubt."""
        elements = self._graph.elements
        found = [holder]
        for one in found:
            file = elements[one].file
            for base in dict(elements[one].attributes).get(kinds.BASES, "").split():
                named = [
                    at
                    for at in self._types.get(base, ())
                    if at != one and elements[at].file[-3:] == file[-3:]
                ]
                named = [at for at in named if elements[at].file == file] or named
                found += named if len(named) == 1 and named[0] not in found else []
        return found

    def _junit_tests(self, holder: int, name: str) -> list[int]:
        elements = self._graph.elements
        written = _JUNIT_NAME.fullmatch(name)
        for one in self.lineage(holder):
            tests = [at for at in self._graph.children.get(one, ()) if self._is_test(at)]
            named = [at for at in tests if written and elements[at].name == written[1]]
            if written and named and (written[2] is not None or len(named) > 1):
                named = [at for at in named if _takes(elements[at].id, written[2] or "")]
            titled = [at for at in tests if (kinds.TITLE, name) in elements[at].attributes]
            if named or titled:
                return list(dict.fromkeys(named + titled))
        return []

    def _is_test(self, index: int) -> bool:
        return self._graph.elements[index].kind == kinds.TEST


def _takes(id: str, parameters: str) -> bool:
    """Only an overloaded method has its parameters in its id."""
    own = id.partition("(")[2].removesuffix(")").replace("...", "[]")
    return "(" not in id or _GENERICS.sub("", own) == _GENERICS.sub("", parameters)
