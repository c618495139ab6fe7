// One report. Filters change the narrative and the list of mentions; the panels stay whole.

function card(report, filter) {
  const panels = [
    panel("Drugs", report.drugs.map((drug) => drugItem(report, drug))),
    panel("Timeline", report.timeline.map((moment) => momentItem(report, moment))),
    panel("Concepts", conceptItems(report)),
  ].filter(Boolean);
  const title = element("h2", {}, report.id || `Report ${report.number}`);
  return element(
    "article",
    { tabindex: "-1" },
    element("header", {}, title, definitions("facts", report.facts)),
    report.text.trim() && narrative(report, filter),
    notice(report),
    panels.length > 0 && element("div", { class: "panels" }, panels),
    mentionList(report.entities.filter(filter.passes)),
  );
}

function notice(report) {
  if (report.entities.length > 0) return null;
  const words = report.hasNarrative
    ? "No mentions in this narrative."
    : "This report has no narrative, so there was nothing to tag.";
  return element("p", { class: "notice" }, words);
}

function panel(title, items) {
  if (items.length === 0) return null;
  const list = element("ul", {}, items);
  return element("section", { class: title.toLowerCase() }, element("h3", {}, title), list);
}

// Outside its sentence, a mention must still say that it was denied or doubted.
function mention({ text, assertion }) {
  const qualified = assertion !== null && assertion !== "present";
  return [element("bdi", {}, text), qualified && element("em", {}, ` (${assertion})`)];
}

function mentions(report, indexes) {
  return indexes.map((index, place) => [place > 0 && ", ", mention(report.entities[index])]);
}

function drugItem(report, drug) {
  const name = element("strong", {}, mention(report.entities[drug.mention]));
  const links = drug.links.map(([type, tails]) => [type, mentions(report, tails)]);
  return element("li", {}, name, definitions("links", links));
}

function momentItem(report, { days, date, words, mentions: indexes }) {
  const day = days === null ? null : `Day ${days}`;
  const [heading, ...rest] = new Set([day, date, words].filter(Boolean));
  return element(
    "li",
    { class: day || date ? "placed" : "unplaced" },
    element("strong", {}, heading),
    element("small", {}, rest.join(" · ")),
    element("div", {}, mentions(report, indexes)),
  );
}

function conceptItems(report) {
  const distinct = new Map();
  for (const { concept, assertion } of report.entities) {
    if (concept) distinct.set(`${concept.id} ${assertion}`, { concept, assertion });
  }
  return Array.from(distinct.values(), ({ concept, assertion }) => {
    const name = element("span", {}, mention({ text: concept.name, assertion }));
    return element("li", {}, name, element("small", {}, `${concept.vocabulary} ${concept.id}`));
  });
}

function mentionList(entities) {
  if (entities.length === 0) return null;
  const details = element("details", {}, element("summary", {}, `Mentions (${entities.length})`));
  const headings = ["Text", "Label", "Assertion", "Cue", "Score", "Concept", "Day", "Offsets"];
  const fill = () => details.append(table(headings, entities.map(mentionCells)));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

function mentionCells(entity) {
  const { text, label, assertion, cue, concept, start, end } = entity;
  const terms = conceptTerms(concept).join(" › ");
  const day = String(entity.onset_days ?? "");
  return [text, label, assertion, cue, scoreOf(entity), terms, day, `${start}–${end}`];
}

function conceptTerms(concept) {
  const terms = [concept?.organ_class, concept?.preferred_term, concept?.name];
  return [...new Set(terms.filter(Boolean))];
}
