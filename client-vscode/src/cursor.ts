// Tells the server where the user is reading, and knows the requirement there.

import * as vscode from "vscode";
import * as protocol from "./protocol";
import { Server } from "./server";

export function cursorPlace(): protocol.Place | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && { uri: editor.document.uri.toString(), line: editor.selection.active.line };
}

export async function atCursor(server: Server) {
  const place = cursorPlace();
  return place && server.ask(protocol.cursor, place);
}

export function trackCursor(server: Server, moved: (target: protocol.Target) => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;

  async function report(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) {
      return;
    }
    const { active } = editor.selection;
    const inView = editor.visibleRanges.some((range) => range.contains(active));
    const line = inView ? active.line : (editor.visibleRanges[0]?.start.line ?? 0);
    const here = await server.ask(protocol.cursor, { uri: editor.document.uri.toString(), line });
    await vscode.commands.executeCommand("setContext", "eltor.inRequirements", Boolean(here));
    if (inView && here?.target) {
      moved(here.target);
    }
  }

  function reportSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => void report(), 80);
  }

  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(reportSoon),
    vscode.window.onDidChangeTextEditorSelection(reportSoon),
    vscode.window.onDidChangeTextEditorVisibleRanges(reportSoon),
    server.onDidChange(reportSoon),
    { dispose: () => clearTimeout(timer) },
  );
}
