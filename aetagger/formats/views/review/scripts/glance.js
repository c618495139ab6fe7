// The case at a glance. Filters do not change it; corrections do.

const SEPARATOR = "\u00a0· ";
const ROLE_HEADINGS = new Map([
  ["suspect", "Suspect"],
  ["concomitant", "Concomitant"],
  ["treatment", "Treated with"],
  ["past", "Past drugs"],
  [null, "Other drugs"],
]);
const EVENT_HEADINGS = new Map([
  ["present", "Occurred"],
  ["possible", "Possible"],
  ["negated", "Denied"],
  ["historical", "History"],
  ["hypothetical", "Hypothetical"],
  ["other_person", "Someone else"],
]);
const DRUG_NOTES = [
  ["", "dosage", "route", "frequency", "duration"],
  ["for ", "indication"],
  ["", "action"],
  ["dechallenge ", "dechallenge"],
  ["rechallenge ", "rechallenge"],
  ["lot ", "lot"],
];

function glance({ record, case: current }) {
  const drugs = Array.from(ROLE_HEADINGS, ([role, heading]) => {
    const own = current.drugs.filter((drug) => drug.role === role);
    return [heading, listed(own, record, (drug) => [otherName(drug, record), ...drugNotes(drug)])];
  });
  const findings = allFindings(record, current);
  const events = Array.from(EVENT_HEADINGS, ([assertion, heading]) => {
    const own = findings.filter((finding) => finding.assertion === assertion);
    return [heading, listed(own, record, (finding) => [happened(finding) && onsetOf(finding)])];
  });
  const terms = (record.terms ?? []).map(({ name, text }) => element("bdi", { title: text }, name));
  const parts = [
    definitions("patient", patientLine(current)),
    definitions("drugs", drugs),
    definitions("events", [...events, ["Terms", separated(terms, SEPARATOR)]]),
  ];
  return (
    parts.some(Boolean) && element("section", { class: "glance", "aria-label": "The case" }, parts)
  );
}

function patientLine({ age, sex, serious, criteria, outcome, byField, disagreements }) {
  const seriousness = serious
    ? [element("strong", { class: "serious" }, criteria.map(inWords).join(", ") || "serious")]
    : byField.serious === false
      ? "not serious"
      : "";
  return [
    ["Patient", [age !== null && ageInWords(age), sex].filter(Boolean).join(", ")],
    ["Seriousness", seriousness],
    ["Outcome", inWords(outcome ?? "")],
    ["Conflict", inWords(disagreements.join("; "))],
  ];
}

function ageInWords(years) {
  if (years >= 2) return plural(Math.floor(years), "year");
  if (years * 12 >= 1) return plural(Math.round(years * 12), "month");
  return years > 0 ? plural(Math.round(years * 365.25), "day") : "under 1 year";
}

// The patient's other conditions join the events, under History unless they are denied or doubted.
function allFindings({ entities }, { events, drugs }) {
  const indications = new Set(
    drugs.flatMap(({ details }) => details.map(([type, words]) => `${type} ${words}`)),
  );
  const isBackground = (entity) =>
    familyOf(entity) === "finding" &&
    meaningOf(entity) !== "event" &&
    !indications.has(`indication ${entity.text}`);
  const background = groupFindings(entities, isBackground).map((one) =>
    occurred(one) ? { ...one, assertion: "historical" } : one,
  );
  // An event that occurred may also be in the history, which an assessor needs to know.
  const repeats = (one) =>
    events.some(
      ({ name, assertion }) =>
        name === one.name && (one.assertion !== "historical" || assertion === "historical"),
    );
  return [...events, ...background.filter((one) => !repeats(one))];
}

function listed(items, { entities }, notesOf) {
  const nodes = items.map((item) => {
    const wordings = distinct(item.mentions.map((index) => entities[index].text)).join("; ");
    const title = `${item.code}\n${wordings || "From the report's fields or facts"}`.trim();
    const name = element(
      "bdi",
      { title, class: item.code === legend.uncoded ? "uncoded" : "" },
      item.name,
    );
    const notes = notesOf(item).filter(Boolean).join("; ");
    return element(
      "span",
      { class: "item" },
      name,
      notes && [" ", element("small", {}, element("bdi", {}, notes))],
    );
  });
  return separated(nodes, SEPARATOR);
}

// A concept's name may not be the one that the reader knows the drug by.
function otherName({ name, inFields, mentions }, { entities }) {
  const first = inFields ? null : entities[mentions[0]];
  return first && !name.toLowerCase().includes(wordingOf(first)) && `“${first.text}”`;
}

function drugNotes({ details }) {
  return DRUG_NOTES.map(([prefix, ...types]) => {
    const values = types.flatMap((type) =>
      details.filter(([own]) => own === type).map(([, words]) => words),
    );
    return values.length > 0 && prefix + values.join(", ");
  });
}

function onsetOf({ onset }) {
  return onset !== null && `day ${onset}`;
}
