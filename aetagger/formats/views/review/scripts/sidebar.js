// The filters' controls. Rows are kept between updates, so that the focus stays on them.

const SHORT_LIST = 6;
const ASSERTION_HELP = new Map([
  ["present", "It happened, or was taken"],
  ["possible", "Suspected, or being ruled out"],
  ["historical", "From before this episode"],
  ["other_person", "Someone else's"],
  ["hypothetical", "Feared, warned of or planned"],
  ["negated", "Denied or ruled out"],
  [null, "Doses, routes and times, which take no assertion"],
]);

const labelChip = (label) => tinted(element("bdi", {}, label), label);
const assertionChip = (assertion) =>
  element("bdi", { "data-assertion": assertion }, inWords(assertion ?? "none"));
const plainChip = (value) => element("bdi", {}, value);

// In an `excluding` group all starts ticked, and the choice lists what is unticked.
const GROUPS = {
  assertions: {
    excluding: true,
    all: [...legend.assertions, null],
    chip: assertionChip,
    help: (one) => ASSERTION_HELP.get(one),
  },
  labels: {
    excluding: true,
    all: [...labels.keys()],
    chip: labelChip,
    help: (one) => labels.get(one).explanation,
  },
  events: { noun: "an event", chip: plainChip },
  products: { noun: "a product", chip: plainChip },
  coded: { noun: "a coded event", chip: plainChip },
  terms: { noun: "a term", chip: plainChip },
  seriousness: {
    all: ["serious", ...legend.criteria, "not serious", "not stated"],
    chip: (one) => plainChip(inWords(one)),
  },
  progress: { all: ["checked", "not checked", "corrected"], chip: plainChip },
};
for (const group of Object.values(GROUPS))
  Object.assign(group, { rows: new Map(), seen: new Set() });

function choiceRow(key, value) {
  const { excluding, all, chip, help } = GROUPS[key];
  const box = element("input", { type: "checkbox" });
  box.addEventListener("change", () => {
    const others = filter.choice[key].filter((one) => one !== value);
    choose({ [key]: box.checked === Boolean(excluding) ? others : [...others, value] });
  });
  const name = chip(value);
  const onlyThis = () => choose({ [key]: all.filter((one) => one !== value) });
  const only = excluding && button("only", onlyThis, { "aria-label": `Only ${name.textContent}` });
  const explanation =
    key === "labels" && ["event", "condition"].includes(labels.get(value).meaning) && help(value);
  const label = element("label", { title: help?.(value) ?? "" }, box, name);
  return element(
    "div",
    { class: "choice" },
    label,
    only,
    element("small", {}),
    explanation && element("p", { class: "hint" }, explanation),
  );
}

// A fixed list shows every value that has had a report.
function fixedValues(key, counts) {
  const { all, seen, excluding } = GROUPS[key];
  for (const value of counts.keys()) seen.add(value);
  // These two also decide whether untagged words pass, so they show once they are unticked.
  const needed = (value) =>
    filter.choice[key].includes(value) && (!excluding || value === null || value === "present");
  return all.filter((value) => seen.has(value) || needed(value));
}

// An open list shows its commonest values and the ticked ones. The rest can be found or paged.
function commonValues(key, counts) {
  const { rows, finder, more, length } = GROUPS[key];
  const pattern = searchPattern(finder.value);
  const byCount = (one, other) =>
    (counts.get(other) ?? 0) - (counts.get(one) ?? 0) || (one > other) - (one < other);
  const found = [...counts.keys()].filter((name) => !pattern || name.search(pattern) >= 0);
  // Sorting thousands of names would be the slowest part of a click.
  const least =
    Uint32Array.from(found.map((name) => counts.get(name)))
      .sort()
      .at(-length) ?? 0;
  const commonest = found
    .filter((name) => counts.get(name) >= least)
    .sort(byCount)
    .slice(0, length);
  const focused = [...rows.keys()].filter((name) =>
    rows.get(name).contains(document.activeElement),
  );
  const shown = new Set([...commonest, ...filter.choice[key], ...focused]);
  const rest = found.filter((name) => !shown.has(name)).length;
  more.textContent = rest > 0 ? `${counted(rest)} more` : length > SHORT_LIST ? "Fewer" : "";
  byId(key).dataset.note = found.length === 0 ? "None in the matching reports" : "";
  byId(key).hidden &&= shown.size === 0;
  return [...shown].sort(byCount);
}

function addFinder(key) {
  const group = GROUPS[key];
  const name = `Find ${group.noun}`;
  group.length = SHORT_LIST;
  group.finder = element("input", {
    type: "search",
    placeholder: name,
    "aria-label": name,
    spellcheck: "false",
  });
  group.finder.addEventListener("input", () => showGroup(key));
  group.more = button(
    "",
    () => {
      group.length =
        group.more.textContent === "Fewer" ? SHORT_LIST : group.length + 5 * SHORT_LIST;
      showGroup(key);
    },
    { class: "more" },
  );
  byId(key).querySelector("div").before(group.finder);
  byId(key).append(group.more);
  byId(key).hidden = true;
}

function showGroup(key) {
  const { all, rows, excluding } = GROUPS[key];
  const counts = result.counts[key];
  const shown = (all ? fixedValues : commonValues)(key, counts).map((value) => {
    if (!rows.has(value)) rows.set(value, choiceRow(key, value));
    const row = rows.get(value);
    const count = counts.get(value) ?? 0;
    row.querySelector("input").checked = filter.choice[key].includes(value) !== Boolean(excluding);
    Object.assign(row.querySelector("small"), {
      textContent: counted(count),
      title: plural(count, "report"),
    });
    return row;
  });
  const list = byId(key).querySelector("div");
  if (
    shown.length !== list.children.length ||
    shown.some((row, place) => row !== list.children[place])
  ) {
    list.replaceChildren(...shown);
  }
}

// Lists above the control in use change in length, and must not push it off the screen.
function showSidebar() {
  const control = byId("sidebar").contains(document.activeElement) && document.activeElement;
  const top = control && control.getBoundingClientRect().top;
  Object.keys(GROUPS).forEach(showGroup);
  if (!control) return;
  control.focus({ preventScroll: true });
  byId("sidebar").scrollTop += control.getBoundingClientRect().top - top;
}

function fillFields({ query, mentionsOnly, scores }) {
  byId("search").value = query;
  byId("mentions-only").checked = mentionsOnly;
  [byId("lowest").value, byId("highest").value] = scores;
}

// On a narrow screen the side bar is a drawer.
function setDrawer(open) {
  byId("sidebar").classList.toggle("open", open);
  byId("open-filters").setAttribute("aria-expanded", open);
}

function closeDrawer() {
  setDrawer(false);
  byId("open-filters").focus({ preventScroll: true });
}

byId("search").addEventListener("input", ({ target }) => choose({ query: target.value }));
byId("mentions-only").addEventListener("change", ({ target }) =>
  choose({ mentionsOnly: target.checked }),
);
for (const id of ["lowest", "highest"]) {
  const scores = () => [Number(byId("lowest").value || 0), Number(byId("highest").value || 1)];
  byId(id).addEventListener("input", () => choose({ scores: scores() }));
}
for (const key in GROUPS) if (GROUPS[key].noun) addFinder(key);
byId("open-filters").addEventListener("click", () => {
  setDrawer(true);
  byId("close-filters").focus();
});
byId("close-filters").addEventListener("click", closeDrawer);
document.querySelector("main").addEventListener("pointerdown", () => setDrawer(false));
