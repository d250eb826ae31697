// The example, from a system requirement down to its tests.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { REPOSITORY } from "./code-server.mjs";

export function writeExample(root) {
  fs.cpSync(path.join(REPOSITORY, "examples/train"), root, { recursive: true });
  const settings = path.join(root, "eltor.toml");
  fs.writeFileSync(settings, `encoder = "none"\n${fs.readFileSync(settings)}`);
}

const verbs = (decided) => [...new Set(decided.map((record) => record.split(" ")[0]))];
const lineOf = (window, file, text) => window.read(file).split("\n").findIndex((line) => line.includes(text)) + 1;

export const CHAIN = {
  async "a quick-fix accepts what the hover suggests, and an edit makes it suspect"(window) {
    await window.status(/traced/).click();
    await window.treeRow(/^system\s*\d+\/30 traced/).waitFor();
    await window.openFile("requirements.md", lineOf(window, "docs/requirements.md", "HV-1 "));
    await window.lens("Suggested").waitFor();
    await window.seen(".editor-actions [aria-label='Show Fragment Picture']").waitFor();
    await window.keyboard.press("Control+Alt+N");
    const hover = window.hover(/Suggested for \S+ in /);
    const id = (await hover.innerText()).match(/Suggested for (\S+)/)[1];
    assert.match(await hover.locator("a").first().getAttribute("data-href"), /#L\d+$/);
    await window.shoot("hover");
    await window.keyboard.press("Escape");
    assert.match((await window.decided(() => window.quickFix(/^Accept/)))[0], new RegExp(`^accept ${id} `));

    await window.keyboard.press("End");
    await window.keyboard.type(" at once");
    await window.lens("Suspect").click();
    assert.deepEqual(verbs(await window.decided(() => window.pickRow("Confirm").click())), ["confirm"]);
    await window.run("eltor: Show Fragment Picture");
    await window.webview().getByAltText("The fragment").waitFor();
    await window.run("View: Close Editors in Other Groups");
  },

  async "the panel has a card for each level that is needed"(window) {
    await window.openFile("requirements.md", lineOf(window, "docs/requirements.md", "HV-5 "));
    await window.seen(".editor-actions [aria-label^='Review This Document']").waitFor();
    await window.keyboard.press("Control+B");
    await window.keyboard.press("Control+Alt+R");
    const card = (state) => window.webview().locator(".title", { hasText: new RegExp(`HV-5.*${state}`) });
    await card("Not linked to design").waitFor();
    await window.webview().locator(".row", { hasText: "LineVoltage" }).first().waitFor();
    await window.shoot("review");
    await window.keyboard.press("s");
    await card("Not linked to software").waitFor();
    assert.deepEqual(await window.decided(() => window.keyboard.press("n")), ["needs-no-link HV-5"]);
    await window.keyboard.press("q");
  },

  async "a quick-fix approves another person's link"(window) {
    await window.openFile("requirements.md", lineOf(window, "docs/requirements.md", "HV-1 "));
    assert.deepEqual(verbs(await window.decided(() => window.quickFix(/^Approve/))), ["approve"]);
  },

  async "a quick-fix dismisses a finding, with a reason"(window) {
    await window.openFile("requirements.md", 2);
    await window.keyboard.insertText("\nAll cables shall be fireproof.\n");
    await window.keyboard.press("ArrowUp");
    await window.page.locator(".squiggly-warning").first().waitFor();
    await window.decided(async () => {
      await window.quickFix("Dismiss this finding");
      await window.seen(".quick-input-title", "Why?").waitFor();
      await window.keyboard.type("See the fire concept");
      await window.keyboard.press("Enter");
    });
    assert.equal(window.records().find((record) => record.decision === "dismiss").why, "See the fire concept");
  },

  async "a failed test shows at its requirement, and its lens leads there"(window) {
    const [whole, start, name] = window.read("results/junit.xml").match(/(<testcase [^>]*\bname="(\w+)"[^>]*?)\/>/);
    window.edit("results/junit.xml", whole, `${start}><failure message="too late"/></testcase>`);
    const file = fs.readdirSync(path.join(window.root, "tests")).find((one) => window.read(`tests/${one}`).includes(name));
    await window.openFile(file, lineOf(window, `tests/${file}`, name));
    await window.lens(/Verifies SW-\d.*1 failed/).click();
    await window.lens(/Tests: 1 failed/).waitFor();
    await window.shoot("failed-test");
  },
};
