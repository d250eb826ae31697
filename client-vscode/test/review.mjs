// The review panel and the read-only document, on an Excel specification, by keyboard alone.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import process from "node:process";
import { until, writeTram } from "./window.mjs";

const part = (window, selector, hasText) => window.webview().locator(selector, { hasText }).first();
const ticked = (window) => window.webview().locator(".row[aria-checked=true] .label").allInnerTexts();

/** Waits until it is on screen with its rows. */
async function card(window, name) {
  await part(window, "h1", name).waitFor();
  await part(window, "main.card .row").waitFor();
}

async function numberOf(window, label) {
  return part(window, ".row", label).locator(".shortcut").innerText();
}

/** In both themes and both widths, where screenshots are wanted. */
async function shootAll(window, step) {
  for (const theme of process.env.SCREENSHOTS ? ["Dark", "Light"] : []) {
    fs.mkdirSync(path.join(window.root, ".vscode"), { recursive: true });
    window.write(".vscode/settings.json", JSON.stringify({ "workbench.colorTheme": `Default ${theme} Modern` }));
    await window.page.locator(`.monaco-workbench.${theme === "Dark" ? "vs-dark" : "vs"}`).waitFor();
    for (const [size, width] of Object.entries({ narrow: 640, wide: 1280 })) {
      await window.page.setViewportSize({ width, height: 760 });
      await window.shoot(`${step}-${theme.toLowerCase()}-${size}`);
    }
  }
}

export const REVIEW = {
  async "a workbook opens as a read-only document with lenses and hovers"(window) {
    await window.status("0/8 traced").waitFor();
    await window.keyboard.press("Control+B");
    await window.quickOpen("tram.xlsx", "tram.xlsx");
    await window.seen(".view-line", /DOOR-1\s+Locking/).waitFor();
    await window.seen(".view-line", /chime/).waitFor();
    await window.lens(/Suggested.*WarningBuzzer/).waitFor();
    await until(async () => (await window.page.locator(".tabs-container .tab").count()) === 1, "the binary tab to close");
    await window.seen(".editor-actions [aria-label^='Review This Document']").waitFor();
    await window.keyboard.press("Control+Alt+N");
    await window.hover("Suggested for DOOR-1").waitFor();
    await window.shoot("readable");
    await window.keyboard.press("Escape");
  },

  async "one key accepts a right suggestion"(window) {
    await window.keyboard.press("Control+Alt+R");
    await card(window, "DOOR-1");
    assert.match(await part(window, "article").innerText(), /tram\.xlsx › Doors[^]*ASIL\s+D[^]*After\s+DOOR-2/);
    await part(window, ".statement mark", "door controller").waitFor();
    await part(window, ".row .label mark", "DoorController").waitFor();
    await window.webview().getByAltText("The fragment").waitFor();
    await shootAll(window, "panel");
    const expected = (await ticked(window)).map((name) => `accept DOOR-1 ${name}`).sort();
    assert.deepEqual(await window.decided(() => window.keyboard.press("a")), expected);
    await card(window, "DOOR-2");
    assert.match(await part(window, "header").innerText(), /2 of 8\s+1 decided/);
  },

  async "three keys take another candidate, and undo returns to it"(window) {
    await part(window, ".statement", "with the last chime.").waitFor();
    const suggested = await ticked(window);
    const other = await part(window, ".row[aria-checked=false] .label").innerText();
    const keys = `${await numberOf(window, other)}oa`;
    const expected = [`accept DOOR-2 ${other}`, ...suggested.map((name) => `reject DOOR-2 ${name}`)].sort();
    assert.deepEqual(await window.decided(() => window.keyboard.type(keys)), expected);
    await card(window, "DOOR-3");
    assert.equal((await window.decided(() => window.keyboard.press("u"))).length, expected.length);
    await card(window, "DOOR-2");
    assert.deepEqual(await ticked(window), suggested);
  },

  async "a key that is held down decides once"(window) {
    const before = window.records().length;
    await window.keyboard.down("a");
    await card(window, "DOOR-3");
    await window.keyboard.down("a");
    await window.keyboard.up("a");
    await window.keyboard.press("s");
    await card(window, "DOOR-4");
    const uppers = window.records().sort((one, other) => one.clock - other.clock).slice(before).map((record) => record.upper.id);
    assert.deepEqual([...new Set(uppers)], ["DOOR-2"]);
  },

  async "a reason is typed ahead and stored with the mark"(window) {
    const keys = async () => {
      await window.keyboard.type("wAn arrangement, für später");
      await window.keyboard.press("Enter");
      await window.keyboard.press("n");
    };
    assert.deepEqual(await window.decided(keys), ["needs-no-link DOOR-4"]);
    assert.equal(window.records().find((record) => record.upper.id === "DOOR-4").why, "An arrangement, für später");
  },

  async "the search and the tree find what was not offered"(window) {
    await card(window, "CAB-1");
    await window.keyboard.type("/rear mirror");
    await part(window, "main.search .row[aria-selected=true]", "RearViewMirror").waitFor();
    await window.shoot("search");
    await window.keyboard.press("Enter");
    await part(window, "main.card .row[aria-checked=true]", "RearViewMirror").waitFor();
    await window.keyboard.press("t");
    await part(window, "main.tree .row[aria-selected=true]", "RearViewMirror").waitFor();
    for (const key of ["ArrowDown", "ArrowRight", "ArrowRight", "ArrowDown"]) {
      await window.keyboard.press(key);
    }
    await part(window, "main.tree .row[aria-selected=true]", "AuxiliaryCompressor").waitFor();
    await window.shoot("tree");
    await window.keyboard.press("Enter");
    await part(window, "main.card .row[aria-checked=true]", "AuxiliaryCompressor").waitFor();
    const accepted = await window.decided(() => window.keyboard.press("a"));
    assert.ok(["WindscreenWiper", "RearViewMirror", "AuxiliaryCompressor"].every((name) => accepted.includes(`accept CAB-1 ${name}`)));
  },

  async "users' text stays text, and a rejection stays on the requirement"(window) {
    await card(window, "CAB-2");
    await part(window, ".statement", '<img src=x onerror="document.title=1"> $(error) [a](command:').waitFor();
    await part(window, ".row", "[red]Loud[/red] <img src=x>").waitFor();
    assert.equal(await window.webview().locator("article > div img, .list img, a[href]").count(), 0);
    assert.ok((await window.decided(() => window.keyboard.press("r"))).includes("reject CAB-2 Horn"));
    await part(window, ".message", "CAB-2: rejected").waitFor();
    await card(window, "CAB-2");
  },

  async "a suspect link shows both wordings in full, and is confirmed"(window) {
    writeTram(window.root, "last chime", "first chime, not later");
    await window.status(/traced.*\) +1$/).waitFor();
    await window.keyboard.type("fsuspect");
    await part(window, "main.scope .row[aria-selected=true]", "Suspect").waitFor();
    await window.keyboard.press("Enter");
    await card(window, "DOOR-2");
    await part(window, ".comparison del", "last").waitFor();
    await part(window, ".comparison ins", "first").waitFor();
    for (const side of await window.webview().locator(".comparison p").allInnerTexts()) {
      assert.match(side, /^The warning buzzer shall sound[^…]{350,}chime/);
    }
    await shootAll(window, "suspect");
    assert.ok((await window.decided(() => window.keyboard.press("a"))).includes("confirm DOOR-2 WarningBuzzer"));
    await part(window, ".notice", "All done").waitFor();
  },

  async "a broken link moves to its successor"(window) {
    // The warning of the step before must be gone, or it would be taken for this one's.
    await window.status(/traced \(\d+%\)\s*$/).waitFor();
    window.edit("tram.xmi", 'id="wiper" name="WindscreenWiper"', 'id="w2" name="FrontWindscreenWiper"');
    await window.status(/traced.*\) +1$/).waitFor();
    await window.keyboard.type("fbroken");
    await part(window, "main.scope .row[aria-selected=true]", "Broken").waitFor();
    await window.keyboard.press("Enter");
    await part(window, ".row[aria-checked=true]", /FrontWindscreenWiper.*alike/).waitFor();
    await window.shoot("broken");
    assert.deepEqual(await window.decided(() => window.keyboard.press("a")), ["repair CAB-1 FrontWindscreenWiper"]);
  },

  async "the document has followed"(window) {
    await window.keyboard.press("q");
    await window.seen(".view-line", /later/).waitFor();
    await window.lens(/Linked: .*WarningBuzzer/).waitFor();
  },
};
