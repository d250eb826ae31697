// Opening a place, and the read-only documents that stand for binary and XML files.

import * as vscode from "vscode";
import { Place } from "./protocol";
import { Server } from "./server";

/** The command that shows a place, if a text editor can. */
export function openPlace(place: Place | null, options: vscode.TextDocumentShowOptions = {}) {
  if (place?.line == null) {
    return undefined;
  }
  const selection = new vscode.Range(place.line, 0, place.line, 0);
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(place.uri), { ...options, selection }] };
}

export async function showPlace(place: Place | null, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const open = openPlace(place, options);
  await (open && vscode.commands.executeCommand(open.command, ...open.arguments));
}

export function readableOf(server: Server, file: vscode.Uri) {
  const every = server.folders.flatMap((folder) => folder.readable);
  return every.find((one) => vscode.Uri.parse(one.file).toString() === file.toString());
}

/** Where VS Code would only say that a specification is binary, its requirements open. Other viewers are left alone. */
export function replaceBinaryTabs(server: Server): vscode.Disposable {
  const fileOf = (tab?: vscode.Tab) => (tab?.input instanceof vscode.TabInputText ? tab.input.uri : undefined);
  let isBusy = false;

  async function replace(): Promise<void> {
    const group = vscode.window.tabGroups.activeTabGroup;
    const file = fileOf(group.activeTab);
    const readable = file && readableOf(server, file);
    void vscode.commands.executeCommand("setContext", "eltor.hasReadable", Boolean(readable));
    if (readable?.isBinary && !isBusy) {
      isBusy = true;
      try {
        await vscode.window.showTextDocument(vscode.Uri.parse(readable.document), { preview: false });
        const tabs = vscode.window.tabGroups.all.flatMap((one) => one.tabs);
        await vscode.window.tabGroups.close(tabs.filter((tab) => fileOf(tab)?.toString() === file?.toString()), true);
      } finally {
        isBusy = false;
      }
    }
  }

  return vscode.Disposable.from(vscode.window.tabGroups.onDidChangeTabs(replace), server.onDidChange(replace));
}
