// What the tests do in a window of VS Code. SCREENSHOTS names a folder for pictures of their steps.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { REPOSITORY } from "./code-server.mjs";

/** The workspace with an Excel specification. Again on the same folder, it replaces one text in the cells. */
export function writeTram(root, ...replaced) {
  execFileSync("python", [path.join(REPOSITORY, "tests/review/tram.py"), root, ...replaced]);
}

export class Window {
  constructor({ page, root }) {
    Object.assign(this, { page, root, keyboard: page.keyboard });
  }

  seen = (selector, hasText) => this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  status = (text) => this.seen(".statusbar-item", text);
  pickRow = (text) => this.seen(".quick-input-list .monaco-list-row", text);
  treeRow = (text) => this.seen(".sidebar .monaco-list-row", text);
  lens = (text) => this.seen(".codelens-decoration a", text);
  toast = (text) => this.seen(".notification-toast", text);
  hover = (text) => this.seen(".monaco-hover", text);
  webview = () => this.page.frameLocator("iframe.webview").frameLocator("#active-frame");

  /** By keyboard alone. */
  async quickOpen(typed, row) {
    await this.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.seen(".quick-input-list .monaco-list-row.focused", row).waitFor();
    await this.keyboard.press("Enter");
  }

  run = (title) => this.quickOpen(`>${title}`, title);

  async openFile(name, line = 1) {
    await this.quickOpen(`${name}:${line}`, name);
    await this.seen(".editor-group-container.active .tab.active", name).waitFor();
    await this.status(`Ln ${line},`).waitFor();
  }

  async button(row, title) {
    await row.hover();
    return row.locator(`.actions [aria-label^='${title}']`);
  }

  /** VS Code drops a request for quick-fixes when diagnostics arrive meanwhile, and an open list is not updated. */
  async quickFix(title) {
    const isListed = async () => {
      await this.keyboard.press("Escape");
      await this.keyboard.press("Control+.");
      return this.seen(".action-widget .monaco-list-row", title).waitFor({ timeout: 4000 }).then(() => true, () => false);
    };
    await until(isListed, `the quick-fix ${title}`);
    while (!(await this.seen(".action-widget .monaco-list-row.focused", title).count())) {
      await this.keyboard.press("ArrowDown");
    }
    await this.keyboard.press("Enter");
  }

  read = (file) => fs.readFileSync(path.join(this.root, file), "utf8");
  write = (file, text) => fs.writeFileSync(path.join(this.root, file), text);

  edit(file, old, made) {
    assert.ok(this.read(file).includes(old), `${file} lacks ${old}`);
    this.write(file, this.read(file).replace(old, made));
  }

  eltor = (args, user = "Tester") =>
    execFileSync("eltor", args, { cwd: this.root, env: { ...process.env, ELTOR_USER: user }, stdio: "pipe" });

  records() {
    const lines = fs.existsSync(path.join(this.root, "trace-links.jsonl")) ? this.read("trace-links.jsonl").split("\n") : [];
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  /** What `action` adds to the link file, each as "decision upper lower". */
  async decided(action) {
    const before = new Set(this.records().map((record) => record.id));
    const added = () => this.records().filter((record) => !before.has(record.id));
    await action();
    await until(() => added().length, "the link file to change");
    return added().map(({ decision, upper, lower }) => [decision, upper?.id, lower?.name].filter(Boolean).join(" ")).sort();
  }

  async shoot(step) {
    if (process.env.SCREENSHOTS) {
      await sleep(900);
      await this.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${step}.png`) });
    }
  }
}

export async function until(probe, what) {
  for (const end = Date.now() + 60_000; !(await probe()); await sleep(50)) {
    assert.ok(Date.now() < end, `timed out waiting for ${what}`);
  }
}

/** Runs steps in a window of their own. The first that fails ends them, and the error names it. */
export async function inWindow(opening, steps) {
  const window = new Window(await opening);
  try {
    for (const [name, step] of Object.entries(steps)) {
      await step(window).catch(async (cause) => {
        await window.shoot(`failure-${path.basename(window.root)}`);
        throw new Error(`${name}: ${cause.stack}`, { cause });
      });
    }
  } finally {
    // A window that is only closed leaves its language server running, in case it comes back.
    await window.page.goto("about:blank");
    await window.page.close();
  }
}

/** VS Code can drop a key or a click while it redraws. So a first failure is printed, and the test starts afresh. */
export function withSecondTry(run) {
  return (test) =>
    run().catch((error) => {
      test.diagnostic(`The first try failed at ${error.message}`);
      return run();
    });
}
