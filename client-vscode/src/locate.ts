// Finds a working `eltor` program.

import { execFile } from "node:child_process";
import { lstatSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const windows = process.platform === "win32";

export const run = promisify(execFile);

export class NotInstalled extends Error {}

export function inEnvironment(folder: string, program: string): string {
  return windows ? path.join(folder, "Scripts", `${program}.exe`) : path.join(folder, "bin", program);
}

function executable(file: string): string {
  return windows && !/\.exe$/i.test(file) ? `${file}.exe` : file;
}

function holds(folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return !path.isAbsolute(way) && way.split(path.sep)[0] !== "..";
}

/** Programs are installed below the home folder, so a workspace that holds all of it counts only with its top. */
function inWorkspace(folder: string): boolean {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  return roots.some((root) => holds(root, folder) && (holds(folder, root) || !holds(root, homedir())));
}

/** Full paths, none of them in the workspace. Given a bare name, Windows would look in the current folder first. */
export function onPath(program: string): string[] {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, "$1"))
    .filter((folder) => path.isAbsolute(folder) && !inWorkspace(folder))
    .map((folder) => path.join(folder, executable(program)))
    .filter(isThere);
}

/** `existsSync` misses the aliases through which Windows starts a Python from its store. */
function isThere(file: string): boolean {
  try {
    return Boolean(windows ? lstatSync(file) : statSync(file));
  } catch {
    return false;
  }
}

export function lastWords(error: unknown): string {
  const { stderr, message } = error as Error & { stderr?: string };
  return stderr?.trim().split("\n").at(-1) || message;
}

/** @param installed The environment that the extension installs the server in. */
export async function locateServer(installed: string): Promise<string> {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const roots = folders.map((folder) => folder.uri.fsPath);
  const setting = vscode.workspace.getConfiguration("eltor").get("serverPath", "").trim();
  const candidates = setting
    ? named(setting, roots)
    : [
        ...roots.flatMap((root) => [".venv", "venv"].map((name) => inEnvironment(path.join(root, name), "eltor"))),
        ...onPath("eltor"),
        inEnvironment(installed, "eltor"),
      ];
  const program = candidates.find(isThere);
  if (program === undefined) {
    throw setting
      ? new Error(`The setting eltor.serverPath names ${setting}, and there is no such program.`)
      : new NotInstalled("The eltor server was found neither in the workspace's environment nor on PATH.");
  }
  try {
    await run(program, ["--version"], { cwd: path.dirname(program) });
  } catch (error) {
    throw new Error(`${program} does not run: ${lastWords(error)}`, { cause: error });
  }
  return program;
}

function named(setting: string, roots: string[]): string[] {
  const file = setting.replace(/^~(?=[/\\])/, homedir()).replace(/^\$\{workspaceFolder\}[/\\]/, "./");
  if (path.isAbsolute(file)) {
    return [executable(file)];
  }
  return path.basename(file) === file ? onPath(file) : roots.map((root) => path.join(root, executable(file)));
}
