// Installs the wheel that the extension carries. eltor is not on PyPI, so it is never installed by name.

import { readdirSync, statSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { inEnvironment, lastWords, onPath, run } from "./locate";

/** Tried before the default Python, since the sentence encoder has no library for a newer one. */
const VERSIONS = ["3.13", "3.12", "3.11", "3.14"];
const PRINT_VERSION = "import ensurepip, sys; assert sys.version_info >= (3, 11); print('%d.%d' % sys.version_info[:2])";

function ownWheel(context: vscode.ExtensionContext): string {
  const { version } = context.extension.packageJSON as { version: string };
  return context.asAbsolutePath(`dist/eltor-${version}-py3-none-any.whl`);
}

/** The Python versions whose libraries the extension carries. Only that of an offline bundle has any. */
export function bundledVersions(context: vscode.ExtensionContext): string[] {
  const wheels = readdirSync(context.asAbsolutePath("dist"));
  return [...new Set(wheels.flatMap((wheel) => /-cp3\d+-cp3(\d+)-/.exec(wheel)?.[1] ?? []))].map((minor) => `3.${minor}`);
}

/** Named by the wheel's size, so that another build of the extension offers its own server. */
export function ownEnvironment(context: vscode.ExtensionContext): string {
  const size = statSync(ownWheel(context), { throwIfNoEntry: false })?.size;
  return path.join(context.globalStorageUri.fsPath, "servers", String(size));
}

export async function installServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  const environment = ownEnvironment(context);
  const cwd = path.dirname(environment);
  const bundled = bundledVersions(context);
  const source = bundled.length ? ["--no-index", "--find-links", context.asAbsolutePath("dist")] : ["--prefer-binary"];
  const [python, ...choice] = await findPython(bundled);
  const options = { location: vscode.ProgressLocation.Notification, title: "Installing the eltor server" };
  await vscode.window.withProgress(options, async () => {
    // Windows cannot delete an older server that another window still runs.
    await rm(cwd, { recursive: true, force: true }).catch((error: Error) => log.warn(error.message));
    await mkdir(cwd, { recursive: true });
    try {
      await run(python, [...choice, "-m", "venv", environment], { cwd });
      const install = ["-m", "pip", "install", ...source, ownWheel(context)];
      log.info((await run(inEnvironment(environment, "python"), install, { cwd })).stdout);
    } catch (error) {
      log.error(error as Error);
      await rm(environment, { recursive: true, force: true });
      throw new Error(`The server could not be installed: ${lastWords(error)}`, { cause: error });
    }
  });
}

/** A program, and the arguments that choose a version of it. Any version will do unless some are `wanted`. */
async function findPython(wanted: string[]): Promise<[string, ...string[]]> {
  const versions = wanted.length ? wanted : VERSIONS;
  const commands = [
    ...versions.flatMap((version) => [[`python${version}`], ["py", `-${version}`]]),
    ["python3"],
    ["python"],
    ["py"],
  ] as [string, ...string[]][];
  for (const [name, ...choice] of commands) {
    for (const python of onPath(name)) {
      const answer = await run(python, [...choice, "-I", "-c", PRINT_VERSION]).catch(() => undefined);
      if (answer && (!wanted.length || wanted.includes(answer.stdout.trim()))) {
        return [python, ...choice];
      }
    }
  }
  const needed = wanted.length ? `This offline bundle needs Python ${wanted.join(" or ")}` : "The server needs Python 3.11 or newer";
  throw new Error(`${needed}, with its venv module, and none is on PATH.`);
}
