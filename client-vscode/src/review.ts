// Reviews one requirement in a pick list.

import * as vscode from "vscode";
import { linkByHand } from "./link-by-hand";
import { elementItem, ElementItem, peek } from "./pick-list";
import * as protocol from "./protocol";
import { Server } from "./server";

const BY_HAND = { iconPath: new vscode.ThemeIcon("link"), tooltip: "Link by hand" };
const WITH_RATIONALE = { iconPath: new vscode.ThemeIcon("comment"), tooltip: "Decide, and say why" };

export async function review(server: Server, target: protocol.Target): Promise<void> {
  const detail = await server.ask(protocol.detail, { target, search: true });
  if (!detail) {
    return;
  }
  const choosable = detail.fragments.length > 0 || detail.links.some((link) => link.removable);
  if (choosable && detail.state !== "broken" && detail.state !== "suspect") {
    chooseElements(server, detail);
  } else {
    await chooseFix(detail);
  }
}

async function chooseFix({ target, fixes, headline }: protocol.Detail): Promise<void> {
  const open = { title: "Compare in the review panel", command: "eltor.openReview", arguments: [{ review: target }] };
  const items = [...fixes, open].map((fix) => ({ label: fix.title, fix }));
  const picked = await vscode.window.showQuickPick(items, { title: `${target.requirement} · ${headline}` });
  if (picked) {
    await vscode.commands.executeCommand(picked.fix.command, ...((picked.fix.arguments ?? []) as unknown[]));
  }
}

function chooseElements(server: Server, detail: protocol.Detail): void {
  const { target, text, links, fragments } = detail;
  const memberItem = (member: protocol.Member) =>
    elementItem(member, [member.confidence, ...member.reasons].join(" · "));
  const members = new Map(fragments.flatMap((fragment) => fragment.members).map((member) => [member.id, member]));
  const best = fragments.filter((fragment) => fragment.best).flatMap((fragment) => fragment.members);
  best.forEach((member) => members.delete(member.id));
  const linked = links.filter((link) => link.removable).map((link) => elementItem(link, link.note));
  const suggested = best.map(memberItem);
  const others = [...members.values()].map(memberItem);
  // What has links already gains more only by a tick of the user's own.
  const proposed = suggested.filter((item) => detail.suggested.includes(item.element.id));

  const list = vscode.window.createQuickPick();
  list.title = `${target.requirement} · ${text}`;
  list.placeholder = links.length ? "Enter keeps only the ticked linked" : "Enter links the ticked";
  list.canSelectMany = list.matchOnDescription = true;
  list.buttons = [WITH_RATIONALE, BY_HAND];
  list.items = [
    ...group("Linked: untick to unlink", linked),
    ...group(proposed.length ? "Suggested: untick to reject" : "Suggested", suggested),
    ...group("Alternatives", others),
  ];
  list.selectedItems = [...linked, ...proposed];

  async function decide(askWhy: boolean): Promise<void> {
    const ticked = new Set(list.selectedItems);
    const those = (items: ElementItem[], wanted: boolean) =>
      items.filter((item) => ticked.has(item) === wanted).map((item) => item.element.id);
    list.hide();
    const why = askWhy ? await vscode.window.showInputBox({ title: `${target.requirement}: why?` }) : "";
    if (why !== undefined) {
      const accept = those([...suggested, ...others], true);
      const [reject, remove] = [those(proposed, false), those(linked, false)];
      await server.decide({ target, accept, reject, remove, why, origin: "suggestion" });
    }
  }

  list.onDidAccept(() => decide(false));
  list.onDidTriggerButton((button) => (button === BY_HAND ? linkByHand(server, target) : decide(true)));
  list.onDidTriggerItemButton(({ item }) => peek(item as ElementItem));
  list.onDidHide(() => void list.dispose());
  list.show();
}

function group(label: string, items: ElementItem[]): vscode.QuickPickItem[] {
  return items.length ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
}
