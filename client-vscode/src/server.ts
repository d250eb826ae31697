// Starts and stops the language server, and says what is wrong when it cannot start.

import * as path from "node:path";
import * as vscode from "vscode";
import { LanguageClient, Middleware, RequestType, State } from "vscode-languageclient/node";
import { bundledVersions, installServer, ownEnvironment } from "./install";
import { lastWords, locateServer, NotInstalled, run } from "./locate";
import { Screen } from "./panel/screen";
import { Decision, Folder, READABLE_SCHEME, reviewScreen, status } from "./protocol";

export class Server {
  folders: Folder[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly stopped = new vscode.EventEmitter<void>();
  readonly onDidStop = this.stopped.event;
  private readonly screens = new vscode.EventEmitter<Screen>();
  readonly onDidShow = this.screens.event;
  private readonly log = vscode.window.createOutputChannel("eltor", { log: true });
  private client?: LanguageClient;
  private program?: string;
  private turns = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly middleware: Middleware,
  ) {
    context.subscriptions.push(this.log, this.changed, this.stopped, this.screens);
  }

  /** Undefined while the server is not running. */
  async ask<P extends object, R>(type: RequestType<P, R, void>, params: P): Promise<R | undefined> {
    return this.client?.isRunning() ? this.client.sendRequest<R>(type.method, params) : undefined;
  }

  async decide(decision: Decision): Promise<void> {
    await vscode.commands.executeCommand("eltor.decide", decision);
  }

  /** The workspace to act on. It asks only where there are several. */
  async chooseRoot(): Promise<string | undefined> {
    const items = this.folders.map(({ name, root }) => ({ label: name, root }));
    if (!items.length) {
      void vscode.window.showInformationMessage("eltor has not read a workspace yet. The Trace view says why.");
    }
    return (items.length > 1 ? await vscode.window.showQuickPick(items, { placeHolder: "Which workspace?" }) : items[0])?.root;
  }

  /** Runs a command of the server's program, and shows what it prints. False if it failed. */
  async runAndLog(args: string[], folder: string): Promise<boolean> {
    try {
      const program = this.program ?? (await locateServer(ownEnvironment(this.context)));
      const { stdout, stderr } = await run(program, ["-C", folder, ...args], { cwd: path.dirname(program) });
      this.log.info(`eltor ${args.join(" ")}\n${stdout}${stderr}`);
      this.log.show(true);
      return true;
    } catch (error) {
      void vscode.window.showErrorMessage(lastWords(error));
      return false;
    }
  }

  restart(): Promise<void> {
    return this.relaunch(() => Promise.resolve());
  }

  install(): Promise<void> {
    return this.relaunch(() => installServer(this.context, this.log));
  }

  async stop(): Promise<void> {
    if (this.client?.isRunning()) {
      await this.client.dispose();
    }
  }

  /** Launches take turns, because two clients would register the same commands. */
  private relaunch(prepare: () => Promise<void>): Promise<void> {
    this.turns = this.turns
      .then(() => this.stop())
      .then(prepare)
      .then(() => this.start())
      .catch((error: Error) => void this.explain(error));
    return this.turns;
  }

  private async start(): Promise<void> {
    this.show("starting");
    const command = (this.program = await locateServer(ownEnvironment(this.context)));
    this.log.info(`Starting ${command}`);
    this.client = new LanguageClient(
      "eltor",
      "eltor",
      { command, args: ["serve"], options: { cwd: path.dirname(command) } },
      {
        // A model may have any suffix, so the server decides which files concern it.
        // The last scheme is that of the box for commit messages.
        documentSelector: [{ scheme: "file" }, { scheme: READABLE_SCHEME }, { scheme: "vscode-scm" }],
        initializationOptions: () => ({ ...vscode.workspace.getConfiguration("eltor"), sendStatus: true }),
        synchronize: { configurationSection: "eltor" },
        outputChannel: this.log,
        middleware: this.middleware,
      },
    );
    this.client.onNotification(status, ({ folders }) => this.show("running", folders));
    this.client.onNotification(reviewScreen, (screen) => this.screens.fire(screen));
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) {
        this.show("stopped");
        this.stopped.fire();
      }
    });
    await this.client.start();
  }

  private show(state: "starting" | "running" | "stopped", folders: Folder[] = []): void {
    this.folders = folders;
    void vscode.commands.executeCommand("setContext", "eltor.server", state);
    this.changed.fire();
  }

  private async explain(error: Error): Promise<void> {
    this.show("stopped");
    this.log.error(error.message);
    const download = bundledVersions(this.context).length ? "" : " pip downloads the libraries it needs.";
    const choice =
      error instanceof NotInstalled
        ? await vscode.window.showWarningMessage(
            `${error.message} Install the one that comes with this extension?${download}`,
            "Install",
            "Set Path",
          )
        : await vscode.window.showErrorMessage(`eltor cannot start. ${error.message}`, "Set Path", "Show Log");
    if (choice === "Install") {
      await this.install();
    } else if (choice === "Set Path") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "eltor.serverPath");
    } else if (choice === "Show Log") {
      this.log.show();
    }
  }
}
