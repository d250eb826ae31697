"""The search for requirements and elements by name."""

from functools import partial

from lsprotocol import types

from eltor.core.end import ELEMENTS, REQUIREMENTS
from eltor.lsp.connection.markup import one_line
from eltor.lsp.connection.tasks import in_thread
from eltor.lsp.requests.outline import ELEMENT, REQUIREMENT
from eltor.lsp.server import Server
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout


def register(server: Server) -> None:
    server.feature(types.WORKSPACE_SYMBOL)(search)


async def search(server: Server, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    found = []
    for folder in server.folders:
        if layout := await folder.view.current():
            found += await in_thread(partial(_matches, server, folder, layout, params.query))
    return found


def _matches(server: Server, folder: Folder, layout: Layout, query: str) -> list[types.SymbolInformation]:
    from eltor.workspace import matching

    found = []
    for ref in (ref for level in layout.levels.names for ref in matching(layout.snapshot, [level], query)):
        artifact, is_requirement = layout.artifacts[ref], ref.group == REQUIREMENTS
        # The symbols of source code and SysML are for their own servers to give.
        if ref.group in (REQUIREMENTS, ELEMENTS) and (location := server.location(folder, layout, ref)):
            kind, more = (REQUIREMENT, artifact.wording) if is_requirement else (ELEMENT, artifact.kind)
            name = one_line(layout.label(ref))
            found.append(types.SymbolInformation(location, name, kind, container_name=one_line(more, 80)))
    return found
