"""Suggestions, and the quick-fixes that decide on them."""

import asyncio

import pytest
from lsprotocol import types
from pytest_lsp import client_capabilities

from eltor.core.strings.phrases import percent
from eltor.workspace import Workspace
from tests.lsp.conftest import EXAMPLE, copy_without_encoder
from tests.lsp.editor import BARE, FULL, eventually, records

CLIENTS = {
    "bare": BARE,
    "vscode": FULL,
    "neovim": client_capabilities("neovim"),
}


def statuses(root, name):
    return {
        link.lower_name: link.status for link in Workspace(root).snapshot.links if link.upper_name == name
    }


@pytest.mark.parametrize("client", CLIENTS)
async def test_any_client_sees_a_suggestion_and_accepts_it(start, root, client):
    editor = await start(root, capabilities=CLIENTS[client])
    spec = editor.open(root / "spec.md")
    diagnostic = await editor.diagnostic(spec, "suggestion", at="HV-1")
    assert diagnostic.range.start == editor.position(spec, "HV-1")
    assert diagnostic.severity == types.DiagnosticSeverity.Hint
    assert (await editor.lens(spec, "HV-1")).title.startswith("Suggested")
    assert "train.xmi#L" in await editor.hover(spec, "shall be raised")

    await editor.apply(spec, "HV-1", "Accept")

    assert set(statuses(root, "HV-1").values()) == {"accepted"}
    assert {record["origin"] for record in records(root)} == {"suggestion"}
    assert (await editor.lens(spec, "HV-1")).title.startswith("✓ Linked")
    assert "accepted by" in await editor.hover(spec, "HV-1")
    await eventually(lambda: not editor.diagnostics(spec, at="HV-1"))
    await eventually(lambda: editor.messages.count("lexical ranker") == 1)
    if client == "bare":
        assert not editor.lens_refreshes and not editor.client.progress_reports
    elif client == "vscode":
        await eventually(lambda: editor.lens_refreshes)


async def test_a_rejection_is_not_suggested_again_and_each_decision_can_be_undone(start, root):
    editor = await start(root)
    spec = editor.open(root / "spec.md")
    suggested = (await editor.diagnostic(spec, "suggestion", at="HV-1")).message

    await editor.apply(spec, "HV-1", "Reject")
    rejected = statuses(root, "HV-1")
    assert set(rejected.values()) == {"rejected"}
    await editor.run(await editor.lens(spec, "HV-1"))
    for fix in await editor.fixes(spec, "HV-1"):
        assert not fix.title.startswith("Accept") or not any(
            uri in str(fix.command.arguments) for uri in rejected
        )

    await editor.apply(spec, "HV-1", "Undo: reject")
    assert statuses(root, "HV-1") == {}
    await editor.lens_becomes(spec, "HV-1", suggested)

    await editor.apply(spec, "HV-1", "Accept")
    accepted = statuses(root, "HV-1")
    await editor.apply(spec, "HV-1", "Unlink")
    assert len(statuses(root, "HV-1")) == len(accepted) - 1
    await editor.apply(spec, "HV-1", "Undo: remove")
    assert statuses(root, "HV-1") == accepted
    assert await editor.run(types.Command("", "eltor.undo"))
    assert statuses(root, "HV-1") == {}

    await editor.apply(spec, "HV-1", "Mark as needing no link")
    assert (await editor.lens(spec, "HV-1")).title == "Needs no link"
    await editor.apply(spec, "HV-1", "Mark as needing a link")
    assert statuses(root, "HV-1") == {}


async def test_a_quick_fix_is_refused_once_its_requirement_or_a_model_has_changed(start, root):
    editor = await start(root)
    spec = editor.open(root / "spec.md")

    async def offered():
        await editor.lens_becomes(spec, "HV-1", "Suggested")
        return await editor.fix(spec, "HV-1", "Accept")

    fix = await offered()
    editor.replace(spec, "raised", "lowered")
    assert await editor.run(fix) is False
    assert "HV-1 or a model changed" in editor.messages

    fix = await offered()
    model = root / "train.xmi"
    model.write_text(model.read_text().replace('name="Pantograph"', 'name="Sander"'))
    assert await editor.run(fix) is False
    assert records(root) == []

    fix = await offered()
    editor.replace(spec, "# Doors", "# Doors\n\n## NEW-1 Horn\n\nThe horn shall sound.")
    editor.open(model)
    assert await editor.run(fix)
    assert {record["upper"]["id"] for record in records(root)} == {"HV-1"}


async def test_accept_all_takes_what_is_above_the_threshold_in_one_step(start, root):
    editor = await start(root, settings={"acceptAllAbove": 0, "suggest": "onRequest"})
    spec = editor.open(root / "spec.md")
    await editor.run(await editor.fix(spec, "HV-1", "Search"))
    stale = await editor.fix(spec, "HV-1", "Accept all")
    editor.replace(spec, "5 km/h", "3 km/h")
    assert await editor.run(stale) is False

    await editor.apply(spec, "HV-1", "Accept all")
    assert {(r["upper"]["id"], r["origin"]) for r in records(root)} == {
        (name, "bulk") for name in ("DOOR-1", "DOOR-2", "HV-1")
    }
    await editor.apply(spec, "DOOR-2", "Undo")
    assert Workspace(root).snapshot.links == []

    fix = await editor.fix(spec, "HV-1", "Link by hand")
    editor.client.workspace_did_change_configuration(
        types.DidChangeConfigurationParams({"eltor": {"acceptAllAbove": 1}})
    )
    assert await editor.run(types.Command("", "eltor.acceptAll", arguments=[*fix.arguments, ""]))
    assert Workspace(root).snapshot.links == []


async def test_a_lens_leads_to_a_review_in_a_plain_client(start, root):
    editor = await start(root, capabilities=BARE, settings={"suggest": "onRequest"})
    spec = editor.open(root / "spec.md")
    lens = await editor.lens(spec, "HV-1")
    assert lens.title == "Not linked"
    editor.choose = lambda titles: {}  # Eclipse's answer for a dismissed dialog.
    await asyncio.wait_for(editor.run(lens), 60)
    assert not records(root)
    editor.choose = lambda titles: titles[0]
    await editor.run(lens)
    assert set(statuses(root, "HV-1").values()) == {"accepted"}
    assert (await editor.lens(spec, "DOOR-1")).title == "Not linked"


async def test_linking_by_hand_in_a_plain_client(start, root):
    editor = await start(root, capabilities=BARE)
    spec = editor.open(root / "spec.md")
    await editor.run(await editor.fix(spec, "HV-1", "Link by hand"))
    [symbol] = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("wiper wind"))
    model = editor.open(root / "train.xmi")
    assert symbol.location.range.start == editor.position(model, '<part xmi:id="wiper"')
    await editor.apply(model, "WindscreenWiper", "Accept WindscreenWiper as a link of HV-1")
    assert [(r["lower"]["id"], r["origin"]) for r in records(root)] == [("wiper", "hand")]


async def test_a_link_file_in_conflict_is_reported_and_left_alone(start, root):
    conflict = "<<<<<<< HEAD\n=======\n>>>>>>> other\n"
    (root / "trace-links.jsonl").write_text(conflict)
    editor = await start(root)
    spec = editor.open(root / "spec.md")
    assert "merge conflict" in (await editor.diagnostic(root / "trace-links.jsonl", "unreadable")).message
    assert await editor.run(await editor.fix(spec, "HV-1", "Mark as needing no link")) is False
    assert "trace-links.jsonl:1" in editor.messages
    assert (root / "trace-links.jsonl").read_text() == conflict


async def test_a_long_search_starts_at_the_cursor_shows_progress_and_can_be_cancelled(start, root):
    long = root / "long.md"
    parts = ("warning buzzer", "sliding step", "vacuum toilet", "windscreen wiper")
    long.write_text("".join(f"## L-{n}\n\nThe {parts[n % 4]} shall work {n} times.\n\n" for n in range(5000)))
    editor = await start(root)
    editor.open(long)
    await editor.hover(long, "L-4000")
    await editor.diagnostic(long, "suggestion", at="L-4000")

    def running():
        bars = editor.client.progress_reports
        return [token for token, bar in bars.items() if bar and bar[-1].kind != "end"]

    def cancel_all():
        for token in running():
            editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
        return not running()

    await eventually(running)
    await eventually(cancel_all)
    assert (await editor.lens(long, "L-1000")).title == "Not linked"


async def test_the_example_gets_what_the_command_line_gets(start, tmp_path):
    from eltor.workspace.suggesting.suggester import Suggester

    root = copy_without_encoder(EXAMPLE, tmp_path / "train")
    snapshot, suggester = Workspace(root).snapshot, Suggester(print)
    suggester.prepare(snapshot)
    expected = {}
    for need in snapshot.chain.unmet_needs():
        upper, best = snapshot.artifacts[need.upper], suggester.suggest(snapshot, need).best
        if best and upper.file == "docs/requirements.md":
            expected.setdefault(upper.id_span.line, f"Suggested in {need.level} ({percent(best.confidence)})")
    editor = await start(root)
    spec = editor.open(root / "docs" / "requirements.md")
    assert expected
    await eventually(
        lambda: (
            {d.range.start.line: d.message.partition(":")[0] for d in editor.diagnostics(spec, "suggestion")}
            == expected
        )
    )


async def test_a_link_accepted_in_the_railway_workspace_outlives_a_restart(start, shared, tmp_path):
    root = copy_without_encoder(shared / "corpus" / "models" / "railway" / "ertms", tmp_path / "ertms")
    editor = await start(root)
    spec = editor.open(root / "requirements.md")
    line = (await editor.diagnostic(spec, "suggestion")).range.start.line
    heading = editor.texts[spec].split("\n")[line] + "\n"
    await editor.apply(spec, heading, "Accept")
    await editor.quit()

    assert {record["upper"]["id"] for record in records(root)} == {heading.strip("# \n")}
    editor = await start(root, settings={"suggest": "onRequest"})
    editor.open(spec)
    assert (await editor.lens(spec, heading)).title.startswith("✓ Linked")
    assert records(root)[0]["lower"]["name"].split()[0] in (await editor.hover(spec, heading)).replace(
        "\\", ""
    )
