"""Hovers, navigation, symbols, positions and what the Trace view asks."""

import docx
import pytest
from lsprotocol import types
from markdown_it import MarkdownIt

from eltor.workspace import Workspace
from tests.lsp.conftest import MODEL
from tests.lsp.editor import BARE, eventually

ON_REQUEST = {"suggest": "onRequest"}


async def test_a_hover_shows_attributes_and_a_stray_statement_is_a_warning(start, root):
    editor = await start(root)
    spec = editor.open(root / "spec.md")
    editor.replace(spec, "5 km/h.", "5 km/h.\n\nASIL: D")
    editor.replace(spec, "# Doors", "# Doors\n\nAll cables shall be fireproof.")
    assert (await editor.diagnostic(spec, "stray")).severity == types.DiagnosticSeverity.Warning
    assert (await editor.hover(spec, "DOOR-1")).startswith("**ASIL:** D")


async def test_navigation_and_symbols_in_both_directions(start, root):
    Workspace(root).accept([("HV-1", "train.xmi#pantograph"), ("DOOR-2", "train.xmi#pantograph")])
    editor = await start(root, settings=ON_REQUEST)
    spec, model, client = editor.open(root / "spec.md"), root / "train.xmi", editor.client
    in_spec, in_model = (types.TextDocumentIdentifier(path.as_uri()) for path in (spec, model))

    def places(locations):
        return [(location.uri, location.range.start) for location in locations]

    element = editor.position(model, '<part xmi:id="pantograph"')
    found = await client.text_document_definition_async(
        types.DefinitionParams(in_spec, editor.position(spec, "raised"))
    )
    assert places(found) == [(model.as_uri(), element)]

    editor.open(model)
    found = await client.text_document_references_async(
        types.ReferenceParams(types.ReferenceContext(False), in_model, element)
    )
    assert places(found) == [(spec.as_uri(), editor.position(spec, name)) for name in ("DOOR-2", "HV-1")]
    [lens] = await editor.lenses(model)
    assert (lens.command.title, lens.range.start) == ("Realises DOOR-2, HV-1", element)
    assert "The pantograph shall be raised" in await editor.hover(model, "2400")
    assert await editor.hover(model, "Horn") is None
    editor.choose = lambda titles: titles[1]
    await editor.run(lens.command)
    assert client.shown_documents[0].selection.start == editor.position(spec, "HV-1")

    outline = await client.text_document_document_symbol_async(types.DocumentSymbolParams(in_spec))
    assert [symbol.name for symbol in outline] == ["DOOR-1", "DOOR-2", "HV-1"]
    [train] = await client.text_document_document_symbol_async(types.DocumentSymbolParams(in_model))
    assert [child.name for child in train.children[:2]] == ["DoorController", "PassengerDoor"]
    assert train.range.end == train.children[-1].range.end
    symbols = await client.workspace_symbol_async(types.WorkspaceSymbolParams("buzzer"))
    assert [symbol.name for symbol in symbols] == ["DOOR-2", "WarningBuzzer"]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 11), ("utf-16", 8), ("utf-32", 7)])
async def test_positions_in_each_encoding(start, root, encoding, column):
    table = root / "table.md"
    table.write_bytes(
        "a\u2028b\fc\r\n\r\n|Note|ID|Text|\r\n|-|-|-|\r\n| é😀 | T-1 | It shall sound. |\r\n".encode()
    )
    capabilities = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding])
    )
    editor = await start(root, capabilities=capabilities, settings=ON_REQUEST)
    editor.open(table)
    id_range = types.Range(types.Position(4, column), types.Position(4, column + 3))
    change = types.TextDocumentContentChangePartial(id_range, "T-2")
    document = types.VersionedTextDocumentIdentifier(1, table.as_uri())
    editor.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
    [lens] = await editor.lenses(table)
    assert (lens.range, lens.command.arguments[0]["requirement"]) == (id_range, "T-2")


async def test_markup_in_a_name_or_a_rationale_stays_text(start, root):
    model = root / "train.xmi"
    model.write_text(model.read_text().replace("Horn", "&lt;b>[x](command:quit)"))
    Workspace(root).accept([("HV-1", "train.xmi#horn")], why="![y](http://example.org/y.png)")
    editor = await start(root, settings=ON_REQUEST)
    spec = editor.open(root / "spec.md")
    page = MarkdownIt()
    page.validateLink = lambda address: True
    html = page.render(await editor.hover(spec, "HV-1"))
    assert "&lt;b&gt;[x]" in html and "![y]" in html
    assert html.count("<a ") == 1 and "<img" not in html


async def test_a_client_without_markdown_gets_plain_text(start, root):
    Workspace(root).accept([("HV-1", "train.xmi#horn")])
    hover = types.HoverClientCapabilities(content_format=[types.MarkupKind.PlainText])
    capabilities = types.ClientCapabilities(text_document=types.TextDocumentClientCapabilities(hover=hover))
    editor = await start(root, capabilities=capabilities, settings=ON_REQUEST)
    assert (await editor.hover(editor.open(root / "spec.md"), "HV-1")).startswith(
        "HV-1 is linked to\n- Horn (train.xmi:9)"
    )


async def test_a_long_document_is_quiet_and_other_markdown_gets_nothing(start, root):
    (root / "long.md").write_text(
        "".join(f"## L-{n}\n\nThe horn shall sound {n} times.\n\n" for n in range(400))
    )
    (root / "README.md").write_text("# Notes\n\nThe horn and the pantograph are in the model.\n")
    editor = await start(
        root, capabilities=BARE, settings=ON_REQUEST | {"severity": {"untraced": "warning", "broken": "loud"}}
    )
    readme, long = editor.open(root / "README.md"), editor.open(root / "long.md")
    assert (await editor.diagnostic(long, "untraced", at="L-0")).severity == types.DiagnosticSeverity.Warning
    assert len(editor.diagnostics(long)) == 100
    await editor.hover(long, "L-300")
    await editor.diagnostic(long, "untraced", at="L-300")
    assert len(editor.diagnostics(long)) == 100

    assert not (
        editor.diagnostics(readme) or await editor.lenses(readme) or await editor.hover(readme, "horn")
    )
    assert "eltor.severity.broken must be one of" in editor.messages


async def test_a_word_document_is_reviewed_through_the_trace_view(start, root):
    document = docx.Document()
    document.add_paragraph("WORD-1: The windscreen wiper shall clear the windscreen.")
    document.save(root / "cab.docx")
    editor = await start(root)
    await editor.ask("cover")

    async def listed():
        summaries = await editor.ask("requirements", root=root.as_uri(), state="suggested")
        return [summary for summary in summaries if summary["target"]["requirement"] == "WORD-1"]

    [summary] = await eventually(listed)
    target = summary["target"]
    assert summary["place"]["line"] is None
    assert "WindscreenWiper" in await editor.ask("picture", target=target)
    matches = await editor.ask("elements", target=target, query="horn")
    decision = {"target": target, "accept": [matches.elements[0].id], "why": "Agreed"}
    assert await editor.run(types.Command("", "eltor.decide", arguments=[decision]))
    [link] = (await editor.ask("detail", target=target, search=False)).links
    assert (link.name, link.status) == ("Horn", "accepted")
    assert link.note.endswith("Agreed")


async def test_a_hover_has_five_candidates_where_nothing_is_suggested_and_tells_namesakes_apart(start, root):
    valves = "".join(
        f'<system xmi:id="{owner}" name="{owner}"><system xmi:id="{owner}-top" name="Top">'
        f'<part xmi:id="{owner}-valve" name="ReliefValve"/></system></system>'
        for owner in ("Boiler", "Tank")
    )
    seats = "".join(f'<part xmi:id="seat{number}" name="Seat{number}"/>' for number in range(200))
    (root / "train.xmi").write_text(MODEL.replace("</t:Train>", f"{valves}{seats}</t:Train>"))
    with (root / "spec.md").open("a") as file:
        file.write("\n## GEN-1\n\nManuals shall be in Welsh.\n\n## AIR-1\n\nA relief valve shall open.\n")
    editor = await start(root)
    spec = editor.open(root / "spec.md")
    for name in ("GEN-1", "AIR-1"):
        await editor.ask("detail", target={"root": root.as_uri(), "requirement": name}, search=True)
    assert (await editor.lens(spec, "GEN-1")).title == "Not linked: no likely element"
    heading, *candidates = (await editor.hover(spec, "GEN-1")).split("\n- ")
    assert ("Nothing is worth suggesting" in heading, len(candidates)) == (True, 5)
    hover = await editor.hover(spec, "AIR-1")
    assert hover.count("[Top.ReliefValve]") == 2 and "in Boiler › Top" in hover and "in Tank › Top" in hover
