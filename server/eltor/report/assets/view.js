// The view of one requirement or element, at its name: #DR-1, #model/train.xmi#door.

// A longer value is prose, which no other artifact shares.
const LONGEST_FILTER = 60;
let pictures;

const part = (title, rows, remark) => rows?.length > 0 && [make("h3", "", title), remark && make("p", "note", remark), rows];
const line = (...cells) => make("div", "link ends-1", cells.map((cell) => make("div", "", cell)));

/** What lies further along the chain, each artifact once. */
function chainOf(entry, direction, seen = new Set([entry])) {
  const ends = entry[direction].filter((link) => link.isLink).map((link) => (direction === "below" ? link.lower : link.upper));
  const fresh = [...new Set(ends)].filter((end) => !seen.has(end));
  for (const end of fresh) seen.add(end);
  const item = (end) => make("li", "", make("div", "badges", nameOf(end), end.title, statesOf(end)), chainOf(end, direction, seen));
  return fresh.length > 0 && make("ul", "chain", fresh.map(item));
}

function viewOf(entry) {
  const tab = entry.isRequirement ? "requirements" : "elements";
  const path = sectionsOf(entry).map((section, at) => [
    at > 0 && " › ",
    make("a", { href: tabAddress(tab, { section }) }, entry.path[at], at === 0 && entry.line && `:${entry.line}`),
  ]);
  const attributes = entry.attributes.map(([attribute, value]) => [
    make("dt", "", attribute),
    make("dd", "", value.length > LONGEST_FILTER ? value : make("a", { href: tabAddress(tab, { attribute, value }) }, value)),
  ]);
  const parts = (entry.parts ?? []).map(([name, text]) => [make("dt", "", name), make("dd", "", text)]);
  const further = (direction) => {
    const chain = chainOf(entry, direction);
    return chain && chain.querySelector("ul") ? [chain] : [];
  };
  const tests = entry.tests?.map(([test, outcome, message]) => line(endOf(report.entries[test]), badge(outcome), message));
  const suggested = entry.suggested?.map(([lower, confidence, reasons]) =>
    line(endOf(report.entries[lower]), [badge("suggested", "suggested"), " ", note(confidence)], reasons),
  );
  const commits = entry.commits?.map(([hash, date, author, subject, reason, issues]) =>
    line([subject, make("div", "note", reason)], [make("span", "code", hash), make("div", "note", `${date}, ${author}`)], issues.map((issue) => make("div", "", issue.join(" ")))),
  );
  const figure = make("figure", "");
  pictures ??= unpacked("pictures");
  pictures.then((all) => {
    for (const svg of all[entry.number] ?? []) figure.append(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  });
  return make(
    "article",
    "",
    make("p", "note", path),
    make("h2", "", entry.isRequirement ? [entry.name, " ", entry.title] : entry.title || entry.name),
    make("p", "badges", statesOf(entry), !entry.isRequirement && [note(entry.kind), make("span", "name", entry.name)], report.levels.length > 0 && entry.level && badge(`level: ${entry.level}`, "note")),
    !entry.line && make("p", "doubtful", "It is not found in the files. This is what the link file stored of it."),
    entry.text && make("p", "statement", entry.text),
    parts.length + attributes.length > 0 && make("dl", "", parts, attributes),
    entry.justification && make("p", "", `It needs no requirement above it: ${entry.justification}`),
    part("Linked above", entry.above.map((link, at, all) => linkRow(link, [link.upper], all[at - 1]))),
    part("Linked below", entry.below.map((link, at, all) => linkRow(link, [link.lower], all[at - 1]))),
    part("Suggested", suggested, "Suggested by eltor. Nobody has accepted these, and they are not links."),
    part("Tests", tests),
    part("All the way up", further("above")),
    part("All the way down", further("below")),
    part("Commits", commits, ["Those that name it or changed its elements.", ...report.gaps].join(" ")),
    figure,
  );
}

function missingView(name) {
  const search = (tab) => make("a", { href: tabAddress(tab, { text: name }) }, tab);
  return make("p", "", `This report has nothing named ${name}. Search the `, search("requirements"), " or the ", search("elements"), ".");
}
