// The matrix, in blocks that each have only the columns which their rows use.

const SIGNS = {
  accepted: "●",
  "model-owned": "■",
  "accepted-in-bulk": "◐",
  "confirmed-in-bulk": "◑",
  unapproved: "○",
  suspect: "!",
  broken: "×",
  unchecked: "…",
  rejected: "–",
  suggested: "?",
};
const signOf = (link) => (link.status in { accepted: 1, "model-owned": 1 } && link.flags.find((flag) => flag in SIGNS)) || link.status;
const toneOf = (sign) => (sign === "suggested" ? sign : report.tones[sign]);

/** Each block is a list of links. A row with more links than a block has columns goes on in the next. */
function blocksOf(links, mostRows, mostColumns) {
  const byUpper = new Map();
  for (const link of links) (byUpper.get(link.upper) ?? byUpper.set(link.upper, []).get(link.upper)).push(link);
  const blocks = [];
  let [rows, columns] = [Infinity, new Set()];
  for (const own of byUpper.values()) {
    for (let start = 0; start < own.length; start += mostColumns) {
      const part = own.slice(start, start + mostColumns);
      if (rows >= mostRows || columns.size + part.filter((link) => !columns.has(link.lower)).length > mostColumns) {
        blocks.push([]);
        [rows, columns] = [0, new Set()];
      }
      blocks.at(-1).push(...part);
      for (const link of part) columns.add(link.lower);
      rows++;
    }
  }
  return blocks;
}

function matrixOf(links) {
  const [uppers, lowers] = ["upper", "lower"].map((side) => [...new Set(links.map((link) => link[side]))]);
  const column = (lower) => {
    const title = lower.isRequirement ? "" : lower.title;
    const label = make("a", { href: addressOf(lower), title: `${lower.kind} ${lower.name}` }, title, make("span", title ? "name on-paper" : "name", lower.name));
    return make("th", { scope: "col" }, label);
  };
  const cell = (link) => {
    const title = link && [link.lower.name, marksOf(link).map(spoken).join(", "), link.decisions ?? []].flat().join("\n");
    return link ? make("td", { className: toneOf(signOf(link)), title }, SIGNS[signOf(link)]) : make("td", "");
  };
  const row = (upper) => {
    const own = new Map(links.filter((link) => link.upper === upper).map((link) => [link.lower, link]));
    const name = make("th", { scope: "row", title: upper.text ?? "" }, nameOf(upper), !upper.line && [" ", badge(upper.states[0])]);
    return make("tr", "", name, lowers.map((lower) => cell(own.get(lower))));
  };
  const head = make("thead", "", make("tr", "", make("th", ""), lowers.map(column)));
  return make("div", "scroller", make("table", "matrix", head, make("tbody", "", uppers.map(row))));
}

function legendOf(links) {
  const used = new Set(links.map(signOf));
  const meaning = (sign) => (sign === "suggested" ? "suggested, not a link" : spoken(sign));
  const signs = Object.keys(SIGNS).filter((sign) => used.has(sign));
  return make("p", "badges", signs.map((sign) => make("span", `badge ${toneOf(sign)}`, `${SIGNS[sign]} ${meaning(sign)}`)));
}

function emptyMatrix(filters) {
  const to = (tab, own, text) => make("a", { href: tabAddress(tab, own) }, text);
  if (!report.links.some((link) => link.isLink)) {
    return ["There are no links yet. ", to("requirements", {}, "The requirements"), " are listed, and eltor suggest proposes links for them."];
  }
  return [
    "The matrix has only requirements with a link, and none of those passes the filters. ",
    to("requirements", filters, "See the requirements that do"),
    ", or ",
    to("matrix", {}, "clear the filters"),
    ".",
  ];
}
