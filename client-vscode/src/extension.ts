import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { trackCursor } from "./cursor";
import { linkByHand } from "./link-by-hand";
import { ReviewPanel } from "./panel/panel";
import { Picture } from "./picture";
import { replaceBinaryTabs } from "./places";
import { Target } from "./protocol";
import { review } from "./review";
import { Server } from "./server";
import { coverageStatus } from "./status-bar";
import { traceView } from "./tree/trace-view";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  /** Server commands that would ask through a plain message, or cannot ask at all. */
  const asking: Record<string, (first: never) => Promise<void>> = {
    "eltor.review": (target: Target) => review(server, target),
    "eltor.link": (target: Target) => linkByHand(server, target),
  };
  const server: Server = new Server(context, {
    executeCommand: async (command, args, next): Promise<unknown> => {
      if (command === "eltor.undo") {
        tree.release();
      } else if (command === "eltor.explain") {
        const title = "Why? The report shows the reason";
        const validateInput = (text: string) => (text.trim() ? undefined : "This needs a reason");
        const why = await vscode.window.showInputBox({ title, validateInput });
        return why && next(command, [{ ...args[0], why }]);
      }
      return asking[command]?.(args[0] as never) ?? next(command, args);
    },
  });
  const picture = new Picture(server);
  const tree = traceView(server);
  const panel = new ReviewPanel(server, context.extensionUri);
  context.subscriptions.push(
    tree,
    registerCommands(server, tree, panel, picture),
    coverageStatus(server),
    replaceBinaryTabs(server),
    trackCursor(server, (target) => void picture.follow(target)),
    panel.onDidUse(() => tree.release()),
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => isByUser(kind) && tree.release()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("eltor.serverPath") && server.restart()),
  );
  running = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function isByUser(kind: vscode.TextEditorSelectionChangeKind | undefined): boolean {
  return kind === vscode.TextEditorSelectionChangeKind.Keyboard || kind === vscode.TextEditorSelectionChangeKind.Mouse;
}
