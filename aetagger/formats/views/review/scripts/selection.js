// Choosing words in a narrative, by pointer or by arrow keys.
// A target is a report, a span in it, and the index of the mention with that span, or null.

const TOKEN = /[\p{L}\p{M}]+|\p{N}+|\S/gu;

function tokensOf(text) {
  return Array.from(text.matchAll(TOKEN), ({ 0: word, index }) => ({
    word,
    from: index,
    to: index + word.length,
  }));
}

function mentionTarget(report, index) {
  const { start, end, text } = report.record.entities[index];
  return { report, start, end, text, index };
}

const targetAt = (node) => mentionTarget(reportAt(node), Number(node.dataset.mention));

// Returns the browser's selection as offsets into the one narrative that it touches, or null.
function selectedRange() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const touched = [...document.querySelectorAll(".narrative")].filter((one) =>
    range.intersectsNode(one),
  );
  if (touched.length !== 1) return null;
  const [paragraph] = touched;
  const from = offsetIn(paragraph, range.startContainer, range.startOffset);
  return {
    report: reportAt(paragraph),
    from,
    to: offsetIn(paragraph, range.endContainer, range.endOffset),
  };
}

// A drag seldom ends exactly at a word's edge, so it takes whole words, without punctuation.
function selectedTarget() {
  const { report, from, to } = selectedRange() ?? {};
  if (!(from < to)) return null;
  const { text, entities } = report.record;
  const tokens = tokensOf(text).filter((token) => token.from < to && token.to > from);
  const endsAbbreviation = () =>
    tokens.at(-1).word === "." &&
    /\p{L}\.\p{L}\.$/u.test(text.slice(tokens[0].from, tokens.at(-1).to));
  while (tokens.length > 0 && /[,;:]/.test(tokens[0].word)) tokens.shift();
  while (tokens.length > 0 && /[,;:.]/.test(tokens.at(-1).word) && !endsAbbreviation())
    tokens.pop();
  if (tokens.length === 0) return null;
  const span = spanAt(text, tokens[0].from, tokens.at(-1).to);
  const index = entities.findIndex(({ start, end }) => start === span.start && end === span.end);
  return { report, ...span, index: index < 0 ? null : index };
}

function liveRange(report, from, to) {
  const edges = rangesIn(cardOf(report).querySelector(".narrative"))(from, to);
  const range = new Range();
  range.setStart(edges.startContainer, edges.startOffset);
  range.setEnd(edges.endContainer, edges.endOffset);
  return range;
}

function unitRange({ report, start, end }) {
  const units = unitsOf(report.record.text);
  return { report, from: units(start), to: units(end) };
}

let extendingBack = false;

// An arrow selects the next or previous word. With `extend`, it moves the selection's end, or
// its start once a single word is left.
function moveSelection(step, extend) {
  const article = currentCard();
  if (!article?.querySelector(".narrative")) return;
  const report = reportAt(article);
  const tokens = tokensOf(report.record.text);
  const mention = keyTarget();
  const selected = selectedRange() ?? (mention && unitRange(mention));
  let { from, to } = selected?.report === report ? selected : { from: 0, to: 0 };
  const words = extend && to > 0 ? tokens : tokens.filter(({ word }) => /[\p{L}\p{N}]/u.test(word));
  const next = words.find((token) => token.from >= to);
  const previous = words.findLast((token) => token.to <= from);
  const shorter = words.findLast((token) => token.from >= from && token.to < to);
  if (to === 0) ({ from, to } = words.at(step > 0 ? 0 : -1) ?? tokens[0]);
  else if (!extend) ({ from, to } = (step > 0 ? next : previous) ?? { from, to });
  else if (step > 0) to = next?.to ?? to;
  else if (shorter && !extendingBack) to = shorter.to;
  else from = previous?.from ?? from;
  extendingBack = extend && step < 0 && from < selected?.from;
  article.focus({ preventScroll: true });
  getSelection().removeAllRanges();
  getSelection().addRange(liveRange(report, from, to));
  offerSelection();
}

let pointerIsDown = false;

// The editor opens beside selected words without taking the focus, so copying still works.
function offerSelection() {
  const target = selectedTarget();
  const isOpen =
    editing && ["report", "start", "end"].every((key) => editing[key] === target?.[key]);
  if (target && !isOpen) openEditor(target);
  else if (!target && editing && !byId("editor").contains(document.activeElement)) closeEditor();
}

document.addEventListener("selectionchange", () => pointerIsDown || offerSelection());
document.addEventListener("pointerdown", ({ target, button }) => {
  // A menu that the browser opens swallows the release.
  pointerIsDown = button === 0 && !target.closest("select");
  if (!target.closest("#editor, #toast")) closeEditor();
});
for (const type of ["pointerup", "pointercancel"]) {
  document.addEventListener(type, ({ target }) => {
    pointerIsDown = false;
    // A click inside a selection clears it only after this event.
    if (!target.closest("#editor, #toast, button, input")) setTimeout(offerSelection);
  });
}
// Once Tab has moved on, keys must not act on words that were selected before.
document.addEventListener("focusin", ({ target }) => {
  if (editing && !pointerIsDown && !target.matches("article, #editor *, #toast *")) leaveEditor();
});
byId("reports").addEventListener("click", ({ target }) => {
  if (target.dataset.mention && getSelection().isCollapsed)
    openEditor(targetAt(target), { focus: true });
});
