// The keyboard. An action that returns false leaves the key to the browser.

// The words or mention that a key acts on.
function keyTarget() {
  const focused = document.activeElement;
  return editing ?? (focused.dataset.mention ? targetAt(focused) : null);
}

function focusSearch() {
  setDrawer(true);
  byId("search").focus();
  byId("search").select();
}

function turnPageByKey(step) {
  if (turnPage(step)) focusCard(drawnCards()[0]);
}

function checkByKey() {
  const article = currentCard();
  if (!article) return announce("Go to a report first, with j or a click.");
  leaveEditor();
  toggleChecked(reportAt(article));
}

function enterEditor({ target }) {
  if (!keyTarget() || target.matches("button, summary, input, a")) return false;
  openEditor(keyTarget(), { focus: true });
}

function deleteByKey() {
  const target = keyTarget();
  return target !== null && target.index !== null && deleteMention(target);
}

function escape() {
  if (editing) leaveEditor();
  else if (byId("sidebar").classList.contains("open") && byId("open-filters").offsetParent)
    closeDrawer();
  else return false;
}

const arrow = (step) => (event) => currentCard() !== null && moveSelection(step, event.shiftKey);
const labelKey = ({ name }, place) => [
  `${place + 1}`,
  () => keyTarget() !== null && setLabel(keyTarget(), name),
];

const SHORTCUTS = new Map([
  ["/", focusSearch],
  ["?", () => byId("help").showModal()],
  ["j", () => moveFocus(1)],
  ["k", () => moveFocus(-1)],
  ["n", () => turnPageByKey(1)],
  ["p", () => turnPageByKey(-1)],
  ["c", checkByKey],
  ["u", undo],
  ["ArrowRight", arrow(1)],
  ["ArrowLeft", arrow(-1)],
  ["Enter", enterEditor],
  [" ", enterEditor],
  ["Delete", deleteByKey],
  ["Backspace", deleteByKey],
  ["Escape", escape],
  ...legend.labels.slice(0, 9).map(labelKey),
]);

function actionFor(event) {
  const { key, target } = event;
  if (byId("help").open || event.isComposing || event.altKey) return null;
  if (target === byId("search") && key === "Enter") {
    return () => {
      setDrawer(false);
      focusCard(drawnCards()[0]);
    };
  }
  if (target.matches("[type=search]")) return key === "Escape" && !target.value ? escape : null;
  if (event.ctrlKey || event.metaKey)
    return key === "z" && !target.matches("[type=number]") ? undo : null;
  if (target.matches("select")) return key === "Escape" ? escape : null;
  return target.matches("[type=number]") && !/^[a-z/?]$/.test(key) ? null : SHORTCUTS.get(key);
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (action && action(event) !== false) event.preventDefault();
});
