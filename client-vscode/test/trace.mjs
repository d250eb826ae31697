// The Trace view, the keys and the pick lists: a decision applies to what was on screen, and each cause is named.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until, writeTram } from "./window.mjs";

const REQUIREMENTS = [
  "The door controller shall restart within 1 s.",
  "The warning buzzer shall sound.",
  "The sliding step shall extend.",
  "The windscreen wiper shall clear the rain.",
  "The horn shall be heard.",
  "The pantograph shall be raised.",
  "The sander shall hold enough.",
  "The surge arrester shall conduct.",
];
/** R-1 is on line 3, R-2 on line 7, and so on. */
const lineOf = (number) => 4 * number - 1;

/** The tram's model with a document that can be edited. */
export function writeTrace(root) {
  writeTram(root);
  fs.rmSync(path.join(root, "tram.xlsx"));
  fs.writeFileSync(path.join(root, "spec.md"), ["# Tram", ...REQUIREMENTS.map((text, at) => `## R-${at + 1}\n\n${text}`), ""].join("\n\n"));
  fs.mkdirSync(path.join(root, ".vscode"));
  fs.writeFileSync(path.join(root, ".vscode/settings.json"), '{ "eltor.suggest": "onRequest" }');
}

const uppers = (decided) => [...new Set(decided.map((record) => record.split(" ").slice(0, 2).join(" ")))];
const group = (window, title, count) => window.treeRow(new RegExp(`^${title}\\s*${count}$`));

/** Presses the mouse on a row's button, and lets go after `meanwhile`. */
async function slowClick(window, row, title, meanwhile) {
  await (await window.button(window.treeRow(row), title)).hover();
  await window.page.mouse.down();
  await meanwhile();
  // Time for a redraw, were one to come.
  await sleep(1000);
  await window.page.mouse.up();
}

/** A key in the editor lets the Trace view regroup. */
async function leaveView(window) {
  await window.openFile("spec.md");
  await window.keyboard.press("ArrowDown");
}

export const TRACE = {
  async "with searches on request, the next requirement is searched"(window) {
    await window.status("0/8 traced").click();
    await window.openFile("spec.md");
    await window.lens("Not linked").waitFor();
    await window.seen(".editor-actions [aria-label^='Review This Document']").waitFor();
    await window.keyboard.press("Control+Alt+N");
    await window.hover(/Suggested for R-1.*DoorController/s).waitFor();
    await window.keyboard.press("Escape");
    window.write(".vscode/settings.json", '{ "eltor.acceptAllAbove": 0.3 }');
    await window.treeRow(/R-8.*→ SurgeArrester/).waitFor();
  },

  async "a click counts while another row is redrawn"(window) {
    const reword = async () => {
      window.edit("spec.md", "shall conduct", "shall spark");
      await window.treeRow(/R-8.*→ SurgeArrester.*shall spark/).waitFor();
    };
    assert.deepEqual(uppers(await window.decided(() => slowClick(window, /R-1.*→/, "Accept", reword))), ["accept R-1"]);
  },

  async "a click counts while the last decision reaches the view"(window) {
    const decideElsewhere = async () => {
      window.eltor(["links", "accept", "R-7", "tram.xmi#sander"]);
      await window.status("2/8 traced").waitFor();
    };
    await slowClick(window, /R-2.*→/, "Accept", decideElsewhere);
    await window.status("3/8 traced").waitFor();
    assert.ok(window.records().some((record) => record.upper.id === "R-2"));
  },

  async "a double click accepts one row"(window) {
    const decided = await window.decided(async () => {
      await (await window.button(window.treeRow(/R-3.*→/), "Accept")).click();
      await window.treeRow(/R-3\s*decided/).waitFor();
      await window.page.mouse.down({ clickCount: 2 });
      await window.page.mouse.up({ clickCount: 2 });
      await window.shoot("trace-view");
      await leaveView(window);
      await group(window, "Linked", 4).waitFor();
    });
    assert.deepEqual(uppers(decided), ["accept R-3"]);
  },

  async "the context menu decides and reviews"(window) {
    await window.treeRow(/R-4.*→/).click({ button: "right" });
    for (const title of ["Accept Suggestion", "Reject Suggestion", "Review"]) {
      await window.page.getByRole("menuitem", { name: new RegExp(`^${title}`) }).waitFor();
    }
    await window.keyboard.press("Escape");
  },

  async "the accept key links nothing that the hover did not show"(window) {
    await window.openFile("spec.md", lineOf(3));
    await window.keyboard.press("Control+Alt+N");
    await window.hover(/Suggested for R-4.*WindscreenWiper/s).waitFor();
    window.edit("tram.xmi", 'id="wiper" name="WindscreenWiper"', 'id="w2" name="RainWiperOfWindscreen"');
    await window.lens(/Suggested.*RainWiperOfWindscreen/).waitFor();
    const decided = await window.decided(async () => {
      if (!(await window.hover("RainWiperOfWindscreen").count())) {
        const before = window.records().length;
        await window.keyboard.press("Control+Alt+Enter");
        await window.status("The suggestion for R-4 has changed").waitFor();
        await window.hover("RainWiperOfWindscreen").waitFor();
        assert.equal(window.records().length, before);
      }
      await window.keyboard.press("Control+Alt+Enter");
    });
    assert.ok(decided.includes("accept R-4 RainWiperOfWindscreen"));
  },

  async "Confirm on a suspect requirement's row confirms"(window) {
    await leaveView(window);
    window.edit("spec.md", "hold enough", "hold plenty");
    await group(window, "Suspect", 1).waitFor();
    const confirm = async () => (await window.button(window.treeRow(/R-7.*plenty/), "Confirm")).click();
    assert.deepEqual(await window.decided(confirm), ["confirm R-7 Sander"]);
  },

  async "Link by Hand takes a quick Enter, and marks what is linked"(window) {
    await window.openFile("spec.md", lineOf(7));
    const decided = await window.decided(async () => {
      await window.run("eltor: Link by Hand");
      await window.seen(".quick-input-title", "Link R-7").waitFor();
      await window.pickRow(/Sander\s*linked/).waitFor();
      await window.shoot("by-hand");
      await window.keyboard.insertText("auxiliary comp");
      await window.keyboard.press("Enter");
    });
    assert.deepEqual(decided, ["accept R-7 AuxiliaryCompressor"]);
  },

  async "no instruction of a pick list is cut off"(window) {
    await window.lens(/Linked: .*AuxiliaryCompressor/).click();
    await window.pickRow("untick to unlink").waitFor();
    await window.shoot("pick-list");
    const fits = await window.page.locator(".quick-input-box input").evaluate((input) => {
      const copy = input.parentNode.appendChild(Object.assign(input.cloneNode(), { value: input.placeholder }));
      const isWhole = copy.scrollWidth <= copy.clientWidth;
      copy.remove();
      return isWhole;
    });
    assert.ok(fits);
    await window.keyboard.press("Escape");
  },

  async "a renumbered requirement is broken, and one click repairs all its links"(window) {
    await leaveView(window);
    window.edit("spec.md", "## R-7", "## R-70");
    await group(window, "Broken", 1).waitFor();
    await window.status(/traced.*\) +1$/).waitFor();
    await window.shoot("renumbered");
    const repair = async () => (await window.button(window.treeRow(/^R-7\s*Repair all 2 links: R-7 is now R-70/), "Repair")).click();
    assert.deepEqual(await window.decided(repair), ["repair R-70 AuxiliaryCompressor", "repair R-70 Sander"]);
  },

  async "undo says when a decision is undone or gone, and then goes on"(window) {
    window.eltor(["links", "undo"]);
    await window.run("eltor: Undo Last Decision");
    await window.toast("was undone already").waitFor();
    // As after a switch to a branch without the last decision.
    const kept = window.read("trace-links.jsonl").split("\n").filter((line) => !line.includes('"name":"AuxiliaryCompressor"'));
    window.write("trace-links.jsonl", kept.join("\n"));
    await window.run("eltor: Undo Last Decision");
    await window.toast("not in the link file any more").waitFor();
    assert.deepEqual(await window.decided(() => window.run("eltor: Undo Last Decision")), ["undo R-7 Sander"]);
    await window.run("Notifications: Clear All Notifications");
  },

  async "Accept All works on line 1"(window) {
    await window.openFile("spec.md");
    const decided = await window.decided(() => window.run("eltor: Accept All Confident"));
    assert.ok(decided.includes("accept R-6 Pantograph"), decided.join());
  },

  async "the view follows an edit that repeats an id"(window) {
    await window.openFile("spec.md");
    await window.keyboard.press("Control+End");
    await window.keyboard.insertText("## AA-1\n\nIt shall be quiet.\n\n## AA-1\n\nIt shall be quiet.\n");
    await window.treeRow("AA-1").waitFor();
    await window.run("File: Revert File");
  },

  async "an XML error shows alike in the view and the status bar"(window) {
    window.edit("tram.xmi", "</t:Tram>", "</t:Tra>");
    await window.status(/ 0\/\d+ traced.* \d+ unchecked/).waitFor();
    await group(window, "Cannot be checked", "\\d+").waitFor();
    assert.equal(await group(window, "Linked", "\\d+").count(), 0);
    await window.shoot("xml-error");
    await window.treeRow(/tram\.xmi:\d+/).click();
    await window.seen(".tab.active", "tram.xmi").waitFor();
    window.edit("tram.xmi", "</t:Tra>", "</t:Tram>");
  },

  async "a mistyped kind and a missing model are named, and open their place"(window) {
    window.edit("eltor.toml", '"part"', '"prat"');
    await window.treeRow(/No element has the kind "prat"; the nearest is "part".*eltor\.toml:2/).click();
    await window.seen(".tab.active", "eltor.toml").waitFor();
    await window.status("Ln 2,").waitFor();
    window.write("eltor.toml", 'encoder = "none"\n');
    fs.rmSync(path.join(window.root, "tram.xmi"));
    await window.treeRow(/No model was found; name its files under "models".*eltor\.toml/).waitFor();
  },

  async "a syntax error in the settings is named from the start"(window) {
    window.write("eltor.toml", 'encoder = "none"\n\nmodels = [oops\n');
    await window.run("eltor: Restart the Server");
    await until(async () => (await window.page.locator(".sidebar .monaco-list-row", { hasText: "R-1" }).count()) === 0, "the restart");
    await window.treeRow(/eltor\.toml:3/).click();
    await window.status("Ln 3,").waitFor();
    await window.shoot("settings-error");
  },
};
