// A screen as elements. Users' text only ever becomes text nodes.

import type { Marked, Row, Screen, Spot, Subject } from "../src/panel/screen";

type Child = Node | string | false | null | undefined;

/** `name` is a tag with its classes, such as `div.row.ticked`. */
export function element(name: string, ...children: Child[]): HTMLElement {
  const [tag = "div", ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

function withAttributes(made: HTMLElement, attributes: Record<string, string | number | boolean | null>): HTMLElement {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) {
      made.setAttribute(name, String(value));
    }
  }
  return made;
}

function marked(name: string, pieces: Marked, mark = "mark"): HTMLElement | false {
  return pieces.length > 0 && element(name, ...pieces.map((piece, at) => (at % 2 ? element(mark, piece) : piece)));
}

function facts(name: string, entries: [string, Child][]): HTMLElement | false {
  return entries.length > 0 && element(name, ...entries.flatMap(([term, value]) => [element("dt", term), element("dd", value)]));
}

/** The keyboard reaches each through its key, so Tab passes over them. */
function keyButton(name: string, key: string, ...children: Child[]): HTMLElement {
  return withAttributes(element(`button.${name}`, ...children), { "data-key": key, tabindex: -1 });
}

function link(text: string, place: Spot | null): HTMLElement {
  return place?.line == null
    ? element("span", text)
    : withAttributes(element("a", text), { "data-place": JSON.stringify(place), title: "Show in its file (g)" });
}

const classOf = (status: string) => status.toLowerCase().replace(/\W+/g, "-");

export function header({ scope, position, total, decided }: Screen): Child[] {
  return [
    withAttributes(keyButton("scope", "f", scope), { title: "Limit the queue (f)" }),
    element("strong.position", position ? `${position} of ${total}` : `${total} in all`),
    withAttributes(element("progress"), { max: total || 1, value: decided, "aria-label": "Decided" }),
    element("span.quiet", `${decided} decided`),
  ];
}

export function subject(shown: Subject, comparisons: Screen["comparisons"]): Child[] {
  const state = element(`span.badge.${classOf(shown.state)}`, `${shown.state} ${shown.wants}`.trim());
  const side = (title: string, pieces: Marked, mark: string) =>
    element("div", element("h3", title), marked("p.text", pieces, mark) || element("p.quiet", "(nothing)"));
  return [
    element("div.title", element("h1", link(shown.name, shown.ref), " ", marked("span", shown.title)), state),
    element("p.quiet", shown.place),
    marked("p.text.statement", shown.text),
    ...shown.parts.flatMap(([name, text]) => [element("h3", name), marked("p.text", text)]),
    ...comparisons.flatMap(({ title, accepted, present }) => [
      element("h2", `Changed in ${title}`),
      element("div.comparison", side("Accepted", accepted, "del"), side("Now", present, "ins")),
    ]),
    facts("dl", shown.attributes),
    facts("dl.around", shown.around),
  ];
}

export function rows(screen: Screen): Child[] {
  const drawn = screen.rows.flatMap((shown, at) => [
    shown.heading && withAttributes(element("h2", shown.heading), { role: "presentation" }),
    row(shown, at, screen),
  ]);
  return [...drawn, screen.notice && element("p.text.notice", screen.notice)];
}

function row(shown: Row, at: number, { cursor, mode }: Screen): HTMLElement {
  const hasTicks = mode === "card" || mode === "reason" || shown.ticked !== null;
  const made = element(
    "div.row",
    (mode === "card" || mode === "reason") && element("kbd.shortcut", shown.shortcut),
    mode === "tree" && keyButton("fold", shown.is_open ? "left" : "right"),
    hasTicks && (shown.ticked === null ? element("span.tick") : keyButton("tick", "space")),
    element(
      "div.content",
      element(
        "div.line",
        marked("span.label", shown.label),
        shown.kind && element("span.quiet", shown.kind),
        at === cursor && shown.ref?.line != null && link("open", shown.ref),
        shown.tag && element(`span.tag.${classOf(shown.tag)}`, shown.tag),
      ),
      marked("div.quiet.brief", shown.owners),
      marked("div.text.brief", shown.documentation),
      shown.note && element("div.note.brief", shown.note),
      facts("dl", shown.details.map(([name, value]) => [name, marked("span", value)])),
    ),
  );
  made.style.setProperty("--depth", String(shown.depth));
  const state = { "aria-selected": at === cursor, "aria-checked": shown.ticked, "data-open": shown.is_open };
  return withAttributes(made, { id: `row-${at}`, role: "option", "data-row": at, ...state });
}

/** As an image, an SVG can neither run a script nor load anything. */
export function picture(svg: string): HTMLElement {
  return withAttributes(element("img"), { alt: "The fragment", src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
}

export function keys(screen: Screen): Child[] {
  const names: Record<string, string> = { escape: "esc", left: "←", right: "→" };
  return screen.keys.map(({ name, label }) =>
    keyButton(name === "a" || name === "enter" ? "main" : "", name, element("kbd", names[name] ?? name), label),
  );
}
