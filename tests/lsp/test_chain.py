"""Lenses, hovers, quick-fixes and navigation from a system requirement down to code and tests."""

from lsprotocol import types

from eltor.workspace import Workspace
from tests.lsp.conftest import EXAMPLE, copy_without_encoder
from tests.lsp.editor import eventually, records


async def places(editor, path, at, are_references=False):
    """The file and the text of each line that it leads to."""
    where = types.TextDocumentIdentifier(path.as_uri()), editor.position(path, at)
    if are_references:
        params = types.ReferenceParams(types.ReferenceContext(False), *where)
        found = await editor.client.text_document_references_async(params)
    else:
        found = await editor.client.text_document_definition_async(types.DefinitionParams(*where))
    files = {path.as_uri(): path for path in editor.folders[0].rglob("*")}
    return {files[one.uri].read_text().splitlines()[one.range.start.line] for one in found or ()}


async def test_along_the_chain(start, tmp_path, monkeypatch):
    root = copy_without_encoder(EXAMPLE, tmp_path / "train")
    monkeypatch.setenv("ELTOR_USER", "Ann")
    editor = await start(root)
    software, code = editor.open(root / "docs/software.md"), editor.open(root / "src/doors.py")
    tests = editor.open(root / "tests/test_doors.py")
    function, test = "def is_standstill(speed_kmh):", "def test_standstill_ends_above_3_kmh():"

    titles = [lens.command.title for lens in await editor.lenses(software) if lens.range.start.line == 4]
    assert titles[0].startswith("✓ Linked: ") and titles[0].endswith("Tests: 1 passed")
    assert titles[1:] == ["Derives from DR-1"]
    assert (await editor.lens(code, function)).title == "Realises SW-1"
    assert (await editor.lens(tests, test)).title == "Verifies SW-1 · 1 passed"
    hover = await editor.hover(software, "SW-1")
    assert all(text in hover for text in ("is_standstill", "SW-1 derives from", "[DR-1]", "Tests: 1 passed"))
    assert {function, test} < await places(editor, software, "SW-1")

    # In source code, only a tag and a linked name are answered for.
    assert "Standstill: The door controller shall treat" in await editor.hover(code, "SW-1")
    assert "[SW-1]" in await editor.hover(code, "is_standstill")
    assert await editor.hover(code, "abs(speed") is await editor.hover(code, "speed_kmh):") is None
    assert await places(editor, code, "SW-1") == {"### SW-1 Standstill"}
    assert await places(editor, code, "SW-1", are_references=True) == {function, test}
    assert await places(editor, code, "is_standstill") == set()
    assert not await editor.fixes(code, "abs(speed")
    outline = types.DocumentSymbolParams(types.TextDocumentIdentifier(code.as_uri()))
    assert not await editor.client.text_document_document_symbol_async(outline)

    editor.replace(code, "# SW-2", "# @relation(SW-20)")
    await editor.diagnostic(code, "dangling", "# @relation(SW-20)")
    editor.replace(code, "# @relation(SW-20)", "# SW-2")

    await editor.run(await editor.fix(software, "SW-5", "Link by hand"))
    await editor.apply(code, "has_closing_fault", "Accept has_closing_fault as a link of SW-5")
    editor.replace(code, "failed_attempts >=", "failed_attempts >")
    await editor.diagnostic(software, "suspect", "SW-5")
    assert (await editor.lens(code, "has_closing_fault")).title == "Realises SW-5 (suspect)"
    await editor.apply(code, "has_closing_fault", "Confirm the link from SW-5")
    assert (await editor.lens(code, "has_closing_fault")).title == "Realises SW-5"


async def test_another_persons_link_is_approved_and_ones_own_is_not(start, root, monkeypatch):
    (root / "eltor.toml").write_text('encoder = "none"\napprovals = 1\n')
    for user, pair in (("Bob", ("HV-1", "train.xmi#pantograph")), ("Ann", ("DOOR-1", "train.xmi#door"))):
        monkeypatch.setenv("ELTOR_USER", user)
        Workspace(root).accept([pair])
    editor = await start(root, settings={"suggest": "onRequest"})
    spec = editor.open(root / "spec.md")
    assert "has 0 of 1 approvals" in (await editor.diagnostic(spec, "unapproved", "HV-1")).message
    assert not [fix for fix in await editor.fixes(spec, "DOOR-1") if fix.title.startswith("Approve")]
    await editor.apply(spec, "HV-1", "Approve the link to Pantograph")
    assert (records(root)[-1]["decision"], records(root)[-1]["who"]) == ("approve", "Ann")
    assert "approved by Ann" in await editor.hover(spec, "HV-1")
    await eventually(lambda: not editor.diagnostics(spec, "unapproved", "HV-1"))
    assert editor.diagnostics(spec, "unapproved", "DOOR-1")
