// Amends a case's products after a correction. `places` is as in `correctedCase`.

const DRUG_FACTS = ["action", "dechallenge", "rechallenge", "lot"];

function correctedDrugs(original, record, places) {
  const { entities } = record;
  const before = new Map(
    Array.from(places, ([source, index]) => [index, original.record.entities[source]]),
  );
  const { drugs, unnamed } = regroupedDrugs(original.case.drugs, entities, places, before);

  // A role that the reviewer gave wins, even over the report's fields. Other suspects of a VAERS
  // report stay overruled by its list of vaccines.
  const isGiven = (index) => entities[index].role !== (before.get(index)?.role ?? null);
  const isOverruled = (index) => record.meta.vaccine_types && isSuspect(entities[index]);
  for (const drug of drugs) {
    const decides = (index) => isGiven(index) || (drug.isNew && !isOverruled(index));
    const roles = drug.mentions.filter(decides).map((index) => entities[index].role);
    const role = legend.roles.find((one) => roles.includes(one));
    drug.reassessed = roles.length > 0;
    if (drug.reassessed) drug.role = role ?? (drug.inFields ? drug.role : null);
  }

  const suspects = drugs.filter(isSuspect);
  const unnamedSuspects =
    suspects.length === 1 ? unnamed.filter((index) => isSuspect(entities[index])) : [];
  for (const drug of drugs) {
    drug.details = drugDetails(
      record,
      new Set([...drug.mentions, ...(isSuspect(drug) ? unnamedSuspects : [])]),
    );
  }
  return drugs;
}

// Returns the products that are left or new, and the mentions, such as "the shot", that name none.
function regroupedDrugs(oldDrugs, entities, places, before) {
  const counts = (entity) => entity.role !== null || wasTaken(entity);
  const sameWords = (index) => before.get(index)?.text === entities[index].text;
  const drugs = oldDrugs.map((drug) => {
    const stays = (index) =>
      entities[index] && counts(entities[index]) && (drug.inFields || sameWords(index));
    return { ...drug, mentions: drug.mentions.map((source) => places.get(source)).filter(stays) };
  });
  const placed = new Set(drugs.flatMap(({ mentions }) => mentions));
  const unnamed = [];
  for (const [index, entity] of entities.entries()) {
    if (familyOf(entity) !== "drug" || placed.has(index) || !counts(entity)) continue;
    if (sameWords(index) && counts(before.get(index))) {
      unnamed.push(index);
      continue;
    }
    const { name, code } = nameAndCode(entity);
    const same = (drug) => drug.name === name || (drug.code === code && code !== legend.uncoded);
    if (!drugs.some(same)) drugs.push({ name, code, role: null, isNew: true, mentions: [] });
    drugs.find(same).mentions.push(index);
  }
  return {
    drugs: drugs.filter(({ inFields, mentions }) => inFields || mentions.length > 0),
    unnamed,
  };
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
