// The Trace view: what is in the way, then requirements by state, each with its suggestions and the chain below it.

import * as vscode from "vscode";
import { openPlace } from "../places";
import * as protocol from "../protocol";
import { Server } from "../server";
import { ERROR, STATES, statesIn, SUGGESTED } from "./states";
import { Branch, SteadyTree } from "./steady-tree";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

export type Verb = "accept" | "reject" | "confirm" | "approve" | "remove";

export interface Row extends Branch<Row> {
  target?: protocol.Target;
  /** What each of its buttons acts on, which is what the row shows. */
  offers?: Partial<Record<Verb, string[]>>;
  repair?: protocol.Decision | null;
  review?: protocol.ReviewStart;
}

export function traceView(server: Server): SteadyTree<Row> {
  const settled = { description: "decided", iconPath: new vscode.ThemeIcon("check"), contextValue: "", offers: {} };
  const tree = new SteadyTree<Row>("eltor.trace", () => folderRows(server), settled);
  server.onDidChange(() => tree.updateSoon());
  return tree;
}

export function offersOf({ suggested, unconfirmed, unapproved }: protocol.Summary): Row["offers"] {
  return { accept: suggested, reject: suggested, confirm: unconfirmed, approve: unapproved };
}

/** The menus of package.json go by the words of `contextValue`. */
function offering(sort: string, offers: Row["offers"]): Partial<Row> {
  const verbs = Object.entries(offers ?? {}).flatMap(([verb, ids]) => (ids.length ? [verb] : []));
  return { offers, contextValue: [sort, ...verbs].join(" ") };
}

/** A branch is left out where it would be the only one. */
function branches<T>(things: T[], row: (thing: T) => Row, rows: (thing: T) => Row[]): Row[] {
  return things.length === 1
    ? things.flatMap(rows)
    : things.map((thing) => ({ ...row(thing), collapsibleState: Expanded, children: () => rows(thing) }));
}

function folderRows(server: Server): Row[] {
  void server.ask(protocol.cover, {});
  return branches(
    server.folders,
    ({ root, name }) => ({ id: root, label: name }),
    ({ root, levels, obstacles }) => [
      ...obstacles.map((obstacle) => obstacleRow(root, obstacle)),
      ...branches(
        levels,
        ({ name, traced, needed }) => ({ id: `${root} ${name}`, label: name, description: `${traced}/${needed} traced` }),
        (level) => statesIn(level.counts).map((state) => stateRow(server, root, level, state)),
      ),
    ],
  );
}

function obstacleRow(root: string, { message, file, place }: protocol.Obstacle): Row {
  const where = place ? `${file}:${(place.line ?? 0) + 1}` : "Click to set up the workspace";
  return {
    id: `${root} ${where} ${message}`,
    label: message,
    description: where,
    tooltip: `${message}\n${where}`,
    iconPath: ERROR,
    command: place ? openPlace(place) : { title: "Set up", command: "eltor.setUp", arguments: [root] },
  };
}

function stateRow(server: Server, root: string, { name: level, counts }: protocol.Level, state: protocol.State): Row {
  const id = `${root} ${level} ${state}`;
  return {
    id,
    review: { root, state },
    contextValue: "group",
    label: STATES[state].title,
    description: String(counts[state]),
    collapsibleState: ["broken", "suspect", "untraced"].includes(state) ? Expanded : Collapsed,
    children: async () => {
      const summaries = (await server.ask(protocol.requirements, { root, level, state })) ?? [];
      const rows = summaries.map((summary) => requirementRow(server, id, summary));
      const more = (counts[state] ?? 0) - rows.length;
      return rows.length === protocol.MOST_ROWS && more > 0 ? [...rows, { id: `${id} …`, label: `and ${more} more` }] : rows;
    },
  };
}

function requirementRow(server: Server, parent: string, summary: protocol.Summary): Row {
  const { target, state, text, names, repair, results, place } = summary;
  const id = `${parent} ${target.requirement}`;
  const isFailing = results.includes("failed");
  return {
    id,
    target,
    review: { root: target.root, requirement: target.requirement },
    ...offering(`requirement ${state}${repair ? " repair" : ""}`, offersOf(summary)),
    repair: repair?.decision ?? null,
    label: summary.label,
    description: [names && `→ ${names}`, repair?.title, results, text].filter(Boolean).join(" · "),
    // No confidence: it moves with each decision, and the row would be redrawn.
    tooltip: `${text}\n\n${names ? `Suggested: ${names}` : (repair?.title ?? summary.headline)}`,
    iconPath: names ? SUGGESTED : isFailing && state === "linked" ? ERROR : STATES[state].icon,
    command: openPlace(place),
    collapsibleState: summary.hasDetail ? Collapsed : None,
    children: () => detailRows(server, id, target),
  };
}

async function detailRows(server: Server, parent: string, wanted: protocol.Target): Promise<Row[]> {
  const detail = await server.ask(protocol.detail, { target: wanted, search: false });
  if (!detail) {
    return [];
  }
  const { target } = detail;
  const elementRow = (within: string, element: protocol.Element, lead: string, notes: string[]): Row => ({
    id: `${within} ${element.id}`,
    target,
    label: element.name,
    description: [lead, element.kind].filter(Boolean).join(" · "),
    tooltip: [element.fullName, ...notes].join("\n"),
    command: openPlace(element.place),
  });
  const linkRow = (link: protocol.Link): Row => {
    const { status, below, results } = link;
    const row = elementRow(parent, link, results, [link.note]);
    const own = (isOffered: boolean) => (isOffered ? [link.id] : []);
    const confirm = own(detail.unconfirmed.includes(link.id));
    return {
      ...row,
      ...offering("link", { confirm, approve: own(link.approvable), remove: own(link.removable) }),
      iconPath: results.includes("failed") ? ERROR : (STATES[status as protocol.State] ?? STATES.linked).icon,
      collapsibleState: below ? Collapsed : None,
      children: () => (below ? detailRows(server, row.id, below) : []),
    };
  };
  const memberRow = (within: string, member: protocol.Member): Row => ({
    ...elementRow(within, member, member.confidence, member.reasons),
    ...offering("member", { accept: [member.id], reject: [member.id] }),
    iconPath: new vscode.ThemeIcon("symbol-field"),
  });
  // The requirement's own row stands for its best fragment.
  const fragmentRows = ({ best, confidence, names, members }: protocol.Fragment): Row | Row[] => {
    const ids = members.map((member) => member.id);
    const id = `${parent} [${ids.join(" ")}]`;
    return best
      ? members.map((member) => memberRow(parent, member))
      : {
          id,
          target,
          ...offering("fragment", { accept: ids, reject: ids }),
          label: "Alternative",
          description: `${confidence} · ${names}`,
          collapsibleState: Collapsed,
          children: () => members.map((member) => memberRow(id, member)),
        };
  };
  return [...detail.links.map(linkRow), ...detail.fragments.flatMap(fragmentRows)];
}
