// From the address to what is shown, on screen a page at a time and on paper whole.

const ROWS_ON_A_PAGE = 100;
const MATRIX_ON_SCREEN = [25, 48];
const MATRIX_ON_PAPER = [24, 20];
const LISTS = ["requirements", "links", "matrix", "elements"];

function place() {
  if (location.hash.length > 1 && !location.hash.startsWith("#/")) {
    try {
      return { name: decodeURIComponent(location.hash.slice(1)) };
    } catch {
      return { name: location.hash.slice(1) };
    }
  }
  const [, tab, query] = location.hash.match(/^#\/(\w+)\??(.*)/) ?? [];
  const { page, ...filters } = Object.fromEntries(new URLSearchParams(query));
  return { tab: LISTS.includes(tab) ? tab : "summary", filters, page: Number.parseInt(page) || 1 };
}

function listOf({ tab, filters, page }, isWhole) {
  const tests = testsOf(filters);
  const size = tab === "matrix" ? 1 : ROWS_ON_A_PAGE;
  let items, draw, found;
  if (tab === "matrix") {
    found = [...report.links, ...report.suggestions].filter((link) => link.upper && link.lower && tests.link(link));
    [items, draw] = [blocksOf(found, ...(isWhole ? MATRIX_ON_PAPER : MATRIX_ON_SCREEN)), matrixOf];
  } else if (tab === "links") {
    [items, draw] = [report.links.filter(tests.link), (link, at, all) => linkRow(link, [link.upper, link.lower], all[at - 1])];
  } else {
    const isListed = (entry) => (tab === "requirements") === Boolean(entry.isRequirement) && tests.entry(entry);
    [items, draw] = [report.entries.filter(isListed), entryRow];
  }
  if (items.length === 0) return make("p", "empty", tab === "matrix" ? emptyMatrix(filters) : `No ${tab} pass the filters.`);
  const last = Math.ceil(items.length / size);
  const current = Math.min(Math.max(page, 1), last);
  const total = found ? found.filter((link) => link.status !== "suggested").length : items.length;
  const missing = tab === "requirements" || tab === "elements" ? items.filter((entry) => !entry.line).length : 0;
  const said = Object.entries(filters).map(([name, value]) => `${name} ${value}`).join(", ");
  const step = (text, to) => make("a", to < 1 || to > last ? "button note" : { className: "button", href: tabAddress(tab, { ...filters, page: to }) }, text);
  const pager = () =>
    make(
      "p",
      "pager",
      make("output", "", `${count(total)} ${(found ? "links" : tab).slice(0, total === 1 ? -1 : undefined)}`, missing && `, ${count(missing)} of them not found in the files`, isWhole && said && `, filtered by ${said}`),
      !isWhole && last > 1 && [note(`page ${count(current)} of ${count(last)}`), step("Previous", current - 1), step("Next", current + 1)],
    );
  const shown = isWhole ? items : items.slice((current - 1) * size, current * size);
  return make("div", "", pager(), found && legendOf(found), shown.map(draw), !isWhole && !found && last > 1 && pager());
}

function draw(isWhole = false) {
  const here = place();
  const entry = report.byName.get(here.name);
  const tab = here.tab ?? (entry && (entry.isRequirement ? "requirements" : "elements"));
  one("#summary").hidden = tab !== "summary";
  one("#filters").hidden = !LISTS.includes(here.tab);
  for (const link of all("nav a")) link.setAttribute("aria-current", link.hash === `#/${tab}`);
  const content = entry ? viewOf(entry) : here.name ? missingView(here.name) : tab !== "summary" && listOf(here, isWhole);
  one("#content").replaceChildren(content || "");
}

function route() {
  const { tab, filters } = place();
  if (LISTS.includes(tab)) fillFilters(tab, filters);
  draw();
  scrollTo(0, 0);
}

function filter({ target }) {
  const { tab, filters } = place();
  const chosen = Object.entries({ ...filters, [target.name]: target.value });
  const kept = Object.fromEntries(chosen.filter(([name, value]) => value && !(name === "value" && target.name === "attribute")));
  history.replaceState(null, "", tabAddress(tab, kept));
  if (target.name === "attribute") fillFilters(tab, kept);
  draw();
}

/** The three tabs that list requirements and their links keep each other's filters. */
function switchTab(event) {
  const [{ tab, filters }, to] = [place(), event.target.hash?.slice(2)];
  if (![tab, to].every((name) => LISTS.slice(0, 3).includes(name))) return;
  event.preventDefault();
  location.hash = tabAddress(to, filters);
}

let folded = null;

function setPrinting(isPrinting) {
  if (isPrinting === (folded !== null)) return;
  for (const details of folded ?? []) details.open = false;
  folded = isPrinting ? all("details:not([open])") : null;
  for (const details of folded ?? []) details.open = true;
  const { tab } = place();
  // This is the page's own markup, in which users' text is escaped.
  one("#listings").innerHTML = isPrinting && tab === "summary" ? one("noscript").textContent : "";
  if (report.suggestions && LISTS.includes(tab)) draw(isPrinting);
}

onbeforeprint = () => setPrinting(true);
onafterprint = () => setPrinting(false);
one("nav").hidden = false;
one("#summary").hidden = place().tab !== "summary";
load().then(() => {
  one("nav").onclick = switchTab;
  one("#filters").oninput = filter;
  one("#filters").onsubmit = (event) => event.preventDefault();
  one("#filters").onreset = () => (location.hash = tabAddress(place().tab, {}));
  onhashchange = route;
  route();
});
