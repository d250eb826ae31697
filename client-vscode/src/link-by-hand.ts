// Links a requirement to any element. The server searches, as a model has too many elements to send.

import * as vscode from "vscode";
import { elementItem, ElementItem, peek } from "./pick-list";
import * as protocol from "./protocol";
import { Server } from "./server";

export async function linkByHand(server: Server, target: protocol.Target): Promise<void> {
  const list = vscode.window.createQuickPick<ElementItem & { linked: boolean }>();
  list.title = `Link ${target.requirement} to…`;
  list.placeholder = "Type parts of a name, container or kind";
  /** Enter came before the answer, while the rows belonged to an earlier query. */
  let isEnterWaiting = false;

  async function search(query: string): Promise<void> {
    list.busy = true;
    isEnterWaiting = false;
    const found = await server.ask(protocol.elements, { target, query });
    if (query !== list.value) {
      return;
    }
    target = found?.target ?? target;
    list.items = (found?.elements ?? []).map(({ linked, ...element }) => {
      const item = { ...elementItem(element), linked, alwaysShow: true };
      return linked ? { ...item, label: `$(link) ${item.label}`, description: `linked · ${item.description}` } : item;
    });
    list.busy = false;
    // Nobody has seen these rows, so the words must leave no doubt.
    const named = list.items.filter((item) => item.element.name.toLowerCase() === query.trim().toLowerCase());
    const meant = named.length ? named : list.items;
    if (isEnterWaiting && meant.length === 1) {
      await choose(meant[0]);
    } else if (isEnterWaiting) {
      list.title = `Link ${target.requirement} to… ${meant.length ? "several match, so choose one" : "nothing matches"}`;
    }
  }

  async function choose(item: (typeof list.items)[number] | undefined): Promise<void> {
    if (item?.linked) {
      list.title = `${target.requirement} is linked to ${item.element.name} already`;
    } else if (item) {
      list.hide();
      await server.decide({ target, accept: [item.element.id] });
    }
  }

  list.onDidChangeValue(search);
  list.onDidTriggerItemButton(({ item }) => peek(item));
  list.onDidAccept(() => (list.busy ? (isEnterWaiting = true) : choose(list.selectedItems[0])));
  list.onDidHide(() => {
    isEnterWaiting = false;
    list.dispose();
  });
  list.show();
  await search("");
}
