// A tree view that redraws only what changed, and only once the new rows are at hand.
// While VS Code waits for rows it has forgotten the old ones, and a click on one of them arrives without its row.

import * as vscode from "vscode";

/** Redrawing their parent is quicker than redrawing more rows than this one by one. */
const MOST_SINGLE_REDRAWS = 10;

export interface Branch<Row> extends vscode.TreeItem {
  id: string;
  children?: () => Row[] | Promise<Row[]>;
}

export function steadyTree<Row extends Branch<Row>>(
  viewId: string,
  top: () => Row[],
  onDidChange: vscode.Event<void>,
): vscode.Disposable {
  const root: Branch<Row> = { id: "", children: top };
  const shown = new WeakMap<Branch<Row>, Promise<Row[]>>();
  const folded = new WeakSet<Branch<Row>>();
  const redraw = new vscode.EventEmitter<Row[] | undefined>();
  let turns = Promise.resolve();
  let isDue = false;

  async function load(branch: Branch<Row>): Promise<Row[]> {
    let rows: Row[] = [];
    try {
      rows = (await branch.children?.()) ?? [];
    } catch {
      // The server went away meanwhile, which is a change of its own.
    }
    // A document may repeat an id, and VS Code then refuses the whole list.
    return [...new Map(rows.map((row) => [row.id, row])).values()];
  }

  function getChildren(branch: Branch<Row> = root): Promise<Row[]> {
    const rows = shown.get(branch) ?? load(branch);
    shown.set(branch, rows);
    return rows;
  }

  /** Gives the branches to redraw. A row that stays remains the same object, by which VS Code knows it. */
  async function update(branch: Branch<Row>): Promise<Branch<Row>[]> {
    const before = await shown.get(branch);
    if (!before) {
      return [];
    }
    if (folded.has(branch)) {
      shown.delete(branch);
      return [branch];
    }
    const byId = new Map(before.map((row) => [row.id, row]));
    const changed: Branch<Row>[] = [];
    const rows = (await load(branch)).map((fresh) => {
      const row = byId.get(fresh.id) ?? fresh;
      if (JSON.stringify(row) !== JSON.stringify(fresh)) {
        changed.push(row);
      }
      return Object.assign(row, fresh);
    });
    shown.set(branch, Promise.resolve(rows));
    changed.push(...(await Promise.all(rows.map(update))).flat());
    const isSameList = rows.length === before.length && rows.every((row, place) => row === before[place]);
    return isSameList && changed.length <= MOST_SINGLE_REDRAWS ? changed : [branch];
  }

  function updateSoon(): void {
    if (view.visible && !isDue) {
      isDue = true;
      turns = turns.then(async () => {
        isDue = false;
        const stale = await update(root);
        if (stale.length) {
          redraw.fire(stale.includes(root) ? undefined : (stale as Row[]));
        }
      });
    }
  }

  const view = vscode.window.createTreeView<Row>(viewId, {
    showCollapseAll: true,
    treeDataProvider: { onDidChangeTreeData: redraw.event, getTreeItem: (row) => row, getChildren },
  });
  return vscode.Disposable.from(
    view,
    redraw,
    onDidChange(updateSoon),
    view.onDidChangeVisibility(updateSoon),
    view.onDidCollapseElement(({ element }) => folded.add(element)),
    view.onDidExpandElement(({ element }) => folded.delete(element)),
  );
}
