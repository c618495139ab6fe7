// Finds a phrase whatever its case, accents, hyphens, apostrophes and line breaks.

const ACCENTS = "\\u0300-\\u036f";
const APOSTROPHES = "'`\\u00b4\\u02bc\\u2018\\u2019\\u2032";
const HYPHENS = "\\-\\u00ad\\u2010-\\u2015\\u2212";
const IGNORED = new RegExp(`[${ACCENTS}${APOSTROPHES}]`, "g");
const WORD_BREAK = new RegExp(`[\\s${HYPHENS}]+`);

const unaccented = (text) => text.normalize("NFD").replace(IGNORED, "").normalize("NFC");

const accentedForms = new Map();
for (const [first, last] of [
  [0xc0, 0x4ff],
  [0x1e00, 0x1eff],
]) {
  for (let code = first; code <= last; code++) {
    const letter = String.fromCharCode(code);
    const base = unaccented(letter).toLowerCase();
    accentedForms.set(base, (accentedForms.get(base) ?? "") + letter);
  }
}

// The pattern runs on the unaltered text, so a match's offsets need no mapping.
function searchPattern(query) {
  const words = unaccented(query).split(WORD_BREAK).filter(Boolean);
  let source = "";
  let previous = "";
  for (const word of words) {
    Array.from(word).forEach((character, place) => {
      if (previous) source += gapPattern(place === 0, /\d\d/.test(previous + character));
      const forms = accentedForms.get(character.toLowerCase()) ?? "";
      source += `[\\u{${character.codePointAt(0).toString(16)}}${forms}]`;
      previous = character;
    });
  }
  return source ? new RegExp(`${source}[${ACCENTS}]*`, "giu") : null;
}

// "Light-headed" finds "lightheaded", but "1-2" is not "12".
function gapPattern(betweenWords, betweenDigits) {
  if (betweenDigits) return betweenWords ? `[\\s${HYPHENS}]+` : "";
  return `[${ACCENTS}${APOSTROPHES}${HYPHENS}${betweenWords ? "\\s" : ""}]*`;
}

// Returns the matches in a narrative, each with the mentions that it touches.
function textMatches({ text, entities }, pattern) {
  const matches = [];
  for (let match; (match = pattern.exec(text));) {
    matches.push({ from: match.index, to: pattern.lastIndex, mentions: [] });
  }
  if (matches.length === 0) return matches;
  const units = unitsOf(text);
  for (const entity of entities) {
    const [from, to] = [units(entity.start), units(entity.end)];
    for (let at = firstEndingAfter(matches, from); matches[at]?.from < to; at++) {
      matches[at].mentions.push(entity);
    }
  }
  return matches;
}

// Results are kept, since other filters change more often than the query.
function newSearch(query) {
  const pattern = searchPattern(query);
  if (pattern === null) return null;
  const holds = (text) => text.search(pattern) >= 0;
  const [concepts, results] = [new Map(), new Map()];

  function conceptHolds(concept) {
    if (!concept) return false;
    if (!concepts.has(concept)) {
      const all = [concept, ...(concept.parts ?? [])];
      concepts.set(
        concept,
        all.some((one) => [one.id, ...conceptTerms(one)].some(holds)),
      );
    }
    return concepts.get(concept);
  }

  // `touched` has a list of mentions for each match in mentions or in their concepts.
  function lookIn({ record, fields }) {
    const touched = [];
    let elsewhere = fields.some(([, value]) => holds(value));
    for (const { mentions } of textMatches(record, pattern)) {
      if (mentions.length > 0) touched.push(mentions);
      else elsewhere = true;
    }
    for (const one of record.entities) if (conceptHolds(one.concept)) touched.push([one]);
    const inId = holds(record.id);
    return touched.length > 0 || elsewhere || inId ? { touched, elsewhere, inId } : null;
  }

  function hit(report) {
    if (!results.has(report.record)) results.set(report.record, lookIn(report));
    return results.get(report.record);
  }
  return { query, pattern, hit, conceptHolds };
}
