// The Trace view: requirements by state, each with its links and suggested fragments.

import * as vscode from "vscode";
import { openPlace } from "./places";
import * as protocol from "./protocol";
import { Server } from "./server";
import { STATES, statesIn } from "./states";
import { Branch, steadyTree } from "./steady-tree";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

/** A row. Its buttons act on `elements`, or on the best fragment of a requirement. */
export interface Row extends Branch<Row> {
  target?: protocol.Target;
  elements?: protocol.Element[];
}

export function traceView(server: Server): vscode.Disposable {
  return steadyTree<Row>("eltor.trace", () => folderRows(server), server.onDidChange);
}

function folderRows(server: Server): Row[] {
  void server.ask(protocol.cover, {});
  const folders = server.folders.filter((folder) => statesIn(folder.counts).length);
  const rows = folders.map((folder) => ({
    id: folder.root,
    label: folder.name,
    description: `${folder.traced}/${folder.needed} traced`,
    collapsibleState: Expanded,
    children: () => statesIn(folder.counts).map((state) => stateRow(server, folder, state)),
  }));
  return rows.length === 1 ? rows.flatMap((row) => row.children()) : rows;
}

function stateRow(server: Server, { root, counts }: protocol.Folder, state: protocol.State): Row {
  const id = `${root} ${state}`;
  return {
    id,
    label: STATES[state].title,
    description: String(counts[state]),
    collapsibleState: ["broken", "suspect", "suggested"].includes(state) ? Expanded : Collapsed,
    children: async () => {
      const summaries = (await server.ask(protocol.requirements, { root, state })) ?? [];
      const rows = summaries.map((summary) => requirementRow(server, id, summary));
      const more = (counts[state] ?? 0) - rows.length;
      return rows.length === protocol.MOST_ROWS && more > 0 ? [...rows, { id: `${id} …`, label: `and ${more} more` }] : rows;
    },
  };
}

function requirementRow(server: Server, parent: string, summary: protocol.Summary): Row {
  const { target, state, text, place } = summary;
  const id = `${parent} ${target.requirement}`;
  const file = vscode.workspace.asRelativePath(vscode.Uri.parse(place.uri));
  return {
    id,
    target,
    label: target.requirement,
    description: text,
    tooltip: `${text}\n\n${summary.headline}\n${file}`,
    iconPath: STATES[state].icon,
    contextValue: `requirement ${state}`,
    command: openPlace(place),
    collapsibleState: summary.hasDetail ? Collapsed : None,
    children: async () => {
      const detail = await server.ask(protocol.detail, { target, search: false });
      return detail ? detailRows(id, detail) : [];
    },
  };
}

function detailRows(parent: string, { target, links, fragments }: protocol.Detail): Row[] {
  const elementRow = (element: protocol.Element, state: protocol.State, lead: string, notes: string[]): Row => ({
    id: `${parent} ${element.id}`,
    target,
    elements: [element],
    label: element.name,
    description: [lead, element.kind].filter(Boolean).join(" · "),
    tooltip: [element.fullName, ...notes].join("\n"),
    iconPath: STATES[state].icon,
    command: openPlace(element.place),
  });
  const linkRow = (link: protocol.Link): Row => ({
    ...elementRow(link, link.status === "suspect" || link.status === "broken" ? link.status : "linked", "", [link.note]),
    contextValue: link.removable ? `link ${link.status}` : undefined,
  });
  const memberRow = (member: protocol.Member): Row => ({
    ...elementRow(member, "suggested", member.confidence, member.reasons),
    iconPath: new vscode.ThemeIcon("symbol-field"),
    contextValue: "member suggested",
  });
  // The requirement's own row stands for its best fragment.
  const fragmentRows = ({ best, confidence, names, members }: protocol.Fragment): Row | Row[] => {
    const id = `${parent} [${members.map((member) => member.id).join(" ")}]`;
    return best
      ? members.map(memberRow)
      : {
          id,
          target,
          elements: members,
          label: "Alternative",
          description: `${confidence} · ${names}`,
          contextValue: "fragment suggested",
          collapsibleState: Collapsed,
          children: () => members.map((member) => ({ ...memberRow(member), id: `${id} ${member.id}` })),
        };
  };
  return [...links.map(linkRow), ...fragments.flatMap(fragmentRows)];
}
