// Turns a reviewer's mentions into a record whose relations, facts and terms agree with them.

let conceptsByWording = null;

// The page has no terminology. New words take the concept that they have in this report or another.
function conceptOf(report, mention) {
  const key = (entity) => `${familyOf(entity)} ${wordingOf(entity)}`;
  const coded = ({ original }) =>
    original.record.entities.filter((one) => one.concept).map((one) => [key(one), one.concept]);
  conceptsByWording ??= new Map(reports.flatMap(coded));
  return new Map(coded(report)).get(key(mention)) ?? conceptsByWording.get(key(mention)) ?? null;
}

function correctedEntity(report, { source, ...mention }, text) {
  const old = report.original.record.entities[source];
  const sameFamily = old !== undefined && familyOf(old) === familyOf(mention);
  const sameSpan = old?.start === mention.start && old?.end === mention.end;
  const keepsTime =
    sameFamily && meaningOf(old) === meaningOf(mention) && (happened(mention) || !happened(old));
  return {
    ...mention,
    text,
    score: sameSpan && old.label === mention.label ? old.score : null,
    cue: old?.assertion === mention.assertion ? old.cue : null,
    concept: sameSpan && sameFamily ? old.concept : conceptOf(report, { ...mention, text }),
    concept_score: sameSpan && sameFamily ? old.concept_score : null,
    time: keepsTime ? old.time : null,
    onset_days: keepsTime ? old.onset_days : null,
  };
}

function correctedRecord(report, mentions) {
  const old = report.original.record;
  const units = unitsOf(old.text);
  const entities = mentions.map((one) =>
    correctedEntity(report, one, old.text.slice(units(one.start), units(one.end))),
  );

  // The new index of each tagged mention that is still the same kind of thing.
  const places = new Map();
  const kindOf = (entity) => (familyOf(entity) === "drug" ? "drug" : meaningOf(entity));
  mentions.forEach(({ source }, index) => {
    if (source !== null && kindOf(old.entities[source]) === kindOf(entities[index]))
      places.set(source, index);
  });
  const now = (source) => entities[places.get(source)];
  const stands = (source) => (familyOf(old.entities[source]) === "drug" ? wasTaken : happened);
  const retracted = (source) =>
    now(source) && stands(source)(old.entities[source]) && !stands(source)(now(source));

  function linkHolds({ type, head, tail }) {
    if (!now(head) || !now(tail)) return false;
    const cleared = now(head).role !== old.entities[head].role && now(head).role !== "suspect";
    return type !== "event" || !(cleared || retracted(head) || retracted(tail));
  }
  const relations = (old.relations ?? [])
    .filter(linkHolds)
    .map(({ type, head, tail }) => ({ type, head: places.get(head), tail: places.get(tail) }));

  // A fact's evidence outlives the deletion of its mention, but not a denial.
  // The outcome of a deleted event must not become the outcome of the whole report.
  const denied = old.entities.filter((_, source) => retracted(source));
  function factHolds(fact) {
    if (["age", "sex", "lot"].includes(fact.type)) return true;
    const orphaned =
      fact.type === "outcome" &&
      fact.value !== "fatal" &&
      fact.entity !== null &&
      !now(fact.entity);
    return !orphaned && !retracted(fact.entity) && !denied.some((one) => overlap(one, fact));
  }
  const facts = (old.facts ?? [])
    .filter(factHolds)
    .map((fact) => ({ ...fact, entity: places.get(fact.entity) ?? null }));

  const lost = old.entities.filter(
    (one, source) => meaningOf(one) === "event" && (!now(source) || retracted(source)),
  );
  const terms = (old.terms ?? []).filter((term) => !lost.some((one) => overlap(one, term)));
  return { record: { ...old, entities, relations, facts, terms }, places };
}
