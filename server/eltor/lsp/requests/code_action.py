"""The quick-fixes at a position."""

from collections.abc import Iterator

from lsprotocol import types

from eltor.core.end import ELEMENTS
from eltor.lsp.features.fixes import Fix, finding_fixes, lower_fixes, upper_fixes
from eltor.lsp.server import Server, Spot

_KIND = types.CodeActionKind.QuickFix


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_KIND]))(code_action)


async def code_action(
    server: Server, params: types.CodeActionParams
) -> list[types.CodeAction | types.Command]:
    if params.context.only and not {_KIND, ""} & set(params.context.only):
        return []
    spot = await server.spot(params.text_document.uri, params.range.start)
    if spot:
        await spot.file.layout.find_successors()
    fixes = (
        list({fix.title: fix for fix in _fixes(server, spot, params.range.start.line)}.values())
        if spot
        else []
    )
    if not server.can("text_document.code_action.code_action_literal_support"):
        return [fix.command for fix in fixes]
    ours = [diagnostic for diagnostic in params.context.diagnostics if diagnostic.source == "eltor"]
    actions = [
        types.CodeAction(
            fix.command.title,
            _KIND,
            [diagnostic for diagnostic in ours if diagnostic.code == fix.code],
            is_preferred=fix.is_preferred,
            command=fix.command,
        )
        for fix in fixes
    ]
    return [*actions, *server.messages.fixes(params.text_document.uri)]


def _fixes(server: Server, spot: Spot, line: int) -> Iterator[Fix]:
    folder, layout = spot.file.folder, spot.file.layout
    if spot.trace:
        yield from upper_fixes(spot.trace, server.history)
    # Only an element of a model is offered for whatever was visited last. Elsewhere that would be a light bulb on
    # every function and requirement.
    is_element = spot.artifact and spot.artifact.group == ELEMENTS and not spot.trace
    wanted = server.linking or (server.last_visited if is_element else None)
    upper = layout.ref_of(wanted.requirement) if wanted and wanted.root == folder.uri else None
    for lower in dict.fromkeys(
        filter(None, [spot.trace.ref if spot.trace else spot.artifact, *(link.lower for link in spot.stated)])
    ):
        yield from lower_fixes(folder, layout, lower, upper)
    for problem in spot.file.problems_on(line):
        yield from finding_fixes(folder, layout, problem)
