// Only one page of reports is ever drawn, however many the file holds.

const PAGE_SIZE = 25;

// The reports that matched when a filter last changed. A correction changes the counts at once,
// but takes no report from under the reviewer, and so makes no later one skip a page.
let paged = [];
let page = 1;

const drawnCards = () => Array.from(document.querySelectorAll("article"));
// On a narrow screen only the bar sticks, and its parent has no box.
const barHeight = () => byId("top").offsetHeight || byId("bar").offsetHeight;

function drawPage(wanted) {
  const pageCount = Math.max(1, Math.ceil(paged.length / PAGE_SIZE));
  page = Math.min(Math.max(1, Math.trunc(wanted) || 1), pageCount);
  const shown = paged.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  closeEditor();
  byId("reports").replaceChildren(
    ...(shown.length > 0 ? shown.map((report) => card(report, filter)) : [emptyNotice()]),
  );
  markMatches(filter);
  Object.assign(byId("page"), { value: page, max: pageCount });
  byId("page-count").textContent = `of ${counted(pageCount)}`;
  setAvailable("previous", page > 1);
  setAvailable("next", page < pageCount);
  // Unlike the address, the tab's own state puts no search into the browser's history.
  history.replaceState({ choice: filter.choice, page }, "");
}

function showPage(wanted) {
  drawPage(wanted);
  scrollTo(0, 0);
}

// Returns whether there was such a page.
function turnPage(step) {
  const exists = paged[(page - 1 + step) * PAGE_SIZE] !== undefined;
  if (exists) showPage(page + step);
  return exists;
}

function isInView(article) {
  const { top, bottom } = article.getBoundingClientRect();
  return bottom > barHeight() + 16 && top < innerHeight;
}

// Draws a new list. If `keepPlace` is set and the report being read is still in it, it stays put.
function showList(list, keepPlace) {
  const reading = keepPlace && (scrollY > 0 || page > 1) && drawnCards().find(isInView);
  paged = list;
  const place = reading ? paged.indexOf(reportAt(reading)) : -1;
  if (place < 0) return showPage(1);
  const { top } = reading.getBoundingClientRect();
  drawPage(Math.floor(place / PAGE_SIZE) + 1);
  scrollBy(0, cardOf(paged[place]).getBoundingClientRect().top - top);
}

// The report that keys act on: the focused one, unless the reader has scrolled away from it.
function currentCard() {
  const focused = editing ? cardOf(editing.report) : document.activeElement.closest("article");
  return focused && isInView(focused) ? focused : null;
}

function focusCard(article) {
  closeEditor();
  getSelection().removeAllRanges();
  article?.focus({ preventScroll: true });
  if (article === drawnCards()[0]) scrollTo(0, 0);
  else article?.scrollIntoView();
}

function reveal(report) {
  const place = paged.indexOf(report);
  if (place < 0 || (cardOf(report) && isInView(cardOf(report)))) return;
  drawPage(Math.floor(place / PAGE_SIZE) + 1);
  focusCard(cardOf(report));
}

function moveFocus(step) {
  const cards = drawnCards();
  const current = cards.indexOf(currentCard());
  const above = cards.filter(
    (article) => article.getBoundingClientRect().top < barHeight() - 1,
  ).length;
  const target = cards[current >= 0 ? current + step : step > 0 ? above : Math.max(0, above - 1)];
  if (target) focusCard(target);
  else if (turnPage(step)) focusCard(drawnCards().at(step > 0 ? 0 : -1));
}

const barObserver = new ResizeObserver(() => {
  document.documentElement.style.setProperty("--bar", `${barHeight()}px`);
});
for (const id of ["top", "bar"]) barObserver.observe(byId(id));
byId("previous").addEventListener("click", () => turnPage(-1));
byId("next").addEventListener("click", () => turnPage(1));
byId("page").addEventListener("change", (event) => showPage(event.target.valueAsNumber));
