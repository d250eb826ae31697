// The commands of the palette, the keys and the Trace view's buttons.

import * as vscode from "vscode";
import { atCursor, cursorPlace } from "./cursor";
import { linkByHand } from "./link-by-hand";
import { ReviewPanel } from "./panel/panel";
import { Picture } from "./picture";
import { readableOf, showPlace } from "./places";
import * as protocol from "./protocol";
import { review } from "./review";
import { Server } from "./server";
import { SteadyTree } from "./tree/steady-tree";
import { offersOf, Row, Verb } from "./tree/trace-view";

const NOTHING_TO: Record<Verb, string> = {
  accept: "has no suggestion",
  reject: "has no suggestion",
  confirm: "has no link to confirm",
  approve: "has no link of someone else's to approve",
  remove: "has no link to remove",
};

export function registerCommands(server: Server, tree: SteadyTree<Row>, panel: ReviewPanel, picture: Picture) {
  /** Acts on a row of the Trace view, or else at the cursor. */
  const onRowOr =
    (onRow: (row: Row) => unknown, otherwise: () => unknown) =>
    (...args: unknown[]) => {
      if (args.length && !args[0]) {
        // VS Code forgets a branch's rows for a moment when some come or go. The cursor may be at another requirement.
        return vscode.window.showInformationMessage("The Trace view changed under that click. Nothing was decided.");
      }
      return args.length && !(args[0] instanceof vscode.Uri) ? onRow(args[0] as Row) : otherwise();
    };

  const onRequirement = (action: (target: protocol.Target) => unknown) =>
    onRowOr(
      ({ target }) => target && action(target),
      async () => {
        const target = (await atCursor(server))?.target;
        await (target ? action(target) : say("The cursor is not in a requirement."));
      },
    );

  async function store(verb: Verb, { target, offers }: Partial<Row>): Promise<void> {
    const origin = verb === "accept" || verb === "reject" ? "suggestion" : "hand";
    if (target && offers?.[verb]?.length) {
      await server.decide({ target, origin, [verb]: offers[verb] });
    } else {
      say(target ? `${target.requirement} ${NOTHING_TO[verb]}.` : "The cursor is not in a requirement.");
    }
  }

  const decide = (verb: Verb) =>
    onRowOr(
      (row) => store(verb, tree.use(row)),
      async () => {
        const place = cursorPlace();
        const shown = place && (await server.ask(protocol.shown, place));
        if (shown?.changed && (verb === "accept" || verb === "reject")) {
          say(`The suggestion for ${shown.target.requirement} has changed. Look at it, and press the key again.`);
          return showHover();
        }
        await store(verb, shown ? { target: shown.target, offers: offersOf(shown) } : {});
      },
    );

  const commands = {
    openReview: onRowOr(
      (row) => panel.open(row.review),
      () => panel.open(),
    ),
    reviewDocument: async () => {
      const [place, here] = [cursorPlace(), await atCursor(server)];
      await panel.open(here ? { root: here.root, uri: place?.uri, requirement: here.target?.requirement } : undefined);
    },
    nextSuggestion: () => goToNext(server),
    acceptSuggestion: decide("accept"),
    rejectSuggestion: decide("reject"),
    confirmLink: decide("confirm"),
    approveLink: decide("approve"),
    repairLink: onRowOr(
      async (row) => {
        const { repair } = tree.use(row);
        await (repair && server.decide(repair));
      },
      () => say("Repairs are among the quick-fixes of a broken link."),
    ),
    removeLink: decide("remove"),
    reviewRequirement: onRequirement((target) => review(server, target)),
    searchRequirement: onRequirement((target) => vscode.commands.executeCommand("eltor.suggest", target)),
    linkByHand: onRequirement((target) => linkByHand(server, target)),
    markNeedsNoLink: onRequirement((target) => markNeedsNoLink(server, target)),
    acceptAllInDocument: onRowOr(
      ({ target }) => vscode.commands.executeCommand("eltor.acceptAll", target, ""),
      () => vscode.commands.executeCommand("eltor.acceptAllIn", cursorPlace()?.uri ?? ""),
    ),
    showPicture: onRequirement((target) => picture.show(target)),
    openReadable: (file?: vscode.Uri) => openReadable(server, file),
    setUp: (root?: unknown) => setUp(server, typeof root === "string" ? root : undefined),
    installServer: () => server.install(),
    restartServer: () => server.restart(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, command]) => vscode.commands.registerCommand(`eltor.${name}`, command)),
  );
}

function say(message: string): void {
  vscode.window.setStatusBarMessage(message, 6000);
}

async function showHover(): Promise<void> {
  await vscode.commands.executeCommand("editor.action.hideHover").then(undefined, () => undefined);
  await vscode.commands.executeCommand("editor.action.showHover", { focus: "noAutoFocus" });
}

async function goToNext(server: Server): Promise<void> {
  const place = cursorPlace();
  const found = place && (await server.ask(protocol.following, place));
  if (!place || !found) {
    return say("Nothing else in this document needs review.");
  }
  await showPlace(found.place);
  await showHover();
}

async function markNeedsNoLink(server: Server, target: protocol.Target): Promise<void> {
  const title = `Why does ${target.requirement} need no link?`;
  const why = await vscode.window.showInputBox({ title, placeHolder: "Optional; the report shows it" });
  if (why !== undefined) {
    await server.decide({ target, exempt: true, why });
  }
}

async function openReadable(server: Server, file?: vscode.Uri): Promise<void> {
  const every = server.folders.flatMap((folder) => folder.readable);
  const items = every.map((one) => ({ ...one, label: vscode.workspace.asRelativePath(vscode.Uri.parse(one.file)) }));
  const placeHolder = items.length ? "A document to read" : "The workspace has no binary or XML file with requirements";
  const chosen = (file && readableOf(server, file)) ?? (await vscode.window.showQuickPick(items, { placeHolder }));
  await (chosen && vscode.window.showTextDocument(vscode.Uri.parse(chosen.document)));
}

/** Runs `eltor init` with the server's own program, which need not be on PATH. */
async function setUp(server: Server, chosen?: string): Promise<void> {
  const root = chosen ?? (await server.chooseRoot());
  if (root) {
    const folder = vscode.Uri.parse(root);
    if (await server.runAndLog(["init"], folder.fsPath)) {
      await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, "eltor.toml"));
    }
  }
}
