// The box that adds, changes and deletes a mention. `editing` is its target while it is open.

let editing = null;

const quoted = ({ text }) => `“${text.length > 60 ? `${text.slice(0, 60)}…` : text}”`;

function openEditor(target, { focus = false } = {}) {
  const editor = byId("editor");
  const focusedName = editor.contains(document.activeElement) && document.activeElement.name;
  editing = target;
  editor.replaceChildren(...editorParts(target));
  editor.hidden = false;
  placeEditor(target);
  if (!focus && !focusedName) return;
  const same = focusedName && editor.querySelector(`select[name="${focusedName}"]`);
  const label =
    editor.querySelector("[aria-pressed=true]") ?? editor.querySelector("[aria-pressed]");
  (same || label).focus({ preventScroll: true });
}

function editorParts(target) {
  const { entities } = target.report.record;
  const entity = entities[target.index];
  const replaced = entity ? [] : entities.filter((one) => overlap(one, target));
  const lost =
    replaced.length > 3 ? plural(replaced.length, "mention") : replaced.map(quoted).join(", ");
  const labelButton = ({ name, explanation }, place) => {
    const attributes = {
      name: "label",
      title: explanation,
      "aria-label": name,
      "aria-pressed": name === entity?.label,
    };
    return tinted(
      button(
        [place < 9 && element("kbd", {}, `${place + 1}`), name],
        () => setLabel(target, name),
        attributes,
      ),
      name,
    );
  };
  const heading = element("strong", {}, entity ? "" : "Add ", element("bdi", {}, quoted(target)));
  return [
    element("header", {}, heading, button("Close", leaveEditor, { name: "close" })),
    replaced.length > 0 && element("p", { class: "hint" }, `This replaces ${lost}.`),
    element(
      "div",
      { class: "buttons", role: "group", "aria-label": "Label" },
      legend.labels.map(labelButton),
    ),
    entity && element("div", { class: "buttons" }, mentionControls(target, entity)),
  ].filter(Boolean);
}

function mentionControls(target, entity) {
  const { report, index } = target;
  function menu(name, heading, values, corrected) {
    const options = distinct([...values, entity[name]]).map((value) =>
      element("option", { value: value ?? "" }, inWords(value ?? "none")),
    );
    const select = element("select", { name, "aria-label": heading }, options);
    select.value = entity[name] ?? "";
    select.addEventListener("change", () => {
      const [{ text }] = select.selectedOptions;
      const description = `Set the ${name} of ${quoted(target)} to ${text}`;
      correct(report, description, corrected(report, index, select.value || null));
      openEditor(target, { focus: true });
    });
    return element("label", {}, element("small", {}, heading), " ", select);
  }
  return [
    labels.get(entity.label).takesAssertion &&
      menu("assertion", "Assertion", legend.assertions, withAssertion),
    familyOf(entity) === "drug" && menu("role", "Role", [...legend.roles, null], withRole),
    button("Delete", () => deleteMention(target), {
      name: "delete",
      "aria-keyshortcuts": "Delete",
    }),
  ];
}

// It sits under the words, or above them at the foot of the window. On a phone it is a sheet.
function placeEditor(target) {
  const editor = byId("editor");
  const { from, to } = unitRange(target);
  const range = liveRange(target.report, from, to);
  setHighlight("editing", [range]);
  const isSheet = getComputedStyle(editor).position === "fixed";
  const floor = innerHeight - (isSheet ? editor.offsetHeight : 0) - 8;
  bringBetween(range, barHeight() + cardOf(target.report).firstChild.offsetHeight, floor);
  const words = range.getBoundingClientRect();
  const fitsBelow = words.bottom + editor.offsetHeight + 8 < innerHeight;
  const top = fitsBelow
    ? words.bottom + 8
    : Math.max(barHeight(), words.top - editor.offsetHeight - 8);
  const left = Math.min(words.left, document.documentElement.clientWidth - editor.offsetWidth - 8);
  editor.style.setProperty("--top", `${scrollY + top}px`);
  editor.style.setProperty("--left", `${scrollX + Math.max(0, left)}px`);
}

function bringBetween(range, ceiling, floor) {
  const { top, bottom, height } = range.getBoundingClientRect();
  if (height < floor - ceiling)
    scrollBy(0, Math.min(0, top - ceiling) + Math.max(0, bottom - floor));
}

function closeEditor() {
  const target = editing;
  editing = null;
  if (target && byId("editor").contains(document.activeElement)) {
    const article = cardOf(target.report);
    const own = article.querySelector(`.tag[data-mention="${target.index}"]`);
    (own ?? article).focus({ preventScroll: true });
  }
  byId("editor").hidden = true;
  setHighlight("editing", []);
}

function leaveEditor() {
  getSelection().removeAllRanges();
  closeEditor();
}

// The editor stays open on the mention, whose assertion or role may be next.
function setLabel(target, label) {
  const { report, start, end } = target;
  getSelection().removeAllRanges();
  correct(report, `Labelled ${quoted(target)} as ${label}`, withLabel(report, target, label));
  const index = report.record.entities.findIndex(
    (one) => one.start === start && one.end === end && one.label === label,
  );
  openEditor(mentionTarget(report, index), { focus: true });
}

// The focus goes to the mention before it, so that Tab carries on from there.
function deleteMention(target) {
  const { report, index } = target;
  leaveEditor();
  correct(report, `Deleted ${quoted(target)}`, mentionsOf(report).toSpliced(index, 1));
  const before = [...cardOf(report).querySelectorAll(".tag")].findLast(
    ({ dataset }) => dataset.mention < index,
  );
  (before ?? cardOf(report)).focus({ preventScroll: true });
}

// Tab goes round inside the editor, which stands last in the document.
byId("editor").addEventListener("keydown", (event) => {
  const controls = [...byId("editor").querySelectorAll("button, select")];
  if (event.key !== "Tab" || event.target !== controls.at(event.shiftKey ? 0 : -1)) return;
  event.preventDefault();
  controls.at(event.shiftKey ? -1 : 0).focus();
});
