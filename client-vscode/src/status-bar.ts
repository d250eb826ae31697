import * as vscode from "vscode";
import { Folder, Level } from "./protocol";
import { Server } from "./server";
import { STATES, statesIn } from "./tree/states";

export function coverageStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("eltor.coverage", vscode.StatusBarAlignment.Left);
  item.name = "Trace coverage";
  item.command = "eltor.trace.focus";
  const listener = server.onDidChange(() => {
    const levels = server.folders.flatMap((folder) => folder.levels);
    const sum = (count: (level: Level) => number) => levels.reduce((all, one) => all + count(one), 0);
    const [traced, needed] = [sum((level) => level.traced), sum((level) => level.needed)];
    const troubled = sum(({ counts }) => (counts.broken ?? 0) + (counts.suspect ?? 0));
    const unchecked = sum(({ counts }) => counts.unchecked ?? 0);
    const obstacles = server.folders.flatMap((folder) => folder.obstacles);
    if (!needed && !troubled && !obstacles.some((obstacle) => obstacle.place)) {
      item.hide();
      return;
    }
    item.text = [
      needed ? `$(link) ${traced}/${needed} traced (${Math.floor((100 * traced) / needed)}%)` : "$(link) Trace",
      unchecked && `${unchecked} unchecked`,
      troubled && `$(warning) ${troubled}`,
      obstacles.length && `$(error) ${obstacles.length}`,
    ]
      .filter(Boolean)
      .join(" ");
    item.tooltip = server.folders.flatMap(describe).join("\n");
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}

function describe({ name, levels, obstacles }: Folder): string[] {
  const counted = ({ counts }: Level) => statesIn(counts).map((state) => `${counts[state]} ${STATES[state].title.toLowerCase()}`);
  return [
    ...obstacles.map(({ file, message }) => `${file}: ${message}`),
    ...levels.map((level) => `${level.name || name}: ${counted(level).join(", ")}`),
  ];
}
