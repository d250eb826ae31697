"""The tests that a case may mean in the frameworks of C, C++, Rust and Ada."""

import re
from collections.abc import Iterator
from itertools import pairwise
from posixpath import basename, splitext

from eltor.core.artifact import Artifact
from eltor.core.grouping import grouped
from eltor.core.model import ModelGraph
from eltor.formats.code import kinds
from eltor.formats.results.classes import Fit
from eltor.formats.results.report import ReportedCase

_CATCH_SUFFIX = re.compile(r"/| - |\Z")
_CRATE_TARGET = re.compile(r"(.*/)?()(tests|benches|examples)/(.*)\.rs")
_CRATE_SOURCE = re.compile(r"(.*/)?src/(bin/)?()(.*)\.rs")
_DISABLED = "DISABLED_"
_MAX_CUTS = 50


class ReportedNames:
    """The tests of a workspace by what their reports call them."""

    def __init__(self, graph: ModelGraph) -> None:
        self._elements = graph.elements
        tests = ((at, one) for at, one in enumerate(graph.elements) if one.kind == kinds.TEST)
        self._by_key = grouped((key, at) for at, test in tests for key in _keys(test))

    def gtest(self, case: ReportedCase) -> Iterator[Fit]:
        pairs = [(case.classname or case.suite, case.name)]
        if case.classname in (case.name, ""):
            # CTest joins the two, after a prefix of the user's and before the parameter.
            pieces = case.name.partition("<")[0].partition(" ")[0].split(".")
            pairs += pairwise(pieces)
        for suite, name in pairs:
            # `Prefix/Suite` with `Name/0` takes a value, and `Suite/0` or `Prefix/Suite/0` a type.
            parts = suite.split("/")
            own = parts[-1] if "/" in name else parts[max(0, len(parts) - 2)]
            owners = [own] if case.classname != case.name else dict.fromkeys([own, parts[-1]])
            for owner in owners:
                yield from self._found(case, kinds.GTEST, f"{owner}.{name.partition('/')[0]}")

    def catch2(self, case: ReportedCase) -> Iterator[Fit]:
        """The title may be followed by a section or a type."""
        owner = re.split(r"\.|::", case.classname.partition("<")[0])[-1]
        for cut in list(_CATCH_SUFFIX.finditer(case.name))[-_MAX_CUTS:]:
            for candidate in self._found(case, kinds.CATCH2, case.name[: cut.start()]):
                test = self._elements[candidate.artifact]
                is_own = owner == dict(test.attributes).get(kinds.FIXTURE, "global")
                if is_own or case.classname == case.name or _is_path_of(case.classname, test.file):
                    yield candidate

    def unity(self, case: ReportedCase) -> Iterator[Fit]:
        """The class or suite is the test's file."""
        for holder in dict.fromkeys((case.classname, case.suite)):
            for candidate in self._found(case, kinds.UNITY, case.name.partition("(")[0]):
                file = self._elements[candidate.artifact].file
                if holder and (
                    _is_path_of(holder, file)
                    or _is_path_of(f"{holder.replace('.', '/')}.c", splitext(file)[0] + ".c")
                ):
                    yield candidate

    def aunit(self, case: ReportedCase) -> Iterator[Fit]:
        return self._found(case, kinds.AUNIT, case.name.rpartition(" : ")[2])

    def rust(self, case: ReportedCase) -> Iterator[Fit]:
        """The class is `crate`, `crate::test_file` or `crate::bin/name`; parameters add to the name's path."""
        target = case.classname.partition("::")[2].replace("-", "_")
        path = case.name.split("::")
        found = []
        for length in range(max(1, len(path) - 2), len(path) + 1):
            for candidate in self._found(case, kinds.RUST, path[length - 1]):
                test = self._elements[candidate.artifact]
                root, modules = _rust_modules(test.file, target)
                if modules is not None and [*modules, *test.id.partition("(")[0].split(".")] == path[:length]:
                    found.append(Fit(candidate.artifact, root))
        # `src/main.rs` may be a binary of any name, but not of one that has its own file.
        yield from [one for one in found if "src/bin/" in self._elements[one.artifact].file] or found

    def _found(self, case: ReportedCase, framework: str, name: str) -> Iterator[Fit]:
        for index in self._by_key.get((framework, name), ()):
            if not case.source or _is_path_of(case.source, self._elements[index].file):
                yield Fit(index)


def _keys(test: Artifact) -> set[tuple[str, str]]:
    attributes = dict(test.attributes)
    framework = attributes[kinds.FRAMEWORK]
    if framework == kinds.GTEST or (framework == kinds.UNITY and "." in test.id):
        name = ".".join(test.id.partition("(")[0].split(".")[-2:])
        # CTest leaves the mark out.
        return {(kinds.GTEST, name), (kinds.GTEST, name.replace(_DISABLED, ""))}
    return {(framework, attributes.get(kinds.TITLE, test.name))}


def _is_path_of(written: str, file: str) -> bool:
    """`written` is absolute, or relative to some folder of the build."""
    written = re.sub(r"^(?:.*/)?\.\.?/", "", written.replace("\\", "/"))
    return basename(written) == basename(file) and (
        f"/{written}".endswith(f"/{file}") or f"/{file}".endswith(f"/{written}")
    )


def _rust_modules(file: str, target: str) -> tuple[str, list[str] | None]:
    """The crate's folder, and the file's module path in a target by Cargo's conventions, if it is in it."""
    match = _CRATE_SOURCE.fullmatch(file) or _CRATE_TARGET.fullmatch(file)
    if not match:
        return "", None
    root, modules = match[1] or "", match[4].split("/")
    kind, _, name = target.rpartition("/")
    if match[2] or match[3]:
        is_right_kind = (kind == "bin") == bool(match[2]) and bool(target)
        if not is_right_kind or (modules[0].replace("-", "_") != name and modules[-1] != "mod"):
            return root, None
        modules = modules[1:] if modules[0].replace("-", "_") == name else modules
    elif (target and kind != "bin") or modules == ["lib" if target else "main"]:
        return root, None
    return root, modules[:-1] if modules[-1:] == ["mod"] or modules in (["lib"], ["main"]) else modules
