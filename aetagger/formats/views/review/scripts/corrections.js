// The corrections that a reviewer can make, each as a change to a report's list of mentions.
// Such a mention holds no text, so that it can be stored. Its `source` is the index of the tagged
// mention that it came from, or null.

function mentionsOf({ work, original }) {
  const own = ({ start, end, label, assertion, role }, source) => ({
    source,
    start,
    end,
    label,
    assertion,
    role,
  });
  return work.mentions ?? original.record.entities.map(own);
}

function usualAssertion(label) {
  const { takesAssertion, meaning } = labels.get(label);
  return !takesAssertion ? null : meaning === "condition" ? "historical" : "present";
}

// An assertion that only followed from the old label follows the new one.
function relabelled(mention, label) {
  const isUsual = [null, "present", usualAssertion(mention.label)].includes(mention.assertion);
  const assertion =
    isUsual || !labels.get(label).takesAssertion ? usualAssertion(label) : mention.assertion;
  return {
    ...mention,
    label,
    assertion,
    role: labels.get(label).family === "drug" ? mention.role : null,
  };
}

// The next three functions return the report's new mentions.

// Mentions that the span overlaps give way. If it is only one, its edges move and its links stay.
function withLabel(report, { start, end, text, index }, label) {
  const mentions = mentionsOf(report);
  const givesWay = (one, at) => (index === null ? overlap(one, { start, end }) : at === index);
  const others = mentions.filter((one, at) => !givesWay(one, at));
  const replaced = mentions.filter(givesWay);
  const old =
    replaced.length === 1
      ? replaced[0]
      : { source: null, label, assertion: usualAssertion(label), role: null };
  const mention = { ...(old.label === label ? old : relabelled(old, label)), start, end };
  if (familyOf(mention) === "drug" && wasTaken(mention)) {
    const { name } = nameAndCode({ text, concept: conceptOf(report, { text, label }) });
    mention.role ??=
      report.record.entities.find((one) => one.role && nameAndCode(one).name === name)?.role ??
      null;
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
  const product = new Set(
    report.case.drugs.find(({ mentions }) => mentions.includes(index))?.mentions,
  );
  const follows = (one, at) => at === index || (wasTaken(one) && product.has(at));
  return mentionsOf(report).map((one, at) => (follows(one, at) ? { ...one, role } : one));
}
