// The highlighted text. Labels are drawn by the style sheet, so copying gives the text alone.

const UNSHOWN_BREAK = /(\r(?!\n)|[\v\f\x85\u2028\u2029])/;

function narrative(record, filter) {
  const { text, entities } = record;
  const pieces = Array.from(segments(record), ({ from, to, covering, ending }) => [
    segment(withBreaks(text, from, to), covering, entities, filter),
    ending.map((index) => tag(entities[index], index, filter.passes(entities[index]))),
  ]);
  return element("p", { class: "narrative" }, pieces);
}

// Cuts the text at every mention's edge. Indexes of mentions come with the shortest first.
function* segments({ text, entities }) {
  const units = unitsOf(text);
  const [starts, ends] = ["start", "end"].map((edge) => entities.map((one) => units(one[edge])));
  const starting = Map.groupBy(entities.keys(), (index) => starts[index]);
  const edges = distinct([0, text.length, ...starts, ...ends]).sort((one, other) => one - other);
  let covering = [];
  for (let place = 1; place < edges.length; place++) {
    const [from, to] = [edges[place - 1], edges[place]];
    covering = covering.concat(starting.get(from) ?? []).filter((index) => ends[index] > from);
    covering.sort((one, other) => ends[one] - starts[one] - (ends[other] - starts[other]));
    yield { from, to, covering, ending: covering.filter((index) => ends[index] === to) };
  }
}

// Browsers break a line only at a line feed.
function withBreaks(text, from, to) {
  const words = text.slice(from, to);
  if (text.startsWith("\r\n", to - 1)) return [withBreaks(text, from, to - 1), "\r"];
  return words
    .split(UNSHOWN_BREAK)
    .map((part, place) => (place % 2 ? element("span", { class: "break" }, part) : part));
}

// A mention that the filters hide loses its colour, but a denied one is still struck through.
function segment(words, covering, entities, filter) {
  const shown = covering.filter((index) => filter.passes(entities[index]));
  const node = element(shown.length > 0 ? "mark" : "span", {}, words);
  const assertions = covering.map((index) => assertionOf(entities[index]));
  if (covering.length > 0)
    node.dataset.assertion = assertions.includes("negated") ? "negated" : assertions[0];
  if (shown.length === 0) return node;
  node.title = shown.map((index) => tooltip(entities[index])).join("\n");
  node.dataset.mention = shown[0];
  node.classList.toggle("overlap", shown.length > 1);
  return tinted(node, entities[shown[0]].label);
}

function tag(entity, index, shown) {
  const assertion = isQualified(entity) && inWords(entity.assertion);
  if (!shown && !assertion) return null;
  const caption = [shown && entity.label, shown && entity.role, assertion]
    .filter(Boolean)
    .join(", ");
  const node = element("span", {
    class: shown ? "tag" : "aside",
    role: "button",
    tabindex: shown ? 0 : -1,
    title: tooltip(entity),
    "aria-label": `${entity.text}: ${caption}`,
    "data-caption": caption,
    "data-mention": index,
  });
  return shown ? tinted(node, entity.label) : node;
}

function tooltip(entity) {
  const parts = [`${entity.label}: ${entity.text}`, scoreOf(entity), entity.concept?.name];
  return `${parts.filter(Boolean).join(" · ")}\n${labels.get(entity.label).explanation}`.trim();
}

function scoreOf(entity) {
  return entity.score === null ? "" : Number(entity.score).toFixed(3);
}

// A match may run over several segments, so it is drawn as a range and not as an element.
function markMatches(filter) {
  const [counting, hidden] = [[], []];
  for (const paragraph of filter.search ? document.querySelectorAll(".narrative") : []) {
    const rangeOf = rangesIn(paragraph);
    for (const { from, to, mentions } of shownMatches(reportAt(paragraph).record, filter.search)) {
      (filter.matchPasses(mentions) ? counting : hidden).push(rangeOf(from, to));
    }
  }
  setHighlight("match", counting);
  setHighlight("hidden-match", hidden);
}

// A mention that matches only through its concept is marked whole.
function shownMatches(record, { pattern, conceptHolds }) {
  const matches = textMatches(record, pattern);
  const touched = new Set(matches.flatMap(({ mentions }) => mentions));
  const units = unitsOf(record.text);
  const byConcept = record.entities
    .filter((one) => !touched.has(one) && conceptHolds(one.concept))
    .map((one) => ({ from: units(one.start), to: units(one.end), mentions: [one] }));
  return [...matches, ...byConcept];
}
