// Filters, which live in the address: #/links?status=suspect&kind=Class.

const tagsOf = (entry) => [
  ...entry.states,
  ...(entry.lacks ?? []).map((level) => `lacks ${level}`),
  entry.isComplete && "traced all the way down",
  entry.suggested && "suggested",
];
const marksOf = (link) => [link.status, ...link.flags];
const sectionsOf = (entry) => entry.path.map((_, at) => entry.path.slice(0, at + 1).join(" › "));

function textOf(entry) {
  entry.searched ??= [entry.name, entry.title, entry.kind, entry.text, entry.path, entry.attributes, entry.parts].flat(2).join(" ").toLowerCase();
  return entry.searched;
}

const linkText = (link) =>
  [link.upper?.name, link.lower?.name, link.lower?.title, link.type, link.detail, link.decisions].flat().join(" ").toLowerCase();

/** The entries with exactly this name, id or title. */
function named(text) {
  const name = text.trim().toLowerCase();
  const ending = name.startsWith("#") ? name : `#${name}`;
  const fits = (own) => own === name || own.endsWith(ending) || (name.includes("#") && own.endsWith(`/${name}`));
  return new Set(report.entries.filter((entry) => fits(entry.name.toLowerCase()) || entry.title?.toLowerCase() === name));
}

/** Tests for an entry in a list, and for a link. */
function testsOf(filters) {
  const { state, status, level, below, section, kind, attribute, value, element } = filters;
  const exact = element ? [named(element)] : [];
  // A search for #e42 means that element, and not #e424.
  const terms = (filters.text ?? "").toLowerCase().split(/\s+/).filter((term) => {
    const found = term.includes("#") && named(term);
    if (found?.size) exact.push(found);
    return term && !found?.size;
  });
  const isOwn = (entry) =>
    (!state || tagsOf(entry).includes(state)) &&
    (!level || entry.level === level) &&
    (!section || sectionsOf(entry).includes(section)) &&
    (!attribute || entry.attributes.some(([name, text]) => name === attribute && (!value || text === value)));
  const isWanted = (link) =>
    (status ? marksOf(link).includes(status) : link.status !== "rejected" && link.upper && link.lower) &&
    (!below || link.lower?.level === below) &&
    (!kind || link.lower?.kind === kind);
  return {
    link: (link) =>
      isWanted(link) &&
      isOwn(link.upper ?? link.lower) &&
      exact.every((found) => found.has(link.upper) || found.has(link.lower)) &&
      terms.every((term) => textOf(link.upper ?? link.lower).includes(term) || linkText(link).includes(term)),
    entry(entry) {
      if (!isOwn(entry) || (kind && !entry.isRequirement && entry.kind !== kind)) return false;
      const own = entry.isRequirement && (kind || below) ? entry.below : [...entry.below, ...entry.above];
      const links = own.filter(isWanted);
      return (
        (links.length > 0 || !(status || below || (kind && entry.isRequirement))) &&
        exact.every((found) => found.has(entry) || links.some((link) => found.has(link.upper) || found.has(link.lower))) &&
        terms.every((term) => textOf(entry).includes(term) || own.some((link) => linkText(link).includes(term)))
      );
    },
  };
}

function tally(items, keysOf) {
  const counts = new Map();
  for (const item of items) for (const key of new Set(keysOf(item))) if (key) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Offers what occurs among the tab's entries, and hides a filter that has nothing to offer. */
function fillFilters(tab, filters) {
  const entries = report.entries.filter((entry) => (tab === "elements") !== Boolean(entry.isRequirement));
  const levels = new Map(report.levels.map((level) => [level]));
  const valuesOf = (entry) => entry.attributes.filter(([name]) => name === filters.attribute).map(([, text]) => text);
  const sorted = (counts) => new Map([...counts].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true })));
  const choices = {
    state: ["Any state", tally(entries, tagsOf), spoken],
    status: ["Any link status", tally(report.links, marksOf), spoken],
    level: ["Any level", levels],
    below: ["Any level below", tab === "elements" ? new Map() : levels],
    section: [
      tab === "elements" ? "Any file" : "Any section",
      tally(entries, tab === "elements" ? (entry) => entry.path.slice(0, 1) : sectionsOf),
      (path) => path.replace(/.*? › /gs, "\u2003"),
    ],
    kind: ["Any kind", sorted(tab === "elements" ? tally(entries, (e) => [e.kind]) : tally(report.links, (link) => [link.lower?.kind]))],
    attribute: ["Any attribute", sorted(tally(entries, (entry) => entry.attributes.map(([name]) => name)))],
    value: ["Any value", sorted(tally(entries, valuesOf))],
  };
  for (const control of one("#filters").querySelectorAll("[name]")) {
    const wanted = filters[control.name] ?? "";
    if (control.name in choices) {
      const [any, counts, label = String] = choices[control.name];
      const keys = new Set([...counts.keys(), ...(wanted ? [wanted] : [])]);
      control.replaceChildren(new Option(any, ""));
      for (const key of keys) control.add(new Option(label(key).slice(0, 100) + (counts.get(key) ? ` (${count(counts.get(key))})` : ""), key));
      control.hidden = keys.size === 0;
    }
    control.value = wanted;
  }
}
