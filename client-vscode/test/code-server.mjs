// A real VS Code (code-server, on loopback) with the packaged extension, in a headless Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const REPOSITORY = path.join(import.meta.dirname, "../..");

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Light Modern",
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "files.autoSave": "off",
  "git.enabled": false,
  "markdown.validate.enabled": false,
  "telemetry.telemetryLevel": "off",
  "security.workspace.trust.startupPrompt": "never",
};

function which(program) {
  const found = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, program)).find(fs.existsSync);
  if (!found) {
    throw new Error(`${program} is not on PATH; .ci/editors shows how to install it`);
  }
  return found;
}

/** Starting takes longer than most tests, so several open their folders in one. */
export async function startVsCode({ env = {}, trusted = true } = {}) {
  const home = fs.mkdtempSync(path.join(tmpdir(), "eltor-"));
  fs.mkdirSync(path.join(home, "data/User"), { recursive: true });
  fs.writeFileSync(path.join(home, "data/User/settings.json"), JSON.stringify(QUIET));
  fs.writeFileSync(path.join(home, "config.yaml"), "auth: none\nbind-addr: 127.0.0.1:0\n");

  // code-server's native modules need the node that was installed with it.
  const prefix = path.dirname(path.dirname(which("code-server")));
  const node = path.join(prefix, "bin/node");
  const args = [
    path.join(prefix, "share/code-server/out/node/entry.js"),
    `--config=${home}/config.yaml`,
    `--user-data-dir=${home}/data`,
    `--extensions-dir=${home}/extensions`,
  ];
  // VSCODE_CLI keeps VS Code from taking PATH from a login shell.
  const own = { VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home, ELTOR_CACHE: path.join(home, "cache"), ELTOR_STATE: home };
  const options = { env: { ...process.env, ...own, ELTOR_USER: "Tester", ...env } };
  execFileSync(node, [...args, "--install-extension", path.join(REPOSITORY, "client-vscode/dist/eltor.vsix")], options);
  args.push("--disable-telemetry", "--disable-update-check", ...(trusted ? ["--disable-workspace-trust"] : []));
  const server = spawn(node, args, { ...options, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  let browser;

  async function close() {
    await browser?.close();
    process.kill(-server.pid, "SIGKILL");
    await ended;
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    const address = await listening(server);
    browser = await chromium.launch({ executablePath: which("chromium"), args: ["--disable-quic"] });
    const context = await browser.newContext({ viewport: { width: 1280, height: 760 } });
    context.setDefaultTimeout(60_000);
    // A webview's own files have an address elsewhere too, and its service worker answers for them.
    await context.route((url) => url.hostname !== "127.0.0.1" && url.protocol.startsWith("http"), (route) => route.abort());

    /** Opens a new folder, which `prepare` fills. */
    async function open(name, prepare) {
      const root = path.join(fs.mkdtempSync(path.join(home, "folder-")), name);
      fs.mkdirSync(root);
      prepare(root);
      const page = await context.newPage();
      await page.goto(`${address}?folder=${encodeURIComponent(root)}`);
      return { page, root };
    }

    return { open, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function listening(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const address = line.match(/listening on (http:\S+)/)?.[1];
    if (address) {
      server.stdout.resume();
      return address;
    }
  }
  throw new Error("code-server ended before it listened");
}
