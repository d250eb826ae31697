// The packaged extension in a real VS Code, on the example. SCREENSHOTS names a folder for pictures of each step.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import process from "node:process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openExample } from "./code-server.mjs";

function scenario(name, options, steps) {
  test(name, { timeout: 300_000 }, async () => {
    const { page, root, close } = await openExample(options);
    const shoot = async (step) => {
      if (process.env.SCREENSHOTS) {
        await sleep(700);
        await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${step}.png`) });
      }
    };
    try {
      await steps(page, root, shoot);
    } catch (error) {
      await shoot("failure");
      throw error;
    } finally {
      await close();
    }
  });
}

const seen = (page, selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true }).first();
const coverage = (page, text) => seen(page, ".statusbar-item", text);
const pickRow = (page, text) => seen(page, ".quick-input-list .monaco-list-row", text);
const treeRow = (page, text) => seen(page, ".sidebar .monaco-list-row", text);

async function quickOpen(page, typed, row) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(typed);
  await pickRow(page, row).click();
}

const runCommand = (page, title) => quickOpen(page, `>${title}`, title);

/** The records that `action` adds to the link file. `again` repeats an action that a redraw can swallow. */
async function decisions(root, action, { again = false } = {}) {
  const lines = () => fs.readFileSync(path.join(root, "trace-links.jsonl"), "utf8").trim().split("\n");
  const before = new Set(lines());
  for (let tick = 0; tick < 600 && lines().length === before.size; tick++) {
    if (tick === 0 || (again && tick % 50 === 0)) {
      await action();
    }
    await sleep(100);
  }
  const added = lines().filter((line) => !before.has(line)).map((line) => JSON.parse(line));
  assert.notEqual(added.length, 0, "the link file did not change");
  return added;
}

const kinds = (records) => [...new Set(records.map((record) => record.decision))];

scenario("an engineer reviews the example", {}, async (page, root, shoot) => {
  const traced = Number((await coverage(page, /traced/).innerText()).match(/(\d+)\//)[1]);
  await coverage(page, /traced/).click();
  await treeRow(page, "To review").waitFor();
  await quickOpen(page, "requirements.md", "requirements.md");
  await seen(page, ".codelens-decoration a", "Suggested").waitFor();
  await seen(page, ".editor-actions [aria-label='Show Fragment Picture']").waitFor();

  // Hover, and accept by quick-fix.
  await page.keyboard.press("Control+Alt+N");
  const hover = seen(page, ".monaco-hover", "Suggested for");
  const id = (await hover.innerText()).match(/Suggested for (\S+)/)[1];
  assert.match(await hover.locator("a").first().getAttribute("data-href"), /train\.xmi#L\d+$/);
  await shoot("hover");
  await page.keyboard.press("Escape");
  const accepted = await decisions(root, async () => {
    await page.keyboard.press("Control+.");
    await seen(page, ".action-widget .monaco-list-row", "Accept").waitFor();
    await shoot("quick-fix");
    await page.keyboard.press("Enter");
  });
  assert.deepEqual([accepted[0].decision, accepted[0].upper.id], ["accept", id]);
  const names = accepted.map((record) => record.lower.name).join("|");
  await seen(page, ".codelens-decoration a", new RegExp(`Linked: (${names})`)).waitFor();
  await coverage(page, `${traced + 1}/`).waitFor();

  // Undo, and accept again by key.
  assert.deepEqual(kinds(await decisions(root, () => runCommand(page, "eltor: Undo Last Decision"))), ["undo"]);
  await coverage(page, `${traced}/`).waitFor();
  const [byKey] = await decisions(root, () => page.keyboard.press("Control+Alt+Enter"), { again: true });
  assert.deepEqual([byKey.decision, byKey.upper.id], ["accept", id]);
  await coverage(page, `${traced + 1}/`).waitFor();

  // An edit makes the link suspect, until it is confirmed.
  await page.keyboard.press("End");
  await page.keyboard.type(" at once");
  await page.locator(".squiggly-warning").first().waitFor();
  await seen(page, ".codelens-decoration a", "Suspect").click();
  await pickRow(page, "Confirm").waitFor();
  await shoot("suspect");
  assert.deepEqual(kinds(await decisions(root, () => pickRow(page, "Confirm").click())), ["confirm"]);

  // Link by hand.
  const [byHand] = await decisions(root, async () => {
    await runCommand(page, "eltor: Link by Hand");
    await seen(page, ".quick-input-title", `Link ${id}`).waitFor();
    await page.keyboard.type("surge arr");
    await pickRow(page, "FrontPantograph").waitFor({ state: "hidden" });
    await pickRow(page, "SurgeArrester").waitFor();
    await shoot("by-hand");
    await pickRow(page, "SurgeArrester").click();
  });
  assert.deepEqual([byHand.lower.name, byHand.origin], ["SurgeArrester", "hand"]);

  // In the review, an unticked link goes.
  const [removed] = await decisions(root, async () => {
    await runCommand(page, "eltor: Review Requirement");
    await pickRow(page, "SurgeArrester").locator("[role=checkbox], input[type=checkbox]").click();
    await shoot("review");
    await page.locator(".quick-input-box input").press("Enter");
  });
  assert.deepEqual([removed.decision, removed.lower.name], ["remove", "SurgeArrester"]);

  // The Trace view's buttons.
  const suggested = page.locator(".sidebar .monaco-list-row", { has: page.locator(".codicon-lightbulb") }).first();
  await suggested.locator(".monaco-tl-twistie").click();
  await treeRow(page, /\d% · /).waitFor();
  await shoot("trace-view");
  const reject = async () => {
    await suggested.hover();
    await suggested.locator("[aria-label^='Reject Suggestion']").click();
  };
  assert.deepEqual(kinds(await decisions(root, reject, { again: true })), ["reject"]);

  await runCommand(page, "eltor: Show Fragment Picture");
  await page.frameLocator("iframe.webview").frameLocator("iframe").getByAltText("The fragment").waitFor();
  await shoot("picture");

  // The view follows an edit, also one that repeats an id.
  await page.locator(".editor-instance .view-lines").first().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("\n### AA-1\n\nIt shall be quiet.\n\n### AA-1\n\nIt shall be quiet.\n");
  await page.locator(".sidebar [aria-label^='Collapse All']").first().dispatchEvent("click");
  await treeRow(page, "Not linked").click();
  await treeRow(page, "AA-1").waitFor();
  await shoot("repeated-id");
});

/** A PATH with the system's tools, and perhaps Python, but no eltor. */
function pathWithoutEltor() {
  const folders = process.env.PATH.split(path.delimiter);
  return folders.filter((folder) => !fs.existsSync(path.join(folder, "eltor"))).join(path.delimiter);
}

function plantServer(root) {
  fs.mkdirSync(path.join(root, ".venv/bin"), { recursive: true });
  const script = `#!/bin/sh\ntouch '${root}/ran'\necho 'No module named pygls' >&2\nexit 1\n`;
  fs.writeFileSync(path.join(root, ".venv/bin/eltor"), script, { mode: 0o755 });
}

scenario(
  "the workspace's own server runs only once it is trusted, and its failure is explained",
  { trusted: false, prepare: plantServer, settings: { "security.workspace.trust.startupPrompt": "never" } },
  async (page, root, shoot) => {
    await coverage(page, /traced/).waitFor();
    assert.equal(fs.existsSync(path.join(root, "ran")), false);
    await runCommand(page, "Workspaces: Manage Workspace Trust");
    await seen(page, ".workspace-trust-editor .monaco-button", /^Trust/).click();
    await seen(page, ".notification-toast", /\.venv.bin.eltor does not run: No module named pygls/).waitFor();
    await shoot("cannot-start");
  },
);

const withoutServer = { env: { PATH: pathWithoutEltor(), PIP_COMPILE: "0" } };

scenario("without a server, the extension installs its own", withoutServer, async (page, _, shoot) => {
  const install = seen(page, ".notification-toast .monaco-button", "Install");
  await install.waitFor();
  await shoot("install");
  await install.click();
  await coverage(page, /traced/).waitFor({ timeout: 240_000 });
});
