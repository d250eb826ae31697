// Model elements as the rows of a pick list.

import * as vscode from "vscode";
import { showPlace } from "./places";
import { Element } from "./protocol";

const PEEK = { iconPath: new vscode.ThemeIcon("go-to-file"), tooltip: "Show in its file" };

export interface ElementItem extends vscode.QuickPickItem {
  element: Element;
}

export function elementItem(element: Element, detail?: string): ElementItem {
  const description = `${element.kind} · ${element.fullName}`;
  return { element, label: element.name, description, detail, buttons: element.place?.line == null ? [] : [PEEK] };
}

export async function peek({ element }: ElementItem): Promise<void> {
  await showPlace(element.place, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
}
