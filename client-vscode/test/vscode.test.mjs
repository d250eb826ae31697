// The packaged extension in a real VS Code.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import process from "node:process";
import { after, before, describe, test } from "node:test";
import { CHAIN, writeExample } from "./chain.mjs";
import { startVsCode } from "./code-server.mjs";
import { REVIEW } from "./review.mjs";
import { TRACE, writeTrace } from "./trace.mjs";
import { inWindow, withSecondTry, writeTram } from "./window.mjs";

const PATIENCE = { timeout: 480_000 };

describe("with eltor on PATH", () => {
  let code;
  before(async () => (code = await startVsCode()));
  after(() => code.close());
  const scenario = (name, prepare, steps) => withSecondTry(() => inWindow(code.open(name, prepare), steps));
  test("the review of an Excel specification", PATIENCE, scenario("tram", writeTram, REVIEW));
  test("the Trace view, keys and pick lists", PATIENCE, scenario("tram", writeTrace, TRACE));
  test("the example's chain", PATIENCE, scenario("train", writeExample, CHAIN));
});

/** A PATH with the system's tools, and perhaps Python, but no eltor. */
function pathWithoutEltor() {
  const folders = process.env.PATH.split(path.delimiter);
  return folders.filter((folder) => !fs.existsSync(path.join(folder, "eltor"))).join(path.delimiter);
}

/** A model without settings or requirements, and a server of the workspace's own that fails. */
function writeStrange(root) {
  writeTram(root);
  ["eltor.toml", "tram.xlsx"].forEach((file) => fs.rmSync(path.join(root, file)));
  fs.mkdirSync(path.join(root, ".venv/bin"), { recursive: true });
  const script = `#!/bin/sh\ntouch '${root}/ran'\necho 'No module named pygls' >&2\nexit 1\n`;
  fs.writeFileSync(path.join(root, ".venv/bin/eltor"), script, { mode: 0o755 });
}

const INSTALLING = {
  async "the extension installs its own server"(window) {
    const install = window.seen(".notification-toast .monaco-button", "Install");
    await install.waitFor();
    await window.shoot("install");
    await install.click();
    await window.run("Trace: Focus on Trace View");
    await window.treeRow("No requirements were found").waitFor({ timeout: 360_000 });
  },

  async "its command sets the workspace up"(window) {
    await window.shoot("no-requirements");
    assert.doesNotMatch(await window.page.locator(".sidebar").innerText(), /`/);
    await window.treeRow("No requirements were found").click();
    await window.seen(".tab.active", "eltor.toml").waitFor();
    assert.match(window.read("eltor.toml"), /tram\.xmi/);
  },

  async "the workspace's own server runs only once it is trusted, and its failure is explained"(window) {
    assert.equal(fs.existsSync(path.join(window.root, "ran")), false);
    await window.run("Workspaces: Manage Workspace Trust");
    await window.seen(".workspace-trust-editor .monaco-button", /^Trust/).click();
    await window.toast(/\.venv.bin.eltor does not run: No module named pygls/).waitFor();
    assert.doesNotMatch(await window.seen(".sidebar .welcome-view-content", "not running").innerText(), /`/);
  },
};

async function withoutServer() {
  const code = await startVsCode({ env: { PATH: pathWithoutEltor(), PIP_COMPILE: "0" }, trusted: false });
  await inWindow(code.open("tram", writeStrange), INSTALLING).finally(code.close);
}

test("without a server, in a workspace that is not trusted", PATIENCE, withSecondTry(withoutServer));
