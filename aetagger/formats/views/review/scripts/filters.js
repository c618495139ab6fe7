// Which reports and mentions pass a choice of filters, and the counts beside each filter.

// `labels` and `assertions` list what is unticked. The facets list what is ticked.
const NO_FILTERS = {
  query: "",
  mentionsOnly: false,
  assertions: [],
  labels: [],
  scores: [0, 1],
  events: [],
  products: [],
  seriousness: [],
  coded: [],
  terms: [],
  progress: [],
};

const occurred = ({ assertion }) => assertion === "present";
const isSuspect = ({ role }) => role === "suspect";
const namesOf = (items) => distinct(items.map(({ name }) => name));

// A facet gives a report's values. A report passes if one of them is ticked, or none is.
const FACETS = Object.entries({
  events: (report) => (report.case.eventNames ??= namesOf(report.case.events.filter(occurred))),
  products: (report) => (report.case.suspectNames ??= namesOf(report.case.drugs.filter(isSuspect))),
  seriousness: (report) => [seriousnessOf(report.case), ...report.case.criteria],
  coded: (report) => (report.case.codedNames ??= distinct(report.record.meta.coded_events)),
  terms: (report) => (report.case.termNames ??= namesOf(report.record.terms ?? [])),
  progress: ({ work }) => [
    work.checked ? "checked" : "not checked",
    ...(work.mentions ? ["corrected"] : []),
  ],
});

function seriousnessOf({ serious, byField }) {
  return serious ? "serious" : byField.serious === false ? "not serious" : "not stated";
}

let lastSearch = null;

function newFilter(choice) {
  if (lastSearch?.query !== choice.query) lastSearch = newSearch(choice.query);
  const search = lastSearch;
  const [lowest, highest] = choice.scores;
  // A mention with no score is a given label, and counts as certain.
  const scorePasses = ({ score }) =>
    (lowest <= 0 || (score ?? 1) >= lowest) && (highest >= 1 || (score ?? 1) <= highest);
  const labelPasses = ({ label }) => !choice.labels.includes(label);
  const assertionPasses = ({ assertion }) => !choice.assertions.includes(assertion);
  const passes = (entity) => labelPasses(entity) && assertionPasses(entity) && scorePasses(entity);

  const choosesMentions = choice.labels.length > 0 || lowest > 0 || highest < 1;
  // Untagged text has no label or score, and is not known to be denied.
  const untaggedPasses =
    !choosesMentions &&
    !(search && choice.mentionsOnly) &&
    [null, "present"].every((assertion) => assertionPasses({ assertion }));
  const matchPasses = (mentions) =>
    mentions.length === 0
      ? untaggedPasses
      : mentions.some(passes) && mentions.every((one) => !one.assertion || assertionPasses(one));

  // Returns "mention" or "elsewhere" for a report that passes, and otherwise null.
  function finds(report) {
    if (!search) {
      const narrowed = choosesMentions || choice.assertions.length > 0;
      return !narrowed || report.record.entities.some(passes) ? "mention" : null;
    }
    const hit = search.hit(report);
    if (hit === null) return null;
    if (hit.touched.some(matchPasses)) return "mention";
    return (hit.elsewhere && untaggedPasses) || (hit.inId && !choice.mentionsOnly)
      ? "elsewhere"
      : null;
  }
  const tests = { passes, scorePasses, labelPasses, assertionPasses, matchPasses };
  return { choice, search, untaggedPasses, finds, ...tests };
}

// A count is the number of reports that choosing only that value would leave.
function runFilter(filter) {
  const { choice, search } = filter;
  const keys = ["labels", "assertions", ...FACETS.map(([key]) => key)];
  const counts = Object.fromEntries(keys.map((key) => [key, new Map()]));
  const result = { kept: [], counts, elsewhere: 0, leftOut: 0 };
  const ticked = FACETS.filter(([key]) => choice[key].length > 0);
  for (const report of reports) {
    if (search && search.hit(report) === null) continue;
    const failed = ticked.filter(
      ([key, valuesOf]) => !valuesOf(report).some((one) => choice[key].includes(one)),
    );
    const found = filter.finds(report);
    // Hiding denied mentions must not lose a death whose report has no other mention.
    const facetsMayKeep = found !== null || (!search && filter.untaggedPasses);
    if (facetsMayKeep && failed.length < 2) {
      for (const [key, valuesOf] of failed.length ? failed : FACETS)
        tally(counts[key], valuesOf(report));
    }
    if (failed.length > 0) continue;
    countMentions(
      counts,
      search ? search.hit(report).touched.flat() : report.record.entities,
      filter,
    );
    if (found !== null || (facetsMayKeep && ticked.length > 0)) result.kept.push(report);
    else result.leftOut++;
    if (found === "elsewhere") result.elsewhere++;
  }
  return result;
}

function countMentions(counts, entities, filter) {
  const [ownLabels, ownAssertions] = [[], []];
  for (const entity of entities) {
    if (!filter.scorePasses(entity)) continue;
    const { label, assertion } = entity;
    if (!ownLabels.includes(label) && filter.assertionPasses(entity)) ownLabels.push(label);
    if (!ownAssertions.includes(assertion) && filter.labelPasses(entity))
      ownAssertions.push(assertion);
  }
  tally(counts.labels, ownLabels);
  tally(counts.assertions, ownAssertions);
}

function tally(counts, values) {
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
}
