// Paging and keys. Only one page of reports is ever drawn, however many the file holds.

const PAGE_SIZE = 25;

const reports = readData("report");
reports.forEach((report, index) => {
  report.number = index + 1;
  report.text = report.segments.map(([text]) => text).join("");
});

let filter, kept, page;

function applyFilter() {
  filter = readFilter();
  kept = reports.filter(filter.keeps);
  showPage(1);
}

function showPage(wanted) {
  const pageCount = Math.max(1, Math.ceil(kept.length / PAGE_SIZE));
  page = Math.min(Math.max(1, Math.trunc(wanted) || 1), pageCount);
  const shown = kept.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  clearMatches();
  byId("reports").replaceChildren(...shown.map((report) => card(report, filter)));
  byId("status").textContent = summary();
  Object.assign(byId("page"), { value: page, max: pageCount });
  byId("page-count").textContent = `of ${counted(pageCount)}`;
  // A disabled button would drop the keyboard's focus.
  byId("previous").setAttribute("aria-disabled", page === 1);
  byId("next").setAttribute("aria-disabled", page === pageCount);
  window.scrollTo(0, 0);
}

function summary() {
  const total = `${counted(reports.length)} ${reports.length === 1 ? "report" : "reports"}`;
  return kept.length === reports.length ? total : `${counted(kept.length)} of ${total} match`;
}

// Returns whether there was such a page.
function turnPage(step) {
  const exists = kept[(page - 1 + step) * PAGE_SIZE] !== undefined;
  if (exists) showPage(page + step);
  return exists;
}

function moveFocus(step) {
  const cards = byId("reports").children;
  const current = Array.from(cards).indexOf(document.activeElement.closest("article"));
  let target = cards[current < 0 ? 0 : current + step];
  if (!target && turnPage(step)) target = cards[step > 0 ? 0 : cards.length - 1];
  target?.focus({ preventScroll: true });
  target?.scrollIntoView();
}

const SHORTCUTS = new Map([
  ["/", () => byId("search").focus()],
  ["j", () => moveFocus(1)],
  ["k", () => moveFocus(-1)],
  ["n", () => turnPage(1)],
  ["p", () => turnPage(-1)],
]);

document.addEventListener("keydown", (event) => {
  if (event.target === byId("search")) {
    if (event.key === "Enter" && !event.isComposing) moveFocus(1);
  } else if (SHORTCUTS.has(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    SHORTCUTS.get(event.key)();
  }
});
byId("filters").addEventListener("input", applyFilter);
// The fields take their first values only after this event.
byId("filters").addEventListener("reset", () => setTimeout(applyFilter));
byId("previous").addEventListener("click", () => turnPage(-1));
byId("next").addEventListener("click", () => turnPage(1));
byId("page").addEventListener("change", (event) => showPage(event.target.valueAsNumber));
applyFilter();
