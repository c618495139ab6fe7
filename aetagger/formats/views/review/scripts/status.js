// What the page says about itself: the count, the filters in force, and why nothing is left.

function showStatus() {
  const [count, total] = [result.kept.length, plural(reports.length, "report")];
  const applied = appliedFilters(filter.choice);
  byId("status").textContent = applied.length === 0 ? total : `${counted(count)} of ${total} match`;
  byId("close-filters").textContent = `Show ${plural(count, "report")}`;
  const chip = ([key, words]) =>
    button(words, () => clearFilters([key]), { class: "chip", title: "Remove this filter" });
  const notes = [
    searchNote(),
    !storageWorks &&
      "This browser stores nothing for this page: download your work before you leave.",
  ];
  byId("applied").replaceChildren(
    ...applied.map(chip),
    element("p", { class: "hint" }, separated(notes, " ")),
  );

  const checked = reports.filter(({ work }) => work.checked).length;
  byId("checked-count").textContent = counted(checked);
  byId("download-checked").classList.toggle(
    "primary",
    reports.some((one) => one.work.checked && isUnsaved(one)),
  );
  setAvailable("download-checked", checked > 0);
  setAvailable("download-listing", count > 0);
  setAvailable("undo", undoStack.length > 0);
  setAvailable(
    "discard",
    reports.some(({ work }) => !isBlank(work)),
  );
}

// Returns the key of each filter in force, and what it asks for.
function appliedFilters(choice) {
  const either = (values) => values.map((value) => inWords(value ?? "none")).join(" or ");
  function unticked(key, noun) {
    const ticked = GROUPS[key].all.filter((value) => !choice[key].includes(value));
    if (ticked.length === 0) return `No ${noun} is ticked`;
    return ticked.length < choice[key].length
      ? `Only ${either(ticked)}`
      : `Not ${either(choice[key])}`;
  }
  const [lowest, highest] = choice.scores;
  const searching = searchPattern(choice.query) !== null;
  const descriptions = {
    query: searching && `Search: ${choice.query.trim()}`,
    mentionsOnly: searching && choice.mentionsOnly && "In mentions only",
    assertions: choice.assertions.length > 0 && unticked("assertions", "assertion"),
    labels: choice.labels.length > 0 && unticked("labels", "label"),
    scores: (lowest > 0 || highest < 1) && `Score from ${lowest} to ${highest}`,
    events: choice.events.length > 0 && `Event: ${choice.events.join(" or ")}`,
    products: choice.products.length > 0 && `Suspect: ${choice.products.join(" or ")}`,
    seriousness: choice.seriousness.length > 0 && `Seriousness: ${either(choice.seriousness)}`,
    coded: choice.coded.length > 0 && `Coded event: ${choice.coded.join(" or ")}`,
    terms: choice.terms.length > 0 && `Term: ${choice.terms.join(" or ")}`,
    progress: choice.progress.length > 0 && `Work: ${either(choice.progress)}`,
  };
  return Object.entries(descriptions).filter(([, words]) => words);
}

function searchNote() {
  const { elsewhere, leftOut } = filter.search ? result : {};
  return [
    elsewhere > 0 &&
      `Matched only outside mentions, in a field, an ID or untagged words: ${counted(elsewhere)}.`,
    leftOut > 0 && `Left out, as no match passes the filters: ${counted(leftOut)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function emptyNotice() {
  const notice = (...content) => element("div", { id: "empty" }, content);
  if (reports.length === 0) return notice("This page holds no reports.");
  const { choice, search } = filter;
  if (search && !reports.some(search.hit))
    return notice(`No narrative, ID, field or concept has “${choice.query.trim()}”.`);
  const remedies = appliedFilters(choice).flatMap(([key, words]) => {
    const { length } = runFilter(newFilter({ ...choice, [key]: NO_FILTERS[key] })).kept;
    const remove = button(`Remove “${words}”`, () => clearFilters([key]));
    return length > 0 ? [element("p", {}, remove, ` to see ${plural(length, "report")}.`)] : [];
  });
  const reset = element(
    "p",
    {},
    button("Remove them all", () => clearFilters(Object.keys(NO_FILTERS))),
  );
  return notice(
    "No report passes all the filters together.",
    remedies.length > 0 ? remedies : reset,
  );
}

let toastTimer;

function announce(words, { undoable = false } = {}) {
  byId("toast").replaceChildren(
    element("bdi", {}, words),
    ...(undoable ? [button("Undo", undo)] : []),
  );
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 6000);
}

function fillHelp() {
  const explained = legend.labels.filter(({ explanation }) => explanation);
  const assertions = Array.from(ASSERTION_HELP, ([assertion, words]) => [
    assertionChip(assertion),
    words,
  ]);
  byId("label-help").append(
    definitions(
      "",
      explained.map(({ name, explanation }) => [labelChip(name), explanation]),
    ) || "",
  );
  byId("assertion-help").append(definitions("", assertions));
  const abbreviated = explained.filter(({ name }) => name === name.toUpperCase());
  const glosses = abbreviated.map(({ name, explanation }) =>
    element("span", {}, labelChip(name), " ", explanation.split(":")[0]),
  );
  byId("glossary").append(
    ...glosses,
    element("span", {}, element("i", {}, "In italics:"), " uncoded"),
  );
  byId("printed-labels").textContent = explained
    .map(({ name, explanation }) => `${name}: ${explanation}.`)
    .join(" ");
}
