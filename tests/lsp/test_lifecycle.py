"""Starting, folders and ending."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types

from tests.lsp.conftest import make_workspace
from tests.lsp.editor import eventually, records

ON_REQUEST = {"suggest": "onRequest"}
EXEMPT = "Mark as needing no link"


def test_nothing_heavy_is_imported_before_initialize_is_answered():
    request = b'{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{},"rootPath":"."}}'
    ended = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "eltor", "serve"],
        input=b"Content-Length: %d\r\n\r\n%s" % (len(request), request),
        capture_output=True,
        timeout=60,
    )
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.decode().splitlines()}
    assert b"hoverProvider" in ended.stdout
    assert "pygls" in imported
    assert not imported & {"numpy", "pyecore", "eltor.workspace", "eltor.formats", "eltor.recovery"}


async def test_each_root_keeps_its_own_links(start, tmp_path):
    first, nested, late = (make_workspace(tmp_path / name) for name in ("first", "repository/specs", "late"))
    (late / "eltor.toml").unlink()
    (tmp_path / "alias").symlink_to(first)
    editor = await start(tmp_path / "alias", nested.parent, settings=ON_REQUEST)
    folder = types.WorkspaceFolder(late.as_uri(), "late")
    change = editor.client.workspace_did_change_workspace_folders
    change(types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent([folder], [])))

    for root, name in [(tmp_path / "alias", "DOOR-1"), (nested, "DOOR-2"), (late, "HV-1")]:
        spec = editor.open(root / "spec.md")
        await editor.apply(spec, name, EXEMPT)
        assert [record["upper"]["id"] for record in records(root)] == [name]
        editor.replace(spec, f"{name} ", f"{name} New ")
        await editor.diagnostic(spec, "suspect")
    assert records(nested.parent) == []

    editor.close(spec)
    spec.write_text(editor.texts[spec])
    change(types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent([], [folder])))
    await eventually(lambda: not editor.diagnostics(spec))


async def test_a_decision_made_just_before_quitting_is_stored(start, root):
    editor = await start(root, settings=ON_REQUEST)
    fix = await editor.fix(editor.open(root / "spec.md"), "HV-1", EXEMPT)
    editor.client.workspace_execute_command(types.ExecuteCommandParams(fix.command, fix.arguments))
    await editor.quit()
    assert len(records(root)) == 1
    assert editor.process.returncode == 0


@pytest.mark.skipif(os.name == "nt", reason="on Windows the server ends only with its input")
async def test_the_server_ends_with_its_editor(start, root):
    stand_in = await asyncio.create_subprocess_exec(sys.executable, "-c", "input()", stdin=subprocess.PIPE)
    editor = await start(root, process_id=stand_in.pid)
    await editor.lenses(editor.open(root / "spec.md"))
    await stand_in.communicate(b"\n")
    await asyncio.wait_for(editor.process.wait(), 30)


@pytest.fixture
def alias(root):
    """Another name for the root, which resolving takes away: a `subst` drive, or else a symbolic link."""
    if os.name != "nt":
        (root.parent / "alias").symlink_to(root)
        yield root.parent / "alias"
    elif subprocess.run(["subst", "Q:", root.parent]).returncode or not Path("Q:/", root.name).is_dir():
        pytest.skip("subst made no drive")
    else:
        yield Path("Q:/", root.name)
        subprocess.run(["subst", "Q:", "/d"], check=True)


async def test_a_workspace_under_another_name_is_served_under_that_name(alias, start, root):
    editor = await start(alias)
    spec = editor.open(alias / "spec.md")
    await editor.lens_becomes(spec, "HV-1", "Suggested")
    await editor.apply(spec, "HV-1", "Accept")
    assert {(r["upper"]["file"], r["lower"]["file"]) for r in records(root)} == {("spec.md", "train.xmi")}
    assert (alias / "train.xmi").as_uri() in await editor.hover(spec, "HV-1")
    editor.replace(spec, "raised", "lowered")
    await editor.diagnostic(spec, "suspect", "HV-1")
    (root / "train.xmi").write_text("<broken")
    await editor.diagnostic(alias / "train.xmi", "unreadable")
    assert all(uri.startswith(alias.as_uri()) for uri in editor.client.diagnostics)
