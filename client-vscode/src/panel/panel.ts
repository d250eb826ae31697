// The review panel. It passes keys to the server and screens to the page, and keeps no logic of its own.

import * as vscode from "vscode";
import { showPlace } from "../places";
import * as protocol from "../protocol";
import { Server } from "../server";
import { Message, Screen } from "./screen";

export class ReviewPanel {
  private panel?: vscode.WebviewPanel;
  private screen?: Screen;
  private readonly used = new vscode.EventEmitter<void>();
  readonly onDidUse = this.used.event;

  constructor(
    private readonly server: Server,
    private readonly home: vscode.Uri,
  ) {
    server.onDidShow((screen) => void this.panel?.webview.postMessage((this.screen = screen)));
    server.onDidStop(() => void this.panel?.dispose());
  }

  /** Without a start, an open review goes on where it is. */
  async open(start?: protocol.ReviewStart): Promise<void> {
    if (this.panel && !start) {
      return this.panel.reveal();
    }
    const root = start?.root ?? (await this.server.chooseRoot());
    if (root) {
      this.screen = undefined;
      this.panel ??= this.create();
      this.panel.reveal();
      if (!(await this.server.ask(protocol.startReview, { ...start, root })) && !this.screen) {
        this.panel?.dispose();
      }
    }
  }

  private create(): vscode.WebviewPanel {
    const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.home] };
    const panel = vscode.window.createWebviewPanel("eltor.review", "Review", vscode.ViewColumn.Active, options);
    const file = (path: string) => panel.webview.asWebviewUri(vscode.Uri.joinPath(this.home, path)).toString();
    const own = panel.webview.cspSource;
    panel.webview.html = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${own}; script-src ${own}">
<link rel="stylesheet" href="${file("media/review.css")}">
<body><script src="${file("dist/review.js")}"></script></body>
</html>`;
    panel.webview.onDidReceiveMessage((message: Message) => this.receive(panel, message));
    panel.onDidDispose(() => {
      this.panel = undefined;
      void this.server.ask(protocol.endReview, {});
    });
    return panel;
  }

  private async receive(panel: vscode.WebviewPanel, message: Message): Promise<void> {
    if (message === "quit") {
      panel.dispose();
    } else if (message === "ready") {
      await (this.screen && panel.webview.postMessage(this.screen));
    } else if ("open" in message) {
      await showPlace(message.open, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    } else {
      this.used.fire();
      await this.server.ask(protocol.reviewInput, message.input);
    }
  }
}
