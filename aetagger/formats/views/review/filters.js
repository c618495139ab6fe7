// The side bar. Its list of labels is also the legend.

// Returns a function that gives the set of ticked values.
function addChoices(fieldset, options, describe) {
  const boxes = options.map(({ value, count }) => {
    const box = element("input", { type: "checkbox", checked: "" });
    const name = describe(value);
    const only = element("button", { type: "button", "aria-label": `Only ${name.textContent}` }, "only");
    only.addEventListener("click", () => {
      for (const other of boxes) other.checked = other === box;
      box.dispatchEvent(new Event("input", { bubbles: true }));
    });
    const label = element("label", {}, box, name);
    fieldset.append(element("div", { class: "choice" }, label, only, element("small", {}, counted(count))));
    return box;
  });
  fieldset.hidden = options.every(({ value }) => value === null);
  return () => new Set(options.filter((_, index) => boxes[index].checked).map(({ value }) => value));
}

const tickedLabels = addChoices(byId("labels"), legend.labels, (label) =>
  tinted(element("bdi", {}, label), label),
);
const tickedAssertions = addChoices(byId("assertions"), legend.assertions, (assertion) =>
  element("bdi", { "data-assertion": assertion }, assertion ?? "none"),
);

// The words in order, in any case, with any white space between them.
function searchPattern(query) {
  const words = query.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return words ? new RegExp(words.replace(/\s+/g, "\\s+"), "giu") : null;
}

function readFilter() {
  const labels = tickedLabels();
  const assertions = tickedAssertions();
  const lowest = Number(byId("lowest").value || 0);
  const highest = Number(byId("highest").value || 1);
  const pattern = searchPattern(byId("search").value);
  const mentionsOnly = pattern !== null && byId("mentions-only").checked;
  const narrowed =
    labels.size < legend.labels.length ||
    assertions.size < legend.assertions.length ||
    lowest > 0 ||
    highest < 1;

  const matches = (text) => text.search(pattern) >= 0;
  const mentionMatches = ({ text, concept }) =>
    matches(text) || (concept !== null && [concept.id, ...conceptTerms(concept)].some(matches));
  const reportMatches = (report) =>
    matches(report.id) ||
    matches(report.text) ||
    report.facts.some(([, value]) => matches(value)) ||
    report.entities.some(mentionMatches);

  // A mention with no score is a given label, and counts as certain.
  const inRange = (score) => (lowest <= 0 || score >= lowest) && (highest >= 1 || score <= highest);
  const passes = (entity) =>
    labels.has(entity.label) && assertions.has(entity.assertion) && inRange(entity.score ?? 1);

  function keeps(report) {
    if (mentionsOnly) return report.entities.some((one) => passes(one) && mentionMatches(one));
    if (narrowed && !report.entities.some(passes)) return false;
    return pattern === null || reportMatches(report);
  }
  return { pattern, passes, keeps };
}
