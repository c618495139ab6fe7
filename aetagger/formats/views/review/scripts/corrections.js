// Turns a reviewer's mentions into a record whose relations, facts and terms agree with them.
// Such a mention holds no text, so that it can be stored. Its `source` is the index of the tagged
// mention that it came from, or null.

function mentionsOf({ work, original }) {
  const own = ({ start, end, label, assertion, role }, source) => ({ source, start, end, label, assertion, role });
  return work.mentions ?? original.record.entities.map(own);
}

function usualAssertion(label) {
  const { takesAssertion, meaning } = labels.get(label);
  return !takesAssertion ? null : meaning === "condition" ? "historical" : "present";
}

// An assertion that only followed from the old label follows the new one.
function relabelled(mention, label) {
  const isUsual = [null, "present", usualAssertion(mention.label)].includes(mention.assertion);
  const assertion = isUsual || !labels.get(label).takesAssertion ? usualAssertion(label) : mention.assertion;
  return { ...mention, label, assertion, role: labels.get(label).family === "drug" ? mention.role : null };
}

// These return the report's new mentions.

// Mentions that the span overlaps give way. If it is only one, its edges move and its links stay.
function withLabel(report, { start, end, text, index }, label) {
  const mentions = mentionsOf(report);
  const others = mentions.filter((one, at) => (index === null ? !overlap(one, { start, end }) : at !== index));
  const replaced = mentions.filter((one) => !others.includes(one));
  const old = replaced.length === 1 ? replaced[0] : { source: null, label, assertion: usualAssertion(label), role: null };
  const mention = { ...(old.label === label ? old : relabelled(old, label)), start, end };
  if (familyOf(mention) === "drug" && wasTaken(mention)) {
    const { name } = nameAndCode({ text, concept: conceptOf(report, { text, label }) });
    mention.role ??= report.record.entities.find((one) => one.role && nameAndCode(one).name === name)?.role ?? null;
  }
  return [...others, mention].sort((one, other) => one.start - other.start || one.end - other.end);
}

function withAssertion(report, index, assertion) {
  const mentions = mentionsOf(report);
  const role = wasTaken({ assertion }) ? mentions[index].role : null;
  return mentions.with(index, { ...mentions[index], assertion, role });
}

// A product has one role in a report, so its other mentions follow.
function withRole(report, index, role) {
  const product = report.case.drugs.find(({ mentions }) => mentions.includes(index));
  const follows = (one, at) => at === index || (wasTaken(one) && product?.mentions.includes(at));
  return mentionsOf(report).map((one, at) => (follows(one, at) ? { ...one, role } : one));
}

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
  const keepsTime = sameFamily && meaningOf(old) === meaningOf(mention) && (happened(mention) || !happened(old));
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
  const entities = mentions.map((one) => correctedEntity(report, one, old.text.slice(units(one.start), units(one.end))));

  // The new index of each tagged mention that is still the same kind of thing.
  const places = new Map();
  const kindOf = (entity) => (familyOf(entity) === "drug" ? "drug" : meaningOf(entity));
  mentions.forEach(({ source }, index) => {
    if (source !== null && kindOf(old.entities[source]) === kindOf(entities[index])) places.set(source, index);
  });
  const now = (source) => entities[places.get(source)];
  const stands = (source) => (familyOf(old.entities[source]) === "drug" ? wasTaken : happened);
  const retracted = (source) => now(source) && stands(source)(old.entities[source]) && !stands(source)(now(source));

  function linkHolds({ type, head, tail }) {
    if (!now(head) || !now(tail)) return false;
    const cleared = now(head).role !== old.entities[head].role && now(head).role !== "suspect";
    return type !== "event" || !(cleared || retracted(head) || retracted(tail));
  }
  const relations = (old.relations ?? [])
    .filter(linkHolds)
    .map(({ type, head, tail }) => ({ type, head: places.get(head), tail: places.get(tail) }));

  // A fact's evidence is still in the text when its mention is deleted, but not true when that is denied.
  const denied = old.entities.filter((_, source) => retracted(source));
  const facts = (old.facts ?? [])
    .filter((fact) => !retracted(fact.entity) && !denied.some((one) => overlap(one, fact)))
    .map((fact) => ({ ...fact, entity: places.get(fact.entity) ?? null }));

  const lost = old.entities.filter((one, source) => meaningOf(one) === "event" && (!now(source) || retracted(source)));
  const terms = (old.terms ?? []).filter((term) => !lost.some((one) => overlap(one, term)));
  return { record: { ...old, entities, relations, facts, terms }, places };
}
