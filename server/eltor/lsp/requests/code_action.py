"""The quick-fixes at a position."""

from collections.abc import Iterator

from lsprotocol import types

from eltor.lsp.features.fixes import Fix, lower_fixes, orphan_fixes, requirement_fixes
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
    fixes = list(_fixes(server, spot, params.range.start.line)) if spot else []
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
    folder, layout, name, _ = spot.file
    if spot.trace:
        yield from requirement_fixes(spot.trace, server.history)
    elif spot.artifact is not None:
        last = server.last_visited
        visited = layout.index_of.get(last.requirement) if last and last.root == folder.uri else None
        yield from lower_fixes(folder, layout, spot.artifact, visited)
    for link, problem in layout.orphans:
        if (problem.file, problem.span.line) == (name, line):
            yield from orphan_fixes(folder, layout, link)
