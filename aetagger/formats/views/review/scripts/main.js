// Joins the parts: a change of filter or of work reaches the side bar, the status and the reports.

const MENTION_FILTERS = ["labels", "assertions", "scores"];

let filter, result;

function recount() {
  result = runFilter(filter);
  showSidebar();
  showStatus();
}

// Hiding some mentions keeps the reader's place. A new question starts at its first answer.
function choose(changes) {
  filter = newFilter({ ...filter.choice, ...changes });
  recount();
  showList(
    result.kept,
    Object.keys(changes).every((key) => MENTION_FILTERS.includes(key)),
  );
}

function clearFilters(keys) {
  choose(Object.fromEntries(keys.map((key) => [key, NO_FILTERS[key]])));
  fillFields(filter.choice);
  if (document.activeElement === document.body) byId("reports").focus({ preventScroll: true });
}

function showWork(changed) {
  recount();
  for (const report of changed) redrawCard(report, filter);
  if (drawnCards().length === 0) showList(result.kept, false);
  const kept = new Set(result.kept);
  for (const article of drawnCards())
    article.classList.toggle("unmatched", !kept.has(reportAt(article)));
  markMatches(filter);
}

function start() {
  const { choice, page: lastPage } = history.state ?? {};
  fillHelp();
  restoreWork();
  filter = newFilter(NO_FILTERS);
  // The side bar learns its values from all the reports, whatever filters return with a reload.
  recount();
  if (choice && appliedFilters(choice).length > 0) {
    filter = newFilter({ ...NO_FILTERS, ...choice });
    recount();
  }
  fillFields(filter.choice);
  paged = result.kept;
  drawPage(lastPage);
}

const BUTTONS = {
  reset: () => clearFilters(Object.keys(NO_FILTERS)),
  discard: discardWork,
  "download-listing": downloadListing,
  "download-checked": downloadChecked,
  undo,
  "open-help": () => byId("help").showModal(),
  "close-help": () => byId("help").close(),
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
// Following the link would add a history entry that has no filters.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  byId("reports").focus();
});
start();
