"""Links while documents, models and settings change."""

import pytest
from lsprotocol import types

from eltor.workspace import Workspace
from tests.lsp.editor import BARE, eventually, records

ON_REQUEST = {"suggest": "onRequest"}


@pytest.fixture
def linked(root):
    Workspace(root).accept([("HV-1", "train.xmi#pantograph")])
    return root


def rewrite(path, old, new):
    path.write_text(path.read_text().replace(old, new))


async def test_an_unsaved_edit_makes_a_link_suspect_until_it_is_confirmed(start, linked):
    editor = await start(linked, settings=ON_REQUEST)
    spec, model = editor.open(linked / "spec.md"), editor.open(linked / "train.xmi")
    editor.replace(spec, "raised", "lowered")
    suspect = await editor.diagnostic(spec, "suspect", at="HV-1")
    assert '"raised" is now "lowered"' in suspect.message
    assert (await editor.lens(model, '"pantograph"')).title == "Realises HV-1 (suspect)"
    [confirm] = [fix for fix in await editor.fixes(spec, "HV-1") if fix.title.startswith("Confirm")]
    assert list(confirm.diagnostics) == [suspect]

    editor.replace(model, "2400", "2500")
    assert await editor.run(confirm.command) is False
    await editor.apply(spec, "HV-1", "Confirm")
    await eventually(lambda: not editor.diagnostics(spec))

    editor.close(spec)
    assert '"lowered" is now "raised"' in (await editor.diagnostic(spec, "suspect")).message


async def test_changes_on_disk_reach_a_client_that_watches_nothing_and_broken_links_are_repaired(
    start, linked
):
    editor = await start(linked, capabilities=BARE, settings=ON_REQUEST)
    spec = editor.open(linked / "spec.md")
    assert (await editor.lens(spec, "HV-1")).title == "✓ Linked: Pantograph"

    rewrite(linked / "train.xmi", 'id="pantograph" name="Pantograph"', 'id="p2" name="RearPantograph"')
    await editor.diagnostic(spec, "broken", at="HV-1")
    await editor.apply(spec, "HV-1", "Repair: Pantograph is now RearPantograph")
    assert (await editor.lens(spec, "HV-1")).title == "✓ Linked: RearPantograph"

    editor.replace(spec, "HV-1", "HV-9")
    log = linked / "trace-links.jsonl"
    await editor.diagnostic(log, "broken", at='"repair"')
    assert await editor.fix(log, '"repair"', "Repair the link to RearPantograph: HV-1 is now HV-9")
    await editor.apply(spec, "HV-9", "Repair")
    await eventually(lambda: not editor.diagnostics(log))

    editor.replace(spec, "## HV-9 Raising", "")
    await eventually(lambda: editor.diagnostics(log))
    await editor.apply(log, records(linked)[-1]["id"], "Unlink RearPantograph from HV-9")
    assert records(linked)[-1]["decision"] == "remove"


async def test_a_watcher_brings_links_and_settings(start, root):
    editor = await start(root, settings=ON_REQUEST)
    spec = editor.open(root / "spec.md")
    assert (await editor.lens(spec, "HV-1")).title == "Not linked"
    Workspace(root).accept([("HV-1", "train.xmi#horn")])
    (root / "eltor.toml").write_text('encoder = "none"\nmodles = []\n')
    event = types.FileEvent((root / "eltor.toml").as_uri(), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    # Sooner than a server with a watcher polls.
    [problem] = await eventually(lambda: editor.diagnostics(root / "eltor.toml", at="modles"), seconds=8)
    assert "models" in problem.message
    assert (await editor.lens(spec, "HV-1")).title == "✓ Linked: Horn"


async def test_half_typed_files_cost_no_link(start, linked):
    editor = await start(linked, settings=ON_REQUEST)
    spec, model = editor.open(linked / "spec.md"), editor.open(linked / "train.xmi")
    editor.replace(model, '"WarningBuzzer"/>', '"WarningBuzzer')
    await editor.diagnostic(model, "unreadable")
    assert "unchecked" in await editor.hover(spec, "HV-1")
    assert editor.diagnostics(spec) == []

    editor.replace(spec, "DOOR-2", "DOOR-1")
    await eventually(lambda: len(editor.diagnostics(spec, "duplicate-id")) == 2)
    assert [fix.title for fix in await editor.fixes(spec, "DOOR-1")] == [
        "Dismiss this finding (duplicate-id)…"
    ]


async def test_after_many_edits_the_diagnostics_are_those_of_a_fresh_start(start, linked):
    editor = await start(linked)
    spec = editor.open(linked / "spec.md")
    await editor.diagnostic(spec, "suggestion")
    for step in range(200):
        editor.replace(spec, "shall be", f"shall be {step}")
        editor.replace(spec, "# Doors", "# Doors\n")
    spec.write_text(editor.texts[spec], newline="")
    fresh = await start(linked)
    fresh.open(spec)
    await eventually(
        lambda: len(fresh.diagnostics(spec)) == 3 and editor.diagnostics(spec) == fresh.diagnostics(spec)
    )
