"""Which file of the workspace an address means. Nothing outside the workspace is ever opened."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from operator import eq
from typing import NamedTuple
from urllib.parse import unquote

from eltor.formats.models.dialects import ECORE
from eltor.formats.models.parsing.file import ModelFile

# What precedes the path in `platform:/plugin/`, `pathmap://NAME/`, `file:/` and `../../`.
_BEFORE_PATH = re.compile(r"platform:/\w+/|pathmap://[^/]*/|file:/+|/|[A-Za-z]:/|(\.\./)+")


class MetamodelPackage(NamedTuple):
    model: ModelFile
    element: int


class Addresses:
    def __init__(self, files: Iterable[ModelFile]) -> None:
        self._namesakes: defaultdict[str, dict[str, ModelFile]] = defaultdict(dict)
        self._packages: defaultdict[str, list[MetamodelPackage]] = defaultdict(list)
        self._located: dict[tuple[str, str], ModelFile | None] = {}
        for model in files:
            self._namesakes[posixpath.basename(model.file)][model.file] = model
            for element, namespace in _namespaces(model).items():
                self._packages[namespace].append(MetamodelPackage(model, element))

    def locate(self, origin: str, address: str) -> ModelFile | None:
        """`origin` is the file that holds the address, which is a path or a metamodel's namespace."""
        if (origin, address) not in self._located:
            package = self._nearest_package(origin, address)
            self._located[origin, address] = package.model if package else self._by_path(origin, address)
        return self._located[origin, address]

    def packages(self, instance: ModelFile) -> dict[str, MetamodelPackage]:
        """The EPackage that each of the instance's prefixes stands for."""
        found = {}
        for prefix, namespace in instance.namespaces.items():
            named = self._by_path(
                instance.file, instance.schema_locations.get(namespace, "").partition("#")[0]
            )
            inside = (package for package in self._packages.get(namespace, ()) if package.model is named)
            package = next(inside, None) or self._nearest_package(instance.file, namespace)
            if package:
                found[prefix] = package
            elif named:
                found[prefix] = MetamodelPackage(named, 0)
        return found

    def with_imports(self, metamodels: Iterable[ModelFile]) -> list[ModelFile]:
        """With the metamodels that these take types from, directly or not."""
        found = list(dict.fromkeys(metamodels))
        for model in found:
            for feature in ("eType", "eSuperTypes", "eClassifier"):
                written = " ".join(model.values(feature).values()).split()
                for address in sorted({token.partition("#")[0] for token in written if "#" in token}):
                    if (imported := self.locate(model.file, address)) and imported not in found:
                        found.append(imported)
        return found

    def _nearest_package(self, origin: str, namespace: str) -> MetamodelPackage | None:
        def shared_folders(package: MetamodelPackage) -> int:
            folders = (file.split("/")[:-1] for file in (origin, package.model.file))
            return sum(takewhile(bool, map(eq, *folders)))

        return max(self._packages.get(namespace, ()), key=shared_folders, default=None)

    def _by_path(self, origin: str, address: str) -> ModelFile | None:
        address = unquote(address.partition("?")[0]).replace("\\", "/")
        namesakes = self._namesakes.get(posixpath.basename(address), {})
        relative = posixpath.normpath(posixpath.join(posixpath.dirname(origin), address))
        start = _BEFORE_PATH.match(address)
        if relative in namesakes or start is None:
            return namesakes.get(relative)
        # Eclipse's projects and path maps have their own roots, above or below that of the workspace.
        path = f"/{address[start.end() :]}"
        matches = [file for file in namesakes if f"/{file}".endswith(path)]
        matches = matches or sorted((file for file in namesakes if path.endswith(f"/{file}")), key=len)[-1:]
        # `platform:/plugin/a/m.uml` in the file `m.uml` means its namesake in another project.
        return namesakes[matches[0]] if len(matches) == 1 and matches[0] != origin else None


def _namespaces(model: ModelFile) -> dict[int, str]:
    """Of a metamodel's packages. One that declares none goes by its name, as in ATL."""
    if model.dialect is not ECORE:
        return {}
    names = model.values("name")
    roots = {index: names[index] for index, role in enumerate(model.roles) if not role and index in names}
    return roots | {package: namespace for package, namespace in model.values("nsURI").items() if namespace}
