"""The search for requirements and elements by name."""

from functools import partial

from lsprotocol import types

from eltor.core.artifact import Artifact
from eltor.lsp.connection.markup import one_line
from eltor.lsp.connection.tasks import in_thread
from eltor.lsp.features.lookup import matching_elements, matching_requirements
from eltor.lsp.requests.outline import ELEMENT, REQUIREMENT
from eltor.lsp.server import Server
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout, element_ref


def register(server: Server) -> None:
    server.feature(types.WORKSPACE_SYMBOL)(search)


async def search(server: Server, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    found = []
    for folder in server.folders:
        if layout := await folder.view.current():
            found += await in_thread(partial(_matches, server, folder, layout, params.query))
    return found


def _matches(server: Server, folder: Folder, layout: Layout, query: str) -> list[types.SymbolInformation]:
    found: list[tuple[Artifact, str, types.SymbolKind, str]] = []
    for index in matching_requirements(layout.requirements, query):
        requirement = layout.requirements[index]
        found.append((requirement, requirement.id, REQUIREMENT, requirement.wording))
    for index in matching_elements(layout.graph, query):
        element = layout.graph.elements[index]
        found.append((element, layout.label(element_ref(index)), ELEMENT, element.kind))
    return [
        types.SymbolInformation(
            server.location(folder, end), one_line(name), kind, container_name=one_line(more, 80)
        )
        for end, name, kind, more in found
        if layout.is_text(end.file)
    ]
