// The page's data. `original` is a report as it was tagged, and never changes. `record` and `case`
// follow the corrections in `work`. A record is a line of aetagger's JSON Lines.

function readData(kind) {
  const blocks = document.querySelectorAll(`script.${kind}-data`);
  return Array.from(blocks, (block) => JSON.parse(block.textContent));
}

const [legend] = readData("legend");
const labels = new Map(legend.labels.map((label) => [label.name, label]));
const meaningOf = (entity) => labels.get(entity.label).meaning;
const familyOf = (entity) => labels.get(entity.label).family;
const assertionOf = (entity) => entity.assertion ?? "present";
const isQualified = (entity) => assertionOf(entity) !== "present";
const happened = (entity) => legend.listedAssertions.includes(assertionOf(entity));
const wasTaken = (drug) => happened(drug) || drug.assertion === "historical";
const overlap = (one, other) => one.start < other.end && other.start < one.end;
const wordingOf = ({ text }) => text.trim().toLowerCase().replace(/\s+/g, " ");
const titleOf = (report) => report.record.id || `Report ${report.number}`;

const NO_WORK = { mentions: null, checked: false };

const reports = readData("report").map(({ record, fields, case: given, row }, index) => {
  record.entities = record.entities.map(unpackEntity);
  const original = { record, case: unpackCase(given), row };
  return { number: index + 1, original, fields, record, case: original.case, work: NO_WORK };
});

function unpackEntity(row) {
  const entity = {};
  for (let place = 0; place < row.length; place++) entity[legend.entityFields[place]] = row[place];
  entity.concept = legend.concepts[entity.concept];
  return entity;
}

function unpackCase(given) {
  const [serious, criteria, outcome] = given.byField;
  given.byField = { serious, criteria, outcome };
  given.byNarrative = { criteria: given.byNarrative[0], outcome: given.byNarrative[1] };
  given.drugs = given.drugs.map(([name, code, role, inFields, mentions, details]) => {
    return { name, code, role, inFields, mentions, details };
  });
  given.events = given.events.map(([name, code, assertion, onset, mentions]) => {
    return { name, code, assertion, onset, mentions };
  });
  return given;
}

function conceptTerms(concept) {
  return distinct([concept?.organ_class, concept?.preferred_term, concept?.name].filter(Boolean));
}

function nameAndCode(entity, concept = entity.concept) {
  if (!concept) return { name: wordingOf(entity), code: legend.uncoded };
  return { name: concept.preferred_term ?? concept.name, code: concept.preferred_id ?? concept.id };
}

// "Back and hip pain" is two findings.
function findingNames(entity) {
  return (entity.concept?.parts ?? [entity.concept]).map((part) => nameAndCode(entity, part));
}

// Lists each finding once, with its surest assertion and its first onset.
function groupFindings(entities, wanted, namesAt = (index) => findingNames(entities[index])) {
  const groups = new Map();
  entities.forEach((entity, index) => {
    for (const { name, code } of wanted(entity) ? namesAt(index) : []) {
      const key = `${code} ${name}`;
      if (!groups.has(key)) groups.set(key, { name, code, mentions: [] });
      groups.get(key).mentions.push(index);
    }
  });
  return Array.from(groups.values(), (group) => {
    const own = group.mentions.map((index) => entities[index]);
    const assertion = legend.assertions.find((one) => own.some((it) => assertionOf(it) === one));
    const dated = own.filter((one) => happened(one) || assertionOf(one) === assertion);
    return { ...group, assertion, onset: earliest(dated.map((one) => one.onset_days)) };
  });
}

function earliest(days) {
  return days.filter((day) => day !== null).sort((one, other) => one - other)[0] ?? null;
}
