"use strict";

// Users' text reaches the page through textContent only.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties = {}, ...children) => {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
};
const count = (number) => number.toLocaleString("en");
const termsOf = (input) => input.value.toLowerCase().split(/\s+/).filter(Boolean);

const MARKS = { accepted: "●", bulk: "◐", "model-owned": "■", suspect: "!", broken: "✕", unchecked: "…", suggested: "?" };
const MEANINGS = { bulk: "accepted in bulk", suggested: "suggested, not a link" };
const lookOf = (mark) => (mark === "bulk" ? "accepted" : mark);

const entries = all(".batch > details");
const texts = new Map();
let matching = entries;

function textOf(entry) {
  if (!texts.has(entry)) {
    const parts = all("summary > b, .wording, .place, td", entry);
    texts.set(entry, parts.map((part) => part.textContent).join(" ").toLowerCase());
  }
  return texts.get(entry);
}

const data = new Map();

/** The JSON of a node: its text, or on a large page gzip in base64. */
function dataOf(node) {
  const unpack = (packed) => {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  };
  if (!data.has(node)) data.set(node, node.dataset.packed ? unpack(node.dataset.packed) : JSON.parse(node.textContent));
  return data.get(node);
}

/** Returns a function that takes the items and draws their first page. */
function paged(section, size, noun, draw) {
  const [previous, next] = all("[data-step]", section);
  let items = [];
  let start = 0;
  const show = (from) => {
    start = from;
    const page = items.slice(start, start + size);
    previous.disabled = start === 0;
    next.disabled = start + size >= items.length;
    one("output", section).value = page.length
      ? `${count(start + 1)}–${count(start + page.length)} of ${count(items.length)} ${noun}`
      : `No ${noun}`;
    draw(page);
  };
  previous.onclick = () => show(start - size);
  next.onclick = () => show(start + size);
  return (given) => {
    items = given;
    show(0);
  };
}

const linksOf = (entry) => all("tr[data-status]", entry).filter((row) => row.dataset.status in MARKS && one("code", row));

const withLinks = new Set(entries.filter((entry) => linksOf(entry).length));

const showMatrix = paged(one("#matrix"), 20, "requirements with a link or suggestion", (page) => {
  const columns = new Map();
  const used = new Set();
  const rows = page.map((entry) => {
    const cells = new Map();
    for (const link of linksOf(entry)) {
      const [uri, name, kind] = ["code", "b", ".kind"].map((part) => one(part, link).textContent);
      const { status, bulk } = link.dataset;
      const mark = status === "accepted" && bulk !== undefined ? "bulk" : status;
      // The stored name of a missing element may belong to another one by now.
      const key = status === "broken" ? `${uri} missing` : uri;
      const title = `${name || uri}: ${MEANINGS[mark] ?? mark}\n${link.cells[2].textContent.trim()}`;
      columns.set(key, make("th", { scope: "col", title: `${kind} ${name}\n${uri}` }, make("span", {}, name || uri)));
      cells.set(key, make("td", { className: lookOf(mark), title }, MARKS[mark]));
      used.add(mark);
    }
    return { entry, cells };
  });
  const body = rows.map(({ entry, cells }) => {
    const name = make("a", { href: `#${entry.id}`, title: one(".wording", entry).textContent }, one("b", entry).textContent);
    return make("tr", {}, make("th", { scope: "row" }, name), ...[...columns.keys()].map((key) => cells.get(key) ?? make("td")));
  });
  const head = make("thead", {}, make("tr", {}, make("th"), ...columns.values()));
  one("#matrix table").replaceChildren(head, make("tbody", {}, ...body));
  const legend = Object.keys(MARKS).filter((mark) => used.has(mark));
  one("#legend").replaceChildren(
    ...legend.map((mark) => make("span", { className: `badge ${lookOf(mark)}` }, `${MARKS[mark]} ${MEANINGS[mark] ?? mark}`)),
  );
});

function filterRequirements() {
  const terms = termsOf(one("#search"));
  const has = (list, wanted) => !wanted || list.split(" ").includes(wanted);
  const [state, section] = [one("#state").value, one("#section").value];
  matching = entries.filter((entry) => {
    const matches =
      has(entry.dataset.tags, state) && has(entry.dataset.sections, section) && terms.every((term) => textOf(entry).includes(term));
    if (entry.hidden === matches) entry.hidden = !matches;
    return matches;
  });
  const filled = new Set(matching.map((entry) => entry.parentNode));
  for (const batch of all(".batch")) batch.hidden = !filled.has(batch);
  one("#requirements output").value = `${count(matching.length)} of ${count(entries.length)} requirements`;
  showMatrix(matching.filter((entry) => withLinks.has(entry)));
}

const showElements = paged(one("#elements"), 200, "elements", (page) => {
  const row = ([name, kind, container, uri]) =>
    make("tr", {}, ...[name, kind, container, make("code", {}, uri)].map((cell) => make("td", {}, cell)));
  one("#elements tbody").replaceChildren(...page.map(row));
});

async function filterElements() {
  const elements = await dataOf(one("#untraced-elements"));
  const terms = termsOf(one("#element-search"));
  showElements(elements.filter((cells) => terms.every((term) => cells.join(" ").toLowerCase().includes(term))));
}

function setFilters(state = "", section = "") {
  one("#search").value = "";
  one("#state").value = state;
  one("#section").value = section;
  filterRequirements();
}

function route() {
  const target = document.getElementById(location.hash.slice(1));
  const current = target?.closest("section") ?? one("#summary");
  for (const section of all("main > section")) section.hidden = section !== current;
  for (const tab of all("nav a")) tab.setAttribute("aria-current", tab.hash === `#${current.id}`);
  one("#filters").hidden = !["requirements", "matrix"].includes(current.id);
  if (current.id === "elements" && !data.has(one("#untraced-elements"))) filterElements();
  if (!target || target === current) return scrollTo(0, 0);
  if (target.hidden) setFilters();
  if (entries.includes(target)) target.open = true;
  target.scrollIntoView();
}

one("#filters").oninput = filterRequirements;
one("#filters").onsubmit = (event) => event.preventDefault();
one("#filters").onreset = () => setFilters();
one("#element-search").oninput = filterElements;
one("#unfold").onclick = ({ target }) => {
  const open = target.textContent === "Unfold all";
  for (const entry of open ? matching : entries) entry.open = open;
  target.textContent = open ? "Fold all" : "Unfold all";
};
one("#summary").onclick = ({ target }) => {
  const filter = target.closest("[data-state]")?.dataset;
  if (filter) setFilters(filter.state, filter.section);
};
document.addEventListener("toggle", async ({ target }) => {
  const [figure, batch] = [target.open && one(":scope > figure:empty", target), target.parentNode];
  if (!figure) return;
  const picture = (await dataOf(batch))[[...batch.children].indexOf(target)];
  figure.replaceChildren(new DOMParser().parseFromString(picture, "image/svg+xml").documentElement);
}, true);
onhashchange = route;
// The browser jumps to the address's anchor by itself once the page has loaded.
onload = () => setTimeout(route);
filterRequirements();
route();
