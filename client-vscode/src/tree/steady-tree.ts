// A tree view whose rows stay where they are while the user works in it.
//
// VS Code loses a click on a row that it is redrawing, and redrawing a branch redraws all of its rows. So rows are
// redrawn one by one, a branch only when rows come or go, and that waits while the view's buttons are being used.

import * as vscode from "vscode";

/** After a button was used, no row comes, goes or moves for this long. */
const HOLD_MS = 10_000;
/** A click that comes sooner than this after a row changed was meant for the row as it was. */
const REACTION_MS = 700;
/** VS Code takes long over more rows than this at once, so the rest follow. */
const MOST_SINGLE_REDRAWS = 100;

export interface Branch<Row> extends vscode.TreeItem {
  id: string;
  children?: () => Row[] | Promise<Row[]>;
}

export class SteadyTree<Row extends Branch<Row>> implements vscode.Disposable {
  private readonly root: Branch<Row>;
  private readonly shown = new WeakMap<Branch<Row>, Promise<Row[]>>();
  private readonly folded = new WeakSet<Branch<Row>>();
  private readonly earlier = new WeakMap<Row, { row: Row; until: number }>();
  private readonly used = new Set<Row>();
  private readonly redraw = new vscode.EventEmitter<Row[] | undefined>();
  private readonly view: vscode.TreeView<Row>;
  private hold?: NodeJS.Timeout;
  private turns = Promise.resolve();
  private isDue = false;

  /** @param settled What a row looks like that has left its branch, while it is held in place. */
  constructor(
    viewId: string,
    top: () => Row[],
    private readonly settled: Partial<Row>,
  ) {
    this.root = { id: "", children: top };
    this.view = vscode.window.createTreeView<Row>(viewId, {
      showCollapseAll: true,
      treeDataProvider: {
        onDidChangeTreeData: this.redraw.event,
        getTreeItem: (row) => row,
        getChildren: (branch: Branch<Row> = this.root) => {
          const rows = this.shown.get(branch) ?? load(branch);
          this.shown.set(branch, rows);
          return rows;
        },
      },
    });
    this.view.onDidChangeVisibility(() => this.release());
    this.view.onDidCollapseElement(({ element }) => this.folded.add(element));
    this.view.onDidExpandElement(({ element }) => this.folded.delete(element));
  }

  /** For a command on a row: holds the rows in place, and gives that row as the user saw it. */
  use(row: Row): Row {
    clearTimeout(this.hold);
    this.hold = setTimeout(() => this.release(), HOLD_MS);
    this.used.add(row);
    const earlier = this.earlier.get(row);
    return earlier && Date.now() < earlier.until ? earlier.row : { ...row };
  }

  /** The user is at work elsewhere. */
  release(): void {
    clearTimeout(this.hold);
    this.used.clear();
    this.updateSoon();
  }

  updateSoon(): void {
    if (this.view.visible && !this.isDue) {
      this.isDue = true;
      this.turns = this.turns.then(async () => {
        this.isDue = false;
        const stale = await this.update(this.root);
        if (stale.length) {
          this.redraw.fire(stale.includes(this.root) ? undefined : (stale as Row[]));
        }
      });
    }
  }

  dispose(): void {
    clearTimeout(this.hold);
    this.view.dispose();
    this.redraw.dispose();
  }

  /** Gives the branches to redraw. A row that stays remains the same object, by which VS Code knows it. */
  private async update(branch: Branch<Row>): Promise<Branch<Row>[]> {
    const before = await this.shown.get(branch);
    if (!before) {
      return [];
    }
    if (this.folded.has(branch) && !this.used.size) {
      this.shown.delete(branch);
      return [branch];
    }
    const loaded = await load(branch);
    const fresh = new Map(loaded.map((row) => [row.id, row]));
    const kept = new Map(before.map((row) => [row.id, row]));
    const rows = this.used.size ? before : loaded.map((row) => kept.get(row.id) ?? row);
    const isSameList = rows.length === before.length && rows.every((row, place) => row === before[place]);
    const changed: Row[] = [];
    for (const row of rows.filter((row) => !this.used.size || this.used.has(row))) {
      const now = fresh.get(row.id) ?? { ...row, ...this.settled };
      if (looks(row) === looks(now)) {
        Object.assign(row, now);
      } else if (isSameList && changed.length === MOST_SINGLE_REDRAWS) {
        setTimeout(() => this.updateSoon(), REACTION_MS);
        break;
      } else {
        this.earlier.set(row, { row: { ...row }, until: Date.now() + REACTION_MS });
        changed.push(Object.assign(row, now));
      }
    }
    this.shown.set(branch, Promise.resolve(rows));
    const inside = await Promise.all(rows.map((row) => this.update(row)));
    return isSameList ? [...changed, ...inside.flat()] : [branch];
  }
}

/** A stamp changes with every edit of a model, and does not show. */
function looks(row: object): string {
  return JSON.stringify(row, (name, value: unknown) => (name === "stamp" ? undefined : value));
}

async function load<Row extends Branch<Row>>(branch: Branch<Row>): Promise<Row[]> {
  let rows: Row[] = [];
  try {
    rows = (await branch.children?.()) ?? [];
  } catch {
    // The server went away meanwhile, which is a change of its own.
  }
  // A document may repeat an id, and VS Code then refuses the whole list.
  return [...new Map(rows.map((row) => [row.id, row])).values()];
}
