// A reviewer's work: applying it, undoing it, and keeping it over a reload.
// The browser stores offsets, labels and ticks under the page's digest: never a word of a report.

const STORAGE_PREFIX = `aetagger:${legend.digest}:`;
const undoStack = [];
let storageWorks = true;

const isBlank = ({ mentions, checked }) => mentions === null && !checked;
const sameWork = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);
const isUnsaved = ({ work, downloaded }) => !isBlank(work) && !sameWork(work, downloaded);

function applyWork(report, work) {
  const { original } = report;
  Object.assign(report, { work, record: original.record, case: original.case });
  if (work.mentions === null) return;
  const { record, places } = correctedRecord(report, work.mentions);
  Object.assign(report, { record, case: correctedCase(original, record, places) });
}

// `changes` pairs reports with their new work. It is one step to undo.
function change(description, changes) {
  undoStack.push({ description, previous: changes.map(([report]) => [report, report.work]) });
  commit(changes);
  announce(description, { undoable: true });
}

function commit(changes) {
  for (const [report, work] of changes) {
    applyWork(report, work);
    store(report);
  }
  showWork(changes.map(([report]) => report));
}

function correct(report, description, mentions) {
  if (sameWork(mentions, mentionsOf(report))) return;
  const asTagged = sameWork(mentions, mentionsOf({ ...report, work: NO_WORK }));
  change(description, [[report, { ...report.work, mentions: asTagged ? null : mentions }]]);
}

function toggleChecked(report) {
  const checked = !report.work.checked;
  change(`Marked ${titleOf(report)} as ${checked ? "checked" : "not checked"}`, [
    [report, { ...report.work, checked }],
  ]);
}

function undo() {
  if (undoStack.length === 0) return announce("There is nothing to undo.");
  closeEditor();
  const { description, previous } = undoStack.pop();
  commit(previous);
  reveal(previous[0][0]);
  announce(`Undone: ${description}`);
}

function discardWork() {
  const worked = reports.filter(({ work }) => !isBlank(work));
  const description = `your work on ${plural(worked.length, "report")}`;
  if (worked.length > 0 && confirm(`Discard ${description}?`)) {
    change(
      `Discarded ${description}`,
      worked.map((report) => [report, NO_WORK]),
    );
  }
}

// Storage may be full or forbidden. The work then lasts as long as the tab.
function withStorage(action) {
  try {
    action(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    storageWorks = false;
  }
}

function store(report) {
  const key = STORAGE_PREFIX + report.number;
  const entry = JSON.stringify({ work: report.work, unsaved: isUnsaved(report) });
  withStorage((storage) =>
    isBlank(report.work) ? storage.removeItem(key) : storage.setItem(key, entry),
  );
}

function restore(key, entry) {
  const report = reports[key.slice(STORAGE_PREFIX.length) - 1];
  const { work, unsaved } = JSON.parse(entry) ?? { work: NO_WORK };
  applyWork(report, work);
  report.downloaded = unsaved ? null : work;
  return report;
}

function restoreWork() {
  withStorage((storage) => {
    const keys = Object.keys(storage).filter((key) => key.startsWith(STORAGE_PREFIX));
    for (const key of keys) restore(key, storage.getItem(key));
  });
}

// The same page in another tab.
window.addEventListener("storage", ({ key, newValue }) => {
  if (!key?.startsWith(STORAGE_PREFIX)) return;
  closeEditor();
  showWork([restore(key, newValue)]);
});
window.addEventListener("beforeunload", (event) => {
  if (reports.some(isUnsaved)) event.preventDefault();
});
