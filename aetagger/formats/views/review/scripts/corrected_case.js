// Amends the case that was written with the page. What no correction touches stays as it was.

const DRUG_FACTS = ["action", "dechallenge", "rechallenge", "lot"];
const isDeath = ({ name }) => name === legend.death.name;

// `places` maps the index of a tagged mention to its index in `record`.
function correctedCase(original, record, places) {
  // Only a mention with the same words is sure to name the same thing.
  const sameWords = (source) =>
    record.entities[places.get(source)]?.text === original.record.entities[source].text;
  const moved = (sources) => sources.filter(sameWords).map((source) => places.get(source));
  const events = correctedEvents(original.case, record, moved);
  const course = correctedCourse(original.case, record, events);
  if (course.outcome === "fatal") {
    if (!events.some(isDeath)) events.push({ ...legend.death, onset: null, mentions: [] });
    const death = events.find(isDeath);
    // The day may have come from the report's date of death.
    death.onset = original.case.events.find(isDeath)?.onset ?? death.onset;
    death.assertion = "present";
  }
  const drugs = correctedDrugs(original, record, places, moved);
  const { age, sex, byField, hasNarrative, disagreements } = original.case;
  const changed = [
    String(course.byNarrative.criteria) !== String(original.case.byNarrative.criteria) &&
      "seriousness",
    course.byNarrative.outcome !== original.case.byNarrative.outcome && "outcome",
    ...drugs.filter((drug) => drug.reassessed).map(({ name }) => `role of ${name}`),
  ];
  const remaining = disagreements.filter(
    (one) => !changed.some((about) => about && one.startsWith(`${about}:`)),
  );
  return { age, sex, byField, hasNarrative, disagreements: remaining, ...course, drugs, events };
}

function correctedEvents(old, { entities }, moved) {
  const names = new Map();
  for (const event of old.events) {
    for (const index of moved(event.mentions))
      names.set(index, [...(names.get(index) ?? []), event]);
  }
  const isEvent = (entity) => meaningOf(entity) === "event";
  return groupFindings(
    entities,
    isEvent,
    (index) => names.get(index) ?? findingNames(entities[index]),
  );
}

// Seriousness and outcome keep what a field, a remaining fact or a mention of death supports.
function correctedCourse({ byField, byNarrative }, { facts }, events) {
  const stated = (type) => facts.filter((fact) => fact.type === type).map(({ value }) => value);
  const [statedCriteria, outcomes] = [stated("seriousness"), stated("outcome")];
  const died =
    statedCriteria.includes("death") ||
    outcomes.includes("fatal") ||
    events.filter(isDeath).some(occurred);
  const criteria = legend.criteria.filter((one) =>
    one === "death" ? died : statedCriteria.includes(one),
  );
  const outcome = died
    ? "fatal"
    : outcomes.includes(byNarrative.outcome)
      ? byNarrative.outcome
      : (outcomes.at(-1) ?? null);
  const fieldDecides = !died && ![null, "unknown"].includes(byField.outcome);
  return {
    byNarrative: { criteria, outcome },
    serious: Boolean(byField.serious) || criteria.length > 0,
    criteria: legend.criteria.filter(
      (one) => criteria.includes(one) || byField.criteria.includes(one),
    ),
    outcome: fieldDecides ? byField.outcome : (outcome ?? byField.outcome),
  };
}

function correctedDrugs(original, record, places, moved) {
  const { entities } = record;
  const before = new Map(
    Array.from(places, ([source, index]) => [index, original.record.entities[source]]),
  );
  const untouched = (index) =>
    ["text", "role", "assertion"].every((key) => before.get(index)?.[key] === entities[index][key]);
  const counts = (index) => entities[index].role !== null || wasTaken(entities[index]);
  const drugs = original.case.drugs.map((drug) => ({
    ...drug,
    mentions: moved(drug.mentions).filter(counts),
  }));

  const placed = new Set(drugs.flatMap(({ mentions }) => mentions));
  const unnamed = []; // such as "the shot"
  entities.forEach((entity, index) => {
    if (familyOf(entity) !== "drug" || placed.has(index) || !counts(index)) return;
    if (untouched(index)) return unnamed.push(index);
    const { name, code } = nameAndCode(entity);
    const same = (drug) => drug.name === name || (drug.code === code && code !== legend.uncoded);
    if (!drugs.some(same)) drugs.push({ name, code, role: null, inFields: false, mentions: [] });
    drugs.find(same).mentions.push(index);
  });

  // A role that the reviewer gave wins, even over the report's fields.
  for (const drug of drugs) {
    const decides = (index) =>
      drug.role === null
        ? !untouched(index)
        : entities[index].role !== (before.get(index)?.role ?? null);
    const roles = drug.mentions.filter(decides).map((index) => entities[index].role);
    drug.reassessed = roles.length > 0;
    if (drug.reassessed)
      drug.role =
        legend.roles.find((role) => roles.includes(role)) ?? (drug.inFields ? drug.role : null);
  }
  const kept = drugs.filter(({ inFields, mentions }) => inFields || mentions.length > 0);
  const suspects = kept.filter(isSuspect);
  for (const drug of kept) {
    const shared =
      suspects.length === 1 && isSuspect(drug)
        ? unnamed.filter((index) => isSuspect(entities[index]))
        : [];
    drug.details = drugDetails(record, new Set([...drug.mentions, ...shared]));
  }
  return kept;
}

function drugDetails({ entities, relations, facts }, mentions) {
  const linked = relations.filter(({ type, head }) => type !== "event" && mentions.has(head));
  const stated = facts.filter(
    ({ type, entity }) => DRUG_FACTS.includes(type) && mentions.has(entity),
  );
  const details = [
    ...linked.map(({ type, tail }) => [type, entities[tail].text]),
    ...stated.map(({ type, value }) => [type, String(value)]),
  ];
  return [...new Map(details.map((detail) => [detail.join(" "), detail])).values()];
}
