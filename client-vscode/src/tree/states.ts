import { ThemeColor, ThemeIcon } from "vscode";
import { State } from "../protocol";

export const ERROR = new ThemeIcon("error", new ThemeColor("problemsErrorIcon.foreground"));
export const SUGGESTED = new ThemeIcon("lightbulb", new ThemeColor("problemsInfoIcon.foreground"));

/** In the order in which they need attention. */
export const STATES: Record<State, { title: string; icon: ThemeIcon }> = {
  broken: { title: "Broken", icon: ERROR },
  suspect: { title: "Suspect", icon: new ThemeIcon("warning", new ThemeColor("problemsWarningIcon.foreground")) },
  unchecked: { title: "Cannot be checked", icon: new ThemeIcon("question") },
  untraced: { title: "To review", icon: new ThemeIcon("circle-large-outline") },
  unreviewed: { title: "Accepted in bulk", icon: new ThemeIcon("check-all") },
  unapproved: { title: "To approve", icon: new ThemeIcon("eye") },
  linked: { title: "Linked", icon: new ThemeIcon("pass", new ThemeColor("testing.iconPassed")) },
  "needs-no-link": { title: "Needs no link", icon: new ThemeIcon("circle-slash") },
};

export function statesIn(counts: Partial<Record<State, number>>): State[] {
  return (Object.keys(STATES) as State[]).filter((state) => counts[state]);
}
