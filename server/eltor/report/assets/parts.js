// The report's data, and the small parts that every tab is made of. Users' text reaches the page as text nodes only.

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const count = (number) => number.toLocaleString("en");
const spoken = (word) => (word === "model-owned" || word.startsWith("re-") ? word : word.replaceAll("-", " "));

/** Children may be nested lists, and those that are empty are left out. */
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function unpacked(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const report = { byName: new Map() };

async function load() {
  Object.assign(report, await unpacked("data"));
  report.entries.forEach((entry, number) => {
    Object.assign(entry, { number, below: [], above: [], path: entry.path ?? [], attributes: entry.attributes ?? [] });
    // The stored name of a missing end may belong to another artifact by now.
    entry.address = report.byName.has(entry.name) ? `${entry.name} (missing)` : entry.name;
    report.byName.set(entry.address, entry);
  });
  for (const link of report.links) {
    [link.upper, link.lower] = link.ends.map((end) => report.entries[end]);
    link.flags ??= [];
    link.upper?.below.push(link);
    link.lower?.above.push(link);
  }
  // Suggestions show in the matrix, apart from links.
  report.suggestions = report.entries.flatMap((upper) =>
    (upper.suggested ?? []).map(([lower]) => ({ upper, lower: report.entries[lower], status: "suggested", flags: [] })),
  );
}

const addressOf = (entry) => `#${encodeURIComponent(entry.address.toWellFormed?.() ?? entry.address).replace(/(?!^)%2F/g, "/").replaceAll("%23", "#")}`;
const tabAddress = (tab, filters) => `#/${tab}?${new URLSearchParams(filters)}`.replace(/\?$/, "");
const nameOf = (entry) => make("a", { className: "name", href: addressOf(entry) }, entry.name);
const note = (...children) => make("span", "note", ...children);
const badge = (state, tone = report.tones[state] ?? "") => make("span", `badge ${tone}`, spoken(state));

const statusOf = (link) => [badge(link.status), link.flags.map((flag) => badge(flag)), link.type && note(link.type)];
const statesOf = (entry) => [entry.states.map((state) => badge(state)), entry.lacks && note(`lacks ${entry.lacks.join(", ")}`)];

function endOf(entry) {
  if (!entry) return note("needs no link");
  if (entry.isRequirement) return [nameOf(entry), make("div", "", entry.title || entry.text)];
  return [make("div", "", make("b", "", entry.title), " ", note(entry.kind)), nameOf(entry)];
}

function differenceOf([name, part, before, after, remark]) {
  const side = (title, pieces, look) =>
    make("div", "", make("small", "", title), pieces.map(([text, differs]) => (differs ? make("span", look, text) : text)));
  const sides = [side("As accepted", before, "before"), side("Now", after, "after")];
  return make("div", "difference", make("p", "", note(`${name}, ${part} `), make("span", "doubtful", remark)), sides);
}

/** `ends` are those of its ends to show. A change that the row before shows is not repeated. */
function linkRow(link, ends, previous) {
  const isRepeated = link.differences && JSON.stringify(link.differences) === JSON.stringify(previous?.differences);
  return make(
    "div",
    `link ends-${ends.length}`,
    ends.map((end) => make("div", "end", endOf(end))),
    make("div", "badges", statusOf(link)),
    make("div", "decisions", (link.decisions ?? []).map((line) => make("div", "", line))),
    !isRepeated && link.detail && make("p", "detail doubtful", link.detail),
    isRepeated ? make("p", "detail note", "Changed as shown above.") : (link.differences ?? []).map(differenceOf),
  );
}

function chipOf(link, end, arrow) {
  const tone = { accepted: "", "model-owned": "" }[link.status] ?? report.tones[link.status];
  const flags = link.flags.filter((flag) => !link.flags.includes(`${flag} since the baseline`));
  const remarks = [tone && link.status, ...flags].filter(Boolean).map(spoken).join(", ");
  const title = end.isRequirement || !end.title ? end.name : [end.title, make("span", "on-paper name", ` ${end.name}`)];
  return make("a", { className: `chip ${tone}`, href: addressOf(end), title: end.name }, arrow, title, remarks && ` (${remarks})`);
}

function entryRow(entry) {
  const chips = [
    entry.above.filter((link) => link.isLink).map((link) => chipOf(link, link.upper, "↑ ")),
    entry.below.filter((link) => link.isLink).map((link) => chipOf(link, link.lower, "")),
  ];
  const [name, what] = entry.isRequirement
    ? [nameOf(entry), make("div", "wording", entry.title && make("b", "", `${entry.title} `), entry.text)]
    : [endOf(entry), make("div", "note", entry.path.slice(1).join(" › "))];
  const states = make("div", "badges", statesOf(entry), entry.suggested && badge("suggested", "suggested"));
  const look = entry.isRequirement ? "entry" : "entry element";
  return make("div", look, make("div", "", name), make("div", "", what, make("div", "chips", chips)), states);
}
