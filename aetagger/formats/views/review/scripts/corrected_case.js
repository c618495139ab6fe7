// Amends the case that was written with the page. What no correction touches stays as it was.

const isDeath = ({ name }) => name === legend.death.name;

// `places` maps the index of a tagged mention to its index in `record`.
function correctedCase(original, record, places) {
  const events = correctedEvents(original, record, places);
  const course = correctedCourse(original.case, record, events);
  if (course.outcome === "fatal") {
    if (!events.some(isDeath)) events.push({ ...legend.death, onset: null, mentions: [] });
    const death = events.find(isDeath);
    // The day may have come from the report's date of death.
    death.onset = original.case.events.find(isDeath)?.onset ?? death.onset;
    death.assertion = "present";
  }
  const drugs = correctedDrugs(original, record, places);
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

function correctedEvents(original, { entities }, places) {
  // A mention with the same words keeps its events, or stays in none, as a vaccine's disease does.
  const names = new Map();
  for (const [source, index] of places) {
    if (entities[index].text === original.record.entities[source].text) names.set(index, []);
  }
  for (const event of original.case.events) {
    for (const source of event.mentions) names.get(places.get(source))?.push(event);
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
  const supported = outcomes.find((one) => one === byNarrative.outcome) ?? outcomes.at(-1) ?? null;
  const outcome = died ? "fatal" : supported;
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
