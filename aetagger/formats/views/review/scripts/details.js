// The timeline and the table of mentions, which are filled when they are opened.

function folded(report, name, title, content) {
  const details = element("details", { class: name }, element("summary", {}, title));
  const opened = (report.opened ??= new Set());
  function follow() {
    opened[details.open ? "add" : "delete"](name);
    if (details.open && details.children.length === 1) details.append(content());
  }
  details.open = opened.has(name);
  follow();
  details.addEventListener("toggle", follow);
  return details;
}

// Outside its sentence, a mention must still say that it was denied or doubted.
const qualified = (entity) =>
  isQualified(entity) ? `${entity.text} (${inWords(entity.assertion)})` : entity.text;

// Only times at which something happened, with those that cannot be placed last.
function moments({ entities, times = [] }) {
  const found = new Map();
  for (const entity of entities) {
    const time = times[entity.time];
    const days = entity.onset_days ?? time?.days ?? null;
    if (meaningOf(entity) === "time" || (days === null && !time)) continue;
    const date = /^\d{4}/.test(time?.value) ? time.value : null;
    const key = days ?? date ?? time.text;
    if (!found.has(key)) found.set(key, { days, date, words: time?.text, mentions: new Map() });
    found
      .get(key)
      .mentions.set(`${nameAndCode(entity).name} ${entity.assertion}`, qualified(entity));
  }
  const last = (one, other) => (one === null) - (other === null) || (one > other) - (one < other);
  return [...found.values()].sort(
    (one, other) => last(one.days, other.days) || last(one.date, other.date),
  );
}

function timeline(report) {
  const all = moments(report.record);
  const item = ({ days, date, words, mentions }) => {
    const [heading, ...rest] = distinct(
      [days !== null && `Day ${days}`, date, words].filter(Boolean),
    );
    const what = element("div", {}, [...mentions.values()].join(", "));
    return element(
      "li",
      {},
      element("strong", {}, heading),
      element("small", {}, rest.join(" · ")),
      what,
    );
  };
  return (
    all.length > 0 && folded(report, "timeline", "Timeline", () => element("ul", {}, all.map(item)))
  );
}

function mentionList(report, filter) {
  const { entities, relations = [] } = report.record;
  const shown = [...entities.keys()].filter((index) => filter.passes(entities[index]));
  const hidden = entities.length - shown.length;
  const others = hidden > 0 ? `, and ${counted(hidden)} that the filters hide` : "";
  const title = `Mentions (${counted(shown.length)}${others})`;
  const headings = ["Text", "Label", "Assertion", "Drug", "Concept", "Score", "Day", "Offsets"];
  function content() {
    const links = Map.groupBy(relations, ({ tail }) => tail);
    const drugsOf = (index) =>
      distinct((links.get(index) ?? []).map(({ head }) => entities[head].text));
    return table(
      headings,
      shown.map((index) => mentionCells(entities[index], drugsOf(index))),
    );
  }
  return entities.length > 0 && folded(report, "mentions", title, content);
}

function mentionCells(entity, drugs) {
  const { text, label, role, assertion, cue, concept, start, end } = entity;
  const noted = (words, note) => [words, note && [" ", element("small", {}, note)]];
  return [
    text,
    noted(label, role),
    noted(inWords(assertion ?? ""), cue && `“${cue}”`),
    drugs.join(", "),
    noted(conceptTerms(concept).join(" › "), concept && `${concept.vocabulary} ${concept.id}`),
    scoreOf(entity),
    String(entity.onset_days ?? ""),
    `${start}–${end}`,
  ];
}
