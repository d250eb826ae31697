// The page of the review panel: it draws each screen, and sends keys and clicks with the serial of that screen.

import type { Input, Message, Screen, Spot } from "../src/panel/screen";
import * as drawing from "./drawing";
import { element } from "./drawing";

declare function acquireVsCodeApi(): { postMessage(message: Message): void };

/** What follows one of these is text, even before the server has answered. */
const INPUT_KEYS = ["/", "w", "f"];
const DECIDING_KEYS = ["a", "enter", "r", "n", "u"];
const NAMED_KEYS = ["enter", "escape", "up", "down", "left", "right", "pageup", "pagedown"];
const KEYS_IN_TEXT = ["enter", "escape", "tab", "up", "down", "pageup", "pagedown"];

const host = acquireVsCodeApi();
const header = element("header");
const subject = element("div");
const figure = element("figure");
const article = element("article", subject, figure);
const list = element("div.list");
const input = element("input") as HTMLInputElement;
const message = element("p.message", "Reading the workspace…");
const keys = element("div.keys");
const main = element("main", article, element("section", input, list));
document.body.append(header, main, element("footer", message, keys));
list.tabIndex = article.tabIndex = 0;
list.role = "listbox";
list.ariaLabel = "Choices";
message.role = "status";
input.hidden = true;

let shown: Screen | undefined;
let sent = 0;
/** What each part of the page was drawn from. One that is left alone keeps its selection, and a click that has begun. */
const drawn = new Map<HTMLElement, string>();

function fill(part: HTMLElement, from: unknown, children: () => Parameters<typeof element>[1][]): void {
  const source = JSON.stringify(from);
  if (drawn.get(part) !== source) {
    drawn.set(part, source);
    part.replaceChildren(...element("div", ...children()).childNodes);
  }
}

function draw(screen: Screen): void {
  const isNew = screen.position !== shown?.position;
  // A new review counts from the start.
  sent = screen.inputs < (shown?.inputs ?? Infinity) ? screen.inputs : sent;
  shown = screen;
  const { scope, position, total, decided, comparisons, picture } = screen;
  main.className = `${screen.mode} ${comparisons.length ? "compares" : ""} ${screen.subject ? "" : "empty"}`;
  fill(header, [scope, position, total, decided], () => drawing.header(screen));
  fill(subject, [screen.subject, comparisons], () => (screen.subject ? drawing.subject(screen.subject, comparisons) : []));
  fill(list, [screen.rows, screen.cursor, screen.notice, screen.mode], () => drawing.rows(screen));
  fill(figure, picture, () => [picture && drawing.picture(picture)]);
  fill(keys, screen.keys, () => drawing.keys(screen));
  message.textContent = screen.reason && !screen.is_refusal ? `Why: ${screen.reason}` : screen.message;
  message.classList.toggle("refusal", screen.is_refusal);
  input.placeholder = input.ariaLabel = screen.prompt;
  if (screen.inputs === sent && Boolean(screen.prompt) === Boolean(input.hidden)) {
    showInput(screen.prompt ? "" : undefined);
  }
  if (isNew) {
    article.scrollTop = list.scrollTop = 0;
  }
  list.setAttribute("aria-activedescendant", `row-${screen.cursor}`);
  const here = document.getElementById(`row-${screen.cursor}`);
  (screen.cursor ? here : list.firstElementChild)?.scrollIntoView({ block: "nearest" });
}

function showInput(text: string | undefined): void {
  input.hidden = text === undefined;
  input.value = text ?? "";
  (input.hidden ? list : input).focus({ preventScroll: true });
}

function send(made: Input): void {
  sent += 1;
  host.postMessage({ input: made });
}

function press(key: string, row?: number): void {
  if (key === "q") {
    return host.postMessage("quit");
  }
  if (INPUT_KEYS.includes(key)) {
    showInput(key === "w" ? (shown?.reason ?? "") : "");
  } else if (["enter", "escape", "tab", "space"].includes(key) && !input.hidden) {
    showInput(undefined);
  }
  send({ serial: shown?.serial ?? 0, key, row });
}

function open(place: Spot | null | undefined): void {
  if (place) {
    host.postMessage({ open: place });
  }
}

addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key : event.key.toLowerCase().replace("arrow", "");
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const isOurs = input.hidden ? key.length === 1 || NAMED_KEYS.includes(key) : KEYS_IN_TEXT.includes(key);
  if (isChord || event.isComposing || !isOurs) {
    return;
  }
  event.preventDefault();
  if (key.startsWith("page") && shown?.mode === "card") {
    article.scrollBy({ top: (key === "pageup" ? -0.8 : 0.8) * article.clientHeight });
  } else if (key === "g") {
    open(shown?.rows[shown.cursor]?.ref ?? shown?.subject?.ref);
  } else if (!(event.repeat && DECIDING_KEYS.includes(key))) {
    press(key);
  }
});

addEventListener("click", (event) => {
  const nearest = (name: string) => (event.target as Element).closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
  const [place, key, row] = ["place", "key", "row"].map(nearest);
  if (place) {
    open(JSON.parse(place) as Spot);
  } else if (row && (key || getSelection()?.isCollapsed)) {
    press(key ?? (shown?.mode === "scope" ? "enter" : ""), Number(row));
  } else if (key && !(event.detail > 1 && DECIDING_KEYS.includes(key))) {
    // The second click of a double click would land on the next requirement.
    press(key);
  }
});

addEventListener("mousedown", (event) => (event.target as Element).closest("button") && event.preventDefault());
addEventListener("focus", () => (input.hidden ? list : input).focus({ preventScroll: true }));
addEventListener("message", (event: MessageEvent<Screen>) => draw(event.data));
input.addEventListener("input", () => send({ text: input.value }));
list.focus();
host.postMessage("ready");
